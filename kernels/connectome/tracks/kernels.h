/* What the tracking kernels are given. Both gcc and nvcc compile this. */
#ifndef CONNECTOME_TRACK_KERNELS_H
#define CONNECTOME_TRACK_KERNELS_H

#include <common/teams/teams.h>
#include <on_both.h>

/* A sample's direction is the mean plus `spread` times three sums of four random bytes, less their
 * mean. The sign of `spread` says whether the voxel has another fibre. */
typedef struct {
    float mean[3];
    float spread; /* infinite if there is no fibre */
} __attribute__((aligned(16))) fibre;

enum { IS_INSIDE = 1, IS_STOP = 2, IS_EXCLUDED = 4, FIRST_WAYPOINT = 8 };

typedef struct {
    uint32_t flags;
    int32_t column, region; /* negative for none */
    uint16_t shares[2];     /* a draw of 15 bits from this up starts on a later fibre */
} __attribute__((aligned(16))) site;

/* The grid has a margin of one voxel, so nothing needs a check of its bounds. Voxel i lies between
 * i and i + 1. */
typedef struct {
    const fibre *fibres; /* the first of each voxel, then the second of each, then the third */
    const site *sites;
    int32_t strides[2], voxels;
    float advance[3][3]; /* from a direction in world axes to a step in voxels */
    float least_cosine;
    int32_t least_steps, most_steps;
    uint32_t wanted_flags;
    uint64_t random_seed;
    const int32_t *seeds;
    int64_t samples;
} terrain;

enum { WORK_DONE, STARTED, ACCEPTED, STEPS, ACCEPTED_STEPS, TALLY_COUNT };

enum { CARD_LANES = 32, LOCAL_SET = 512, SEGMENT = 4096 };

/* A unit is a team that takes chunks of streamlines until none is left. The outputs may be NULL. */
typedef struct {
    terrain land;
    int64_t streamlines, chunk;
    int32_t *workspace;
    int64_t *tallies;
    int32_t *counts; /* seeds x pitch */
    int64_t pitch;
    int64_t *visits; /* gets only the voxels that have no column, if there are counts */
    int64_t *region_counts, region_count; /* the upper triangle */
    bool by_passage;
} visit_parameters;

/* The size of a set that holds so many voxels, as a power of two. */
ON_BOTH int set_bits(int32_t count) {
    int bits = 6;
    while (1 << bits < count + count / 2)
        bits++;
    return bits;
}

/* In numbers: a list for each lane, and a set for the longest. */
ON_BOTH int64_t team_workspace(int32_t most_steps, int lanes) {
    return (int64_t)lanes * (most_steps + 1) + (1 << set_bits(most_steps + 1));
}

/* A unit is a segment of a row of counts. The first kernel gives `lengths`, and the second takes
 * their running sums as `offsets`. */
typedef struct {
    const int32_t *counts;
    int64_t pitch; /* a multiple of SEGMENT */
    int64_t *lengths;
    const int64_t *offsets;
    int32_t *indices, *data;
    const int32_t *targets;
    int64_t *visits; /* or NULL */
} row_parameters;

/* A unit is CARD_LANES streamlines. Each gets most_steps + 1 points: its origin, its first half and
 * its second. Its lengths are the steps of the first half and of both, or -1 if it is rejected. */
typedef struct {
    terrain land;
    int64_t first, streamlines;
    float to_world[3][4];
    float *points;
    int32_t *lengths;
} point_parameters;

extern const team_kernel visit_kernel, measure_rows_kernel, pack_rows_kernel, trace_kernel;

#endif
