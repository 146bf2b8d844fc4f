/* How long a step the membranes allow, and whether they have gone wrong. */
#include "coupling.h"

#include <math.h>
#include <stdlib.h>

static const double most_stretch = 8, most_volume_change = 0.5;

double immersed_longest_step(const sluice_flow *flow, bool implicit) {
    (void)implicit;
    const immersed *own = flow->immersed;
    double h = flow->box.spacing;
    return 4 * flow->setup.viscosity * h / own->facts->wave_modulus;
}

static sluice_status judge_cell(const immersed *own, int64_t cell, bool has_escaped) {
    const sluice_cell_measures *now = &own->latest[cell];
    long long name = cell;
    if (!isfinite(now->area))
        return sluice_fail(SLUICE_ERROR_CONVERGENCE, "cell %lld has vertices that are not finite",
                           name);
    if (!(now->stretch <= most_stretch))
        return sluice_fail(SLUICE_ERROR_CONVERGENCE,
                           "cell %lld is overstretched, to %.3g times its length at rest", name,
                           now->stretch);
    double volume = now->volume / own->facts->size.volume;
    if (!(fabs(volume - 1) <= most_volume_change))
        return sluice_fail(SLUICE_ERROR_CONVERGENCE,
                           "cell %lld has not kept its volume, and has %.3g of that at rest", name,
                           volume);
    if (has_escaped)
        return sluice_fail(SLUICE_ERROR_CONVERGENCE, "cell %lld has gone through a wall", name);
    return SLUICE_OK;
}

sluice_status immersed_judge(sluice_flow *flow) {
    const immersed *own = flow->immersed;
    SLUICE_TRY(measure_cells(flow, own->latest));
    sluice_tile tile;
    sluice_hold *hold;
    SLUICE_TRY(sluice_array_acquire(own->escapes, NULL, SLUICE_READ, &tile, &hold));
    sluice_status status = SLUICE_OK;
    for (int64_t cell = 0; cell < own->count && status == SLUICE_OK; cell++)
        status = judge_cell(own, cell, ((const int64_t *)tile.data)[cell] > 0);
    sluice_array_release(hold);
    return status;
}
