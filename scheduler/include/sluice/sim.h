/* Controls of `sim`, the test device: separate, poisoned memory and asynchronous queues that run
 * CPU bodies behind the same movers, cache and events as a card. Its timings mean nothing. */
#ifndef SLUICE_SIM_H
#define SLUICE_SIM_H

#include <sluice/context.h>

typedef enum {
    SLUICE_SIM_NO_FAULT,
    SLUICE_SIM_FAIL_COPY,      /* one copy */
    SLUICE_SIM_FAIL_LAUNCH,    /* one launch */
    SLUICE_SIM_FAIL_GROWTH,    /* every further allocation, as if another program took the rest */
    SLUICE_SIM_FAIL_PINNING,   /* every further pinning of host memory */
    SLUICE_SIM_FAIL_PARTITION, /* every further partition of the multiprocessors */
    SLUICE_SIM_LOSE_DEVICE,    /* at a copy or launch: what is queued and all later work fails */
    SLUICE_SIM_FLIP_BIT /* silently, in a tile whose task has just run: see sluice_sim_flip */
} sluice_sim_fault;

/* The seed picks the element. A flip in an operand that is only read stays in the cached tile. */
typedef struct {
    const char *operations; /* a shell pattern for their names, which is not copied; NULL for all */
    int operand;            /* not a memo */
    int bit;                /* of the element, from its lowest; taken modulo their count */
    int64_t tasks;          /* how many in a row are struck */
} sluice_sim_flip;

typedef struct {
    uint64_t seed;
    int max_delay_us; /* one queued command in four is held up for at most this long */
    sluice_sim_fault fault;
    int64_t fault_after; /* so many operations of the fault's kind succeed first */
    int multiprocessors; /* that lanes can partition, in groups of 8 */
    double int8_speedup; /* if not 0, planners expect so many INT8 operations for one in f64 */
    sluice_sim_flip flip;
} sluice_sim_behaviour;

SLUICE_API sluice_status sluice_sim_configure(sluice_context *context, int device_index,
                                              const sluice_sim_behaviour *behaviour);

/* How many operations so far a fault of this kind could have failed. */
SLUICE_API sluice_status sluice_sim_count_chances(sluice_context *context, int device_index,
                                                  sluice_sim_fault fault, int64_t *chances);

/* Later wraps within this host range count as the device's own memory, or else as pinned. A device
 * remembers one range of each kind. */
SLUICE_API sluice_status sluice_sim_claim(sluice_context *context, int device_index,
                                          const void *data, int64_t bytes, bool as_card_memory);

/* How many copies went to or from the range that this sim has pinned around `address`: 0 if there
 * is none. As a card does, a sim refuses a copy across the edge of such a range. */
SLUICE_API sluice_status sluice_sim_count_copies(sluice_context *context, int device_index,
                                                 const void *address, int64_t *copies);

#endif
