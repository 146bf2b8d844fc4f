#include "residual.h"

#include "../faults.h"

#include <math.h>
#include <string.h>

enum { BEYOND = 2 }; /* where the neighbours' planes start in the halo */

static sluice_operand plane_of(sluice_array *array, int64_t plane) {
    return planes_of(array, plane, plane + 1, SLUICE_READ);
}

static void measure(const schedule *slabs, int64_t slab) {
    const poisson_run *run = slabs->run;
    const level *finest = &slabs->plan->finest;
    stencil parameters = finest->parameters;
    parameters.mean = run->outcome->removed_mean - run->boundary.offset;
    sluice_operand own = slab_of(slabs, run->u, slab, SLUICE_READ);
    int64_t planes = finest->shape[Z], from = own.box.lo[0], to = own.box.hi[0];
    int64_t below = parameters.periodic[Z] ? (from + planes - 1) % planes : most(0, from - 1);
    int64_t above = parameters.periodic[Z] ? to % planes : least(to, planes - 1);
    sluice_array *halo = slabs->plan->halo;
    run_kernel(
        run, slab, arguments_for(run, &residual_uniform_kernel, &parameters),
        (sluice_operand[VIEW_COUNT]){
            [FIELD] = own,
            [BELOW] = halo && from == 0 ? plane_of(halo, BEYOND + LOW) : plane_of(run->u, below),
            [ABOVE] =
                halo && to == planes ? plane_of(halo, BEYOND + HIGH) : plane_of(run->u, above),
            [SOURCE] = source_of(slabs, slab),
            [TABLES] = all_of(finest->tables.array, SLUICE_READ),
            [SUMS] = planes_of(run->scratch->sums, slab, slab + 1, SLUICE_WRITE)});
    discard(slabs, slab_of(slabs, run->scratch->source, slab, SLUICE_READ));
    evict(slabs, run->f, slab);
    evict(slabs, run->u, slab + 1);
}

/* Whether the last slab waits for the first, or for another rank. */
static bool last_waits(const schedule *slabs) {
    return slabs->plan->finest.parameters.periodic[Z];
}

void residual_follow(const schedule *slabs, int64_t slab) {
    if (slab + 1 < slabs->slab_count - last_waits(slabs))
        measure(slabs, slab + 1);
}

static sluice_status swap_planes(const poisson_run *run, const sluice_tile *halo) {
    sluice_ranks *ranks = run->company->holders.ranks;
    int count = sluice_ranks_count(ranks), index = sluice_ranks_index(ranks);
    const int peers[] = {[LOW] = (index + count - 1) % count, [HIGH] = (index + 1) % count};
    /* Tiles of one shape have the same padding on every rank. */
    int64_t size = real_bytes(run->grid), step = halo->strides[Z] * size;
    int64_t bytes = ((halo->shape[Y] - 1) * halo->strides[Y] + halo->shape[X]) * size;
    sluice_message sends[2], receives[2];
    for (int side = LOW; side <= HIGH; side++) {
        char *own = (char *)halo->data + side * step, *beyond = own + BEYOND * step;
        bool is_wall = run->grid->axes[Z].beyond[side] == 0;
        if (is_wall)
            memset(beyond, 0, (size_t)bytes);
        sends[side] = (sluice_message){peers[side], own, is_wall ? 0 : bytes};
        /* Of two ranks in a ring, each one's low plane comes first, and lies beyond the high. */
        receives[HIGH - side] = (sluice_message){peers[side], beyond, is_wall ? 0 : bytes};
    }
    SLUICE_TRY(meet(&run->company->holders, SLUICE_OK));
    return sluice_ranks_exchange(ranks, sends, 2, receives, 2);
}

static sluice_status fill_halo(const schedule *slabs) {
    const poisson_run *run = slabs->run;
    sluice_array *halo = slabs->plan->halo;
    const copying types = {run->grid->given.type, run->grid->given.type};
    for (int side = LOW; side <= HIGH; side++)
        SLUICE_TRY(run_kernel(run, side * (slabs->slab_count - 1),
                              arguments_for(run, &copy_kernel, &types),
                              (sluice_operand[VIEW_COUNT]){
                                  [FIELD] = plane_of(run->u, side * (run->grid->shape[Z] - 1)),
                                  [RESULT] = planes_of(halo, side, side + 1, SLUICE_WRITE)}));
    sluice_tile tile;
    sluice_hold *hold;
    SLUICE_TRY(sluice_array_acquire(halo, NULL, SLUICE_READ_WRITE, &tile, &hold));
    sluice_status status = swap_planes(run, &tile);
    sluice_array_release(hold);
    return status;
}

static sluice_status judge(const schedule *slabs) {
    const poisson_run *run = slabs->run;
    tally sums, source = {0};
    SLUICE_TRY(run_read_sums(run, run->scratch->sums, slabs->slab_count, &sums));
    if (run->has_boundary_values)
        SLUICE_TRY(run_read_sums(run, run->scratch->source_sums, slabs->slab_count, &source));
    sums.second = source.first; /* in place of a sum that only multigrid needs */
    SLUICE_TRY(company_add_up(run->company, &sums));
    residual_sums squares = residual_sums_of(sums);
    double reference = run_reference(run, sums.second, squares.source);
    double residual = run->outcome->residual =
        reference > 0 ? sqrt(squares.residual) / reference : 0;
    if (!isfinite(residual))
        return check_squares(run, residual, NULL, NULL);
    if (run->options->tolerance > 0 && residual > run->options->tolerance)
        return sluice_fail(SLUICE_ERROR_CONVERGENCE,
                           "rounding left the direct solver with a residual of %.3g, above the "
                           "tolerance %.3g",
                           residual, run->options->tolerance);
    return SLUICE_OK;
}

sluice_status residual_finish(const schedule *slabs) {
    if (slabs->plan->halo)
        SLUICE_TRY(fill_halo(slabs));
    measure(slabs, 0);
    if (last_waits(slabs) && slabs->slab_count > 1)
        measure(slabs, slabs->slab_count - 1);
    return judge(slabs);
}
