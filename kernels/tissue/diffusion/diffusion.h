/* Diffusion on tiles of chemicals. The pass across planes is apart from the other two, since it is
 * the one that needs other slabs. */
#ifndef TISSUE_DIFFUSION_H
#define TISSUE_DIFFUSION_H

#include "taps.h"

/* Within a body, in place. The workspace holds the chemicals of at least one plane. */
sluice_status spread_within_planes(executor where, const tap_shape *shape, const sluice_tile *taps,
                                   const sluice_tile *chemicals);

typedef struct {
    tap_shape shape;
    int planes, neighbours;
} crossing_arguments;

/* Its operands are the target, the taps, and the source with its neighbours. */
extern const sluice_operation crossing_operation;

#endif
