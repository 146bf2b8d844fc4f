/* How budgets turn into room for tiles. */
#ifndef SLUICE_BUDGET_H
#define SLUICE_BUDGET_H

#include "../graph/step.h"

/* The host budget is split between the movers' slots, the stores' scratch, and the tile cache. */
enum { HOST_SHARES = 4 };
int64_t host_slot_allowance(int64_t budget);
int64_t host_scratch_allowance(int64_t budget);

/* Sets a new device's budget and opens its arena. */
void device_set_budget(device *opened);

/* Fits a card's capacity to what other programs have left, before work on about `bytes`. */
void device_check_room(device *card, double bytes);

/* Takes `bytes` of the budget from the tiles, for memory outside the arena. It lets go of the lock
 * while tiles make way. */
sluice_status device_set_aside(device *owner, int64_t bytes, const char *for_whom);
void device_take_back(device *owner, int64_t bytes);

/* The least setting that gives the device this much room. */
int64_t device_budget_for(const device *target, int64_t tile_room);

#endif
