/* What operations keep for one stream of a CUDA card: a state for each create_state. */
#ifndef SLUICE_STATES_H
#define SLUICE_STATES_H

#include <sluice/task.h>

typedef struct stream_state stream_state;

/* Makes the state when it is first needed. It is NULL for an operation that keeps none. */
sluice_status states_find(stream_state **states, void *stream, const sluice_operation *operation,
                          void **state);
void states_destroy(stream_state **states);

#endif
