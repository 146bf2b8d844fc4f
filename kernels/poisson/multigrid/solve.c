/* The iterations around the cycle, and when they stop. Every residual is the true one. */
#include "solve.h"

#include "../faults.h"
#include "cycle.h"
#include "means.h"

#include <inttypes.h>
#include <math.h>

static const double usual_tolerance = 1e-10;
static const double least_large_grid = 1 << 24; /* cells */
enum { USUAL_MOST_CYCLES = 500, PATIENCE = 3 /* cycles with no progress */ };

typedef struct {
    double best;
    int cycles_since;
} progress;

typedef struct {
    multigrid_run within;
    bool u_is_zero; /* and has not been written */
    double reference;
    residual_sums latest;
    progress of_residual, of_change;
    bool is_over, is_stuck;
} iteration;

static bool has_stalled(progress *own, double value) {
    own->cycles_since = value < 0.9 * own->best ? 0 : own->cycles_since + 1;
    own->best = own->cycles_since == 0 ? value : own->best;
    return own->cycles_since >= PATIENCE;
}

static sluice_status find_reference(iteration *state) {
    const poisson_run *run = state->within.run;
    tally source = {0};
    double unsound = 0 * (state->latest.field + state->latest.residual);
    SLUICE_TRY(check_squares(run, state->latest.source + unsound, state->within.plan->conductivity,
                             run->options->has_guess ? run->u : NULL));
    if (state->within.needs_source)
        SLUICE_TRY(read_sums(&state->within, run->scratch->source_sums, &source));
    state->reference = run_reference(run, source.first, state->latest.source);
    return SLUICE_OK;
}

static sluice_status read_residual(iteration *state) {
    const poisson_run *run = state->within.run;
    tally sums;
    SLUICE_TRY(read_sums(&state->within, run->scratch->sums, &sums));
    state->latest = residual_sums_of(sums);
    if (isnan(state->reference))
        SLUICE_TRY(find_reference(state));
    run->outcome->residual =
        state->reference > 0 ? sqrt(state->latest.residual) / state->reference : 0;
    return SLUICE_OK;
}

/* Once the residual is lost in rounding it no longer shows the smooth part of the error, which may
 * still be large in f32. So the iteration goes on until u itself has settled. */
static sluice_status judge(iteration *state) {
    const poisson_run *run = state->within.run;
    const sluice_poisson_options *options = run->options;
    sluice_poisson_outcome *outcome = run->outcome;
    double norm_before = sqrt(state->latest.field), epsilon = run_epsilon(run);
    SLUICE_TRY(read_residual(state));
    if (options->on_cycle)
        options->on_cycle(options->data, outcome->cycles, outcome->residual);
    const residual_sums *squares = &state->latest;
    state->u_is_zero |= state->reference == 0;
    if (outcome->residual <= (options->tolerance > 0 ? options->tolerance : usual_tolerance)) {
        state->is_over = true;
        return SLUICE_OK;
    }
    double removed = fabs(outcome->removed_mean) * sqrt(cell_count(run->grid->shape));
    bool is_rounding =
        sqrt(squares->residual) <=
        2 * epsilon * (2 * sqrt(squares->scaled_field) + sqrt(squares->source) + removed);
    double change = fabs(1 - norm_before / sqrt(squares->field));
    if (is_rounding && options->tolerance > 0)
        state->is_stuck = has_stalled(&state->of_residual, outcome->residual);
    else if (is_rounding)
        outcome->stopped_at_rounding = !(change > fmax(usual_tolerance, 8 * epsilon)) ||
                                       has_stalled(&state->of_change, change);
    int64_t most_cycles = options->max_cycles > 0 ? options->max_cycles : USUAL_MOST_CYCLES;
    if (!outcome->stopped_at_rounding &&
        (outcome->cycles >= most_cycles || !isfinite(outcome->residual))) {
        outcome->stopped_at_rounding = is_rounding && options->tolerance == 0;
        state->is_stuck = !outcome->stopped_at_rounding;
    }
    state->is_over = state->is_stuck || outcome->stopped_at_rounding;
    return SLUICE_OK;
}

static void add_clearing(sweep *over, iteration *state) {
    sweep_add(over, &copy_kernel, 0, 0,
              (sluice_stage_operand[VIEW_COUNT]){
                  [RESULT] = cells_of(over, state->within.run->u, SLUICE_WRITE)});
    state->u_is_zero = false;
}

static void add_residual(sweep *over, sluice_array *kept) {
    const poisson_run *run = over->within->run;
    sluice_array *source = add_source(over);
    sweep_add(over, KERNEL_FOR(&over->level->grid, residual), 0, 0,
              (sluice_stage_operand[VIEW_COUNT]){[FIELD] = with_halo(over, run->u),
                                                 [SOURCE] = cells_of(over, source, SLUICE_READ),
                                                 [RESULT] = cells_of(over, kept, SLUICE_WRITE),
                                                 [FACES] = faces_of(over),
                                                 [SUMS] = sums_of(over, run->scratch->sums)});
}

/* One cycle's smoothing after its correction and the next one's before it are one polynomial, so a
 * cycle is a single sweep over the finest level. A large grid has fewer and stronger cycles, since
 * each may cross the link; on a small one their extra tasks would cost more than that saves. */
static sluice_status repeat_cycles(iteration *state) {
    multigrid_run *within = &state->within;
    const poisson_run *run = within->run;
    bool is_large = cell_count(run->grid->shape) >= least_large_grid;
    for (;; run->outcome->cycles++) {
        sweep over;
        sweep_begin(&over, within, 0);
        sluice_array *source = add_source(&over);
        if (run->outcome->cycles > 0) {
            add_prolongation(&over, run->u, state->u_is_zero);
            add_smoothing(&over, run->u, source, (is_large ? 3 : 2) * SMOOTHING_STEPS, false);
            state->u_is_zero = false;
        }
        add_restriction(&over, state->u_is_zero ? NULL : run->u, source, run->scratch->sums);
        SLUICE_TRY(sweep_submit(&over));
        SLUICE_TRY(judge(state));
        if (state->is_over)
            return SLUICE_OK;
        SLUICE_TRY(cycle_on_coarse_levels(within, true));
        if (is_large)
            SLUICE_TRY(cycle_on_coarse_levels(within, false));
    }
}

/* The next direction is p = z + turn p, where z is the cycle's result, and u goes `step` along it.
 */
typedef struct {
    double turn, step;
    double curvature; /* p A p; 0 if there is no direction yet */
} search;

/* A constant has no curvature, so the step along one would have no bound. */
static sluice_status centre_correction(sweep *over) {
    multigrid_run *within = over->within;
    sluice_array *z = over->level->u, *sums = within->run->scratch->sums;
    sweep_add(over, &square_kernel, 0, 0,
              (sluice_stage_operand[VIEW_COUNT]){
                  [FIELD] = cells_of(over, z, SLUICE_READ), [SUMS] = sums_of(over, sums)});
    SLUICE_TRY(sweep_submit(over));
    tally squares;
    SLUICE_TRY(read_sums(within, sums, &squares));
    SLUICE_TRY(find_means(within, z, squares.first));
    sweep_begin(over, within, 0);
    add_centring(over, z, within->plan->singular.of_u);
    return SLUICE_OK;
}

/* Finishes the cycle on the residual. All of the next direction's products follow from those of z
 * and the last direction, so they take no sweep of their own. */
static sluice_status find_direction(multigrid_run *within, search *next) {
    const multigrid *plan = within->plan;
    const multigrid_level *finest = plan->levels;
    sluice_array *sums = within->run->scratch->sums;
    bool goes_on = next->curvature < 0;
    sweep over;
    SLUICE_TRY(cycle_on_coarse_levels(within, true));
    sweep_begin(&over, within, 0);
    add_ascent(&over);
    if (plan->singular.count > 0)
        SLUICE_TRY(centre_correction(&over));
    sweep_add(&over, KERNEL_FOR(&finest->grid, multiply), 0, 0,
              (sluice_stage_operand[VIEW_COUNT]){
                  [FIELD] = with_halo(&over, finest->u),
                  [SOURCE] = spent(&over, cells_of(&over, finest->f, SLUICE_READ)),
                  [FACES] = faces_of(&over),
                  [OTHER] = cells_of(&over, goes_on ? plan->direction : NULL, SLUICE_READ),
                  [SUMS] = sums_of(&over, sums)});
    SLUICE_TRY(sweep_submit(&over));
    tally products;
    SLUICE_TRY(read_sums(within, sums, &products));
    double zaz = products.first, paz = products.second, zr = products.third, pr = products.fourth;
    next->turn = goes_on ? -paz / next->curvature : 0;
    /* If z is nearly the last direction again, what is left of it is rounding. */
    if (zaz + next->turn * paz > 1e3 * run_epsilon(within->run) * zaz)
        next->turn = 0;
    next->curvature = zaz + next->turn * paz;
    next->step = next->curvature < 0 ? (zr + next->turn * pr) / next->curvature : 0;
    return SLUICE_OK;
}

static sluice_status conjugate_gradients(iteration *state) {
    multigrid_run *within = &state->within;
    const poisson_run *run = within->run;
    for (search next = {0};; run->outcome->cycles++) {
        sweep over;
        sweep_begin(&over, within, 0);
        if (state->u_is_zero)
            add_clearing(&over, state);
        if (run->outcome->cycles > 0)
            sweep_add(&over, &advance_kernel, next.turn, next.step,
                      (sluice_stage_operand[VIEW_COUNT]){
                          [FIELD] = cells_of(&over, over.level->u, SLUICE_READ),
                          [RESULT] = cells_of(&over, run->u, SLUICE_READ_WRITE),
                          [OTHER] = cells_of(&over, within->plan->direction,
                                             next.turn != 0 ? SLUICE_READ_WRITE : SLUICE_WRITE)});
        add_residual(&over, over.level->f);
        add_descent(&over, true);
        SLUICE_TRY(sweep_submit(&over));
        SLUICE_TRY(judge(state));
        if (state->is_over)
            return SLUICE_OK;
        SLUICE_TRY(find_direction(within, &next));
    }
}

static sluice_status finish(iteration *state) {
    multigrid_run *within = &state->within;
    const singular_parts *singular = &within->plan->singular;
    bool centres = singular->count > 0 && !state->u_is_zero && isfinite(state->latest.field);
    if (centres)
        SLUICE_TRY(find_means(within, within->run->u, state->latest.field));
    sweep over;
    sweep_begin(&over, within, 0);
    if (state->u_is_zero)
        add_clearing(&over, state);
    if (centres) {
        add_centring(&over, within->run->u, singular->of_u);
        add_residual(&over, NULL);
    }
    SLUICE_TRY(sweep_submit(&over));
    SLUICE_TRY(sluice_flush(within->run->sequence, within->run->u, NULL));
    return centres ? read_residual(state) : SLUICE_OK;
}

static sluice_status solve(iteration *state) {
    multigrid_run *within = &state->within;
    const poisson_run *run = within->run;
    const multigrid *plan = within->plan;
    if (plan->singular.count > 0)
        SLUICE_TRY(balance_source(within));
    if (run->options->has_guess && plan->has_mask) {
        sweep over;
        sweep_begin(&over, within, 0);
        add_centring(&over, run->u, NULL);
        SLUICE_TRY(sweep_submit(&over));
    }
    SLUICE_TRY(plan->is_hard ? conjugate_gradients(state) : repeat_cycles(state));
    SLUICE_TRY(finish(state));
    if (!state->is_stuck)
        return SLUICE_OK;
    return sluice_fail(
        SLUICE_ERROR_CONVERGENCE,
        "multigrid did not converge: the residual reached %.3g after %" PRId64
        " cycles, and the tolerance is %.3g%s",
        run->outcome->residual, run->outcome->cycles,
        run->options->tolerance > 0 ? run->options->tolerance : usual_tolerance,
        state->of_residual.cycles_since >= PATIENCE ? ", which rounding does not allow" : "");
}

sluice_status multigrid_solve(multigrid *plan, const poisson_run *run) {
    iteration state = {.within = multigrid_run_begin(plan, run),
                       .u_is_zero = !run->options->has_guess,
                       .reference = NAN,
                       .of_residual.best = INFINITY,
                       .of_change.best = INFINITY};
    run->outcome->conjugate_gradients = plan->is_hard;
    run->outcome->singular_parts = plan->singular.count;
    sluice_status status = solve(&state);
    plan->keeps_faces &= status == SLUICE_OK; /* their tasks may have been skipped */
    /* Or other work would have to move them out of its way. */
    for (multigrid_level *own = plan->levels; own < plan->levels + plan->level_count; own++) {
        sluice_discard(run->sequence, own->u, NULL);
        sluice_discard(run->sequence, own->f, NULL);
        sluice_discard(run->sequence, own->spare, NULL);
    }
    sluice_discard(run->sequence, plan->direction, NULL);

    sluice_discard(run->sequence, run->scratch->source, NULL);
    return status;
}
