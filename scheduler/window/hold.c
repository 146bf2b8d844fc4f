/* Acquire and release: a step whose body is the caller. */
#include "../memory/cache.h"
#include "../runtime.h"
#include "window.h"

#include <stdlib.h>

struct sluice_hold {
    sluice_sequence sequence;
    ready_queue queue;
    step *step;
};

sluice_status sluice_array_acquire(sluice_array *array, const sluice_box *box, sluice_access access,
                                   sluice_tile *tile, sluice_hold **hold) {
    *hold = NULL;
    if (access == SLUICE_READ_WRITE) { /* a writer that failed would poison all of the box */
        SLUICE_TRY(sluice_array_acquire(array, box, SLUICE_READ, tile, hold));
        sluice_array_release(*hold);
        *hold = NULL;
    }
    sluice_context *context = array->root->context;
    item *wanted = NULL;
    SLUICE_TRY(item_for_box(context, ITEM_HOLD, &(sluice_operand){.array = array, .access = access},
                            box, &wanted));
    sluice_hold *made = record_new(sizeof *made);
    sequence_init(context, &made->sequence);
    made->queue = (ready_queue){.wake = &made->sequence.wake};
    wanted->hold_queue = &made->queue;

    context_lock(context);
    window_publish_users(array->root);
    window_submit(&made->sequence, wanted);
    while (!(made->step = ready_pop(&made->queue)))
        pthread_cond_wait(made->queue.wake, &context->mutex);
    sluice_status status = failure_raise(made->step->failed);
    context_unlock(context);
    if (status != SLUICE_OK) {
        sluice_array_release(made);
        return status;
    }
    *tile = wanted->tiles[0];
    *hold = made;
    return SLUICE_OK;
}

void sluice_array_release(sluice_hold *hold) {
    if (!hold)
        return;
    sluice_context *context = hold->sequence.context;
    context_lock(context);
    buffer *held = hold->step->item->operands[0].buffer;
    step_done(context, hold->step);
    if (held)
        buffer_unpin(held);
    window_advance(context);
    context_unlock(context);
    sequence_close(&hold->sequence);
    free(hold);
}
