#include "record.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { RESERVE_BYTES = 8 << 20, RETRY_MICROSECONDS = 1000 };

static _Atomic(void *) reserve;

void *record_new(size_t bytes) {
    for (;;) {
        void *record = malloc(bytes);
        if (record)
            return record;
        free(atomic_exchange(&reserve, NULL));
        usleep(RETRY_MICROSECONDS);
    }
}

bool records_available(void) {
    if (atomic_load_explicit(&reserve, memory_order_relaxed))
        return true;
    void *fresh = malloc(RESERVE_BYTES);
    bool available = fresh != NULL;
    free(atomic_exchange(&reserve, fresh));
    return available;
}

failure *failure_from(sluice_status status) {
    if (status == SLUICE_OK)
        return NULL;
    size_t bytes = strlen(sluice_last_error()) + 1;
    failure *made = record_new(sizeof *made + bytes);
    atomic_init(&made->references, 1);
    made->status = status;
    memcpy(made->message, sluice_last_error(), bytes);
    return made;
}

failure *failure_share(failure *shared) {
    if (shared)
        shared->references++;
    return shared;
}

void failure_release(failure *shared) {
    if (shared && --shared->references == 0)
        free(shared);
}

void failure_keep(failure **first, failure *another) {
    if (!*first)
        *first = failure_share(another);
}

void failure_note(failure **first, sluice_status status) {
    if (!*first)
        *first = failure_from(status);
}

sluice_status failure_raise(const failure *shared) {
    return shared ? sluice_fail(shared->status, "%s", shared->message) : SLUICE_OK;
}
