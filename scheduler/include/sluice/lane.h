/* Lanes: live frames with steady latency, beside the context's other work. See docs/lanes.md.
 * Times are in seconds, on the clock of sluice_seconds(). */
#ifndef SLUICE_LANE_H
#define SLUICE_LANE_H

#include <sluice/latencies.h>
#include <sluice/monitor.h>
#include <sluice/task.h>

#define SLUICE_LANE_MAX_DEPTH 4096
#define SLUICE_LANE_MAX_MULTIPROCESSORS 1024

typedef struct sluice_lane sluice_lane;

typedef enum {
    SLUICE_LANE_PARTITION, /* its own multiprocessors; other work's copies are cut small */
    SLUICE_LANE_PRIORITY,  /* a stream of the highest priority; copies are cut small */
    SLUICE_LANE_PLAIN      /* an ordinary stream; other work goes on as before */
} sluice_lane_isolation;

typedef enum {
    SLUICE_LANE_GRAPH,     /* the stages are replayed as a CUDA graph for each frame */
    SLUICE_LANE_PERSISTENT /* one stage, whose kernel polls: see <sluice/lane_kernel.cuh> */
} sluice_lane_mode;

/* What becomes of a frame that is due and still has no slot. */
typedef enum {
    SLUICE_LANE_DROP_NEWEST, /* it is dropped */
    SLUICE_LANE_DROP_OLDEST, /* it replaces the oldest that has not started, if there is one */
    SLUICE_LANE_WAIT         /* it waits, and that counts in its latency */
} sluice_lane_policy;

/* The tiles of every stage, all dense and 256-byte aligned. The input and the output are in host
 * memory that a card reaches over its link, so touch each element once. */
enum {
    SLUICE_LANE_INPUT,
    SLUICE_LANE_OUTPUT,
    SLUICE_LANE_COUNTS, /* two I64: the frame's number, and how many frames ran before it */
    SLUICE_LANE_STATE   /* the first of the state buffers */
};

/* A CUDA body is called for each slot as the lane opens, and its launches are replayed. So what
 * changes from frame to frame must come from the tiles. Opening also runs frames of zeros. */
typedef struct {
    const sluice_operation *operation;
    const void *arguments; /* copied */
    size_t argument_bytes;
    int64_t workspace_bytes;
} sluice_lane_stage;

/* A buffer on the device that lasts from frame to frame. */
typedef struct {
    sluice_extent extent;
    const void *initial; /* dense, in host memory, and read as the lane opens; NULL: zeros */
} sluice_lane_state;

/* Start from sluice_lane_settings_default(). */
typedef struct {
    int device; /* SLUICE_AUTO: the first card that computes, or else the CPU */
    sluice_extent input, output;
    bool input_on_device; /* input slots are in the device's memory, as a capture card's ring is */
    const sluice_lane_stage *stages;
    int stage_count;
    const sluice_lane_state *states;
    int state_count;
    int depth; /* slots; a frame holds one from its claim to its release */
    sluice_lane_policy policy;
    double deadline; /* a longer latency is a miss */
    double watchdog; /* a frame that runs for longer fails the lane */
    sluice_lane_isolation isolation;
    sluice_lane_mode mode;
    int multiprocessors; /* rounded up to what the card can set apart */
} sluice_lane_settings;

/* A partition of 8 multiprocessors, graphs, 8 slots, dropping the newest, no deadline, and a
 * watchdog of 10 s. */
SLUICE_API sluice_lane_settings sluice_lane_settings_default(void);

/* Waits for the tasks that are on the card to end, but not for those behind them. It fails with
 * SLUICE_ERROR_MEMORY if those need the memory that the lane would take. */
SLUICE_API sluice_status sluice_lane_open(sluice_context *context,
                                          const sluice_lane_settings *settings, sluice_lane **lane);

/* Gives up the frames that have not started, and returns the lane's failure if it had one. No other
 * thread may be using the lane. Close it before its context is destroyed. NULL is fine. */
SLUICE_API sluice_status sluice_lane_close(sluice_lane *lane);

/* One thread at a time may produce frames while another takes results. Once the lane has failed,
 * these return its failure; results that were ready before it can still be taken.
 *
 * Claims a slot for the next frame, whose latency counts from `due`. If none is free it waits until
 * `due` and then follows the policy. `*input` is the slot to fill, or NULL if the frame was
 * dropped. Frames are numbered from 0 as they are claimed, dropped or not. */
SLUICE_API sluice_status sluice_lane_claim(sluice_lane *lane, double due, void **input);

/* Hands over the claimed slot, which must be full by now. The frame starts when it is due and those
 * before it have ended. With no slot claimed, as after a drop, it does nothing. */
SLUICE_API sluice_status sluice_lane_submit(sluice_lane *lane);

/* Claims, copies a dense frame from host memory or the lane's card, and submits. */
SLUICE_API sluice_status sluice_lane_send(sluice_lane *lane, double due, const void *frame);

/* Says that no more frames will come. A frame that is claimed but not submitted is dropped, and a
 * claim that is waiting or comes later is refused. */
SLUICE_API void sluice_lane_finish(sluice_lane *lane);

typedef enum {
    SLUICE_LANE_ANSWERED,
    SLUICE_LANE_DROPPED,
    SLUICE_LANE_NOT_YET, /* the wait ran out */
    SLUICE_LANE_ENDED    /* the lane was finished, and every frame has been reported */
} sluice_lane_outcome;

typedef struct {
    sluice_lane_outcome outcome;
    int64_t number;
    double latency;     /* from when it was due until it was in host memory; dropped: INFINITY */
    const void *output; /* in host memory until the release; NULL unless it was answered */
} sluice_lane_result;

/* Reports the next frame in order, waiting at most `seconds` (0 to INFINITY) for it. It first
 * releases the result before. */
SLUICE_API sluice_status sluice_lane_take(sluice_lane *lane, double seconds,
                                          sluice_lane_result *result);

/* Frees the slot of the result that was last taken, if it still holds one. */
SLUICE_API void sluice_lane_release(sluice_lane *lane);

/* The rest may be called from any thread. */
typedef struct {
    int device;
    sluice_lane_isolation isolation; /* in effect */
    char reason[256];                /* why that is not the one asked for, or empty */
    int multiprocessors;             /* its own; 0 without a partition */
    int other_multiprocessors;       /* that the partitions now leave to other work, or 0 */
    int core;       /* the CPU that its thread has to itself, or -1 if there is none to spare */
    int free_slots; /* now: so many claims will not wait */
} sluice_lane_info;

SLUICE_API sluice_lane_info sluice_lane_describe(sluice_lane *lane);

/* Takes every CPU of the lane's core out of the calling thread's affinity, unless none would be
 * left. Threads that it starts inherit that, and closing the lane does not undo it. */
SLUICE_API void sluice_lane_avoid_core(const sluice_lane *lane);

/* Of all frames that have been answered or dropped, whether or not they have been taken. */
SLUICE_API void sluice_lane_latencies(sluice_lane *lane, sluice_latencies *latencies);

#endif
