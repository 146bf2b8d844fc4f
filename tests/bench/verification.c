/* The check by random vectors must pass a right product, and fail one that is slightly wrong. */
#include "gemm/operands.h"
#include "harness.h"

#include <math.h>

static host_pool pool;

static double element(const double *data, int64_t leading, sluice_transpose trans, int64_t row,
                      int64_t column) {
    return data[trans == SLUICE_TRANS ? row * leading + column : column * leading + row];
}

/* `self` points to what is added to the last element by mistake. */
static sluice_status multiply_by_loops(void *self, const sluice_blas_call *call, double *seconds) {
    double *c = call->c;
    for (int64_t i = 0; i < call->m; i++)
        for (int64_t j = 0; j < call->n; j++)
            for (int64_t p = 0; p < call->k; p++)
                c[j * call->ldc + i] += element(call->a, call->lda, call->trans_a, i, p) *
                                        element(call->b, call->ldb, call->trans_b, p, j);
    c[(call->n - 1) * call->ldc + call->m - 1] += *(double *)self;
    *seconds = 1;
    return SLUICE_OK;
}

static sluice_status time_with_mistake(const char *size, double mistake) {
    gemm_shape shape;
    operands held;
    ASSERT_OK(shape_parse(size, &shape));
    ASSERT_OK(operands_create(&pool, &shape, NULL, &held));
    gemm_shape corner = shape_clip(&shape, 5);
    ASSERT_OK(operands_warm_up(&held, multiply_by_loops, &(double){0}, &corner));
    json_t *result = json_object();
    sluice_status status = operands_time(&held, multiply_by_loops, &mistake, 3, result);
    json_decref(result);
    ASSERT_OK(operands_destroy(&held));
    pool_release(&pool);
    return status;
}

static const char *const sizes[] = {
    "1",           "67x45x131",   "67x45x131:nt", "67x45x131:tn", "67x45x131:tt",
    "2500x1x3:tn", "1x2500x1:nt", "2x2x3000"};
enum { SIZE_COUNT = sizeof sizes / sizeof *sizes };

static void right_products_pass(void) {
    for (int i = 0; i < SIZE_COUNT; i++)
        ASSERT_OK(time_with_mistake(sizes[i], 0));
}

static void one_wrong_element_fails(void) {
    for (int i = 0; i < SIZE_COUNT; i++) {
        ASSERT_FAILS(time_with_mistake(sizes[i], 1e-5), SLUICE_ERROR_DEVICE, "product is wrong");
        ASSERT_FAILS(time_with_mistake(sizes[i], NAN), SLUICE_ERROR_DEVICE, "product is wrong");
    }
}

static void a_call_that_does_nothing_fails(void) {
    const gemm_shape shape = {.m = 9, .n = 8, .k = 7};
    operands held;
    double error = 0;
    ASSERT_OK(operands_create(&pool, &shape, NULL, &held));
    ASSERT_OK(operands_warm_up(&held, multiply_by_loops, &(double){0}, &shape));
    ASSERT_FAILS(operands_verify(&held, 1, &error), SLUICE_ERROR_DEVICE, "row 0");
    held.host[C].data[5] = INFINITY;
    ASSERT_FAILS(verifier_start_from(&held.check, &held.host[C]), SLUICE_ERROR_INPUT,
                 "cannot be verified");
    ASSERT_OK(operands_destroy(&held));
    pool_release(&pool);
}

static void random_operands_fill_their_range(void) {
    enum { COUNT = 10000 };
    static double first[COUNT], second[COUNT];
    fill_random(first, COUNT, A);
    fill_random(second, COUNT, B);
    double mean = 0, square = 0, cross = 0;
    for (int i = 0; i < COUNT; i++) {
        mean += first[i] / COUNT;
        square += first[i] * first[i] / COUNT;
        cross += first[i] * second[i] / COUNT;
    }
    CU_ASSERT_DOUBLE_EQUAL(mean, 0, 0.03);
    CU_ASSERT_DOUBLE_EQUAL(square, 1.0 / 3, 0.02);
    CU_ASSERT_DOUBLE_EQUAL(cross, 0, 0.02);
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(right_products_pass),
        TEST_CASE(one_wrong_element_fails),
        TEST_CASE(a_call_that_does_nothing_fails),
        TEST_CASE(random_operands_fill_their_range),
    };
    return RUN_TESTS(cases);
}
