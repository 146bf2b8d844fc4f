/* Usage: test_solvers DEVICES
 * The ratios are those of LAPACK's own tests. */
#include "harness.h"
#include "trials.h"

#include <math.h>
#include <stdlib.h>

static const char *devices;

static double ratio(double residual, double scale, sluice_type type) {
    return residual == 0 ? 0 : residual / (scale * epsilon_of(type));
}

static double worse(double first, double second) {
    return first <= second || isnan(second) ? second : first;
}

/* Frees the factors. */
static double factor_ratio(dense a, dense left, dense right) {
    dense product = dense_product(left, right);
    double result = ratio(dense_distance(product, a), (double)a.columns * dense_norm(a), a.type);
    free(left.data);
    free(right.data);
    free(product.data);
    return result;
}

static sluice_status factorise(trial *t, dense a, int64_t *pivots, int64_t *info) {
    sluice_blas_call call = t->call;
    call.pivots = pivots;
    call.info = info;
    *info = -1;
    sluice_status status = call_in_form(t->context, t->form, call, (dense[3]){a}, t->memory);
    CU_ASSERT(dense_gaps_are_intact(a));
    return status;
}

static double solve_ratio(trial *t, sluice_routine routine, dense a, dense factors,
                          int64_t *pivots) {
    sluice_blas_call call = t->call;
    call.routine = routine;
    call.pivots = pivots;
    dense b = trial_matrix(t, a.rows, call.k);
    dense x = dense_clone(b);
    sluice_status status =
        call_in_form(t->context, t->form, call, (dense[3]){factors, x}, t->memory);
    dense used = dense_op(a, routine == SLUICE_GETRS ? call.trans_a : SLUICE_NO_TRANS);
    dense product = dense_product(used, x);
    double result = ratio(dense_distance(product, b), dense_norm(used) * dense_norm(x), a.type);
    CU_ASSERT(dense_gaps_are_intact(x));
    dense all[] = {b, x, used, product};
    for (int i = 0; i < 4; i++)
        free(all[i].data);
    return status == SLUICE_OK ? result : INFINITY;
}

static dense positive_definite(trial *t) {
    dense a = trial_matrix(t, t->call.n, t->call.n);
    dense adjoint = dense_op(a, SLUICE_CONJ_TRANS);
    dense square = dense_product(a, adjoint);
    FOR_ELEMENTS (i, j, a)
        dense_set(a, i, j, i == j ? creal(dense_get(square, i, j)) + 1 : dense_get(square, i, j));
    free(adjoint.data);
    free(square.data);
    return a;
}

static bool is_stored(const trial *t, int64_t i, int64_t j) {
    return t->call.uplo == SLUICE_LOWER ? i >= j : i <= j;
}

/* Of the leading minor of `order`. */
static double cholesky_ratio(const trial *t, dense a, dense factor, int64_t order) {
    dense kept = dense_zeros(order, order);
    FOR_ELEMENTS (i, j, kept)
        if (is_stored(t, i, j))
            dense_set(kept, i, j, dense_get(factor, i, j));
    a.rows = a.columns = order;
    dense adjoint = dense_op(kept, SLUICE_CONJ_TRANS);
    return t->call.uplo == SLUICE_LOWER ? factor_ratio(a, kept, adjoint)
                                        : factor_ratio(a, adjoint, kept);
}

static double check_cholesky(trial *t) {
    dense a = positive_definite(t);
    dense factor = dense_clone(a);
    FOR_ELEMENTS (i, j, a)
        if (!is_stored(t, i, j))
            dense_set(factor, i, j, NAN);
    int64_t info;
    double error = INFINITY;
    if (factorise(t, factor, NULL, &info) == SLUICE_OK && info == 0)
        error = worse(cholesky_ratio(t, a, factor, a.rows),
                      solve_ratio(t, SLUICE_POTRS, a, factor, NULL));
    FOR_ELEMENTS (i, j, a)
        if (!is_stored(t, i, j) && !isnan(creal(dense_get(factor, i, j))))
            error = INFINITY;
    free(a.data);
    free(factor.data);
    return error;
}

static sluice_status status_for_a_bad_matrix(const trial *t) {
    return t->form == BY_NAME ? SLUICE_ERROR_SINGULAR : SLUICE_OK;
}

static double check_indefinite(trial *t) {
    t->call.n += t->call.n == 0;
    dense a = positive_definite(t);
    dense factor = dense_clone(a);
    int64_t bad = random_below(&t->seed, a.rows);
    dense_set(factor, a.rows - 1, a.rows - 1, -1); /* only the first counts */
    dense_set(factor, bad, bad, random_below(&t->seed, 3) ? -1 : NAN);
    int64_t info;
    double error = INFINITY;
    if (factorise(t, factor, NULL, &info) == status_for_a_bad_matrix(t) && info == bad + 1)
        error = cholesky_ratio(t, a, factor, bad);
    free(a.data);
    free(factor.data);
    return error;
}

/* Pivoting must also keep L small, as it is measured in LAPACK: by the sum of the parts. */
static double lu_ratio(dense a, dense factors, const int64_t *pivots) {
    int64_t count = a.rows < a.columns ? a.rows : a.columns;
    dense swapped = dense_clone(a);
    bool is_sound = true;
    for (int64_t i = 0; i < count && (is_sound = pivots[i] > i && pivots[i] <= a.rows); i++) {
        for (int64_t j = 0; j < a.columns; j++) {
            number own = dense_get(swapped, i, j);
            dense_set(swapped, i, j, dense_get(swapped, pivots[i] - 1, j));
            dense_set(swapped, pivots[i] - 1, j, own);
        }
    }
    dense lower = dense_zeros(a.rows, count);
    dense upper = dense_zeros(count, a.columns);
    FOR_ELEMENTS (i, j, lower) {
        dense_set(lower, i, j, i > j ? dense_get(factors, i, j) : i == j);
        is_sound &= cabs(dense_get(lower, i, j)) < (has_imaginary_part(a.type) ? 1.42 : 1.001);
    }
    FOR_ELEMENTS (i, j, upper)
        dense_set(upper, i, j, i <= j ? dense_get(factors, i, j) : 0);
    double result = factor_ratio(swapped, lower, upper);
    free(swapped.data);
    return is_sound ? result : INFINITY;
}

static double check_lu_of(trial *t, bool is_singular) {
    sluice_blas_call *p = &t->call;
    if (random_below(&t->seed, 2))
        p->m = p->n;
    int64_t count = p->m < p->n ? p->m : p->n;
    dense a = trial_matrix(t, p->m, p->n);
    int64_t bad = is_singular && count > 0 ? random_below(&t->seed, count) : -1;
    FOR_ELEMENTS (i, j, a)
        if (bad >= 0 && (j == bad || j == count - 1))
            dense_set(a, i, j, 0);
    dense factors = dense_clone(a);
    int64_t *pivots = calloc((size_t)count + 1, sizeof *pivots);
    int64_t info;
    double error = INFINITY;
    if (factorise(t, factors, pivots, &info) ==
            (bad >= 0 ? status_for_a_bad_matrix(t) : SLUICE_OK) &&
        info == bad + 1 && pivots[count] == 0)
        error = lu_ratio(a, factors, pivots);
    if (p->m == p->n && info == 0)
        error = worse(error, solve_ratio(t, SLUICE_GETRS, a, factors, pivots));
    free(a.data);
    free(factors.data);
    free(pivots);
    return error;
}

static double check_lu(trial *t) {
    return check_lu_of(t, false);
}

static double check_singular(trial *t) {
    return check_lu_of(t, true);
}

static void cholesky_factorises_and_solves(void) {
    run_trials(devices, SLUICE_POTRF, SLUICE_POTRF, check_cholesky);
}

static void the_first_minor_that_is_not_positive_is_named(void) {
    run_trials(devices, SLUICE_POTRF, SLUICE_POTRF, check_indefinite);
}

static void lu_factorises_and_solves(void) {
    run_trials(devices, SLUICE_GETRF, SLUICE_GETRF, check_lu);
}

static void the_first_zero_pivot_is_named_and_lu_is_completed(void) {
    run_trials(devices, SLUICE_GETRF, SLUICE_GETRF, check_singular);
}

int main(int argc, char **argv) {
    devices = argc > 1 ? argv[1] : "sim";
    require_devices(devices);
    static const test_case cases[] = {TEST_CASE(cholesky_factorises_and_solves),
                                      TEST_CASE(the_first_minor_that_is_not_positive_is_named),
                                      TEST_CASE(lu_factorises_and_solves),
                                      TEST_CASE(the_first_zero_pivot_is_named_and_lu_is_completed)};
    return RUN_TESTS(cases);
}
