/* The task API. */
#include "../runtime.h"
#include "vote.h"
#include "window.h"

#include <math.h>
#include <stdlib.h>

static const double short_task_seconds = 2e-5;

struct owned_array {
    owned_array *next;
    sluice_array *array;
};

void sequence_init(sluice_context *context, sluice_sequence *sequence) {
    *sequence = (sluice_sequence){
        .context = context, .wake = PTHREAD_COND_INITIALIZER, .streams = DEFAULT_STREAMS};
    list_init(&sequence->group);
    list_init(&sequence->with_open_groups);
    list_init(&sequence->waiting);
    list_init(&sequence->with_waiting_sequences);
}

static void end_group(sluice_sequence *sequence, double help_seconds) {
    device *host = host_of(sequence->context);
    sequence->in_group = false;
    launcher_watch(host);
    window_publish(sequence);
    launcher_help(host, sequence, help_seconds);
}

sluice_status sequence_wait(sluice_sequence *sequence) {
    end_group(sequence, INFINITY); /* the caller has nothing else to do */
    while (sequence->pending > 0)
        pthread_cond_wait(&sequence->wake, &sequence->context->mutex);
    return failure_raise(sequence->failed);
}

void sequence_close(sluice_sequence *sequence) {
    failure_release(sequence->failed);
    pthread_cond_destroy(&sequence->wake);
}

sluice_status sluice_sequence_create(sluice_context *context, sluice_sequence **sequence) {
    *sequence = malloc(sizeof **sequence);
    if (!*sequence)
        return out_of_memory();
    sequence_init(context, *sequence);
    return SLUICE_OK;
}

sluice_status sluice_sequence_wait(sluice_sequence *sequence) {
    context_lock(sequence->context);
    sequence_wait(sequence);
    context_unlock(sequence->context);
    vote_forget_scratch(sequence);
    while (sequence->scratch) {
        owned_array *gone = sequence->scratch;
        sequence->scratch = gone->next;
        sluice_array_destroy(gone->array);
        free(gone);
    }
    return failure_raise(sequence->failed);
}

sluice_status sluice_sequence_scratch(sluice_sequence *sequence, const sluice_extent *extent,
                                      sluice_array **array) {
    SLUICE_TRY(sluice_array_scratch(sequence->context, extent, array));
    owned_array *owned = record_new(sizeof *owned);
    *owned = (owned_array){sequence->scratch, *array};
    sequence->scratch = owned;
    return SLUICE_OK;
}

sluice_status sluice_sequence_destroy(sluice_sequence *sequence) {
    if (!sequence)
        return SLUICE_OK;
    sluice_status status = sluice_sequence_wait(sequence);
    sequence_close(sequence);
    free(sequence);
    return status;
}

sluice_context *sluice_sequence_context(const sluice_sequence *sequence) {
    return sequence->context;
}

int sluice_sequence_use_streams(sluice_sequence *sequence, int streams) {
    int before = sequence->streams;
    sequence->streams = (int)most(1, least(streams, SLUICE_MAX_STREAMS));
    return before;
}

void sluice_sequence_look_ahead(sluice_sequence *sequence, double seconds) {
    context_lock(sequence->context);
    sequence->horizon_seconds = seconds;
    context_unlock(sequence->context);
}

/* `checked` is the status of making the item, which is NULL if there is nothing to do. */
static sluice_status submit_item(sluice_sequence *sequence, sluice_status checked, item *made) {
    context_lock(sequence->context);
    failure_note(&sequence->failed, checked);
    if (made) {
        device *host = host_of(sequence->context);
        window_wait_for_room(sequence->context);
        launcher_watch(host);
        window_submit(sequence, made);
        launcher_help(host, sequence, short_task_seconds);
    }
    sluice_status status = failure_raise(sequence->failed);
    context_unlock(sequence->context);
    return status;
}

sluice_status sluice_sequence_report(sluice_sequence *sequence, sluice_status status) {
    return submit_item(sequence, status, NULL);
}

sluice_status sluice_submit(sluice_sequence *sequence, const sluice_task *task) {
    item *made = NULL;
    sluice_status checked = item_for_task(sequence->context, task, &made);
    if (made && task->is_voted) {
        free(made);
        return vote_submit(sequence, task);
    }
    return submit_item(sequence, checked, made);
}

static sluice_status submit_for_box(sluice_sequence *sequence, item_kind kind, sluice_array *array,
                                    const sluice_box *box) {
    item *made = NULL;
    sluice_status checked =
        item_for_box(sequence->context, kind, &(sluice_operand){.array = array}, box, &made);
    if (made && box_volume(&made->operands[0].box) == 0) {
        free(made);
        made = NULL;
    }
    return submit_item(sequence, checked, made);
}

sluice_status sluice_flush(sluice_sequence *sequence, sluice_array *array, const sluice_box *box) {
    return submit_for_box(sequence, ITEM_FLUSH, array, box);
}

sluice_status sluice_evict(sluice_sequence *sequence, sluice_array *array, const sluice_box *box) {
    return submit_for_box(sequence, ITEM_EVICT, array, box);
}

sluice_status sluice_spill(sluice_sequence *sequence, sluice_array *array, const sluice_box *box) {
    return submit_for_box(sequence, array && array->root->is_scratch ? ITEM_SPILL : ITEM_FLUSH,
                          array, box);
}

sluice_status sluice_discard(sluice_sequence *sequence, sluice_array *array,
                             const sluice_box *box) {
    return submit_for_box(sequence, ITEM_DISCARD, array, box);
}

void sluice_group_begin(sluice_sequence *sequence, uint32_t devices) {
    sluice_group_end(sequence);
    sequence->in_group = sequence->group_is_new = true;
    sequence->group_devices = devices;
}

void sluice_group_end(sluice_sequence *sequence) {
    if (!sequence->in_group)
        return;
    context_lock(sequence->context);
    end_group(sequence, short_task_seconds);
    context_unlock(sequence->context);
}
