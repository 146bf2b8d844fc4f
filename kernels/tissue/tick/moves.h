/* Settles the wishes of a slab's cells and of those near it. A patch that was vacant goes to the
 * highest claim on it. A claim is a random precedence above the step that was wished for, so no two
 * on a patch are equal, and their order does not matter. Both gcc and nvcc compile this. */
#ifndef TISSUE_MOVES_H
#define TISSUE_MOVES_H

#include "../slabs.h"

#include <philox.h>

typedef struct {
    int64_t from, to;
} plane_range;

typedef struct {
    layout shape;
    uint64_t seed;
    int64_t tick;
    /* The slab, the planes that its cells can reach, and those whose cells can reach them. */
    plane_range settled, claimed, claiming;
    slab_run wishes;
    slab words;
    uint32_t *claims; /* for each patch of `claimed` */
    double *ledger;
    int64_t ledger_stride;
} moves;

typedef struct {
    int plane, row, x;
} spot;

/* With a `sign` of -1, where the step came from. */
ELEMENTAL spot stepped(const moves *work, spot at, uint32_t step, int sign) {
    int z = sign * step_of(step, Z), y = sign * step_of(step, Y);
    bool along_y = work->shape.planes_along_y;
    spot there = {at.plane + (along_y ? y : z), at.row + (along_y ? z : y),
                  at.x + sign * step_of(step, X)};
    return there;
}

ELEMENTAL const uint32_t *wish_at(const moves *work, spot at) {
    return (const uint32_t *)row_in_run(&work->wishes, at.plane, 0, at.row) + at.x;
}

ELEMENTAL uint32_t *claim_at(const moves *work, spot at) {
    int64_t line = (at.plane - work->claimed.from) * work->shape.rows + at.row;
    return work->claims + line * work->shape.columns + at.x;
}

ELEMENTAL void raise_to(uint32_t *claim, uint32_t bid) {
#ifdef __CUDACC__
    atomicMax(claim, bid);
#else
    uint32_t seen = __atomic_load_n(claim, __ATOMIC_RELAXED);
    while (seen < bid && !__atomic_compare_exchange_n(claim, &seen, bid, true, __ATOMIC_RELAXED,
                                                      __ATOMIC_RELAXED)) {
    }
#endif
}

/* For a cell with a step. Whether its target is vacant is seen to when the claims are in. */
ELEMENTAL void make_claim(const moves *work, spot at, uint32_t wish) {
    spot there = stepped(work, at, wish, 1);
    if (there.plane < work->claimed.from || there.plane >= work->claimed.to)
        return;
    uint32_t random[PHILOX_WORDS];
    philox_with(LEAST_PHILOX_ROUNDS, work->seed,
                (uint64_t)patch_index(&work->shape, at.plane, at.row, at.x),
                occasion_of(work->tick, FOR_PRECEDENCE), random);
    raise_to(claim_at(work, there),
             random[0] << (AGE_SHIFT - STEP_SHIFT) | (wish & STEP_BITS) >> STEP_SHIFT);
}

ELEMENTAL uint32_t without_wish(uint32_t word) {
    return word & ~(uint32_t)(STEP_BITS | DIVIDES);
}

/* Whether settled_word() could be anything but without_wish(). */
ELEMENTAL bool is_contested(uint32_t wish, uint32_t claim) {
    return ((wish & STEP_BITS) != 0) | (is_vacant(wish) & (claim != 0));
}

/* For a patch that is contested. */
ELEMENTAL uint32_t settled_word(const moves *work, spot at, uint32_t wish, uint32_t claim,
                                int *births) {
    bool receives = is_vacant(wish);
    spot there = stepped(work, at, receives ? claim << STEP_SHIFT : wish, receives ? -1 : 1);
    uint32_t other = *wish_at(work, there), winner = *claim_at(work, receives ? at : there);
    if (receives) {
        *births += (other & DIVIDES) != 0;
        uint32_t cell =
            other & DIVIDES ? cell_bits(SLUICE_FIBROBLAST, false, 0) : without_wish(other);
        return (wish & STAYING_BITS) | (cell & ~(uint32_t)STAYING_BITS);
    }
    bool leaves =
        !(wish & DIVIDES) && is_vacant(other) && ((winner << STEP_SHIFT ^ wish) & STEP_BITS) == 0;
    return leaves ? wish & STAYING_BITS : without_wish(wish);
}

/* They are whole numbers, so the order of these sums does not matter. */
ELEMENTAL double *births_in(const moves *work, int plane) {
    return work->ledger + (plane - work->settled.from) * work->ledger_stride +
           SLUICE_FIBROBLAST_BIRTHS;
}

C_LINKAGE void moves_on_host(const moves *work, int threads);
C_LINKAGE sluice_status moves_on_card(const moves *work, void *stream);

#endif
