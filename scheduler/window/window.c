#include "window.h"

#include "../runtime.h"
#include "place.h"
#include "plan.h"
#include "uses.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_WAITING = 4096, MAX_PLANNED = 1024, MAX_GROUP = 2048, LEAST_PLANNED_TASKS = 4 };

/* How far a device's work is planned, and so prefetched. Files are slow, and need a longer run-up.
 */
static const double horizon_seconds = 0.1;
static const double file_horizon_seconds = 2;

void window_init(sluice_context *context) {
    window *ahead = &context->window;
    list_init(&ahead->sequences);
    list_init(&ahead->open_groups);
    pthread_cond_init(&ahead->has_room, NULL);
    pthread_cond_init(&ahead->array_is_idle, NULL);
}

/* With several cards, work is placed as late as it can be. */
static double horizon_of(const sluice_sequence *sequence) {
    const sluice_context *context = sequence->context;
    if (context->computing_cards != 1)
        return horizon_seconds;
    return fmax(sequence->horizon_seconds,
                context->stored_arrays > 0 ? file_horizon_seconds : horizon_seconds);
}

static bool has_enough_work(const device *busy, double horizon) {
    return busy->unfinished_tasks >= LEAST_PLANNED_TASKS && busy->backlog > horizon;
}

static item *first_waiting(const sluice_sequence *sequence) {
    return CONTAINER(sequence->waiting.next, item, in_window);
}

static sluice_sequence *sequence_at(list *link) {
    return CONTAINER(link, sluice_sequence, with_waiting_sequences);
}

/* Stopping inside a group would keep the next groups from the other cards. */
static bool device_is_full(const sluice_sequence *sequence) {
    bool may_wait = !sequence->group_is_planned || sequence->context->computing_cards <= 1;
    return sequence->placed_on && may_wait &&
           has_enough_work(sequence->placed_on, horizon_of(sequence));
}

/* Whether to plan the sequence's first waiting item now. Places its group if that is still to do.
 * An item passes older ones only if it does not conflict with them. What conflicts with a hold is
 * not planned either, since it would tie up memory that other work then waited for. */
static bool is_due(sluice_sequence *sequence) {
    window *ahead = &sequence->context->window;
    item *first = first_waiting(sequence);
    if (first->opens_group) {
        first->opens_group = false;
        sequence->placed_on = NULL;
        sequence->group_is_planned = false;
    }
    if (sequence->placed_on && sequence->placed_on->lost)
        sequence->placed_on = NULL;
    bool computes = first->kind == ITEM_TASK && !sequence->failed;
    bool is_oldest = sequence_at(ahead->sequences.next) == sequence && ahead->hold_count == 0;
    if ((computes && device_is_full(sequence)) || (!is_oldest && uses_must_wait(first)))
        return false;
    if (!computes)
        return true;
    if (!sequence->placed_on)
        failure_note(&sequence->failed, place_group(sequence->context, first));
    if (device_is_full(sequence))
        return false;
    sequence->group_is_planned = true;
    return true;
}

static item *take_first(sluice_sequence *sequence) {
    window *ahead = &sequence->context->window;
    item *first = CONTAINER(list_pop(&sequence->waiting), item, in_window);
    list *later = sequence->with_waiting_sequences.next;
    list_remove(&sequence->with_waiting_sequences);
    if (!list_empty(&sequence->waiting)) {
        while (later != &ahead->sequences &&
               first_waiting(sequence_at(later))->order < first_waiting(sequence)->order)
            later = later->next;
        list_insert_after(later->previous, &sequence->with_waiting_sequences);
    }
    if (first->kind == ITEM_HOLD)
        ahead->hold_count++;
    else
        uses_remove(first);
    if (--ahead->waiting_count == MAX_WAITING / 2)
        pthread_cond_broadcast(&ahead->has_room);
    return first;
}

void window_advance(sluice_context *context) {
    window *ahead = &context->window;
    /* Planning an item unblocks only younger ones, so the search goes on from its place. */
    list *passed = &ahead->sequences;
    while (!ahead->is_paused && passed->next != &ahead->sequences &&
           ahead->planned_count < MAX_PLANNED + ahead->hold_count) {
        if (!is_due(sequence_at(passed->next))) {
            passed = passed->next;
            continue;
        }
        item *first = take_first(sequence_at(passed->next));
        ahead->planned_count++;
        ahead->planned_order = first->order;
        ahead->priority = first->priority;
        plan_item(context, first);
    }
}

void window_publish(sluice_sequence *sequence) {
    window *ahead = &sequence->context->window;
    if (list_empty(&sequence->waiting) && !list_empty(&sequence->group))
        list_append(&ahead->sequences, &sequence->with_waiting_sequences);
    int64_t first_order = ahead->submitted_order + 1;
    for (list *link; (link = list_pop(&sequence->group));) {
        item *next = CONTAINER(link, item, in_window);
        next->order = ++ahead->submitted_order;
        next->opens_batch = next->order == first_order;
        list_append(&sequence->waiting, link);
        ahead->waiting_count++;
        uses_add(next);
    }
    sequence->group_size = 0;
    list_remove(&sequence->with_open_groups);
    window_advance(sequence->context);
}

static bool group_uses(sluice_sequence *sequence, const root *array) {
    FOR_EACH (link, &sequence->group) {
        item *next = CONTAINER(link, item, in_window);
        FOR_OPERANDS (used, next)
            if (used->root == array || used->in == array)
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

static void count_user(root *array, int change) {
    if (array && (array->users += change) == 0 && array->handles == 0)
        pthread_cond_broadcast(&array->context->window.array_is_idle);
}

static void count_users(item *user, int change) {
    FOR_OPERANDS (used, user) {
        count_user(used->root, change);
        count_user(used->in, change);
    }
}

void window_submit(sluice_sequence *sequence, item *submitted) {
    window *ahead = &sequence->context->window;
    submitted->sequence = sequence;
    submitted->streams = sequence->streams;
    submitted->opens_group = !sequence->in_group || sequence->group_is_new;
    submitted->devices = sequence->in_group ? sequence->group_devices : SLUICE_ANY_DEVICE;
    sequence->group_is_new = false;
    sequence->pending++;
    count_users(submitted, 1);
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
    if (over->kind == ITEM_HOLD) {
        uses_remove(over);
        sequence->context->window.hold_count--;
    }
    sequence->context->window.planned_count--;
    count_users(over, -1);
    bool is_outlived = failed && sequence->outlives_losses &&
                       failed->status == SLUICE_ERROR_DEVICE && sequence->context->lost_cards > 0;
    failure_keep(is_outlived ? &sequence->outlived : &sequence->failed, failed);
    if (--sequence->pending == 0)
        pthread_cond_signal(&sequence->wake);
    item_free(over);
}

sluice_status window_vacate(sluice_array *part) {
    sluice_context *context = part->root->context;
    item *last = NULL;
    SLUICE_TRY(item_for_box(context, ITEM_RETIRE, &(sluice_operand){.array = part}, NULL, &last));
    window_publish_users(part->root);
    sluice_sequence own;
    sequence_init(context, &own);
    window_submit(&own, last);
    sluice_status status = sequence_wait(&own);
    sequence_close(&own);
    return status;
}

sluice_status window_retire(root *array) {
    if (box_volume(&array->home.box) == 0)
        return SLUICE_OK;
    sluice_status status = window_vacate(
        &(sluice_array){.root = array, .extent = array->extent, .to_root = mapping_identity()});
    while (array->users > 0)
        pthread_cond_wait(&array->context->window.array_is_idle, &array->context->mutex);
    return status;
}
