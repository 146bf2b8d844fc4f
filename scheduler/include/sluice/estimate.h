/* The runtime's cost model, for planners that choose tiles. Rates start from the hardware's
 * description and follow what is measured, except in a reproducible context. */
#ifndef SLUICE_ESTIMATE_H
#define SLUICE_ESTIMATE_H

#include <sluice/task.h>

/* Announces the work that is about to be planned, so that "auto" opens the cards if it is worth
 * their start-up, and each card's tile_room reflects what other programs have taken. */
SLUICE_API void sluice_expect_work(sluice_context *context, const sluice_operation *operation,
                                   const sluice_cost *cost);

SLUICE_API double sluice_estimate_task(sluice_context *context, int device_index,
                                       const sluice_operation *operation, const sluice_cost *cost);

typedef struct {
    int64_t bytes;        /* of the device's tile_room; 0 if the tile is used in place */
    double fetch_seconds; /* from the array's memory or store */
    double flush_seconds; /* back to it */
} sluice_tile_estimate;

/* For a tile of `shape` that is not cached. */
SLUICE_API sluice_tile_estimate sluice_estimate_tile(const sluice_array *array, int device_index,
                                                     const int64_t *shape, bool dense);

/* The least budget that leaves `tile_room` bytes of it for tiles, beside the open lanes. */
SLUICE_API int64_t sluice_budget_for(sluice_context *context, int device_index, int64_t tile_room);

#endif
