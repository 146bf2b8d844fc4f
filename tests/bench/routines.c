/* The check of every routine must pass OpenBLAS's result, and fail one that is slightly wrong. */
#include "backing.h"
#include "blas/instance.h"
#include "blas/options.h"
#include "harness.h"

#include <math.h>

static host_pool pool;
static problem_group group;

typedef struct {
    const generated *output;
    double size;
} mistake;

/* OpenBLAS, and then the mistake is added to the last element of the output. */
static sluice_status run_with_mistake(void *self, const sluice_blas_call *call, double *seconds) {
    const mistake *made = self;
    SLUICE_TRY(run_by_openblas(NULL, call, seconds));
    const generated *output = made->output;
    int64_t last = (output->rows * output->columns - 1) * (is_complex(call->type) ? 2 : 1);
    if (is_single(call->type))
        ((float *)output->data)[last] += (float)made->size;
    else
        ((double *)output->data)[last] += made->size;
    return SLUICE_OK;
}

static void create(const blas_problem *problem, instance *held) {
    ASSERT_OK(pool_reserve(&pool, (const int64_t[]){1 << 20, 1 << 20, 1 << 20}));
    ASSERT_OK(instance_create(problem, &pool, held));
}

static sluice_status time_twice(instance *held, runner *run, void *self) {
    json_t *result = json_object();
    sluice_status status = instance_time(held, run, self, 2, result);
    json_decref(result);
    return status;
}

static void check_problem(const blas_problem *problem) {
    instance held;
    create(problem, &held);
    mistake made = {&held.operands[problem_output(problem)], is_single(problem->type) ? 0.1 : 1e-9};
    ASSERT_OK(instance_warm_up(&held, run_by_openblas, NULL, (blas_size){5, 3}));
    ASSERT_FAILS(time_twice(&held, run_with_mistake, &made), SLUICE_ERROR_DEVICE, "is wrong");
    made.size = NAN;
    ASSERT_FAILS(time_twice(&held, run_with_mistake, &made), SLUICE_ERROR_DEVICE, "is wrong");
    ASSERT_OK(time_twice(&held, run_by_openblas, NULL));
    instance_destroy(&held);
}

static void only_right_results_pass(void) {
    static const blas_size sizes[] = {{1, 1}, {37, 21}, {4, 50}};
    const blas_options all = {.chosen = {~0U, ~0U, 1U << 1, ~0U, ~0U, ~0U, ~0U}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        for (int type = 0; type < TYPE_COUNT; type++) {
            blas_options_expand(&all, sizes[i], type, &group);
            CU_ASSERT_EQUAL(group.count, is_complex(type) ? 86 : 55);
            for (int p = 0; p < group.count; p++)
                check_problem(&group.problems[p]);
        }
}

static const blas_problem lu = {SLUICE_GETRF, SLUICE_F64,   {200, 200},      SLUICE_COL_MAJOR,
                                SLUICE_LEFT,  SLUICE_LOWER, SLUICE_NO_TRANS, SLUICE_NON_UNIT};

static sluice_status factor_without_pivoting(void *self, const sluice_blas_call *call,
                                             double *seconds) {
    (void)self;
    double *a = call->a;
    for (int64_t p = 0, n = call->n; p < n; p++) {
        call->pivots[p] = p + 1;
        for (int64_t i = p + 1; i < n; i++) {
            a[p * n + i] /= a[p * n + p];
            for (int64_t j = p + 1; j < n; j++)
                a[j * n + i] -= a[p * n + i] * a[j * n + p];
        }
    }
    *seconds = 1;
    return SLUICE_OK;
}

static void lu_has_to_pivot(void) {
    instance held;
    double error = 0;
    create(&lu, &held);
    ASSERT_FAILS(time_twice(&held, factor_without_pivoting, NULL), SLUICE_ERROR_DEVICE,
                 "than pivoting allows");
    ASSERT_OK(time_twice(&held, run_by_openblas, NULL));
    int moved = 0;
    for (int row = 0; row < lu.size.order; row++)
        moved += held.pivots[row] != row + 1;
    CU_ASSERT(moved > 180);
    held.pivots[7] = 201;
    ASSERT_FAILS(instance_verify(&held, &error), SLUICE_ERROR_DEVICE, "pivot 8 is 201");
    instance_destroy(&held);
}

static void backing_fills_the_budget_and_moves_nothing(void) {
    sluice_context *context = open_context("sim,cpu", "device-memory", "200M", NULL);
    ASSERT_OK(back_cards(context, INT64_C(1) << 40));
    sluice_totals totals = sluice_context_totals(context);
    CU_ASSERT(totals.peak_device_bytes >= 192 << 20);
    CU_ASSERT_EQUAL(totals.bytes_to_device + totals.bytes_from_device, 0);
    ASSERT_OK(sluice_context_destroy(context));
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(only_right_results_pass),
        TEST_CASE(lu_has_to_pivot),
        TEST_CASE(backing_fills_the_budget_and_moves_nothing),
    };
    int status = RUN_TESTS(cases);
    pool_release(&pool);
    return status;
}
