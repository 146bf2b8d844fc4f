/* /maps/window_NAME: a map for each window. */
#ifndef APPS_CORRELATE_WINDOW_MAP_H
#define APPS_CORRELATE_WINDOW_MAP_H

#include "analysis.h"

/* A window is a column of the dataset, and the file would take it a value at a time. So windows are
 * gathered as rows, and turned once. */
typedef struct {
    char path[48];
    sluice_array *gathered, *stored;
} window_map;

/* Scratch of `count` x the input's rows, which the job owns. */
sluice_status create_row_stack(const analysis *study, sluice_type type, int64_t count,
                               sluice_array **array);

/* `seed` is the number of the seed whose map it is, or negative. `map` must last until the end. */
sluice_status window_map_create(const analysis *study, const char *name, int seed, window_map *map);

/* Once all are gathered. */
sluice_status window_map_write(const analysis *study, const window_map *map);

#endif
