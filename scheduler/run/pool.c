#include "../runtime.h"
#include "mover.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_MOVERS = 15, MOST_FILE_MOVERS = 16, LEAST_MOVERS = 2, LEAST_SLOT_BYTES = 256 };

#define FULL_SLOT_BYTES (2 * MIB)
#define SMALL_SLOT_BYTES (256 * KIB)

static const double first_file_rates[] = {[UPWARD] = 1.5e9, [DOWNWARD] = 1e9};

static int movers_wanted(const device *owner, bool for_files) {
    const sluice_context *context = owner->context;
    if (!for_files && context->settings.movers != SLUICE_AUTO)
        return (int)context->settings.movers;
    if (owner->backend->kind == SLUICE_SIM)
        return LEAST_MOVERS;
    /* File movers mostly wait for the disk, which needs several requests at once. */
    if (for_files)
        return (int)least(MOST_FILE_MOVERS, 2 * (int64_t)context->cores);
    int64_t share = (context->cores - 1) / most(1, context->computing_cards);
    if (owner->near.cores > 0)
        share = least(share, owner->near.cores);
    return (int)most(LEAST_MOVERS, least(MOST_MOVERS, share));
}

void pool_init(mover_pool *pool, device *owner, bool for_files) {
    *pool = (mover_pool){.device = owner,
                         .for_files = for_files,
                         .wanted = movers_wanted(owner, for_files),
                         .ring_size = for_files ? 1 : MAX_RING,
                         .wake = PTHREAD_COND_INITIALIZER};
    for (direction way = UPWARD; way <= DOWNWARD; way++)
        pool->ways[way] =
            (traffic){.queue.wake = &pool->wake,
                      .rate = for_files ? first_file_rates[way] : owner->hardware.link_rate};
}

/* The host's movers, the cards' movers and the cards' file movers each get a third of the
 * allowance. When that is tight, slots shrink until they get slow, then threads go, then slots
 * shrink on. */
static void fit_budget(mover_pool *pool) {
    const sluice_context *context = pool->device->context;
    int64_t allowance = host_slot_allowance(context->host_budget);
    int64_t sharers = is_card(pool->device) ? context->device_count - 1 : 1;
    int64_t room = least(allowance / 3 / sharers, allowance - context->slot_bytes);
    int64_t slots_each = pool->ring_size + 1;
    pool->wanted =
        (int)least(pool->wanted, most(LEAST_MOVERS, room / slots_each / SMALL_SLOT_BYTES));
    pool->slot_bytes = FULL_SLOT_BYTES;
    while (pool->slot_bytes > LEAST_SLOT_BYTES &&
           pool->slot_bytes * slots_each * pool->wanted > room)
        pool->slot_bytes /= 2;
}

sluice_status pool_start(mover_pool *pool) {
    if (pool->started > 0)
        return SLUICE_OK;
    sluice_context *context = pool->device->context;
    fit_budget(pool);
    free(pool->movers);
    pool->movers = record_new((size_t)pool->wanted * sizeof(mover *));
    cpu_mask cpus = cpus_for(pool->device);
    sluice_status status = SLUICE_OK;
    while (pool->started < pool->wanted && status == SLUICE_OK) {
        mover *made = record_new(sizeof *made);
        /* Two in five serve downloads first. Each takes the other way's work when it has none. */
        *made = (mover){.pool = pool, .prefers = pool->started % 5 % 2 ? DOWNWARD : UPWARD};
        snprintf(made->row.name, sizeof made->row.name, "%s %s %d", pool->device->name,
                 pool->for_files ? "file mover" : "mover", pool->started);
        status = thread_start(&made->thread, "sluice-mover", &cpus, mover_run, made);
        if (status == SLUICE_OK)
            pool->movers[pool->started++] = made;
        else
            free(made);
    }
    context->slot_bytes += pool->slot_bytes * (pool->ring_size + 1) * pool->started;
    host_note_peak(context);
    return pool->started > 0 ? SLUICE_OK : status;
}

void pool_bind(const mover_pool *pool, const cpu_mask *cpus) {
    for (int i = 0; i < pool->started; i++)
        thread_bind(pool->movers[i]->thread, cpus);
}

void pool_join(mover_pool *pool) {
    pthread_cond_broadcast(&pool->wake);
    for (int i = 0; i < pool->started; i++) {
        pthread_join(pool->movers[i]->thread, NULL);
        free(pool->movers[i]);
    }
    free(pool->movers);
    pthread_cond_destroy(&pool->wake);
}

/* A mover that lost its CPU while it held a lock of the driver would hold up a lane's launch. */
bool pool_yields_to_lanes(const mover_pool *pool) {
    const sluice_context *context = pool->device->context;
    if (pool->device->shielded_lanes == 0)
        return false;
    int64_t cpus = cpus_count(&context->allowed_cpus) - cpus_count(&context->lane_cpus);
    int64_t share = (cpus - SPARE_CPUS_BESIDE_LANES) / most(1, context->computing_cards);
    return !pool->for_files && pool->awake > most(LEAST_MOVERS, share);
}

void pool_claim_opened(mover_pool *pool, direction way, double now) {
    traffic *flow = &pool->ways[way];
    if (flow->open_claims++ == 0 && flow->timed_bytes == 0)
        flow->timed_since = now;
}

void pool_claim_closed(mover_pool *pool, direction way, int64_t bytes, double now) {
    const int64_t least_sample = 32 * MIB;
    const int64_t full_sample = 256 * MIB;
    traffic *flow = &pool->ways[way];
    flow->timed_bytes += bytes;
    bool goes_on = --flow->open_claims > 0 || flow->queue.first;
    if (goes_on && flow->timed_bytes < full_sample)
        return;
    if (flow->timed_bytes >= least_sample && follows_measurements(pool->device->context)) {
        double weight = 0.1 * fmin(1, (double)flow->timed_bytes / (double)full_sample);
        flow->rate += weight * ((double)flow->timed_bytes / (now - flow->timed_since) - flow->rate);
    }
    flow->timed_bytes = 0;
    flow->timed_since = now;
}
