#include "../memory/journal.h"
#include "../runtime.h"
#include "../window/estimate.h"
#include "../window/window.h"
#include "transfer.h"

#include <math.h>
#include <stdio.h>

void launcher_init(device *owner) {
    launcher *self = &owner->launcher;
    *self = (launcher){.wake = PTHREAD_COND_INITIALIZER,
                       .queue.wake = &self->wake,
                       .moved = PTHREAD_COND_INITIALIZER};
    list_init(&self->spare_flights);
    for (int i = 0; i < SLUICE_MAX_STREAMS; i++) {
        compute_stream *stream = &self->streams[i];
        list_init(&stream->flights);
        if (is_card(owner))
            snprintf(stream->row.name, sizeof stream->row.name, "%s stream %d", owner->name, i);
        else
            snprintf(stream->row.name, sizeof stream->row.name, "%s", owner->name);
    }
}

bool launcher_admits(step *launch) {
    if (launch->item)
        failure_keep(&launch->failed, launch->item->sequence->failed);
    if (launch->failed)
        return false;
    if (!launch->item) {
        tell_watcher(launch->transfer->home_of);
        return true;
    }
    FOR_OPERANDS (used, launch->item) {
        tell_watcher(used->home_of);
        journal_note_write(used->home_of, &used->box);
    }
    return true;
}

/* Kernels that share the card are not each charged the whole time. A long task may have run in the
 * gaps between short ones that ended before it. */
static double charge_time(launcher *self, double start, double end) {
    double seconds = fmax(0, end - fmax(start, self->busy_until));
    for (; self->gap_count > 0 && self->gaps[self->gap_count - 1].until > start;
         self->gap_count--) {
        time_gap *gap = &self->gaps[self->gap_count - 1];
        seconds += fmax(0, fmin(end, gap->until) - fmax(start, gap->from));
        gap->until = start;
        if (gap->from < start)
            break;
    }
    if (start > self->busy_until) {
        if (self->gap_count == KEPT_GAPS)
            memmove(self->gaps, self->gaps + 1, --self->gap_count * sizeof *self->gaps);
        self->gaps[self->gap_count++] = (time_gap){self->busy_until, start};
    }
    self->busy_until = fmax(self->busy_until, end);
    return seconds;
}

static void count_task(device *owner, compute_stream *stream, const step *over, double start,
                       double end) {
    const item *task = over->item;
    double seconds = charge_time(&owner->launcher, start, end);
    owner->counters.busy_seconds += seconds;
    owner->counters.tasks++;
    owner->counters.flops += task->cost.flops;
    if (task->cost.int8_ops > 0 && !task->forgoes_int8)
        owner->counters.int8_flops += task->cost.flops;
    owner->counters.checks += task->verdict != SLUICE_UNCHECKED;
    owner->counters.corrections += task->verdict == SLUICE_CORRECTED;
    estimate_learn(owner, task, seconds);
    trace_add(owner->context, &stream->row, over->order,
              (sluice_span){.name = task->operation->name,
                            .kind = SLUICE_SPAN_TASK,
                            .device = owner->index,
                            .start = start,
                            .end = end});
}

void launcher_complete(device *owner, compute_stream *stream, step *over, double start,
                       double end) {
    const transfer *copy = over->transfer;
    if (!over->failed && copy)
        trace_add(
            owner->context, &stream->row, over->order,
            transfer_span(copy, owner, start, end, box_volume(&copy->box) * copy->element_bytes));
    else if (!over->failed)
        count_task(owner, stream, over, start, end);
    step_done(owner->context, over);
    window_advance(owner->context);
}

/* The cores that the cards' movers and the lanes leave. */
static int threads_for_task(const sluice_context *context) {
    int threads = context->cores;
    if (context->open_lanes > 0 && !context->settings.reproducible)
        threads -= cpus_count(&context->lane_cpus);
    for (int i = 1; i < context->device_count; i++) {
        const device *card = context->devices[i];
        if (context->settings.reproducible)
            threads -= card->computes && !context->is_auto ? card->movers.wanted : 0;
        else
            threads -= card->movers.awake;
    }
    return (int)most(1, threads);
}

/* The caller looks at the queue next, so it is left watched. */
static void run_next_task(device *host) {
    sluice_context *context = host->context;
    launcher *self = &host->launcher;
    step *launch = ready_pop(&self->queue);
    item *task = launch->item;
    double start = sluice_seconds();
    double end = start;
    if (launcher_admits(launch)) {
        task->call.threads = threads_for_task(context);
        task->call.shares_node = context->settings.node_ranks > 0;
        self->queue.is_watched = false;
        self->in_flight = 1;
        context_unlock(context);
        sluice_status status =
            host->backend->launch(host->self, NULL, task->operation, &task->call);
        end = sluice_seconds();
        context_lock(context);
        self->in_flight = 0;
        failure_note(&launch->failed, status);
    }
    self->queue.is_watched = true;
    launcher_complete(host, self->streams, launch, start, end);
}

static const item *next_task(const launcher *self) {
    return self->queue.first && self->in_flight == 0 ? self->queue.first->item : NULL;
}

static void *run_on_host(void *argument) {
    device *host = argument;
    launcher *self = &host->launcher;
    sluice_context *context = host->context;
    context_lock(context);
    while (!context->stopping) {
        if (next_task(self))
            run_next_task(host);
        else
            pthread_cond_wait(&self->wake, &context->mutex);
        self->queue.is_watched = false;
    }
    context_unlock(context);
    return NULL;
}

void launcher_watch(device *host) {
    host->launcher.queue.is_watched = true;
}

/* A body's threads run where the thread that starts them does. */
static bool caller_is_on_share(const sluice_context *context) {
    if (context->settings.node_ranks == 0)
        return true;
    cpu_mask cpus = thread_cpus();
    return cpus_equal(&cpus, &context->allowed_cpus);
}

void launcher_help(device *host, const sluice_sequence *sequence, double longest_seconds) {
    launcher *self = &host->launcher;
    for (const item *task; (task = next_task(self)) && task->sequence == sequence &&
                           task->expected_seconds <= longest_seconds &&
                           caller_is_on_share(host->context);)
        run_next_task(host);
    self->queue.is_watched = false;
    if (next_task(self))
        pthread_cond_signal(&self->wake);
}

sluice_status launcher_start(device *owner) {
    launcher *self = &owner->launcher;
    if (self->started)
        return SLUICE_OK;
    cpu_mask cpus = cpus_for(owner);
    SLUICE_TRY(thread_start(&self->thread, "sluice-launch", &cpus,
                            owner->backend->synchronous ? run_on_host : streams_run, owner));
    self->started = true;
    return SLUICE_OK;
}

sluice_status launcher_move(device *card) {
    launcher *self = &card->launcher;
    SLUICE_TRY(launcher_start(card));
    pthread_cond_signal(&self->wake);
    while (self->avoided_groups != card->lane_groups)
        pthread_cond_wait(&self->moved, &card->context->mutex);
    return failure_raise(self->not_moved);
}

void launcher_adopt(device *owner, step *launch) {
    launch->queue = &owner->launcher.queue;
    launch->chains_on = owner->backend->synchronous ? NULL : owner;
    step_take_turn(launch, owner);
}

void launcher_join(device *owner) {
    launcher *self = &owner->launcher;
    pthread_cond_signal(&self->wake);
    if (self->started)
        pthread_join(self->thread, NULL);
    failure_release(self->not_moved);
    pthread_cond_destroy(&self->moved);
    pthread_cond_destroy(&self->wake);
}
