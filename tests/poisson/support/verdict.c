#include "verdict.h"

#include "elimination.h"
#include "stencil.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void describe_layout(const char *name, layout held) {
    if (held.order || held.ghosts || held.gaps || held.memory)
        printf(" %s(order %d, ghosts %d, gaps %d, memory %d)", name, held.order, held.ghosts,
               held.gaps, held.memory);
}

static void describe(const equation *problem, const trial *how) {
    static const char *const methods[] = {"auto", "direct", "multigrid"};
    printf("\n%s %s %lld", methods[how->method], how->type == SLUICE_F32 ? "f32" : "f64",
           (long long)problem->shape[0]);
    for (int axis = 1; axis < problem->rank; axis++)
        printf("x%lld", (long long)problem->shape[axis]);
    printf(" %s shift %g%s%s%s%s%s", problem->boundaries, problem->shift,
           problem->first_axis_fastest ? " first-axis-fastest" : "",
           problem->widths ? " widths" : "", problem->coefficient ? " coefficient" : "",
           problem->mask ? " mask" : "", how->through_stores ? " stores" : "");
    describe_layout("f", how->f);
    describe_layout("u", how->u);
    printf(": ");
}

bool expect(bool holds, const equation *problem, const trial *how, const char *format, ...) {
    if (!holds) {
        describe(problem, how);
        va_list values;
        va_start(values, format);
        vprintf(format, values);
        va_end(values);
        fflush(stdout);
    }
    CU_assertImplementation(holds, __LINE__, format, __FILE__, "", CU_FALSE);
    return holds;
}

double relative_error(const equation *problem, const double *u, const double *expected) {
    double errors = 0, sizes = 0;
    for (int64_t cell = 0; cell < problem->cells; cell++) {
        errors += (u[cell] - expected[cell]) * (u[cell] - expected[cell]);
        sizes += expected[cell] * expected[cell];
    }
    return sqrt(sizes > 0 ? errors / sizes : errors);
}

typedef struct {
    double rounding; /* of the residual, as a share of the equation's terms */
    double error, mean;
} allowance;

/* Multigrid may stop at 2 eps |A| |u|, and its error is then larger by the condition number. */
static allowance allowance_for(sluice_type type, sluice_poisson_method method) {
    bool direct = method == SLUICE_POISSON_FFT;
    if (type == SLUICE_F32)
        return (allowance){(direct ? 8.0 : 4.0) * FLT_EPSILON, direct ? 5e-5 : 2e-3,
                           8 * FLT_EPSILON};
    return (allowance){(direct ? 16 : 4) * DBL_EPSILON, direct ? 1e-11 : 1e-7, 1e-12};
}

static bool check_residual(const equation *problem, const trial *how, const answer *result,
                           allowance allowed) {
    const sluice_poisson_outcome *outcome = &result->outcome;
    residual_norms norms = residual_of(problem, result->u);
    bool iterated = outcome->method == SLUICE_POISSON_MULTIGRID;
    double tolerance = how->options.tolerance > 0 ? how->options.tolerance : 1e-10;
    double noise = allowed.rounding * norms.terms;
    double limit = noise + (iterated ? tolerance * fmax(norms.f, norms.source) : 0);
    if (!expect(norms.residual <= limit, problem, how,
                "the residual is %g, above %g, with |f| %g, after %lld cycles that report %g",
                norms.residual, limit, norms.f, (long long)outcome->cycles, outcome->residual))
        return false;
    if (!iterated && !how->options.measures_residual && how->options.tolerance == 0)
        return expect(isnan(outcome->residual), problem, how, "an unmeasured residual is %g",
                      outcome->residual);
    if (norms.source != norms.f || how->options.remove_mean) /* the divisor is then another */
        return expect(outcome->residual >= 0, problem, how, "the residual is not reported");
    double reported = outcome->residual * norms.f;
    return expect(fabs(reported - norms.residual) <= 0.01 * norms.residual + noise / 4, problem,
                  how, "the residual is reported as %g, but is %g", reported, norms.residual);
}

static bool check_parts(const equation *problem, const trial *how, const answer *result,
                        allowance allowed) {
    singular_parts parts = singular_parts_of(problem);
    double *centred = malloc(problem->cells * sizeof *centred);
    double largest = 0;
    int64_t set_outside = 0;
    for (int64_t cell = 0; cell < problem->cells; cell++) {
        centred[cell] = result->u[cell];
        largest = fmax(largest, fabs(result->u[cell]));
        set_outside += !equation_has_cell(problem, cell) && result->u[cell] != 0;
    }
    double mean = singular_parts_centre(problem, &parts, centred);
    free(centred);
    singular_parts_free(&parts);
    return expect(set_outside == 0, problem, how, "%lld cells outside the mask are not 0",
                  (long long)set_outside) &&
           expect(fabs(mean) <= allowed.mean * largest, problem, how,
                  "a singular part has the mean %g, where u reaches %g", mean, largest) &&
           expect(result->outcome.singular_parts == parts.count, problem, how,
                  "%lld singular parts are reported, not %lld",
                  (long long)result->outcome.singular_parts, (long long)parts.count);
}

bool check_answer(const equation *problem, const trial *how, const answer *result,
                  const double *expected) {
    if (!expect(result->status == SLUICE_OK, problem, how, "status %d, %s", result->status,
                sluice_last_error()))
        return false;
    sluice_poisson_method method = how->method;
    if (method == SLUICE_POISSON_AUTO)
        method = trial_suits(&direct_f64, problem) ? SLUICE_POISSON_FFT : SLUICE_POISSON_MULTIGRID;
    allowance allowed = allowance_for(how->type, method);
    double error = expected ? relative_error(problem, result->u, expected) : 0;
    return expect(result->outcome.method == method, problem, how, "another method is reported") &&
           check_residual(problem, how, result, allowed) &&
           check_parts(problem, how, result, allowed) &&
           expect(error <= allowed.error, problem, how, "u is wrong by %g", error);
}

sluice_poisson_outcome check_solve(sluice_context *context, const equation *problem,
                                   const trial *how, const double *expected) {
    answer result = solve(context, problem, how);
    check_answer(problem, how, &result, expected);
    free(result.u);
    return result.outcome;
}

void check_every_way(sluice_context *context, equation *problem) {
    equation_balance(problem);
    double *expected = eliminate(problem);
    for (int way = 0; way < WAYS; way++) {
        trial how = trial_of_way(way);
        if (trial_suits(&how, problem))
            check_solve(context, problem, &how, expected);
    }
    free(expected);
}

/* Reads the next number without its sign, and moves past it. */
static bool next_number(const char **text, double *number) {
    *text += strcspn(*text, "0123456789");
    if (!**text)
        return false;
    char *end = NULL;
    *number = strtod(*text, &end);
    *text = end;
    return true;
}

bool message_has_value(double value) {
    double number = 0;
    for (const char *text = sluice_last_error(); next_number(&text, &number);)
        if (fabs(number - fabs(value)) <= 0.05 * fabs(value))
            return true;
    return false;
}

bool message_has_integers(const int64_t *integers, int count) {
    double number = 0;
    int found = 0;
    for (const char *text = sluice_last_error(); found < count && next_number(&text, &number);)
        found = number == (double)integers[found] ? found + 1 : number == (double)integers[0];
    return found == count;
}
