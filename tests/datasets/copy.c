/* Copies from an input to an output. */
#include "reading.h"

#include <math.h>
#include <string.h>

#include <stdlib.h>

static const sluice_extent extent = {SLUICE_F64, 3, {130, 101, 90}};
static const int64_t cells = 130L * 101 * 90;

static void copy_under_small_budget(const sluice_input_options *seen_as, sluice_order written_as) {
    sluice_context *context = context_with("cpu", 4 * MIB);
    sluice_output *output = NULL;
    sluice_array *from = NULL, *to = NULL;
    ASSERT_OK(open_named(context, "a.h5", seen_as, SLUICE_F64, &from));
    ASSERT_OK(sluice_output_create(
        "b.h5", &(sluice_output_options){.order = written_as, .force = true}, &output));
    ASSERT_OK(sluice_output_add(output, context, "/x", &extent, &to));
    ASSERT_OK(sluice_dataset_copy(context, from, to));
    sluice_totals totals = sluice_context_totals(context);
    CU_ASSERT(totals.bytes_read == 8 * cells && totals.bytes_written == 8 * cells);
    ASSERT_OK(sluice_array_destroy(from));
    ASSERT_OK(sluice_array_destroy(to));
    ASSERT_OK(sluice_output_commit(output));
    ASSERT_OK(sluice_context_destroy(context));

    double *expected = input_values("a.h5", seen_as);
    assert_values("b.h5", &(sluice_input_options){.order = written_as}, expected, cells);
    free(expected);
}

static void each_element_moves_once_between_any_layouts(void) {
    const sluice_input_options fortran = {.order = SLUICE_ORDER_FORTRAN};
    for (sluice_order order = SLUICE_ORDER_C; order <= SLUICE_ORDER_FORTRAN; order++) {
        file_write("a.h5", &(fixture){.rank = 3, {130, 101, 90}, .chunk = {16, 16, 16}});
        copy_under_small_budget(NULL, order);
        file_write("a.h5", &(fixture){.rank = 3, {90, 101, 130}});
        copy_under_small_budget(&fortran, order);
    }
}

static void extents_must_agree(void) {
    sluice_array *from = NULL, *to = NULL;
    ASSERT_OK(sluice_array_scratch(shared_context(), &extent, &from));
    ASSERT_OK(sluice_array_scratch(shared_context(), &(sluice_extent){SLUICE_F64, 3, {130, 101, 9}},
                                   &to));
    ASSERT_FAILS(sluice_dataset_copy(shared_context(), from, to), SLUICE_ERROR_INPUT, "shape");
    ASSERT_OK(sluice_array_destroy(from));
    ASSERT_OK(sluice_array_destroy(to));
}

static sluice_status copy_as_bytes(const double *values, const uint8_t *bytes) {
    sluice_array *from = NULL, *to = NULL;
    ASSERT_OK(sluice_array_wrap(shared_context(), &(sluice_extent){SLUICE_F64, 2, {2, 3}}, values,
                                (int64_t[]){1, 2}, SLUICE_READ, &from));
    ASSERT_OK(sluice_array_wrap(shared_context(), &(sluice_extent){SLUICE_U8, 2, {2, 3}}, bytes,
                                NULL, SLUICE_READ_WRITE, &to));
    sluice_status status = sluice_dataset_copy_integers(shared_context(), from, to);
    ASSERT_OK(sluice_array_destroy(from));
    sluice_array_destroy(to);
    return status;
}

static void integers_are_exact_or_refused(void) {
    uint8_t bytes[6] = {0};
    ASSERT_OK(copy_as_bytes((double[]){0, 1, 2, 3, 4, 255}, bytes));
    CU_ASSERT_EQUAL(memcmp(bytes, (uint8_t[]){0, 2, 4, 1, 3, 255}, sizeof bytes), 0);
    const double wrong[] = {-1, 256, 0.5, NAN};
    for (int i = 0; i < 4; i++)
        ASSERT_FAILS(copy_as_bytes((double[]){0, 1, 2, wrong[i], 4, 5}, bytes), SLUICE_ERROR_INPUT,
                     "(1, 1)");
}

int main(void) {
    static const test_case cases[] = {TEST_CASE(each_element_moves_once_between_any_layouts),
                                      TEST_CASE(extents_must_agree),
                                      TEST_CASE(integers_are_exact_or_refused)};
    enter_temporary_folder();
    return RUN_TESTS(cases);
}
