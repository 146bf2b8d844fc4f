#include "pool.h"

#include "card.h"
#include "cleanup.h"
#include "timing.h"
#include "units.h"

#include <math.h>
#include <sizes.h>
#include <sluice/monitor.h>
#include <stdlib.h>
#include <sys/mman.h>

/* Pinned ranges must not share a page, and this is a whole number of pages everywhere. */
enum { ALIGNMENT = 64 << 10, SMALLEST_PAGE = 4096 };

static sluice_status grow(host_pool *pool, int64_t bytes) {
    pool_release(pool);
    pool->base = aligned_alloc(ALIGNMENT, bytes);
    if (!pool->base)
        return sluice_fail(SLUICE_ERROR_MEMORY, "cannot allocate %s for the operands",
                           format_bytes(bytes).text);
    pool->bytes = bytes;
    if (pool->huge_pages)
        madvise(pool->base, bytes, MADV_HUGEPAGE);
    return SLUICE_OK;
}

sluice_status pool_reserve(host_pool *pool, const int64_t bytes[OPERAND_COUNT]) {
    int64_t total = 0;
    for (int i = 0; i < OPERAND_COUNT; i++) {
        pool->slot_bytes[i] = round_up(bytes[i], ALIGNMENT);
        total += pool->slot_bytes[i];
    }
    if (total > pool->bytes)
        SLUICE_TRY(grow(pool, total));
    for (int i = 0; i < OPERAND_COUNT; i++)
        pool->slots[i] = i == 0 ? pool->base : pool->slots[i - 1] + pool->slot_bytes[i - 1];
    return SLUICE_OK;
}

void pool_release(host_pool *pool) {
    free(pool->base);
    pool->base = NULL;
    pool->bytes = 0;
}

void pool_touch(const host_pool *pool) {
    int64_t bytes = pool->slots[C] + pool->slot_bytes[C] - pool->base;
#pragma omp parallel for schedule(static)
    for (int64_t offset = 0; offset < bytes; offset += SMALLEST_PAGE)
        pool->base[offset] = 0;
}

sluice_status pool_pin(host_pool *pool, int card) {
    pool->card = card;
    double start = start_clock();
    for (int i = pool->pinned_count; i < OPERAND_COUNT; i = ++pool->pinned_count)
        if (pool->slot_bytes[i] > 0)
            SLUICE_TRY(cuda.pin(card, pool->slots[i], pool->slot_bytes[i]));
    pool->pinning_seconds = sluice_seconds() - start;
    return SLUICE_OK;
}

sluice_status pool_unpin(host_pool *pool) {
    sluice_status status = SLUICE_OK;
    double start = start_clock();
    for (int i = 0; i < pool->pinned_count; i++)
        if (pool->slot_bytes[i] > 0)
            status = first_failure(status, cuda.unpin(pool->card, pool->slots[i]));
    pool->pinned_count = 0;
    pool->pinning_seconds += sluice_seconds() - start;
    return status;
}

sluice_status pool_move_to_card(host_pool *pool, int card) {
    SLUICE_TRY(pool_pin(pool, card));
    for (int i = 0; i < OPERAND_COUNT; i++) {
        if (pool->slot_bytes[i] > 0)
            SLUICE_TRY(cuda.allocate(card, pool->slot_bytes[i], &pool->card_copies[i]));
        SLUICE_TRY(pool_upload(pool, i));
    }
    return SLUICE_OK;
}

sluice_status pool_make_pageable(host_pool *pool) {
    sluice_status status = SLUICE_OK;
    for (int i = 0; i < OPERAND_COUNT; i++) {
        if (pool->card_copies[i])
            status = first_failure(status, cuda.release(pool->card, pool->card_copies[i]));
        pool->card_copies[i] = NULL;
    }
    return first_failure(status, pool_unpin(pool));
}

void *pool_data(const host_pool *pool, int slot) {
    return pool->card_copies[slot] ? pool->card_copies[slot] : pool->slots[slot];
}

sluice_status pool_upload(const host_pool *pool, int slot) {
    void *copy = pool->card_copies[slot];
    return copy ? cuda.copy(pool->card, copy, pool->slots[slot], pool->slot_bytes[slot])
                : SLUICE_OK;
}

sluice_status pool_download(const host_pool *pool, int slot) {
    const void *copy = pool->card_copies[slot];
    return copy ? cuda.copy(pool->card, pool->slots[slot], copy, pool->slot_bytes[slot])
                : SLUICE_OK;
}

sluice_status pool_confirm_pinning_time(host_pool *pool) {
    double first = pool->pinning_seconds;
    if (first >= CHEAP_SECONDS)
        return SLUICE_OK;
    sluice_status status = pool_pin(pool, pool->card);
    status = first_failure(status, pool_unpin(pool));
    pool->pinning_seconds = fmin(first, pool->pinning_seconds);
    return status;
}
