#include "verdict.h"

#include "../faults.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <sizes.h>

static const double usual_tolerance = 1e-10;
enum { USUAL_MOST_CYCLES = 2000 };

static double tolerance_of(const poisson_run *run) {
    return run->options->tolerance > 0 ? run->options->tolerance : usual_tolerance;
}

judge judge_begin(void) {
    return (judge){.reference = NAN, .of_residual.best = INFINITY, .of_change.best = INFINITY};
}

sluice_status judge_read(judge *own, const multigrid_run *within) {
    const poisson_run *run = within->run;
    tally sums, source = {0};
    SLUICE_TRY(read_sums(within, run->scratch->sums, &sums));
    const residual_sums squares = own->latest = residual_sums_of(sums);
    bool is_first = isnan(own->reference), is_sound = isfinite(squares.field + squares.residual);
    if (is_first || !is_sound)
        SLUICE_TRY(check_squares(run, is_sound ? squares.source : NAN, within->plan->conductivity,
                                 is_first && run->options->has_guess ? run->u : NULL));
    if (is_first && within->needs_source)
        SLUICE_TRY(read_sums(within, run->scratch->source_sums, &source));
    if (is_first)
        own->reference = run_reference(run, source.first, squares.source);
    run->outcome->residual = own->reference > 0 ? sqrt(squares.residual) / own->reference : 0;
    return SLUICE_OK;
}

/* The slower an iteration has been, the longer its plateaus are. */
static bool has_stalled(progress *own, double value, int64_t cycles) {
    own->cycles_since = value < 0.9 * own->best ? 0 : own->cycles_since + 1;
    own->best = own->cycles_since == 0 ? value : own->best;
    return own->cycles_since >= most(3, cycles / 4);
}

static bool is_within_rounding(const judge *own, const poisson_run *run) {
    const residual_sums *squares = &own->latest;
    double removed = fabs(run->outcome->removed_mean) * sqrt(cell_count(run->grid->shape));
    return sqrt(squares->residual) <=
           2 * run_epsilon(run) * (2 * sqrt(squares->scaled_field) + sqrt(squares->source)) +
               2 * DBL_EPSILON * removed;
}

/* A small residual can hide a large error: a smooth one beneath its rounding, or one behind weak
 * links. So with no tolerance given, u itself must have settled too, and the residual must fall
 * further for a k of extreme contrast. */
static sluice_status has_settled(judge *own, const multigrid_run *within, bool is_rounding,
                                 bool *settled) {
    const double unnoticed_change = 1e-6, harmless_contrast = 1e4;
    const poisson_run *run = within->run;
    bool is_small = run->outcome->residual <=
                    usual_tolerance / fmax(1, within->plan->contrast / harmless_contrast);
    *settled = is_small;
    if (run->outcome->cycles == 0 || (is_small ? !within->plan->conductivity : !is_rounding))
        return SLUICE_OK;
    tally squares;
    SLUICE_TRY(read_sums(within, run->scratch->change_sums, &squares));
    double change = sqrt(squares.first / own->latest.field);
    *settled = !(change > (is_small || run->grid->single ? unnoticed_change : usual_tolerance)) ||
               (is_rounding && has_stalled(&own->of_change, change, run->outcome->cycles));
    return SLUICE_OK;
}

sluice_status judge_cycle(judge *own, const multigrid_run *within, verdict *found) {
    const poisson_run *run = within->run;
    const sluice_poisson_options *options = run->options;
    sluice_poisson_outcome *outcome = run->outcome;
    if (options->on_cycle)
        options->on_cycle(options->data, outcome->cycles, outcome->residual);
    bool is_small = outcome->residual <= tolerance_of(run),
         is_rounding = is_within_rounding(own, run);
    bool is_solved = is_small;
    if (options->tolerance == 0)
        SLUICE_TRY(has_settled(own, within, is_rounding, &is_solved));
    outcome->stopped_at_rounding = is_solved && !is_small;
    if (is_solved)
        *found = IS_SOLVED;
    else if (options->tolerance > 0 && is_rounding &&
             has_stalled(&own->of_residual, outcome->residual, outcome->cycles))
        *found = BELOW_ROUNDING;
    else if (outcome->cycles >= (options->max_cycles > 0 ? options->max_cycles : USUAL_MOST_CYCLES))
        *found = OUT_OF_CYCLES;
    return SLUICE_OK;
}

bool judge_result(const multigrid_run *within) {
    const poisson_run *run = within->run;
    bool is_small = run->outcome->residual <= tolerance_of(run);
    run->outcome->stopped_at_rounding = !is_small && run->options->tolerance == 0;
    return is_small || run->options->tolerance == 0;
}

sluice_status verdict_status(const poisson_run *run, verdict found) {
    if (found == IS_SOLVED)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_CONVERGENCE,
                       "multigrid did not converge: the residual reached %.3g after %" PRId64
                       " cycles, and the tolerance is %.3g%s",
                       run->outcome->residual, run->outcome->cycles, tolerance_of(run),
                       found == BELOW_ROUNDING ? ", which rounding does not allow"
                       : run->outcome->residual <= tolerance_of(run) ? ", but u was still changing"
                                                                     : "");
}
