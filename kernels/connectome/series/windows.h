/* A series' windows, for the bodies that work on them. */
#ifndef CONNECTOME_WINDOWS_H
#define CONNECTOME_WINDOWS_H

#include "series.h"
#include "standardise.h"

typedef struct {
    int64_t first, frames; /* among the series' frames */
    frame_weights weights; /* less the two addresses */
} window_span;

/* Bodies may read it through a pointer in their arguments, but not what the arrays hold. */
typedef struct {
    window_span *spans;
    int64_t count, length;
    bool ranked, tapered;
    double *taper_values;
    sluice_array *taper, *times; /* a task reads all of both, in this order */
} window_table;

/* Of all windows, or of `only`. Destroy it whatever the result. */
sluice_status window_table_create(const sluice_series *series, const sluice_windows *windows,
                                  const sluice_window *only, window_table *table);
void window_table_destroy(window_table *table);

/* What makes one window of the rows of `values`, from `first_row` on, into unit rows. `tiles` are
 * the table's two. The caller adds `out` and the workspace. */
standardise_parameters window_parameters(const window_table *table, int64_t window,
                                         const sluice_tile *tiles, const sluice_tile *values,
                                         int64_t first_row);

#endif
