/* What the parts of the BOLD phantom share. */
#ifndef DATASETS_PHANTOM_H
#define DATASETS_PHANTOM_H

#include <philox.h>

#include <sluice/phantom.h>

/* What a number is drawn for: the top byte of Philox's counter. */
typedef enum {
    FOR_NOISE,
    FOR_VOXEL,
    FOR_NETWORK,
    FOR_PAIR,
    FOR_REGION,
    FOR_MOTION,
    FOR_STATES
} purpose;

static inline void draw(const sluice_phantom *phantom, purpose why, int64_t which, int64_t step,
                        uint32_t words[PHILOX_WORDS]) {
    philox(phantom->seed, step, (uint64_t)why << 56 | which, words);
}

/* In [0, 1). */
static inline double uniform_of(uint32_t word) {
    return word * 0x1p-32;
}

/* The sum of its four bytes, with mean 0 and deviation 1: close to normal, and far quicker. */
static inline float bell_of(uint32_t word) {
    uint32_t halves = (word & 0x00ff00ffU) + (word >> 8 & 0x00ff00ffU);
    return (float)((int32_t)((halves & 0xffffU) + (halves >> 16)) - 510) * 0.006765875f;
}

sluice_status check_phantom(const sluice_phantom *phantom, int64_t frames);

/* A value of a series of deviation 1 whose neighbouring frames are alike, as in a slow signal. */
double slow_signal(const sluice_phantom *phantom, purpose why, int64_t which, int64_t frame);

/* Of a motion: a rotation counts as the arc on a head of 50 mm, as in Power's displacement. */
static inline double millimetres_per_unit(int motion) {
    return motion < 3 ? 1 : 50;
}

/* From 0. */
static inline int64_t network_of(const sluice_phantom *phantom, int64_t region) {
    return region * phantom->networks / phantom->regions;
}

/* The region, from 0, of a voxel of an image or of a list with a `rank` of 1; -1 outside. */
int64_t region_at(const sluice_phantom *phantom, int rank, const int64_t *shape,
                  const int64_t *index);

#endif
