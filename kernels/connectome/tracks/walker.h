/* One streamline, a step at a time. For the same bits on every device, it uses only sums, products
 * and integers, and its files are compiled with no fused operations. */
#ifndef CONNECTOME_WALKER_H
#define CONNECTOME_WALKER_H

#include "kernels.h"

#include <common/teams/lanes.h>
#include <philox.h>

typedef struct {
    float at[3], heading[3];
    float origin[3], way_back[3];
    int32_t voxel, seed;
    uint32_t sample, draws;
    int32_t steps, misses;
    uint32_t flags; /* of all its voxels */
    bool is_returning;
} walker;

/* So many draws in a row that turn too sharply end a half. With one, an uncertain neighbour ends
 * too many at a bundle's edge; with more, they wander on through tissue that has no direction. */
enum { MOST_MISSES = 2 };

typedef enum { STAYED = 0, MOVED = 1, ENTERED = 2, HALF_ENDED = 4 } step_outcome;

ELEMENTAL void draw(const terrain *land, walker *own, uint32_t words[PHILOX_WORDS]) {
    philox_with(LEAST_PHILOX_ROUNDS, land->random_seed, (uint64_t)own->seed << 32 | own->sample,
                own->draws++, words);
}

/* The d-th of a word's three uniform numbers within (0, 1). */
ELEMENTAL float uniform_in(uint32_t word, int d) {
    return (float)(int32_t)((word >> 10 * d & 1023U) * 2 + 1) * (1.0f / 2048);
}

ELEMENTAL float centred_byte_sum(uint32_t word) {
#ifdef __CUDACC__
    return (float)(int32_t)__dp4a(word, 0x01010101U, static_cast<unsigned>(-510));
#else
    uint32_t pairs = (word & 0xff00ffU) + (word >> 8 & 0xff00ffU);
    return (float)((int32_t)((pairs & 0xffffU) + (pairs >> 16)) - 510);
#endif
}

ELEMENTAL float dot(const float *a, const float *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* To 5e-6, by Newton's method from a guess made of the exponent. */
ELEMENTAL float inverse_root(float value) {
    float_bits guess = {value};
    guess.bits = 0x5f375a86U - (guess.bits >> 1);
    float half = 0.5f * value, root = guess.value * (1.5f - half * (guess.value * guess.value));
    return root * (1.5f - half * (root * root));
}

ELEMENTAL int32_t voxel_at(const terrain *land, const float *at) {
    return (int32_t)at[0] * land->strides[0] + (int32_t)at[1] * land->strides[1] + (int32_t)at[2];
}

ELEMENTAL fibre fibre_at(const terrain *land, int32_t voxel, int rank) {
    return land->fibres[(int64_t)rank * land->voxels + voxel];
}

/* On a fibre that is drawn by its fraction. False if the seed has none. */
ELEMENTAL bool start_walk(const terrain *land, int32_t seed, uint32_t sample, walker *own) {
    const site home = land->sites[seed];
    own->voxel = own->seed = seed;
    own->sample = sample;
    own->draws = 0;
    own->steps = own->misses = 0;
    own->flags = home.flags;
    own->is_returning = false;
    uint32_t words[PHILOX_WORDS];
    draw(land, own, words);
    uint32_t share = words[1] >> 17;
    const fibre first = fibre_at(land, seed, (share >= home.shares[0]) + (share >= home.shares[1]));
    const int32_t in_plane = seed % land->strides[0];
    const int32_t index[3] = {seed / land->strides[0], in_plane / land->strides[1],
                              in_plane % land->strides[1]};
    UNROLLED_ON_CARD
    for (int d = 0; d < 3; d++) {
        own->at[d] = own->origin[d] = (float)index[d] + uniform_in(words[0], d);
        own->heading[d] = words[1] & 1U ? first.mean[d] : -first.mean[d];
        own->way_back[d] = -own->heading[d];
    }
    return home.flags & IS_INSIDE;
}

/* Of a voxel that is drawn with the weights of trilinear interpolation, the fibre that lies nearest
 * to the heading. */
ELEMENTAL fibre nearest_fibre(const terrain *land, const walker *own, uint32_t word) {
    float near[3];
    UNROLLED_ON_CARD
    for (int d = 0; d < 3; d++)
        near[d] = own->at[d] + (uniform_in(word, d) - 0.5f);
    int32_t voxel = voxel_at(land, near);
    fibre best = fibre_at(land, voxel, 0);
    if (best.spread == INFINITY) {
        voxel = own->voxel;
        best = fibre_at(land, voxel, 0);
    }
    float closest = fabsf(dot(best.mean, own->heading));
    bool has_more = best.spread < 0;
    UNROLLED_ON_CARD
    for (int rank = 1; rank < 3; rank++) {
        if (!has_more)
            break;
        const fibre other = fibre_at(land, voxel, rank);
        float closeness = fabsf(dot(other.mean, own->heading));
        has_more = other.spread < 0;
        if (closeness > closest) {
            closest = closeness;
            best = other;
        }
    }
    return best;
}

/* Returns step_outcome bits. */
ELEMENTAL int take_step(const terrain *land, walker *own) {
    uint32_t words[PHILOX_WORDS];
    draw(land, own, words);
    const fibre followed = nearest_fibre(land, own, words[0]);
    float direction[3], next[3];
    UNROLLED_ON_CARD
    for (int d = 0; d < 3; d++)
        direction[d] = followed.mean[d] + followed.spread * centred_byte_sum(words[d + 1]);
    float along = dot(direction, own->heading), scale = inverse_root(dot(direction, direction));
    if (!(fabsf(along) * scale > land->least_cosine))
        return ++own->misses < MOST_MISSES ? STAYED : HALF_ENDED;
    own->misses = 0;
    UNROLLED_ON_CARD
    for (int d = 0; d < 3; d++)
        direction[d] *= along < 0 ? -scale : scale;
    UNROLLED_ON_CARD
    for (int d = 0; d < 3; d++)
        next[d] = own->at[d] + dot(land->advance[d], direction);

    int outcome = MOVED;
    int32_t voxel = voxel_at(land, next);
    if (voxel != own->voxel) {
        uint32_t flags = land->sites[voxel].flags;
        if (!(flags & IS_INSIDE))
            return HALF_ENDED;
        own->flags |= flags;
        own->voxel = voxel;
        outcome |=
            ENTERED | (flags & (IS_STOP | IS_EXCLUDED) && voxel != own->seed ? HALF_ENDED : 0);
    }
    UNROLLED_ON_CARD
    for (int d = 0; d < 3; d++) {
        own->at[d] = next[d];
        own->heading[d] = direction[d];
        own->way_back[d] = own->steps == 0 ? -direction[d] : own->way_back[d];
    }
    return outcome | (++own->steps == land->most_steps ? HALF_ENDED : 0);
}

/* After a half has ended. Returns whether there is another to walk; the walker is then at its seed.
 */
ELEMENTAL bool turn_back(const terrain *land, walker *own) {
    if (own->is_returning)
        return false;
    own->is_returning = true;
    own->misses = 0;
    own->voxel = own->seed;
    UNROLLED_ON_CARD
    for (int d = 0; d < 3; d++) {
        own->at[d] = own->origin[d];
        own->heading[d] = own->way_back[d];
    }
    return own->steps < land->most_steps && !(own->flags & IS_EXCLUDED);
}

ELEMENTAL bool is_accepted(const terrain *land, const walker *own) {
    return (own->flags & ~(uint32_t)IS_STOP) == land->wanted_flags &&
           own->steps >= land->least_steps;
}

#endif
