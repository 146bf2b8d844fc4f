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

static sluice_status time_with_mistake(const char *size, distribution data, double mistake) {
    gemm_shape shape;
    operands held;
    ASSERT_OK(shape_parse(size, &shape));
    ASSERT_OK(operands_create(&pool, &shape, NULL, data, &held));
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
        for (distribution data = 0; data < DISTRIBUTION_COUNT; data++)
            ASSERT_OK(time_with_mistake(sizes[i], data, 0));
}

static void one_wrong_element_fails(void) {
    for (int i = 0; i < SIZE_COUNT; i++) {
        ASSERT_FAILS(time_with_mistake(sizes[i], UNIFORM_DATA, 1e-5), SLUICE_ERROR_DEVICE,
                     "product is wrong");
        ASSERT_FAILS(time_with_mistake(sizes[i], NORMAL_DATA, NAN), SLUICE_ERROR_DEVICE,
                     "product is wrong");
    }
}

static void a_call_that_does_nothing_fails(void) {
    const gemm_shape shape = {.m = 9, .n = 8, .k = 7};
    operands held;
    double error = 0;
    ASSERT_OK(operands_create(&pool, &shape, NULL, UNIFORM_DATA, &held));
    ASSERT_OK(operands_warm_up(&held, multiply_by_loops, &(double){0}, &shape));
    ASSERT_FAILS(operands_verify(&held, 1, &error), SLUICE_ERROR_DEVICE, "row 0");
    held.host[C].data[5] = INFINITY;
    ASSERT_FAILS(verifier_start_from(&held.check, &held.host[C]), SLUICE_ERROR_INPUT,
                 "cannot be verified");
    ASSERT_OK(operands_destroy(&held));
    pool_release(&pool);
}

/* Each row's largest element, off in its eighth digit. */
static void no_row_of_wide_data_hides_an_error(void) {
    const gemm_shape shape = {.m = 60, .n = 50, .k = 400};
    operands held;
    double error = 0, seconds = 0;
    ASSERT_OK(operands_create(&pool, &shape, NULL, WIDE_DATA, &held));
    ASSERT_OK(verifier_start_from(&held.check, &held.host[C]));
    const sluice_blas_call call = as_column_major(&held.call);
    ASSERT_OK(multiply_by_loops(&(double){0}, &call, &seconds));
    for (int64_t row = 0; row < shape.m; row++) {
        double *elements = held.host[C].data + row * shape.n, *largest = elements;
        for (int64_t column = 0; column < shape.n; column++)
            largest = fabs(elements[column]) > fabs(*largest) ? &elements[column] : largest;
        double right = *largest;
        *largest *= 1 + 1e-8;
        ASSERT_FAILS(verifier_check(&held.check, &held.host[C], 1, &error), SLUICE_ERROR_DEVICE,
                     "product is wrong");
        *largest = right;
    }
    ASSERT_OK(verifier_check(&held.check, &held.host[C], 1, &error));
    ASSERT_OK(operands_destroy(&held));
    pool_release(&pool);
}

static void normal_and_wide_data_have_their_distributions(void) {
    enum { COUNT = 200000 };
    static double normal[COUNT], wide[COUNT];
    fill_random(normal, COUNT, NORMAL_DATA, A);
    fill_random(wide, COUNT, WIDE_DATA, B);
    for (int edge = -3; edge <= 3; edge++) {
        double below = 0, expected = erfc(-edge / M_SQRT2) / 2;
        for (int i = 0; i < COUNT; i++)
            below += normal[i] < edge;
        CU_ASSERT_DOUBLE_EQUAL(below / COUNT, expected,
                               5 * sqrt(expected * (1 - expected) / COUNT));
    }
    double mean = 0, square = 0, sign = 0;
    for (int i = 0; i < COUNT; i++) {
        double order = log(2 * fabs(wide[i])); /* 8 g less an exponential number */
        mean += order / COUNT;
        square += order * order / COUNT;
        sign += copysign(1, wide[i]) / COUNT;
    }
    CU_ASSERT_DOUBLE_EQUAL(mean, -1, 0.1);
    CU_ASSERT_DOUBLE_EQUAL(square - mean * mean, 65, 1);
    CU_ASSERT_DOUBLE_EQUAL(sign, 0, 0.02);
}

static void random_operands_fill_their_range(void) {
    enum { COUNT = 10000 };
    static double first[COUNT], second[COUNT];
    fill_random(first, COUNT, UNIFORM_DATA, A);
    fill_random(second, COUNT, UNIFORM_DATA, B);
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
        TEST_CASE(no_row_of_wide_data_hides_an_error),
        TEST_CASE(normal_and_wide_data_have_their_distributions),
        TEST_CASE(random_operands_fill_their_range),
    };
    return RUN_TESTS(cases);
}
