/* A kernel's side of a sparse sink. */
#ifndef CONNECTOME_OUTFLOW_H
#define CONNECTOME_OUTFLOW_H

#include <sluice/sparse.h>
#include <sluice/task.h>

typedef struct {
    sluice_sequence *sequence; /* which gets the sink's failures */
    const sluice_sparse_sink *sink;
    sluice_type type;
    sluice_array *indices, *data; /* of the latest piece */
} outflow;

/* Until the latest piece is in the sink. Returns the sequence's status. */
sluice_status outflow_wait(outflow *flow);

/* Waits likewise, which is how a slow sink holds the kernel back, and gets the next piece. */
sluice_status outflow_extend(outflow *flow, int64_t count);

/* Once the tasks that fill it have been submitted. */
sluice_status outflow_send(const outflow *flow);

#endif
