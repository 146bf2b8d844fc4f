/* Progress on standard error: a bar on a terminal, sparse lines elsewhere, nothing if it is soon
 * over. A thread polls the context's totals, so most work reports nothing itself. */
#ifndef APPS_PROGRESS_H
#define APPS_PROGRESS_H

#include "units.h"

#include <sluice/array.h>

/* Tractography's tasks count a flop for each streamline, and a parcellation's for each value. */
typedef enum {
    PROGRESS_FLOPS,
    PROGRESS_BYTES_WRITTEN,
    PROGRESS_STREAMLINES,
    PROGRESS_VALUES,
    /* progress_tell() gives these. */
    PROGRESS_PATCHES, /* times their ticks */
    PROGRESS_CELL_STEPS,
    PROGRESS_FRAMES
} progress_measure;

short_text progress_rate(progress_measure measure, double per_second);

/* The goal for writing it once. */
double extent_bytes(const sluice_extent *extent);

typedef struct progress progress;

/* `goal` is what the measure will have reached at the end, or 0 to show only the time. */
sluice_status progress_start(sluice_context *context, progress_measure measure, double goal,
                             progress **started);

/* From any thread. */
void progress_tell(progress *shown, double done);
void progress_move_goal(progress *shown, double goal);

/* Returns at once, with the bar wiped. NULL is fine. */
void progress_stop(progress *shown);

#endif
