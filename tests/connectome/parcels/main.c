/* Parcellation, on the devices that the first argument lists. */
#include "rig.h"

const char *devices;

int main(int count, char **arguments) {
    static const test_case cases[] = {TEST_CASE(parcels_are_those_of_plain_ward),
                                      TEST_CASE(every_form_and_budget_gives_the_same_labels),
                                      TEST_CASE(settled_borders_are_truer_than_nested_ones),
                                      TEST_CASE(smoothing_finds_bundles_wider_than_their_profiles),
                                      TEST_CASE(a_group_shows_what_no_subject_does),
                                      TEST_CASE(parcels_of_any_mask_are_contiguous),
                                      TEST_CASE(equal_profiles_give_even_parcels),
                                      TEST_CASE(islands_and_empty_rows),
                                      TEST_CASE(wrong_arguments_are_refused),
                                      TEST_CASE(the_least_budgets_work),
                                      TEST_CASE(failed_launches_are_reported)};
    devices = count > 1 ? arguments[1] : "sim";
    require_devices(devices);
    return RUN_TESTS(cases);
}
