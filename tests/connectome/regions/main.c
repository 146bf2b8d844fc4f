/* Connectivity by region, on the devices that the first argument lists. */
#include "rig.h"

const char *devices;

int main(int count, char **arguments) {
    static const test_case cases[] = {TEST_CASE(cleaning_is_least_squares),
                                      TEST_CASE(wrong_cleanings_are_refused),
                                      TEST_CASE(means_in_any_form),
                                      TEST_CASE(matrices_of_every_measure),
                                      TEST_CASE(shrinkage_is_estimated),
                                      TEST_CASE(singular_matrices_are_refused),
                                      TEST_CASE(windows_of_every_measure),
                                      TEST_CASE(centrality_is_the_leading_eigenvector),
                                      TEST_CASE(planted_states_are_recovered),
                                      TEST_CASE(states_of_noise_are_repeatable),
                                      TEST_CASE(equal_windows_leave_no_state_empty),
                                      TEST_CASE(wrong_arguments_are_refused),
                                      TEST_CASE(small_problems_start_no_card),
                                      TEST_CASE(the_least_budgets_work),
                                      TEST_CASE(failed_launches_are_reported)};
    devices = count > 1 ? arguments[1] : "sim";
    require_devices(devices);
    return RUN_TESTS(cases);
}
