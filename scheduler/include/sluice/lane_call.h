/* What a lane and <sluice/lane_kernel.cuh> tell each other. Programs need only that header. */
#ifndef SLUICE_LANE_CALL_H
#define SLUICE_LANE_CALL_H

#include <sluice/lane.h>

/* The doorbell is one word, so that one trip over the link reads it. From the lowest bit, it has
 * the slot, the lease that is in force, and the ticket: the frame's number plus one. */
enum { SLUICE_DOORBELL_SLOT_BITS = 12, SLUICE_DOORBELL_LEASE_BITS = 4 };

#ifdef __CUDACC__
#define SLUICE_DOORBELL_PART static __host__ __device__ inline uint64_t
#else
#define SLUICE_DOORBELL_PART static inline uint64_t
#endif

SLUICE_DOORBELL_PART sluice_doorbell_slot(uint64_t bell) {
    return bell % (1 << SLUICE_DOORBELL_SLOT_BITS);
}

SLUICE_DOORBELL_PART sluice_doorbell_lease(uint64_t bell) {
    return (bell >> SLUICE_DOORBELL_SLOT_BITS) % (1 << SLUICE_DOORBELL_LEASE_BITS);
}

SLUICE_DOORBELL_PART sluice_doorbell_ticket(uint64_t bell) {
    return bell >> (SLUICE_DOORBELL_SLOT_BITS + SLUICE_DOORBELL_LEASE_BITS);
}

/* Each block has its own, on a line of the card's cache: reads of one line over the link take
 * turns.
 */
typedef struct {
    uint64_t ticket; /* of the last frame that a persistent block has done */
    int64_t frames_run;
    int64_t number; /* of the frame that a graph is to run */
    int64_t padding[13];
} sluice_lane_receipt;

/* A kernel that runs one frame has only the receipts. The pointers are as the card sees them. */
typedef struct {
    const uint64_t *doorbell; /* NULL: run one frame and end */
    uint64_t *relay; /* in the card's memory: the doorbell as the first block last saw it */
    sluice_lane_receipt *receipts;
    int64_t input_pitch, output_pitch; /* bytes from slot to slot */
    uint64_t lease, lease_nanoseconds;
} sluice_lane_loop;

/* Every call that a lane makes is the start of one of these. */
typedef struct {
    sluice_call call;
    int blocks;
    sluice_lane_loop loop;
} sluice_lane_call;

#endif
