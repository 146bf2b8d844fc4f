#include "cycle.h"

#include <math.h>

/* Weighted Jacobi steps that make a Chebyshev polynomial on the eigenvalues that no coarser level
 * sees. It needs no colouring, so no tiling changes it. The large weights go first, and what they
 * do to rounding errors is then damped. */
static double step_weight(int step, int steps) {
    const double lowest = 1.0 / 3, highest = 2;
    return 2 / (highest + lowest - (highest - lowest) * cos(M_PI * (step + 0.5) / steps));
}

static void add_step(sweep *over, sluice_array *from, sluice_array *to, sluice_array *f,
                     double weight) {
    const level *own = &over->level->grid;
    sweep_add(over, from ? KERNEL_FOR(own, smooth) : KERNEL_FOR(own, start), weight, 0,
              (sluice_stage_operand[VIEW_COUNT]){[FIELD] = with_halo(over, from),
                                                 [SOURCE] = cells_of(over, f, SLUICE_READ),
                                                 [RESULT] = cells_of(over, to, SLUICE_WRITE),
                                                 [FACES] = faces_of(over)});
}

#if SLUICE_HAVE_CUDA
static const kernel smooth_twice = {
    .operation = {.name = "smooth_twice", .cuda = kernel_body_on_card},
    .parameter_bytes = sizeof(stencil),
    .on_card = {smooth_twice_on_card_f64, smooth_twice_on_card_f32}};
#else
static const kernel smooth_twice;
#endif

/* A level in slabs waits for the link anyway, and one with few rows would leave most threads idle.
 */
static bool smooths_in_pairs(const sweep *over) {
    const int64_t enough_rows = 8, few_cells = 1 << 16;
    const crew *members = &over->within->run->crew;
    const level *own = &over->level->grid;
    return members->cuda_mask == members->mask && over->level->slab_count == 1 && !own->faces &&
           (own->shape[Y] >= enough_rows || cell_count(own->shape) <= (double)few_cells);
}

static void add_pair(sweep *over, sluice_array *from, sluice_array *to, sluice_array *f, int step,
                     int steps) {
    sweep_add(over, &smooth_twice, step_weight(step, steps), step_weight(step + 1, steps),
              (sluice_stage_operand[VIEW_COUNT]){[FIELD] = cells_of(over, from, SLUICE_READ),
                                                 [SOURCE] = cells_of(over, f, SLUICE_READ),
                                                 [RESULT] = cells_of(over, to, SLUICE_WRITE)});
}

void add_smoothing(sweep *over, sluice_array *u, sluice_array *f, int steps, bool from_zero) {
    sluice_array *arrays[] = {u, over->level->spare};
    int stride = smooths_in_pairs(over) ? 2 : 1;
    for (int step = 0, turn = 0; step < steps; step += stride, turn = !turn) {
        sluice_array *from = step == 0 && from_zero ? NULL : arrays[turn];
        if (stride == 2)
            add_pair(over, from, arrays[!turn], f, step, steps);
        else
            add_step(over, from, arrays[!turn], f, step_weight(step, steps));
    }
}

void add_restriction(sweep *over, sluice_array *u, sluice_array *f, sluice_array *sums) {
    const level *own = &over->level->grid;
    sweep_add(over, sums ? KERNEL_FOR(own, measure_and_restrict) : KERNEL_FOR(own, restrict), 0, 0,
              (sluice_stage_operand[VIEW_COUNT]){
                  [FIELD] = with_halo(over, u),
                  [SOURCE] = cells_of(over, f, SLUICE_READ),
                  [FACES] = faces_of(over),
                  [COARSE] = coarse_cells_of(over, over->level[1].f, SLUICE_WRITE),
                  [SUMS] = sums_of(over, sums)});
}

void add_prolongation(sweep *over, sluice_array *u, bool from_zero, sluice_array *sums) {
    sluice_stage_operand correction = coarse_cells_of(over, over->level[1].u, SLUICE_READ);
    sweep_add(over, sums ? &measure_and_prolong_kernel : &prolong_kernel, !from_zero, 0,
              (sluice_stage_operand[VIEW_COUNT]){
                  [RESULT] = cells_of(over, u, from_zero ? SLUICE_WRITE : SLUICE_READ_WRITE),
                  [COARSE] = over->level[1].slab_count > 1 ? spent(over, correction) : correction,
                  [SUMS] = sums_of(over, sums)});
}

void add_descent(sweep *over, bool from_zero) {
    add_smoothing(over, over->level->u, over->level->f, SMOOTHING_STEPS, from_zero);
    add_restriction(over, over->level->u, over->level->f, NULL);
}

void add_ascent(sweep *over) {
    add_prolongation(over, over->level->u, false, NULL);
    add_smoothing(over, over->level->u, over->level->f, SMOOTHING_STEPS, false);
}

sluice_status cycle_on_coarse_levels(multigrid_run *within, bool from_zero) {
    int last = within->plan->level_count - 1;
    sweep over;
    for (int i = 1; i <= last; i++) {
        sweep_begin(&over, within, i);
        if (i < last)
            add_descent(&over, from_zero || i > 1);
        else /* one step solves one cell */
            add_step(&over, NULL, over.level->u, over.level->f, 1);
        SLUICE_TRY(sweep_submit(&over));
    }
    for (int i = last - 1; i >= 1; i--) {
        sweep_begin(&over, within, i);
        add_ascent(&over);
        SLUICE_TRY(sweep_submit(&over));
    }
    return SLUICE_OK;
}
