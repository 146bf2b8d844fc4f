/* What must be held whole within the host's budget. */
#ifndef DIFFUSION_BUDGET_H
#define DIFFUSION_BUDGET_H

#include "images/values.h"

/* Names the budget that would leave `bytes` for the `contents` of the file `name`. */
sluice_status refuse_budget(sluice_context *context, int64_t bytes, const char *contents,
                            const char *name);

/* For the directions, the fractions and the dispersions of `count` fibres, which `parts` then point
 * to, if `spare` bytes are left besides. Give `room` back whatever the result. */
sluice_status take_fibre_room(sluice_context *context, int64_t count, int64_t spare,
                              const char *name, host_room *room, float **parts);

#endif
