/* A lane. Its frames pass under its own mutex, and never wait for the context's. */
#ifndef SLUICE_LANE_STATE_H
#define SLUICE_LANE_STATE_H

#include "../runtime.h"

#include <sluice/lane_call.h>
#include <stdatomic.h>

enum { MOST_STAGES = 64 };

typedef struct {
    list in_order; /* among the free slots, or the frames that have yet to be reported */
    list in_line;  /* among the frames that wait to start */
    int64_t number;
    double due, latency;
    bool is_answered;
    void *graph;
} frame_slot;

typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t has_room, has_frame, has_result;
    frame_slot *slots;
    list free, unreported, waiting;
    int free_count;
    frame_slot *claimed, *taken;
    int64_t next_number, next_reported;
    bool is_ready, is_finished, is_closing;
    _Atomic bool has_news; /* for the lane's thread while it spins */
    failure *failed;
    sluice_latencies latencies;
} frame_queue;

typedef struct {
    char *memory;
    int64_t bytes;
} lane_block;

typedef struct {
    lane_block mapped, on_device;
    int64_t input_bytes, output_bytes, input_pitch, output_pitch;
    char *inputs, *outputs, *workspace;
    int64_t *counts;
    uint64_t *doorbell, *relay;
    sluice_lane_receipt *receipts;
    int tile_count;
    sluice_tile *tiles; /* so many for each slot */
} lane_buffers;

/* Only the lane's thread uses this while the lane is open. */
typedef struct {
    void *partition, *stream, *event;
    stream_state *states;
    void *stage_states[MOST_STAGES];
    int64_t frames_run;
    uint64_t lease;
    double leased_at; /* INFINITY while no kernel polls */
    bool is_stuck;    /* a kernel never ended, so nothing that it uses can be freed */
} lane_engine;

struct sluice_lane {
    device *device;
    sluice_lane_settings settings; /* with its own copy of the stages */
    sluice_lane_info info;
    pid_t process;
    pthread_t thread;
    bool has_thread;

    bool is_shielded;
    frame_notice *notice; /* NULL if copies do not make way for its frames */
    group_layout layout;
    uint64_t groups;
    cpu_mask cpus;
    int64_t host_bytes, card_bytes; /* set aside */
    int blocks;

    lane_buffers buffers;
    lane_engine engine;
    frame_queue queue;
};

static inline int64_t slot_index(const sluice_lane *lane, const frame_slot *slot) {
    return slot - lane->queue.slots;
}

static inline bool owns_core(const sluice_lane *lane) {
    return lane->info.core >= 0;
}

/* settings.c */
sluice_status lane_check_settings(const sluice_lane_settings *settings);
sluice_status lane_choose_device(sluice_context *context, const sluice_lane_settings *settings,
                                 device **chosen);

/* sharing.c: what a lane takes from the context's other work. These take the context's lock. */
sluice_status sharing_take_memory(sluice_lane *lane);
void sharing_take_core(sluice_lane *lane);
void sharing_take_card(sluice_lane *lane);
void sharing_give_back(sluice_lane *lane);

/* The lane goes on with priorities, for the reason in the calling thread's last error. */
void sharing_give_up_partition(sluice_lane *lane);

/* buffers.c */
void buffers_measure(sluice_lane *lane);
sluice_status buffers_allocate(sluice_lane *lane);
sluice_status buffers_reset(sluice_lane *lane);
void buffers_release(sluice_lane *lane);

/* engine.c, on the lane's thread. Closing follows an opening that failed, too. */
sluice_status engine_open(sluice_lane *lane);
void engine_close(sluice_lane *lane);
sluice_status engine_run(sluice_lane *lane, const frame_slot *slot);

/* When a persistent kernel should next be replaced: right after a frame, or else with none near. */
double engine_renewal_time(const sluice_lane *lane, bool after_frame);
sluice_status engine_renew(sluice_lane *lane);

/* sim_kernel.c: stands in for the kernel of <sluice/lane_kernel.cuh>. */
sluice_status sim_kernel_launch(sluice_lane *lane, const sluice_lane_call *call);

/* queue.c */
void queue_open(frame_queue *queue, int depth);
void queue_close(frame_queue *queue);
void queue_answer(sluice_lane *lane, frame_slot *slot, double latency);

/* Ends the wait for the lane to open, and fails the lane unless `status` is SLUICE_OK. */
void queue_report(frame_queue *queue, sluice_status status);

/* thread.c */
void *lane_thread_run(void *argument);

static inline void spin_once(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
}

static inline uint64_t doorbell_word(uint64_t ticket, uint64_t lease, uint64_t slot) {
    return (ticket << SLUICE_DOORBELL_LEASE_BITS | lease) << SLUICE_DOORBELL_SLOT_BITS | slot;
}

#endif
