#include "equations.h"

static factor whole(const generated *matrix, sluice_transpose trans) {
    return (factor){.matrix = matrix, .trans = trans};
}

static factor in_form(const generated *matrix, matrix_form form, sluice_uplo triangle,
                      sluice_transpose trans) {
    return (factor){.matrix = matrix, .form = form, .triangle = triangle, .trans = trans};
}

static product alone(factor only) {
    return (product){{only}};
}

static product sided(const blas_problem *problem, factor square, factor other) {
    return problem->side == SLUICE_LEFT ? (product){{square, other}} : (product){{other, square}};
}

/* op(first) op(second)' */
static product outer(const blas_problem *problem, bool conjugates, const generated *first,
                     const generated *second) {
    sluice_transpose flip = conjugates ? SLUICE_CONJ_TRANS : SLUICE_TRANS;
    bool transposed = problem->trans != SLUICE_NO_TRANS;
    return (product){
        {whole(first, problem->trans), whole(second, transposed ? SLUICE_NO_TRANS : flip)}};
}

/* L L' or U' U, times `rest` */
static product cholesky_factors(const generated *a, factor rest) {
    factor plain = in_form(a, TRIANGULAR, a->triangle, SLUICE_NO_TRANS);
    factor flipped = in_form(a, TRIANGULAR, a->triangle, SLUICE_CONJ_TRANS);
    return a->triangle == SLUICE_LOWER ? (product){{plain, flipped, rest}}
                                       : (product){{flipped, plain, rest}};
}

/* op(P' L U), times `rest` */
static product lu_factors(const instance *held, factor rest) {
    const generated *a = &held->operands[A];
    sluice_transpose trans = held->problem.trans;
    factor lower = in_form(a, UNIT_TRIANGULAR, SLUICE_LOWER, trans);
    factor upper = in_form(a, TRIANGULAR, SLUICE_UPPER, trans);
    factor rows = {.matrix = a, .form = INTERCHANGES, .pivots = held->pivots};
    if (trans != SLUICE_NO_TRANS)
        return (product){{upper, lower, rows, rest}};
    rows.trans = SLUICE_TRANS;
    return (product){{rows, lower, upper, rest}};
}

equation equation_of(const instance *held) {
    const blas_problem *problem = &held->problem;
    const generated *a = &held->operands[A], *b = &held->operands[B], *c = &held->operands[C];
    sluice_routine routine = problem->routine;
    bool conjugates = routine == SLUICE_HEMM || routine == SLUICE_HERK || routine == SLUICE_HER2K ||
                      routine == SLUICE_POTRF;
    matrix_form mirrored = conjugates ? HERMITIAN : SYMMETRIC;
    const factor none = {0}, all_b = {.matrix = b}, all_c = {.matrix = c};
    const factor mirrored_a = in_form(a, mirrored, problem->uplo, SLUICE_NO_TRANS);
    const product mirrored_c = alone(in_form(c, mirrored, problem->uplo, SLUICE_NO_TRANS));
    const factor triangular_a =
        in_form(a, problem->diag == SLUICE_UNIT ? UNIT_TRIANGULAR : TRIANGULAR, problem->uplo,
                problem->trans);
    switch (routine) {
    case SLUICE_GEMM:
    case SLUICE_GEMV:
        return (equation){alone(all_c), {alone(all_c), {{whole(a, problem->trans), all_b}}}};
    case SLUICE_SYMM:
    case SLUICE_HEMM:
        return (equation){alone(all_c), {alone(all_c), sided(problem, mirrored_a, all_b)}};
    case SLUICE_SYRK:
    case SLUICE_HERK:
        return (equation){mirrored_c, {mirrored_c, outer(problem, conjugates, a, a)}};
    case SLUICE_SYR2K:
    case SLUICE_HER2K:
        return (equation){
            mirrored_c,
            {mirrored_c, outer(problem, conjugates, a, b), outer(problem, conjugates, b, a)}};
    case SLUICE_TRMM:
        return (equation){alone(all_b), {sided(problem, triangular_a, all_b)}};
    case SLUICE_TRSM:
        return (equation){sided(problem, triangular_a, all_b), {alone(all_b)}};
    case SLUICE_POTRF:
        return (equation){cholesky_factors(a, none), {alone(mirrored_a)}};
    case SLUICE_POTRS:
        return (equation){cholesky_factors(a, all_b), {alone(all_b)}};
    case SLUICE_GETRF:
        return (equation){lu_factors(held, none), {alone(whole(a, SLUICE_NO_TRANS))}};
    default:
        return (equation){lu_factors(held, all_b), {alone(all_b)}};
    }
}
