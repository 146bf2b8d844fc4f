/* A device's memory: one range of addresses that is backed as far as it has been needed. Blocks are
 * given out at planning time, ahead of execution, so a block that was given back stays behind a
 * fence until the steps that used it are over. */
#ifndef SLUICE_ARENA_H
#define SLUICE_ARENA_H

#include "../graph/step.h"

enum { BLOCK_ALIGNMENT = 256 };

typedef struct buffer buffer;

typedef struct block {
    device *device;
    list by_address, with_idle;
    int64_t offset, bytes;
    buffer *buffer;    /* NULL if it is free */
    step *fence;       /* of a free block */
    double busy_until; /* on its device's clock */
} block;

typedef struct {
    char *base;
    int64_t reserved;
    int64_t capacity, backed, top, peak; /* offsets: the limit, and the end of the blocks */
    list blocks, idle;
    list *cursor; /* where the next search for victims starts */
    int64_t block_count;
} arena;

void arena_init(arena *memory, int64_t capacity);
void arena_close(arena *memory);

/* Makes the arena reach `end`; if it cannot, its capacity drops to what it has. */
bool arena_back(device *owner, int64_t end);

/* Gives a card back what is backed beyond the last block. */
void arena_trim(device *card);

/* An idle or new block, or NULL. */
block *arena_take(device *owner, int64_t bytes);

/* One block of `bytes` from the free blocks that start at `first`, and from beyond the top.
 * `*fence` becomes an uncommitted join of their users, or NULL. */
block *arena_take_run(block *first, int64_t bytes, step **fence);

/* Commits `fence`, which may be NULL. */
void arena_give_back(block *freed, step *fence);

/* Joins idle neighbours, which may free `idle` itself. */
void arena_tidy(block *idle);

#endif
