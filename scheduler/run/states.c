#include "states.h"

#include "../base/record.h"

#include <stdlib.h>

struct stream_state {
    stream_state *next;
    const sluice_operation *made_by;
    void *state;
};

sluice_status states_find(stream_state **states, void *stream, const sluice_operation *operation,
                          void **state) {
    *state = NULL;
    if (!operation->create_state)
        return SLUICE_OK;
    stream_state *known = *states;
    while (known && known->made_by->create_state != operation->create_state)
        known = known->next;
    if (!known) {
        SLUICE_TRY(operation->create_state(stream, state));
        known = record_new(sizeof *known);
        *known = (stream_state){.next = *states, .made_by = operation, .state = *state};
        *states = known;
    }
    *state = known->state;
    return SLUICE_OK;
}

void states_destroy(stream_state **states) {
    while (*states) {
        stream_state *gone = *states;
        *states = gone->next;
        if (gone->made_by->destroy_state)
            gone->made_by->destroy_state(gone->state);
        free(gone);
    }
}
