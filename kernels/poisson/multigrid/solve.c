/* The iterations around the cycle. */
#include "solve.h"

#include "cycle.h"
#include "means.h"
#include "verdict.h"

static const double least_large_grid = 1 << 24; /* cells */

typedef struct {
    multigrid_run within;
    bool u_is_zero; /* and has not been written */
    judge judge;
    verdict found;
} iteration;

/* An iteration that is taken up again starts from a u that has been judged. */
static sluice_status end_cycle(iteration *state, const sweep *over, bool is_first) {
    SLUICE_TRY(sweep_submit(over));
    SLUICE_TRY(judge_read(&state->judge, &state->within));
    state->u_is_zero |= state->judge.reference == 0;
    if (is_first && state->within.run->outcome->cycles > 0)
        return SLUICE_OK;
    return judge_cycle(&state->judge, &state->within, &state->found);
}

static void add_clearing(sweep *over, iteration *state) {
    const poisson_run *run = state->within.run;
    kernel_arguments arguments =
        arguments_for(run, &copy_kernel, &(copying){.to = sluice_array_extent(run->u)->type});
    arguments.shaped_by = RESULT;
    stages_add(&over->stages, arguments,
               (sluice_stage_operand[VIEW_COUNT]){[RESULT] = cells_of(over, run->u, SLUICE_WRITE)});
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
    for (bool is_first = true;; is_first = false, run->outcome->cycles++) {
        sweep over;
        sweep_begin(&over, within, 0);
        sluice_array *source = add_source(&over);
        if (!is_first) {
            add_prolongation(&over, run->u, state->u_is_zero, run->scratch->change_sums);
            add_smoothing(&over, run->u, source, (is_large ? 3 : 2) * SMOOTHING_STEPS, false);
            state->u_is_zero = false;
        }
        add_restriction(&over, state->u_is_zero ? NULL : run->u, source, run->scratch->sums);
        SLUICE_TRY(end_cycle(state, &over, is_first));
        if (state->found != GOES_ON)
            return SLUICE_OK;
        SLUICE_TRY(cycle_on_coarse_levels(within, true));
        if (is_large)
            SLUICE_TRY(cycle_on_coarse_levels(within, false));
    }
}

static sluice_status centre_if_singular(sweep *over, sluice_array *array) {
    if (over->within->plan->singular.count == 0)
        return SLUICE_OK;
    double squares;
    SLUICE_TRY(sum_squares(over, array, &squares));
    return add_own_centring(over, array, squares, false);
}

/* The next direction is p = z + turn p, where z is the cycle's result, and u goes `step` along it.
 */
typedef struct {
    double turn, step;
    double curvature; /* p A p; 0 if there is no direction yet */
} search;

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
    /* A constant has no curvature, so the step along one would have no bound. */
    SLUICE_TRY(centre_if_singular(&over, finest->u));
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
    search next = {0};
    for (bool is_first = true;; is_first = false, run->outcome->cycles++) {
        sweep over;
        sweep_begin(&over, within, 0);
        if (state->u_is_zero)
            add_clearing(&over, state);
        if (!is_first)
            sweep_add(&over, &advance_kernel, next.turn, next.step,
                      (sluice_stage_operand[VIEW_COUNT]){
                          [FIELD] = cells_of(&over, over.level->u, SLUICE_READ),
                          [RESULT] = cells_of(&over, run->u, SLUICE_READ_WRITE),
                          [OTHER] = cells_of(&over, within->plan->direction,
                                             next.turn != 0 ? SLUICE_READ_WRITE : SLUICE_WRITE),
                          [SUMS] = sums_of(&over, run->scratch->change_sums)});
        add_residual(&over, over.level->f);
        add_descent(&over, true);
        SLUICE_TRY(end_cycle(state, &over, is_first));
        if (state->found != GOES_ON)
            return SLUICE_OK;
        SLUICE_TRY(find_direction(within, &next));
    }
}

/* Says whether it has changed u, and measured it again. */
static sluice_status finish(iteration *state, bool *changes) {
    multigrid_run *within = &state->within;
    const poisson_run *run = within->run;
    *changes = !state->u_is_zero && (within->plan->singular.count > 0 || is_widened(run->grid));
    sweep over;
    sweep_begin(&over, within, 0);
    if (state->u_is_zero)
        add_clearing(&over, state);
    if (*changes) {
        SLUICE_TRY(
            add_own_centring(&over, run->u, state->judge.latest.field, is_widened(run->grid)));
        add_residual(&over, NULL);
    }
    SLUICE_TRY(sweep_submit(&over));
    SLUICE_TRY(sluice_flush(run->sequence, run->u, NULL));
    return *changes ? judge_read(&state->judge, within) : SLUICE_OK;
}

/* What lies outside a mask may be anything, and a constant would take u's digits. */
static sluice_status clean_guess(multigrid_run *within) {
    sweep over;
    sweep_begin(&over, within, 0);
    if (within->plan->has_mask)
        add_centring(&over, within->run->u, NULL, false);
    SLUICE_TRY(centre_if_singular(&over, within->run->u));
    return sweep_submit(&over);
}

static sluice_status solve(iteration *state) {
    multigrid_run *within = &state->within;
    const poisson_run *run = within->run;
    if (within->plan->singular.count > 0)
        SLUICE_TRY(balance_source(within));
    if (run->options->has_guess)
        SLUICE_TRY(clean_guess(within));
    /* The rounding of the last pass may undo a tolerance that was only just met. */
    for (int attempt = 0; attempt < 3; attempt++) {
        bool has_changed;
        state->found = GOES_ON;
        SLUICE_TRY(run->grid->is_hard ? conjugate_gradients(state) : repeat_cycles(state));
        SLUICE_TRY(finish(state, &has_changed));
        if (state->found != IS_SOLVED || !has_changed || judge_result(within))
            return verdict_status(run, state->found);
    }
    return verdict_status(run, BELOW_ROUNDING);
}

sluice_status multigrid_solve(multigrid *plan, const poisson_run *run) {
    iteration state = {.within = multigrid_run_begin(plan, run),
                       .u_is_zero = !run->options->has_guess,
                       .judge = judge_begin()};
    run->outcome->conjugate_gradients = run->grid->is_hard;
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
