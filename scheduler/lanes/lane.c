/* Opening and closing. One lane of a context does either at a time: both wait for the whole card,
 * which CUDA does not allow while another lane captures its graphs. */
#include "state.h"

#include <stdlib.h>
#include <unistd.h>

static void *copy_of(const void *original, size_t bytes) {
    return bytes > 0 ? memcpy(record_new(bytes), original, bytes) : NULL;
}

static sluice_lane *lane_new(device *owner, const sluice_lane_settings *settings) {
    sluice_lane *lane = memset(record_new(sizeof *lane), 0, sizeof *lane);
    sluice_lane_stage *stages = copy_of(settings->stages, settings->stage_count * sizeof *stages);
    for (int i = 0; i < settings->stage_count; i++)
        stages[i].arguments = copy_of(stages[i].arguments, stages[i].argument_bytes);
    lane->device = owner;
    lane->settings = *settings;
    lane->settings.stages = stages;
    lane->info = (sluice_lane_info){.device = owner->index, .core = -1};
    lane->process = getpid();
    queue_open(&lane->queue, settings->depth);
    return lane;
}

static void lane_free(sluice_lane *lane) {
    for (int i = 0; i < lane->settings.stage_count; i++)
        free((void *)lane->settings.stages[i].arguments);
    free((void *)lane->settings.stages);
    free(lane->buffers.tiles);
    queue_close(&lane->queue);
    free(lane);
}

static sluice_status start_thread(sluice_lane *lane) {
    sluice_context *context = lane->device->context;
    context_lock(context);
    cpu_mask cpus = cpus_for(lane->device);
    context_unlock(context);
    SLUICE_TRY(thread_start(&lane->thread, "sluice-lane", &cpus, lane_thread_run, lane));
    lane->has_thread = true;
    frame_queue *queue = &lane->queue;
    pthread_mutex_lock(&queue->mutex);
    while (!queue->is_ready)
        pthread_cond_wait(&queue->has_result, &queue->mutex);
    sluice_status status = failure_raise(queue->failed);
    pthread_mutex_unlock(&queue->mutex);
    if (owns_core(lane)) /* only now, or the threads that its opening starts would share the core */
        thread_bind(lane->thread, &lane->cpus);
    return status;
}

static sluice_status set_up(sluice_lane *lane) {
    sluice_context *context = lane->device->context;
    context_lock(context);
    context->open_lanes++;
    context_unlock(context);
    sharing_take_card(lane);
    int64_t wanted = most(lane->settings.multiprocessors, lane->info.multiprocessors);
    lane->blocks = (int)most(1, least(wanted, lane->device->hardware.multiprocessors));
    buffers_measure(lane);
    SLUICE_TRY(sharing_take_memory(lane));
    sharing_take_core(lane);
    return start_thread(lane);
}

static void stop_thread(sluice_lane *lane) {
    frame_queue *queue = &lane->queue;
    pthread_mutex_lock(&queue->mutex);
    queue->is_closing = true;
    queue->has_news = true;
    pthread_cond_signal(&queue->has_frame);
    pthread_mutex_unlock(&queue->mutex);
    pthread_join(lane->thread, NULL);
}

static void count_frames(const sluice_lane *lane) {
    sluice_counters *counters = &lane->device->counters;
    int64_t frames = lane->engine.frames_run;
    counters->tasks += frames * lane->settings.stage_count;
    if (!is_card(lane->device))
        return;
    counters->bytes_from_device += frames * lane->buffers.output_bytes;
    if (!lane->settings.input_on_device)
        counters->bytes_to_device += frames * lane->buffers.input_bytes;
}

static sluice_status tear_down(sluice_lane *lane) {
    sluice_context *context = lane->device->context;
    if (lane->has_thread)
        stop_thread(lane);
    sharing_give_back(lane);
    context_lock(context);
    count_frames(lane);
    context->open_lanes--;
    context_unlock(context);
    sluice_status status = failure_raise(lane->queue.failed);
    lane_free(lane);
    return status;
}

sluice_status sluice_lane_open(sluice_context *context, const sluice_lane_settings *settings,
                               sluice_lane **lane) {
    *lane = NULL;
    device *owner = NULL;
    SLUICE_TRY(lane_check_settings(settings));
    SLUICE_TRY(lane_choose_device(context, settings, &owner));
    sluice_lane *made = lane_new(owner, settings);
    pthread_mutex_lock(&context->lane_changes);
    sluice_status status = set_up(made);
    if (status == SLUICE_OK) {
        made->settings.states = NULL; /* the caller's */
        *lane = made;
    } else {
        queue_report(&made->queue, status);
        tear_down(made);
    }
    pthread_mutex_unlock(&context->lane_changes);
    return status;
}

sluice_status sluice_lane_close(sluice_lane *lane) {
    if (!lane || lane->process != getpid())
        return SLUICE_OK;
    sluice_context *context = lane->device->context;
    pthread_mutex_lock(&context->lane_changes);
    sluice_status status = tear_down(lane);
    pthread_mutex_unlock(&context->lane_changes);
    return status;
}

sluice_lane_info sluice_lane_describe(sluice_lane *lane) {
    sluice_lane_info info = lane->info;
    if (lane->groups)
        info.other_multiprocessors =
            lane->layout.multiprocessors -
            lane->layout.size * __builtin_popcountll(lane->device->lane_groups);
    pthread_mutex_lock(&lane->queue.mutex);
    info.free_slots = lane->queue.free_count;
    pthread_mutex_unlock(&lane->queue.mutex);
    return info;
}
