/* The timeline of a context. All of this needs its lock. */
#ifndef SLUICE_TRACE_H
#define SLUICE_TRACE_H

#include <sluice/monitor.h>

typedef struct {
    sluice_span *spans;
    int64_t count, room, dropped;
} trace;

/* A stream or a mover. */
typedef struct {
    char name[48];
    double end;
    int64_t latest_span, latest_step;
} trace_row;

/* `span` has times of sluice_seconds(). It extends the row's latest span if that is of the same
 * step, so that a transfer is one span on each mover and not one for each piece. */
void trace_add(sluice_context *context, trace_row *on, int64_t step_order, sluice_span span);

sluice_status trace_write(sluice_context *context, const char *path);

#endif
