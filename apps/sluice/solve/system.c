#include "system.h"

#include "norms.h"
#include "program.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

typedef struct {
    const linear_system *system;
    solution_quality *quality;
    column_norms of_a, of_b, of_x, of_residual;
    factors factored;
    sluice_array *residual;
} solving;

static bool is_single(const linear_system *system) {
    return sluice_array_extent(system->a)->type == SLUICE_F32;
}

static double epsilon(const linear_system *system) {
    return is_single(system) ? FLT_EPSILON : DBL_EPSILON;
}

/* In epsilons. LAPACK's tests allow 30 at small sizes, and roundings add up like a random walk. */
static double rounding_limit(const linear_system *system) {
    return 30 * sqrt((double)sluice_array_extent(system->a)->shape[0]);
}

/* LU's factors grow with the order even on a random matrix, which a sparse solution shows in full.
 */
static double residual_limit(const linear_system *system) {
    return rounding_limit(system) + (double)sluice_array_extent(system->a)->shape[0];
}

static sluice_status require_symmetry(const linear_system *system, const column_norms *of_a) {
    for (int64_t column = 0; column < of_a->count; column++)
        if (of_a->asymmetry[column] >
            rounding_limit(system) * epsilon(system) * of_a->norms[column])
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "%s is not symmetric: its row and column %" PRId64
                               " (counted from 0) differ by %.3g in all; Cholesky needs both "
                               "triangles to agree, so use --method lu",
                               system->a_name, column, of_a->asymmetry[column]);
    return SLUICE_OK;
}

static sluice_status check_inputs(solving *work) {
    const linear_system *system = work->system;
    bool by_cholesky = system->method == BY_CHOLESKY;
    SLUICE_TRY(measure_columns(system->context, system->b, system->b_name, false, &work->of_b));
    SLUICE_TRY(
        measure_columns(system->context, system->a, system->a_name, by_cholesky, &work->of_a));
    return by_cholesky ? require_symmetry(system, &work->of_a) : SLUICE_OK;
}

/* The latest error says what is wrong with the answer. */
static sluice_status object(const solving *work) {
    if (!work->system->allows_inaccurate)
        return sluice_fail(
            SLUICE_ERROR_SINGULAR, "%s; %s--allow-inaccurate writes the solution all the same",
            sluice_last_error(), is_single(work->system) ? "--type f64 may help, and " : "");
    print_message("warning: %s", sluice_last_error());
    work->quality->is_accurate = false;
    return SLUICE_OK;
}

static sluice_status factorise(solving *work) {
    const linear_system *system = work->system;
    int64_t info = 0;
    SLUICE_TRY(factors_create(system->context, system->method, system->a, &work->factored, &info));
    if (info != 0 && system->method == BY_LU)
        return sluice_fail(SLUICE_ERROR_SINGULAR,
                           "%s is singular: U(%" PRId64 ", %" PRId64
                           ") is exactly zero (info = %" PRId64 ")",
                           system->a_name, info, info, info);
    if (info != 0)
        return sluice_fail(SLUICE_ERROR_SINGULAR,
                           "%s is not positive definite: its leading minor of order %" PRId64
                           " is not positive (info = %" PRId64 "); use --method lu",
                           system->a_name, info, info);
    SLUICE_TRY(
        factors_estimate_rcond(&work->factored, largest_norm(&work->of_a), &work->quality->rcond));
    if (work->quality->rcond >= epsilon(system))
        return SLUICE_OK;
    sluice_fail(SLUICE_ERROR_SINGULAR,
                "%s is singular to working precision, or badly scaled: its reciprocal condition "
                "number is %.1e, below %.1e",
                system->a_name, work->quality->rcond, epsilon(system));
    return object(work);
}

static sluice_status form_residual(solving *work) {
    const linear_system *system = work->system;
    sluice_sequence *sequence = NULL;
    SLUICE_TRY(
        sluice_array_scratch(system->context, sluice_array_extent(system->b), &work->residual));
    SLUICE_TRY(sluice_sequence_create(system->context, &sequence));
    sluice_copy_async(sequence, SLUICE_NO_TRANS, system->b, work->residual);
    sluice_gemm_async(sequence, SLUICE_NO_TRANS, SLUICE_NO_TRANS, (sluice_scalar){-1, 0}, system->a,
                      system->x, (sluice_scalar){1, 0}, work->residual);
    return sluice_sequence_destroy(sequence);
}

static sluice_status check_solution(solving *work) {
    const linear_system *system = work->system;
    SLUICE_TRY(measure_columns(system->context, system->x, "the solution overflows: it", false,
                               &work->of_x));
    SLUICE_TRY(form_residual(work));
    SLUICE_TRY(measure_columns(system->context, work->residual, "the residual overflows: it", false,
                               &work->of_residual));
    double norm = largest_norm(&work->of_a), worst = 0;
    for (int64_t column = 0; column < work->of_x.count; column++)
        if (work->of_residual.norms[column] > 0)
            worst = fmax(worst, work->of_residual.norms[column] / norm / work->of_x.norms[column] /
                                    epsilon(system));
    work->quality->scaled_residual = fmin(worst, DBL_MAX);
    if (worst <= residual_limit(system))
        return SLUICE_OK;
    sluice_fail(SLUICE_ERROR_SINGULAR,
                "the solution for %s is inaccurate: its scaled residual is %.3g, and rounding "
                "explains %.0f",
                system->a_name, worst, residual_limit(system));
    return object(work);
}

static sluice_status solve(solving *work) {
    SLUICE_TRY(check_inputs(work));
    SLUICE_TRY(factorise(work));
    SLUICE_TRY(factors_solve(&work->factored, SLUICE_NO_TRANS, work->system->b, work->system->x));
    /* Or they would be spilt to make room for A. */
    SLUICE_TRY(factors_destroy(SLUICE_OK, &work->factored));
    return check_solution(work);
}

sluice_status solve_system(const linear_system *system, solution_quality *quality) {
    *quality = (solution_quality){.is_accurate = true};
    solving work = {.system = system, .quality = quality};
    sluice_status status = factors_destroy(solve(&work), &work.factored);
    column_norms_free(&work.of_a);
    column_norms_free(&work.of_b);
    column_norms_free(&work.of_x);
    column_norms_free(&work.of_residual);
    return destroy_after(status, work.residual);
}
