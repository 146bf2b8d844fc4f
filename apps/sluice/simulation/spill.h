#ifndef APPS_SIMULATION_SPILL_H
#define APPS_SIMULATION_SPILL_H

#include <sluice/context.h>

/* Refuses a state that is larger than the budgets and the temporary folder's disk together, before
 * it fills that disk. */
sluice_status check_spill_room(sluice_context *context, int64_t bytes);

#endif
