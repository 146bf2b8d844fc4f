/* Host memory for three operands. Problems take turns in one allocation, since touching fresh
 * memory is slow. */
#ifndef BENCH_POOL_H
#define BENCH_POOL_H

#include <sluice/status.h>
#include <stdbool.h>
#include <stdint.h>

enum { A, B, C, OPERAND_COUNT };

typedef struct {
    bool huge_pages;
    char *base;
    int64_t bytes;
    char *slots[OPERAND_COUNT];
    int64_t slot_bytes[OPERAND_COUNT]; /* whole pages, or 0 */
    int card;                          /* CUDA's number, while slots are pinned */
    int pinned_count;                  /* of slots */
    double pinning_seconds;            /* of the latest pinning and unpinning */
    void *card_copies[OPERAND_COUNT];  /* or NULL */
} host_pool;

/* Lays out the slots, which must not be pinned. What they held may be lost. */
sluice_status pool_reserve(host_pool *pool, const int64_t bytes[OPERAND_COUNT]);
void pool_release(host_pool *pool);

/* Faults the slots in, by all cores. What they held is lost. */
void pool_touch(const host_pool *pool);

/* Unpin after a failure too. */
sluice_status pool_pin(host_pool *pool, int card);
sluice_status pool_unpin(host_pool *pool);

/* Pins the slots, and copies them to the card. */
sluice_status pool_move_to_card(host_pool *pool, int card);

/* Undoes that, or pool_pin(), even if it failed half way. */
sluice_status pool_make_pageable(host_pool *pool);

/* The slot's copy on the card if it has one, or else the slot. */
void *pool_data(const host_pool *pool, int slot);

/* Between a slot and its copy on the card, if it has one. */
sluice_status pool_upload(const host_pool *pool, int slot);
sluice_status pool_download(const host_pool *pool, int slot);

/* A short `pinning_seconds` may have been held up by something else: this measures it again, and
 * keeps the shorter. */
sluice_status pool_confirm_pinning_time(host_pool *pool);

#endif
