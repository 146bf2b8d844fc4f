/* The tasks that take a slab's planes to their modes, and back. */
#ifndef POISSON_PLANES_H
#define POISSON_PLANES_H

#include "../run.h"
#include "modes.h"

extern const sluice_operation to_modes, from_modes;

/* For a slab of `planes` on a device of the run's crew, with a workspace of at most `room` if one
 * plane needs no more. */
sluice_cost planes_cost(const geometry *grid, const modes *own, int device, int64_t planes,
                        int64_t room);

/* The direction is that of the access to `cells`. */
sluice_status planes_submit(const poisson_run *run, const modes *own, int64_t turn,
                            sluice_operand spectrum, sluice_operand cells, int64_t room);

#endif
