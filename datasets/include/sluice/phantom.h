/* A seeded BOLD phantom with planted networks and states. Link with libsluice_datasets.
 *
 * The brain is cut into contiguous regions, and neighbouring regions make a network. A voxel is a
 * mean of about 10,000, plus its network's signal, its region's, and noise of its own. A state
 * couples some of the networks. The seed changes the signals, the noise and the order of states,
 * but not the regions or what each state couples, so phantoms of several seeds are a cohort. */
#ifndef SLUICE_PHANTOM_H
#define SLUICE_PHANTOM_H

#include <sluice/array.h>

#define SLUICE_PHANTOM_MOTIONS 6

typedef struct {
    uint64_t seed;
    int64_t regions;  /* from `networks` to 4096 */
    int64_t networks; /* 1 to 64 */
    int64_t states;   /* fewer than the networks, or 1, which couples none */
    int64_t dwell;    /* a state lasts from 3/4 to 5/4 of this many frames */
    double noise;     /* its deviation, where that of a voxel's signal is from 0.5 to 1 */
    double drift;  /* in the same unit: a parabola in time, for a detrend of degree 2 to remove */
    double motion; /* likewise: a mix of the head's six motions */
} sluice_phantom;

/* 32 regions in 8 networks, 3 states of 100 frames, noise 0.5, and no drift or motion. */
SLUICE_API sluice_phantom sluice_phantom_defaults(void);

/* Fills an f32 or f64 array on the CPU, and sends it to its memory or store before returning. It is
 * an image (i, j, k, t) that is 0 outside the brain, or voxels x frames with each region's rows
 * together. A value depends on `phantom`, the shape and its index alone. */
SLUICE_API sluice_status sluice_generate_bold(sluice_context *context, sluice_array *array,
                                              const sluice_phantom *phantom);

typedef enum {
    SLUICE_PHANTOM_MASK,    /* u8: 1 in the brain */
    SLUICE_PHANTOM_ATLAS,   /* i32: the region, from 1; 0 outside */
    SLUICE_PHANTOM_NETWORKS /* i32: the network, likewise */
} sluice_phantom_map;

/* Likewise for an array of that shape without its frames. */
SLUICE_API sluice_status sluice_generate_bold_map(sluice_context *context, sluice_array *array,
                                                  const sluice_phantom *phantom,
                                                  sluice_phantom_map map);

/* What is planted. Matrices are row-major. */
typedef struct {
    int32_t *region_networks; /* of each region, from 1 */
    int32_t *states;          /* of each frame, from 0 */
    int64_t *switches;        /* the frames at which another state begins */
    int64_t switch_count;
    double *coupling; /* states x networks x networks: the correlations of the networks' signals */
    double *signals;  /* networks x frames, of mean 0 and deviation 1 */
    double *motion; /* 7 x frames: translations in mm, rotations in radians, and the displacement */
} sluice_phantom_truth;

/* After a failure `truth` is all zeros, which is fine to free. */
SLUICE_API sluice_status sluice_phantom_truth_create(const sluice_phantom *phantom, int64_t frames,
                                                     sluice_phantom_truth *truth);
SLUICE_API void sluice_phantom_truth_free(sluice_phantom_truth *truth);

#endif
