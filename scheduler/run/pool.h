/* Movers: the threads that carry transfers, a piece at a time. Each has its own stream and pinned
 * slots, small enough for the CPU's cache, and waits for no other. */
#ifndef SLUICE_POOL_H
#define SLUICE_POOL_H

#include "../base/threads.h"
#include "../graph/step.h"

typedef enum { UPWARD, DOWNWARD } direction;

/* While a lane is open on a card: the largest copy, and the CPUs that movers leave to the launcher
 * and to the program's threads. */
enum { PIECE_BYTES_BESIDE_LANES = 2 << 20, SPARE_CPUS_BESIDE_LANES = 3 };

typedef struct mover mover;

typedef struct {
    ready_queue queue;
    double rate;         /* bytes a second */
    mover *direct_mover; /* the one that has copies of pinned memory under way */
    int64_t open_claims, direct_claims, timed_bytes;
    double timed_since;
} traffic;

typedef struct {
    device *device;
    bool for_files;
    int wanted, started, awake;
    mover **movers;
    int ring_size;
    int64_t slot_bytes;
    pthread_cond_t wake;
    traffic ways[2];
} mover_pool;

/* These need the context's lock, except pool_join. */
void pool_init(mover_pool *pool, device *owner, bool for_files);
sluice_status pool_start(mover_pool *pool);
void pool_bind(const mover_pool *pool, const cpu_mask *cpus);
void pool_join(mover_pool *pool);

/* Whether a mover is to take no further claim now. Others are then awake to take it later. */
bool pool_yields_to_lanes(const mover_pool *pool);

static inline double pool_rate(const mover_pool *pool, direction way) {
    return pool->ways[way].rate;
}

/* The rate follows the bytes moved while any claim was open. */
void pool_claim_opened(mover_pool *pool, direction way, double now);
void pool_claim_closed(mover_pool *pool, direction way, int64_t bytes, double now);

#endif
