/* Group comparisons, on the devices that the first argument lists. */
#include "rig.h"

const char *devices;

int main(int count, char **arguments) {
    static const test_case cases[] = {TEST_CASE(two_groups_under_every_arrangement),
                                      TEST_CASE(covariates_under_every_permutation),
                                      TEST_CASE(visits_are_permuted_within_subjects),
                                      TEST_CASE(subjects_are_exchanged_whole),
                                      TEST_CASE(counts_keep_their_ties),
                                      TEST_CASE(values_are_transformed),
                                      TEST_CASE(flat_and_missing_tests_are_left_out),
                                      TEST_CASE(a_seed_gives_one_result_everywhere),
                                      TEST_CASE(planted_edges_are_found),
                                      TEST_CASE(false_positives_are_held),
                                      TEST_CASE(wrong_designs_are_refused),
                                      TEST_CASE(wrong_tests_are_refused),
                                      TEST_CASE(the_least_budget_works)};
    devices = count > 1 ? arguments[1] : "sim";
    require_devices(devices);
    return RUN_TESTS(cases);
}
