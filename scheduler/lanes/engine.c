/* Runs a lane's frames on its device, one at a time. A frame's end is seen in mapped memory, since
 * asking the driver would mean waiting for the locks that the movers take. */
#include "state.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

/* A persistent kernel ends by itself after its lease, so whatever waits for the whole card waits no
 * longer than that. It is replaced sooner, and if possible in the gap after a frame. */
static const double lease_seconds = 0.05;
static const double renewal_after_frame_seconds = 0.02;
static const double renewal_when_idle_seconds = 0.04;

static const double query_seconds = 1e-3; /* between questions to the driver about a slow frame */
static const double yielding_seconds = 3e-4; /* then a thread with no core of its own sleeps */
static const double patience_seconds = 10;   /* the least watchdog while opening and closing */
enum { NAP_MICROSECONDS = 50, LEASES = 1 << SLUICE_DOORBELL_LEASE_BITS };

static bool is_persistent(const sluice_lane *lane) {
    return lane->settings.mode == SLUICE_LANE_PERSISTENT && is_card(lane->device);
}

static sluice_lane_call call_for(const sluice_lane *lane, int stage_index, int64_t slot) {
    const sluice_lane_stage *stage = &lane->settings.stages[stage_index];
    const lane_buffers *buffers = &lane->buffers;
    return (sluice_lane_call){
        .call = {.tiles = buffers->tiles + slot * buffers->tile_count,
                 .tile_count = buffers->tile_count,
                 .arguments = stage->arguments,
                 .workspace = stage->workspace_bytes > 0 ? buffers->workspace : NULL,
                 .workspace_bytes = stage->workspace_bytes,
                 .threads = 1,
                 .stream = lane->engine.stream,
                 .state = lane->engine.stage_states[stage_index]},
        .blocks = lane->blocks,
        .loop.receipts = buffers->receipts};
}

static sluice_status launch_stages(const sluice_lane *lane, int64_t slot) {
    const device *owner = lane->device;
    void *stream = lane->engine.stream;
    for (int i = 0; i < lane->settings.stage_count; i++) {
        sluice_lane_call whole = call_for(lane, i, slot);
        SLUICE_TRY(owner->backend->launch(owner->self, stream, lane->settings.stages[i].operation,
                                          &whole.call));
    }
    return stream ? owner->backend->lanes->raise_flag(owner->self, stream,
                                                      &lane->buffers.receipts->ticket)
                  : SLUICE_OK;
}

static void ring(const sluice_lane *lane, uint64_t ticket, uint64_t slot) {
    __atomic_store_n(lane->buffers.doorbell, doorbell_word(ticket, lane->engine.lease, slot),
                     __ATOMIC_RELEASE);
}

static void end_lease(sluice_lane *lane) {
    uint64_t bell = *lane->buffers.doorbell;
    lane->engine.lease = (lane->engine.lease + 1) % LEASES;
    lane->engine.leased_at = INFINITY;
    ring(lane, sluice_doorbell_ticket(bell), sluice_doorbell_slot(bell));
}

/* The old kernel is stopped first: a thread that waits for it may hold a lock of the driver. */
sluice_status engine_renew(sluice_lane *lane) {
    const device *owner = lane->device;
    const lane_buffers *buffers = &lane->buffers;
    end_lease(lane);
    sluice_lane_call whole = call_for(lane, 0, 0);
    whole.loop = (sluice_lane_loop){.doorbell = buffers->doorbell,
                                    .relay = buffers->relay,
                                    .receipts = buffers->receipts,
                                    .input_pitch = buffers->input_pitch,
                                    .output_pitch = buffers->output_pitch,
                                    .lease = lane->engine.lease,
                                    .lease_nanoseconds = (uint64_t)(1e9 * lease_seconds)};
    lane->engine.leased_at = sluice_seconds();
    if (owner->backend->kind == SLUICE_SIM)
        return sim_kernel_launch(lane, &whole);
    return owner->backend->launch(owner->self, lane->engine.stream,
                                  lane->settings.stages->operation, &whole.call);
}

double engine_renewal_time(const sluice_lane *lane, bool after_frame) {
    return lane->engine.leased_at +
           (after_frame ? renewal_after_frame_seconds : renewal_when_idle_seconds);
}

static bool is_answered(const sluice_lane *lane, uint64_t ticket) {
    int receipts = is_persistent(lane) ? lane->blocks : 1;
    for (int i = 0; i < receipts; i++)
        if (__atomic_load_n(&lane->buffers.receipts[i].ticket, __ATOMIC_ACQUIRE) != ticket)
            return false;
    return true;
}

static sluice_status fail_by_watchdog(const sluice_lane *lane, double watchdog) {
    return sluice_fail(SLUICE_ERROR_DEVICE,
                       "a frame of %s on %s did not end within the lane's watchdog of %g s",
                       lane->settings.stages->operation->name, lane->device->name, watchdog);
}

typedef struct {
    uint64_t ticket;
    bool is_recorded, was_renewed;
} inquiry;

/* Finds a failure, or a persistent kernel whose lease ran out before it saw the frame. */
static sluice_status inquire(sluice_lane *lane, inquiry *about) {
    const device *owner = lane->device;
    if (!about->is_recorded)
        SLUICE_TRY(owner->backend->record(owner->self, lane->engine.stream, lane->engine.event));
    about->is_recorded = true;
    bool is_idle = false;
    SLUICE_TRY(owner->backend->event_poll(owner->self, lane->engine.event, &is_idle));
    if (!is_idle || !is_persistent(lane) || is_answered(lane, about->ticket))
        return SLUICE_OK;
    if (about->was_renewed)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the kernel of %s does not poll for frames: launch it with "
                           "sluice_lane_launch(), or use graphs",
                           lane->settings.stages->operation->name);
    *about = (inquiry){.ticket = about->ticket, .was_renewed = true};
    return engine_renew(lane);
}

static sluice_status await_answer(sluice_lane *lane, uint64_t ticket, double watchdog) {
    double began = sluice_seconds();
    inquiry about = {.ticket = ticket};
    double asked = began;
    for (;;) {
        double now = sluice_seconds(); /* first, in case this thread is then held up */
        if (is_answered(lane, ticket))
            return SLUICE_OK;
        if (now - began > watchdog)
            return fail_by_watchdog(lane, watchdog);
        if (now - asked > query_seconds) {
            SLUICE_TRY(inquire(lane, &about));
            asked = now;
        } else if (owns_core(lane)) {
            spin_once();
        } else if (now - began < yielding_seconds) {
            sched_yield();
        } else {
            usleep(NAP_MICROSECONDS);
        }
    }
}

static sluice_status run_frame(sluice_lane *lane, const frame_slot *slot, double watchdog) {
    const lane_buffers *buffers = &lane->buffers;
    int64_t index = slot_index(lane, slot);
    if (is_persistent(lane)) {
        ring(lane, slot->number + 1, index);
        if (sluice_seconds() > lane->engine.leased_at + lease_seconds)
            SLUICE_TRY(engine_renew(lane));
        return await_answer(lane, slot->number + 1, watchdog);
    }
    buffers->counts[0] = slot->number;
    buffers->counts[1] = lane->engine.frames_run;
    for (int i = 0; i < lane->blocks; i++)
        buffers->receipts[i] =
            (sluice_lane_receipt){.number = slot->number, .frames_run = lane->engine.frames_run};
    double began = sluice_seconds();
    const lane_support *support = lane->device->backend->lanes;
    SLUICE_TRY(support->replay && slot->graph ? support->replay(lane->engine.stream, slot->graph)
                                              : launch_stages(lane, index));
    if (lane->engine.stream)
        return await_answer(lane, 1, watchdog);
    return sluice_seconds() - began > watchdog ? fail_by_watchdog(lane, watchdog) : SLUICE_OK;
}

sluice_status engine_run(sluice_lane *lane, const frame_slot *slot) {
    SLUICE_TRY(run_frame(lane, slot, lane->settings.watchdog));
    lane->engine.frames_run++;
    return SLUICE_OK;
}

static sluice_status open_stream(sluice_lane *lane) {
    const device *card = lane->device;
    const backend *driver = card->backend;
    lane_engine *engine = &lane->engine;
    if (lane->groups && driver->lanes->enter_partition(card->self, lane->groups, false,
                                                       &engine->partition) != SLUICE_OK)
        sharing_give_up_partition(lane);
    SLUICE_TRY(lane->is_shielded ? driver->lanes->urgent_stream_create(card->self, &engine->stream)
                                 : driver->stream_create(card->self, &engine->stream));
    SLUICE_TRY(driver->event_create(card->self, false, &engine->event));
    for (int i = 0; i < lane->settings.stage_count && driver->kind == SLUICE_CUDA; i++)
        SLUICE_TRY(states_find(&engine->states, engine->stream, lane->settings.stages[i].operation,
                               &engine->stage_states[i]));
    return SLUICE_OK;
}

/* Waits until the stream is empty. A card's kernel cannot be stopped, so it may be given up on. */
static sluice_status drain(sluice_lane *lane, double seconds) {
    const device *owner = lane->device;
    lane_engine *engine = &lane->engine;
    if (!engine->event)
        return SLUICE_OK;
    end_lease(lane);
    SLUICE_TRY(owner->backend->record(owner->self, engine->stream, engine->event));
    double began = sluice_seconds();
    for (bool is_idle = false; !is_idle; usleep(NAP_MICROSECONDS)) {
        engine->is_stuck =
            owner->backend->kind == SLUICE_CUDA && sluice_seconds() - began > seconds;
        if (engine->is_stuck)
            return fail_by_watchdog(lane, seconds);
        SLUICE_TRY(owner->backend->event_poll(owner->self, engine->event, &is_idle));
    }
    return SLUICE_OK;
}

static sluice_status capture(sluice_lane *lane, frame_slot *slot) {
    const lane_support *support = lane->device->backend->lanes;
    SLUICE_TRY(support->capture_begin(lane->engine.stream));
    failure *failed = failure_from(launch_stages(lane, slot_index(lane, slot)));
    failure_note(&failed, support->capture_end(lane->engine.stream, &slot->graph));
    sluice_status status = failure_raise(failed);
    failure_release(failed);
    return status;
}

static double patience(const sluice_lane *lane) {
    return fmax(patience_seconds, lane->settings.watchdog);
}

/* The first run loads the code, and a graph's first launch sends it to the card. */
static sluice_status warm_up(sluice_lane *lane) {
    frame_slot *slots = lane->queue.slots;
    bool has_graphs = lane->device->backend->lanes->replay && !is_persistent(lane);
    if (is_persistent(lane))
        SLUICE_TRY(engine_renew(lane));
    SLUICE_TRY(run_frame(lane, slots, patience(lane)));
    for (int i = 0; i < lane->settings.depth && has_graphs; i++) {
        SLUICE_TRY(capture(lane, &slots[i]));
        SLUICE_TRY(run_frame(lane, &slots[i], patience(lane)));
    }
    return drain(lane, patience(lane));
}

sluice_status engine_open(sluice_lane *lane) {
    const device *owner = lane->device;
    lane->engine.leased_at = INFINITY;
    owner->backend->enter(owner->self);
    SLUICE_TRY(buffers_allocate(lane));
    if (is_card(owner))
        SLUICE_TRY(open_stream(lane));
    SLUICE_TRY(warm_up(lane));
    SLUICE_TRY(buffers_reset(lane));
    return is_persistent(lane) ? engine_renew(lane) : SLUICE_OK;
}

void engine_close(sluice_lane *lane) {
    const device *owner = lane->device;
    const backend *driver = owner->backend;
    lane_engine *engine = &lane->engine;
    drain(lane, patience(lane));
    if (engine->is_stuck)
        return;
    for (int i = 0; i < lane->settings.depth; i++)
        if (lane->queue.slots[i].graph)
            driver->lanes->graph_destroy(lane->queue.slots[i].graph);
    states_destroy(&engine->states);
    if (engine->stream)
        driver->stream_destroy(owner->self, engine->stream);
    if (engine->event)
        driver->event_destroy(owner->self, engine->event);
    if (engine->partition)
        driver->lanes->leave_partition(owner->self, engine->partition);
    buffers_release(lane);
}
