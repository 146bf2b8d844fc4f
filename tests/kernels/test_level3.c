/* Usage: test_level3 DEVICES
 * What a routine must not read holds NaN, and what it must not write is compared afterwards. */
#include "harness.h"
#include "trials.h"

#include <math.h>
#include <stdlib.h>

static const char *devices;

static number number_of(sluice_scalar value) {
    return value.re + value.im * I;
}

static bool is_stored(const sluice_blas_call *call, int64_t i, int64_t j) {
    return call->uplo == SLUICE_LOWER ? i >= j : i <= j;
}

static void poison(dense x) {
    FOR_ELEMENTS (i, j, x)
        dense_set(x, i, j, NAN);
}

static dense operand(trial *t, sluice_transpose trans, int64_t rows, int64_t columns) {
    return trans == SLUICE_NO_TRANS ? trial_matrix(t, rows, columns)
                                    : trial_matrix(t, columns, rows);
}

static dense product_of(dense a, dense b) {
    dense result = dense_product(a, b);
    free(a.data);
    free(b.data);
    return result;
}

/* Makes the call, and frees the matrices. Gives the distance of its result from `expected`. */
static double outcome(trial *t, dense *x, dense expected, int64_t terms) {
    dense result = x[x[2].data ? 2 : 1];
    if (number_of(t->call.alpha) == 0)
        poison(x[0]);
    double error = INFINITY;
    if (call_in_form(t->context, t->form, t->call, x, t->memory) == SLUICE_OK &&
        dense_gaps_are_intact(result))
        error = dense_distance(result, expected) /
                (epsilon_of(result.type) * (double)((terms + 1) * (result.rows + 1)));
    for (int i = 0; i < 3; i++)
        free(x[i].data);
    free(expected.data);
    return error;
}

/* C is to be alpha `sum` + beta C. */
static double outcome_of_sum(trial *t, dense *x, dense sum, int64_t terms) {
    number beta = number_of(t->call.beta);
    FOR_ELEMENTS (i, j, sum)
        dense_set(sum, i, j,
                  number_of(t->call.alpha) * dense_get(sum, i, j) + beta * dense_get(x[2], i, j));
    if (beta == 0)
        poison(x[2]);
    return outcome(t, x, sum, terms);
}

static double check_gemm(trial *t) {
    const sluice_blas_call *p = &t->call;
    dense x[3];
    x[0] = operand(t, p->trans_a, p->m, p->k);
    x[1] = operand(t, p->trans_b, p->k, p->n);
    x[2] = trial_matrix(t, p->m, p->n);
    return outcome_of_sum(t, x, product_of(dense_op(x[0], p->trans_a), dense_op(x[1], p->trans_b)),
                          p->k);
}

static dense in_order(dense vector, bool reversed) {
    dense result = dense_zeros(vector.rows, 1);
    FOR_ELEMENTS (i, j, result)
        dense_set(result, i, j, dense_get(vector, reversed ? vector.rows - 1 - i : i, j));
    free(vector.data);
    return result;
}

static double check_gemv(trial *t) {
    sluice_blas_call *p = &t->call;
    p->m += p->m == 0;
    p->n += p->n == 0;
    p->ldb = t->form == BY_NAME ? -random_below(&t->seed, 2) : 0;
    p->ldc = t->form == BY_NAME ? -random_below(&t->seed, 2) : 0;
    dense x[3] = {trial_matrix(t, p->m, p->n)};
    dense a = dense_op(x[0], p->trans_a);
    x[1] = dense_random(p->type, a.columns, 1, true, random_below(&t->seed, 3), &t->seed);
    x[2] = dense_random(p->type, a.rows, 1, true, random_below(&t->seed, 3), &t->seed);
    dense sum = product_of(a, in_order(dense_clone(x[1]), p->ldb < 0));
    return outcome_of_sum(t, x, in_order(sum, p->ldc < 0), a.columns);
}

static double check_symm(trial *t) {
    const sluice_blas_call *p = &t->call;
    int64_t order = p->side == SLUICE_LEFT ? p->m : p->n;
    dense x[3];
    for (int i = 0; i < 3; i++)
        x[i] = trial_matrix(t, i ? p->m : order, i ? p->n : order);
    bool hermitian = p->routine == SLUICE_HEMM;
    dense a = dense_op(x[0], hermitian ? SLUICE_CONJ_TRANS : SLUICE_TRANS);
    FOR_ELEMENTS (i, j, a) {
        if (is_stored(p, i, j))
            dense_set(a, i, j,
                      hermitian && i == j ? creal(dense_get(x[0], i, j)) : dense_get(x[0], i, j));
        else
            dense_set(x[0], i, j, NAN);
    }
    dense b = dense_op(x[1], SLUICE_NO_TRANS);
    return outcome_of_sum(t, x, p->side == SLUICE_LEFT ? product_of(a, b) : product_of(b, a),
                          order);
}

static double check_rank_update(trial *t) {
    sluice_blas_call *p = &t->call;
    bool hermitian = p->routine == SLUICE_HERK || p->routine == SLUICE_HER2K;
    bool has_two = p->routine >= SLUICE_SYR2K;
    sluice_transpose mirror = hermitian ? SLUICE_CONJ_TRANS : SLUICE_TRANS;
    if (p->trans_a != SLUICE_NO_TRANS && has_imaginary_part(p->type))
        p->trans_a = mirror;
    dense x[3] = {operand(t, p->trans_a, p->n, p->k)};
    if (has_two)
        x[1] = operand(t, p->trans_a, p->n, p->k);
    x[2] = trial_matrix(t, p->n, p->n);
    dense sum = product_of(dense_op(x[0], p->trans_a),
                           dense_turned(dense_op(x[has_two], p->trans_a), mirror));
    dense expected = dense_op(x[2], SLUICE_NO_TRANS);
    number alpha = number_of(p->alpha), beta = number_of(p->beta);
    bool is_left_alone = beta == 1 && (alpha == 0 || p->k == 0);
    FOR_ELEMENTS (i, j, expected) {
        if (!is_stored(p, i, j) || is_left_alone)
            continue;
        number across = has_two ? alpha * dense_get(sum, j, i) : 0;
        number value = alpha * dense_get(sum, i, j) + (hermitian ? conj(across) : across) +
                       beta * dense_get(x[2], i, j);
        dense_set(expected, i, j, hermitian && i == j ? creal(value) : value);
        if (beta == 0)
            dense_set(x[2], i, j, NAN);
    }
    free(sum.data);
    return outcome(t, x, expected, 2 * p->k);
}

/* A solve gets the product, and is to find what was multiplied. */
static double check_triangular(trial *t) {
    const sluice_blas_call *p = &t->call;
    int64_t order = p->side == SLUICE_LEFT ? p->m : p->n;
    dense x[3] = {trial_matrix(t, order, order)};
    x[1] = trial_matrix(t, p->m, p->n);
    dense a = dense_zeros(order, order);
    FOR_ELEMENTS (i, j, a) {
        bool is_read = is_stored(p, i, j) && (i != j || p->diag == SLUICE_NON_UNIT);
        number value = dense_get(x[0], i, j);
        dense_set(x[0], i, j, !is_read ? NAN : i == j ? value + 3 : value / sqrt((double)order));
        dense_set(a, i, j, is_read ? dense_get(x[0], i, j) : i == j);
    }
    a = dense_turned(a, p->trans_a);
    dense b = dense_op(x[1], SLUICE_NO_TRANS);
    dense expected = p->side == SLUICE_LEFT ? product_of(a, b) : product_of(b, a);
    FOR_ELEMENTS (i, j, expected) {
        number value = dense_get(p->routine == SLUICE_TRSM ? x[1] : expected, i, j);
        if (p->routine == SLUICE_TRSM)
            dense_set(x[1], i, j, dense_get(expected, i, j));
        dense_set(expected, i, j, number_of(p->alpha) * value);
    }
    if (number_of(p->alpha) == 0)
        poison(x[1]);
    return outcome(t, x, expected, order);
}

static void general_products_agree_with_plain_loops(void) {
    run_trials(devices, SLUICE_GEMM, SLUICE_GEMM, check_gemm);
}

static void vectors_may_have_any_increment(void) {
    run_trials(devices, SLUICE_GEMV, SLUICE_GEMV, check_gemv);
}

static void symmetric_products_read_one_triangle(void) {
    run_trials(devices, SLUICE_SYMM, SLUICE_HEMM, check_symm);
}

static void rank_updates_write_one_triangle(void) {
    run_trials(devices, SLUICE_SYRK, SLUICE_HER2K, check_rank_update);
}

static void triangles_multiply_and_solve(void) {
    run_trials(devices, SLUICE_TRMM, SLUICE_TRSM, check_triangular);
}

int main(int argc, char **argv) {
    devices = argc > 1 ? argv[1] : "sim";
    require_devices(devices);
    static const test_case cases[] = {
        TEST_CASE(general_products_agree_with_plain_loops),
        TEST_CASE(vectors_may_have_any_increment), TEST_CASE(symmetric_products_read_one_triangle),
        TEST_CASE(rank_updates_write_one_triangle), TEST_CASE(triangles_multiply_and_solve)};
    return RUN_TESTS(cases);
}
