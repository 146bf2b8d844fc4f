/* A patch as the rules see it. Both gcc and nvcc compile this. */
#ifndef TISSUE_PATCH_H
#define TISSUE_PATCH_H

#include <common/executor.h>
#include <on_both.h>
#include <sluice/tissue.h>

enum { Z, Y, X, AXES };

enum {
    CHEMICALS = SLUICE_CHEMICAL_COUNT,
    LEVELS = SLUICE_STRESS, /* the f32 fields that change */
    MATRIX_LEVELS = LEVELS - CHEMICALS,
    COMPONENTS = MATRIX_LEVELS / 2
};

/* All else that changes is in one word. Its first three bits stay with the patch, and the rest move
 * with the cell. A wish lasts from a cell's turn until moves are settled: a step on each axis, in
 * two's complement, for itself or, with DIVIDES, for a daughter, which is a fibroblast at rest.
 */
enum {
    GROUND_BITS = 3U,
    BLEEDING = 1U << 2,
    STAYING_BITS = GROUND_BITS | BLEEDING,
    KIND_SHIFT = 3,
    KIND_BITS = 7U << KIND_SHIFT,
    ACTIVE = 1U << 6,
    DIVIDES = 1U << 7,
    STEP_SHIFT = 8,
    STEP_BITS = 0xfffU << STEP_SHIFT,
    LONGEST_STEP = 7,
    AGE_SHIFT = 20,
    OLDEST = 2047
};

typedef struct {
    float level[LEVELS];
    float stress;
    uint32_t word;
} patch;

ON_BOTH sluice_ground ground_of(uint32_t word) {
    return (sluice_ground)(word & GROUND_BITS);
}

ON_BOTH sluice_cell kind_of(uint32_t word) {
    return (sluice_cell)((word & KIND_BITS) >> KIND_SHIFT);
}

ON_BOTH uint32_t age_of(uint32_t word) {
    return word >> AGE_SHIFT;
}

ON_BOTH uint32_t cell_bits(sluice_cell kind, bool active, uint32_t age) {
    return (uint32_t)kind << KIND_SHIFT | (active ? (uint32_t)ACTIVE : 0) | age << AGE_SHIFT;
}

ON_BOTH uint32_t step_bits(int axis, int step) {
    return ((uint32_t)step & 15U) << (STEP_SHIFT + 4 * axis);
}

ON_BOTH int step_of(uint32_t word, int axis) {
    return (int)((word >> (STEP_SHIFT + 4 * axis) & 15U) ^ 8U) - 8;
}

/* Where a wish can be granted. */
ON_BOTH bool is_vacant(uint32_t word) {
    return (word & (KIND_BITS | GROUND_BITS)) == 0;
}

/* The chemicals of one patch. */
typedef struct {
    const float *first;
    int64_t stride;
} chemicals_at;

/* What a cell can sense: those next to it at the start of the tick. At a wall, its own stand in. */
typedef struct {
    chemicals_at before[AXES], after[AXES];
} surroundings;

ELEMENTAL float level_at(chemicals_at there, int chemical) {
    return there.first[chemical * there.stride];
}

/* In concentration a patch. */
ELEMENTAL float slope_of(const surroundings *around, int chemical, int axis) {
    return 0.5F *
           (level_at(around->after[axis], chemical) - level_at(around->before[axis], chemical));
}

/* Random numbers are Philox's, with the seed as key, the patch's row-major index as the low half of
 * the counter, and this as the high half. */
typedef enum { FOR_START, FOR_INJURY, FOR_TURN, FOR_PRECEDENCE } purpose;

ON_BOTH uint64_t occasion_of(int64_t tick, purpose why) {
    return (uint64_t)tick << 8 | (uint64_t)why;
}

#endif
