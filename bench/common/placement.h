/* Where a row's operands are: the kinds of --memory. */
#ifndef BENCH_PLACEMENT_H
#define BENCH_PLACEMENT_H

#include "machine.h"
#include "pool.h"

typedef enum { IN_MALLOC, IN_PINNED, IN_CARD, IN_FILE, MEMORY_KIND_COUNT } memory_kind;

extern const char *const memory_names[MEMORY_KIND_COUNT];

/* Refuses `memories`, which has a bit for each kind, if one of them needs a card that is absent. */
sluice_status placement_require_card(const machine *found, unsigned memories);

/* Whether a device set can use this kind of memory. */
bool placement_suits(const machine *found, int set, memory_kind memory);

/* Pins the pool, or moves it to the first card; if it does not fit there, says so instead. Kinds
 * are applied in rising order, and undone by pool_make_pageable(). */
sluice_status placement_apply(const machine *found, host_pool *pool, memory_kind memory,
                              bool *fits);

/* With no real card, makes the first `sim` take the pool for pinned memory, or for its own. */
sluice_status placement_claim(const machine *found, const host_pool *pool, memory_kind memory,
                              sluice_context *context);

#endif
