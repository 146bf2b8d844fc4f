/* A frame's way from its claim to its release. A dropped frame is only a gap in the numbers. */
#include "state.h"

#include <math.h>
#include <stdlib.h>

static void free_slot(frame_queue *queue, frame_slot *slot) {
    list_remove(&slot->in_order);
    list_append(&queue->free, &slot->in_order);
    queue->free_count++;
    pthread_cond_signal(&queue->has_room);
}

void queue_open(frame_queue *queue, int depth) {
    queue->mutex = (pthread_mutex_t)PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
    pthread_cond_init(&queue->has_room, NULL);
    pthread_cond_init(&queue->has_frame, NULL);
    pthread_cond_init(&queue->has_result, NULL);
    list_init(&queue->free);
    list_init(&queue->unreported);
    list_init(&queue->waiting);
    queue->slots = record_new(depth * sizeof *queue->slots);
    for (frame_slot *slot = queue->slots; slot < queue->slots + depth; slot++) {
        *slot = (frame_slot){0};
        list_init(&slot->in_order);
        free_slot(queue, slot);
    }
}

void queue_close(frame_queue *queue) {
    failure_release(queue->failed);
    free(queue->slots);
    pthread_cond_destroy(&queue->has_room);
    pthread_cond_destroy(&queue->has_frame);
    pthread_cond_destroy(&queue->has_result);
    pthread_mutex_destroy(&queue->mutex);
}

void queue_report(frame_queue *queue, sluice_status status) {
    pthread_mutex_lock(&queue->mutex);
    queue->is_ready = true;
    failure_note(&queue->failed, status);
    pthread_cond_signal(&queue->has_room);
    pthread_cond_signal(&queue->has_result);
    pthread_mutex_unlock(&queue->mutex);
}

void queue_answer(sluice_lane *lane, frame_slot *slot, double latency) {
    frame_queue *queue = &lane->queue;
    pthread_mutex_lock(&queue->mutex);
    slot->latency = latency;
    slot->is_answered = true;
    sluice_latencies_add(&queue->latencies, latency, lane->settings.deadline);
    pthread_mutex_unlock(&queue->mutex);
    pthread_cond_signal(&queue->has_result);
}

/* `slot` is NULL for a frame that never had one. */
static void drop(frame_queue *queue, frame_slot *slot) {
    if (slot)
        free_slot(queue, slot);
    sluice_latencies_add(&queue->latencies, INFINITY, 0);
    pthread_cond_signal(&queue->has_result);
}

static sluice_status await_room(sluice_lane *lane, double due) {
    frame_queue *queue = &lane->queue;
    double until = lane->settings.policy == SLUICE_LANE_WAIT ? INFINITY : due;
    if (!isfinite(due))
        return sluice_fail(SLUICE_ERROR_INPUT, "a frame cannot be due at %g", due);
    if (queue->claimed && !queue->failed)
        return sluice_fail(SLUICE_ERROR_INPUT, "submit a lane's frame before claiming the next");
    while (queue->free_count == 0 && !queue->failed && !queue->is_finished &&
           sluice_seconds() < until)
        wait_until(&queue->has_room, &queue->mutex, until);
    SLUICE_TRY(failure_raise(queue->failed));
    return queue->is_finished ? sluice_fail(SLUICE_ERROR_INPUT, "the lane has been finished")
                              : SLUICE_OK;
}

static frame_slot *claim_slot(sluice_lane *lane, double due) {
    frame_queue *queue = &lane->queue;
    int64_t number = queue->next_number++;
    if (queue->free_count == 0 && lane->settings.policy == SLUICE_LANE_DROP_OLDEST &&
        !list_empty(&queue->waiting)) {
        drop(queue, CONTAINER(list_pop(&queue->waiting), frame_slot, in_line));
        pthread_cond_signal(&queue->has_frame); /* the next may be due sooner */
    }
    if (queue->free_count == 0) {
        drop(queue, NULL);
        return NULL;
    }
    frame_slot *slot = CONTAINER(list_pop(&queue->free), frame_slot, in_order);
    queue->free_count--;
    slot->number = number;
    slot->due = due;
    slot->is_answered = false;
    list_append(&queue->unreported, &slot->in_order);
    return slot;
}

sluice_status sluice_lane_claim(sluice_lane *lane, double due, void **input) {
    frame_queue *queue = &lane->queue;
    *input = NULL;
    pthread_mutex_lock(&queue->mutex);
    sluice_status status = await_room(lane, due);
    if (status == SLUICE_OK && (queue->claimed = claim_slot(lane, due)))
        *input =
            lane->buffers.inputs + slot_index(lane, queue->claimed) * lane->buffers.input_pitch;
    pthread_mutex_unlock(&queue->mutex);
    return status;
}

sluice_status sluice_lane_submit(sluice_lane *lane) {
    frame_queue *queue = &lane->queue;
    pthread_mutex_lock(&queue->mutex);
    if (queue->claimed)
        list_append(&queue->waiting, &queue->claimed->in_line);
    queue->claimed = NULL;
    sluice_status status = failure_raise(queue->failed);
    pthread_mutex_unlock(&queue->mutex);
    queue->has_news = true;
    pthread_cond_signal(&queue->has_frame);
    return status;
}

static void drop_claim(frame_queue *queue) {
    if (queue->claimed)
        drop(queue, queue->claimed);
    queue->claimed = NULL;
}

static sluice_status copy_in(const sluice_lane *lane, void *input, const void *frame) {
    const device *owner = lane->device;
    int64_t bytes = lane->buffers.input_bytes;
    int ordinal = -1;
    bool is_on_card = cuda_locate(frame, bytes, &ordinal) == MEMORY_ON_CARD;
    if (is_on_card && owner->backend->kind != SLUICE_CUDA)
        return sluice_fail(SLUICE_ERROR_INPUT, "a frame on cuda:%d cannot enter a lane on %s",
                           ordinal, owner->name);
    const backend *copier =
        is_on_card || lane->settings.input_on_device ? owner->backend : &cpu_backend;
    return copier->lanes->fill(owner->self, input, frame, bytes);
}

sluice_status sluice_lane_send(sluice_lane *lane, double due, const void *frame) {
    void *input = NULL;
    if (!frame)
        return sluice_fail(SLUICE_ERROR_INPUT, "there is no frame to send");
    SLUICE_TRY(sluice_lane_claim(lane, due, &input));
    sluice_status status = input ? copy_in(lane, input, frame) : SLUICE_OK;
    if (status == SLUICE_OK)
        return sluice_lane_submit(lane);
    pthread_mutex_lock(&lane->queue.mutex);
    drop_claim(&lane->queue);
    pthread_mutex_unlock(&lane->queue.mutex);
    return status;
}

void sluice_lane_finish(sluice_lane *lane) {
    frame_queue *queue = &lane->queue;
    pthread_mutex_lock(&queue->mutex);
    queue->is_finished = true;
    drop_claim(queue);
    pthread_cond_signal(&queue->has_room);
    pthread_cond_signal(&queue->has_result);
    pthread_mutex_unlock(&queue->mutex);
}

void sluice_lane_release(sluice_lane *lane) {
    frame_queue *queue = &lane->queue;
    if (!queue->taken)
        return;
    pthread_mutex_lock(&queue->mutex);
    free_slot(queue, queue->taken);
    queue->taken = NULL;
    pthread_mutex_unlock(&queue->mutex);
}

static sluice_lane_result next_result(sluice_lane *lane) {
    frame_queue *queue = &lane->queue;
    frame_slot *oldest = list_empty(&queue->unreported)
                             ? NULL
                             : CONTAINER(queue->unreported.next, frame_slot, in_order);
    sluice_lane_result result = {.outcome = SLUICE_LANE_NOT_YET, .number = queue->next_reported};
    if (result.number < (oldest ? oldest->number : queue->next_number)) {
        result.outcome = SLUICE_LANE_DROPPED;
        result.latency = INFINITY;
        queue->next_reported++;
    } else if (oldest && oldest->is_answered) {
        result.outcome = SLUICE_LANE_ANSWERED;
        result.latency = oldest->latency;
        result.output =
            lane->buffers.outputs + slot_index(lane, oldest) * lane->buffers.output_pitch;
        list_remove(&oldest->in_order);
        queue->taken = oldest;
        queue->next_reported++;
    } else if (!oldest && queue->is_finished && !queue->failed) {
        result.outcome = SLUICE_LANE_ENDED;
    }
    return result;
}

sluice_status sluice_lane_take(sluice_lane *lane, double seconds, sluice_lane_result *result) {
    frame_queue *queue = &lane->queue;
    if (isnan(seconds)) {
        *result = (sluice_lane_result){.outcome = SLUICE_LANE_NOT_YET};
        return sluice_fail(SLUICE_ERROR_INPUT, "a result cannot be awaited for nan seconds");
    }
    double until = sluice_seconds() + seconds;
    sluice_lane_release(lane);
    pthread_mutex_lock(&queue->mutex);
    while ((*result = next_result(lane)).outcome == SLUICE_LANE_NOT_YET && !queue->failed &&
           sluice_seconds() < until)
        wait_until(&queue->has_result, &queue->mutex, until);
    sluice_status status =
        result->outcome == SLUICE_LANE_NOT_YET ? failure_raise(queue->failed) : SLUICE_OK;
    pthread_mutex_unlock(&queue->mutex);
    return status;
}

void sluice_lane_latencies(sluice_lane *lane, sluice_latencies *latencies) {
    pthread_mutex_lock(&lane->queue.mutex);
    *latencies = lane->queue.latencies;
    pthread_mutex_unlock(&lane->queue.mutex);
}
