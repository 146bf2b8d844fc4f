#include "side_thread.h"

#include <stdio.h>
#include <string.h>

static void *run(void *argument) {
    side_thread *side = argument;
    side->status = side->work(side->self);
    snprintf(side->message, sizeof side->message, "%s", sluice_last_error());
    return NULL;
}

sluice_status side_thread_start(side_thread *side, side_work *work, void *self) {
    *side = (side_thread){.work = work, .self = self};
    int error = pthread_create(&side->thread, NULL, run, side);
    side->started = error == 0;
    return error ? sluice_fail(SLUICE_ERROR_MEMORY, "cannot start a thread: %s", strerror(error))
                 : SLUICE_OK;
}

sluice_status side_thread_join(sluice_status status, side_thread *side) {
    if (side->started)
        pthread_join(side->thread, NULL);
    if (status != SLUICE_OK || side->status == SLUICE_OK)
        return status;
    return sluice_fail(side->status, "%s", side->message);
}
