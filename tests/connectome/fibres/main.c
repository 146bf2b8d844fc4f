/* Tensors and fibres, on the devices that the first argument lists. */
#include "voxels.h"

const char *devices;

int main(int count, char **arguments) {
    static const test_case cases[] = {TEST_CASE(a_tensor_is_recovered),
                                      TEST_CASE(high_shells_stay_out_of_the_tensor),
                                      TEST_CASE(crossings_are_resolved),
                                      TEST_CASE(few_fibres_are_false),
                                      TEST_CASE(few_directions_give_fewer_fibres),
                                      TEST_CASE(flawed_voxels_are_counted),
                                      TEST_CASE(any_values_give_finite_fits),
                                      TEST_CASE(noise_is_skipped_on_request),
                                      TEST_CASE(forms_and_budgets_change_no_bit),
                                      TEST_CASE(wrong_models_are_refused)};
    devices = count > 1 ? arguments[1] : "sim";
    require_devices(devices);
    return RUN_TESTS(cases);
}
