/* The context and its devices. One mutex guards all of the runtime's state; it is let go while a
 * body runs or bytes move. docs/architecture.md explains how the parts fit together. */
#ifndef SLUICE_RUNTIME_H
#define SLUICE_RUNTIME_H

#include "base/box.h"
#include "base/machine.h"
#include "base/pages.h"
#include "base/threads.h"
#include "devices/backend.h"
#include "graph/step.h"
#include "memory/arena.h"
#include "memory/budget.h"
#include "memory/pinning.h"
#include "run/gate.h"
#include "run/launcher.h"
#include "run/pool.h"
#include "trace.h"

typedef struct calibration calibration;

struct device {
    sluice_context *context;
    int index, ordinal;
    char name[24];
    const backend *backend;
    void *self;
    hardware hardware;
    locality near;
    bool computes;
    failure *lost;             /* why, if it has failed for good */
    int sharers;               /* entries in the list that name this card */
    int ranks;                 /* of this node, which share its memory */
    int64_t budget, set_aside; /* the second is the part that lanes have */
    double room_checked;

    arena arena;
    buffer *workspace; /* a slice for each stream */
    int64_t workspace_slice;
    launcher launcher;
    mover_pool movers, file_movers; /* the CPU has only the second, which also copies in RAM */
    step *latest;                   /* with no overlap, what the card's next step waits for */

    _Atomic uint64_t
        lane_groups;            /* of multiprocessors that lanes have, on any entry for this card */
    _Atomic int shielded_lanes; /* likewise; copies are then small, and pass the gates */
    link_gate gates[2];

    /* Expected seconds. `clock` adds up every planned task; `backlog`, the unfinished ones. */
    double clock, download_clock, backlog;
    double last_progress;
    int64_t unfinished_tasks;
    calibration *calibrations;
    sluice_counters counters;
};

/* Submitted items wait here, in their sequences' order, until the planner turns them into steps. */
typedef struct {
    list sequences; /* that have items waiting, by the age of the first */
    list open_groups;
    int64_t waiting_count, planned_count, hold_count;
    int64_t submitted_order, planned_order;
    pthread_cond_t has_room, array_is_idle;
    bool is_paused;
    int priority;            /* of the item being planned */
    double transfer_seconds; /* planned for it so far */
} window;

/* The memory that stores decode in, which movers take in turn. */
typedef struct {
    int64_t bytes;
    int64_t next_ticket, now_serving;
    pthread_cond_t changed;
} scratch_queue;

struct sluice_context {
    pthread_mutex_t mutex;
    double created;
    bool stopping;

    device *devices[SLUICE_MAX_DEVICES];
    int device_count, computing_cards, lost_cards;
    bool is_auto, cards_probed, has_sim;
    char cpu_reason[256];
    double cpu_seconds_for_cards; /* expected, of CPU tasks that a card could have run */

    cpu_mask allowed_cpus; /* of the thread that made it, or this rank's share */
    cpu_mask lane_cpus;    /* those of them that lanes have to themselves */
    int cores;
    int64_t host_memory, host_budget;
    int64_t slot_bytes;
    scratch_queue scratch;
    pinning pinning;
    frame_notice frame_notices[MOST_NOTICES];
    int64_t stored_arrays, next_array_id;

    pthread_mutex_t lane_changes; /* held, before `mutex`, while a lane opens or closes */
    int open_lanes;

    window window;
    step *finished; /* a stack of steps whose successors have yet to hear of it */
    int64_t next_step_order, step_count;
    pthread_cond_t all_steps_over;
    int64_t bytes_read, bytes_written;
    trace trace;

    /* A forked child keeps only what follows. */
    sluice_settings settings;
    _Atomic unsigned forks; /* how many the process had been through when the rest was made */
    char texts[];           /* the settings' */
};

void context_lock(sluice_context *context);
void context_unlock(sluice_context *context);

static inline device *host_of(const sluice_context *context) {
    return context->devices[0];
}

static inline bool is_card(const device *candidate) {
    return candidate && candidate->index > 0;
}

static inline bool has_device(const sluice_context *context, int index) {
    return index >= 0 && index < context->device_count;
}

static inline bool has_body(const device *runner, const sluice_operation *operation) {
    return runner->backend->kind == SLUICE_CUDA ? operation->cuda : operation->cpu;
}

/* A sim's timings mean nothing, and a reproducible run must not depend on any. */
static inline bool follows_measurements(const sluice_context *context) {
    return !context->settings.reproducible && !context->has_sim;
}

static inline cpu_mask cpus_for(const device *owner) {
    return locality_cpus(&owner->near, &owner->context->allowed_cpus, &owner->context->lane_cpus);
}

void device_note_peak(device *owner);

static inline void host_note_peak(sluice_context *context) {
    device_note_peak(host_of(context));
}

sluice_status devices_open_listed(sluice_context *context, const char *names);
void devices_open_cards(sluice_context *context);

/* The slow part of that, during which the lock is released so that other threads' work goes on. */
void devices_start_cards(sluice_context *context);
void devices_close(sluice_context *context);

/* For each step that fails: gives up the cards that turn out to be lost. */
void devices_note_failure(sluice_context *context, step *failed);

/* The device that holds a caller's memory, opened if need be. */
sluice_status devices_locate(sluice_context *context, const void *data, int64_t bytes,
                             device **holder, bool *pinned);

#endif
