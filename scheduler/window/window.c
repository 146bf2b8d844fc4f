#include "window.h"

#include "../runtime.h"
#include "place.h"
#include "plan.h"
#include "uses.h"

#include <stdlib.h>

enum { MAX_WAITING = 4096, MAX_PLANNED = 1024, MAX_GROUP = 2048, LEAST_PLANNED_TASKS = 4 };

/* How far a device's work is planned, and so prefetched. Files are slow, and need a longer run-up.
 */
static const double horizon_seconds = 0.1;
static const double file_horizon_seconds = 2;

void window_init(sluice_context *context) {
    window *ahead = &context->window;
    list_init(&ahead->waiting);
    list_init(&ahead->open_groups);
    pthread_cond_init(&ahead->has_room, NULL);
}

static bool has_enough_work(const device *busy) {
    const sluice_context *context = busy->context;
    bool reads_far_ahead = context->stored_arrays > 0 && context->computing_cards == 1;
    return busy->unfinished_tasks >= LEAST_PLANNED_TASKS &&
           busy->backlog > (reads_far_ahead ? file_horizon_seconds : horizon_seconds);
}

/* Whether to plan the first waiting item now. Places its group if that is still to do. */
static bool is_due(sluice_context *context, item *first) {
    sluice_sequence *sequence = first->sequence;
    if (first->opens_group) {
        first->opens_group = false;
        sequence->placed_on = NULL;
        sequence->group_is_planned = false;
    }
    if (first->kind != ITEM_TASK || sequence->failed)
        return true;
    if (!sequence->placed_on)
        failure_note(&sequence->failed, place_group(context, first));
    /* Stopping inside a group would keep the next groups from the other cards. */
    bool may_wait = !sequence->group_is_planned || context->computing_cards <= 1;
    if (sequence->placed_on && may_wait && has_enough_work(sequence->placed_on))
        return false;
    sequence->group_is_planned = true;
    return true;
}

void window_advance(sluice_context *context) {
    window *ahead = &context->window;
    while (ahead->waiting_count > 0 && ahead->planned_count < MAX_PLANNED) {
        item *first = CONTAINER(ahead->waiting.next, item, in_window);
        if (!is_due(context, first))
            break;
        list_remove(&first->in_window);
        uses_remove(first);
        if (--ahead->waiting_count == MAX_WAITING / 2)
            pthread_cond_broadcast(&ahead->has_room);
        ahead->planned_count++;
        ahead->planned_order = first->order;
        ahead->priority = first->priority;
        plan_item(context, first);
    }
}

void window_publish(sluice_sequence *sequence) {
    window *ahead = &sequence->context->window;
    int64_t first_order = ahead->submitted_order + 1;
    for (list *link; (link = list_pop(&sequence->group));) {
        item *next = CONTAINER(link, item, in_window);
        next->order = ++ahead->submitted_order;
        next->opens_batch = next->order == first_order;
        list_append(&ahead->waiting, link);
        ahead->waiting_count++;
        uses_add(next);
    }
    sequence->group_size = 0;
    list_remove(&sequence->with_open_groups);
    window_advance(sequence->context);
}

static bool group_uses(sluice_sequence *sequence, const root *array) {
    FOR_EACH (link, &sequence->group) {
        const item *next = CONTAINER(link, item, in_window);
        for (int i = 0; i < next->operand_count; i++)
            if (next->operands[i].root == array || next->operands[i].in == array)
                return true;
    }
    return false;
}

void window_publish_users(const root *array) {
    FOR_EACH (link, &array->context->window.open_groups) {
        sluice_sequence *sequence = CONTAINER(link, sluice_sequence, with_open_groups);
        if (group_uses(sequence, array))
            window_publish(sequence);
    }
}

void window_wait_for_room(sluice_context *context) {
    while (context->window.waiting_count >= MAX_WAITING)
        pthread_cond_wait(&context->window.has_room, &context->mutex);
}

void window_submit(sluice_sequence *sequence, item *submitted) {
    window *ahead = &sequence->context->window;
    submitted->sequence = sequence;
    submitted->streams = sequence->streams;
    submitted->opens_group = !sequence->in_group || sequence->group_is_new;
    submitted->devices = sequence->in_group ? sequence->group_devices : SLUICE_ANY_DEVICE;
    sequence->group_is_new = false;
    sequence->pending++;
    list_append(&sequence->group, &submitted->in_window);
    if (sequence->group_size++ == 0)
        list_append(&ahead->open_groups, &sequence->with_open_groups);
    if (!sequence->in_group || sequence->group_size == MAX_GROUP)
        window_publish(sequence);
}

void window_finish(item *over, failure *failed) {
    sluice_sequence *sequence = over->sequence;
    device *runner = over->device;
    if (runner) {
        runner->backlog = --runner->unfinished_tasks ? runner->backlog - over->expected_seconds : 0;
        runner->last_progress = sluice_seconds();
    }
    sequence->context->window.planned_count--;
    failure_keep(&sequence->failed, failed);
    if (--sequence->pending == 0)
        pthread_cond_signal(&sequence->wake);
    free(over);
}

sluice_status window_retire(root *array) {
    if (box_volume(&array->home.box) == 0)
        return SLUICE_OK;
    sluice_array whole = {.root = array, .extent = array->extent, .to_root = mapping_identity()};
    item *last = NULL;
    SLUICE_TRY(
        item_for_box(array->context, ITEM_RETIRE, &(sluice_operand){.array = &whole}, NULL, &last));
    window_publish_users(array);
    sluice_sequence own;
    sequence_init(array->context, &own);
    window_submit(&own, last);
    sluice_status status = sequence_wait(&own);
    sequence_close(&own);
    return status;
}
