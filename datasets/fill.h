/* Writes every element of an array on the CPU, a tile at a time and within the host's budget. */
#ifndef DATASETS_FILL_H
#define DATASETS_FILL_H

#include <sluice/task.h>

enum { CPU = 0 };

typedef struct {
    const sluice_operation *operation; /* writes its first tile */
    const void *arguments;
    size_t argument_bytes;
    sluice_array *source; /* or NULL; its part of the same box is the second tile */
} filling;

/* Copies its second tile to its first. */
extern const sluice_operation copy_operation;

/* Sends the array to its memory or store before returning. */
sluice_status fill_array(sluice_context *context, sluice_array *array, const filling *with);

/* The index in its array of a tile's place number `count` on the first `axes`, in the order of the
 * tile's memory. */
void tile_place(const sluice_tile *tile, int axes, int64_t count, int64_t *index);

#endif
