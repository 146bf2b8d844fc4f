/* Probabilistic tractography. Link with libsluice_connectome. Calls block. A streamline depends
 * only on the field, the limits, the stop mask, the random seed, its seed voxel and its number, so
 * results have the same bits on every device, tile size and budget. */
#ifndef SLUICE_TRACKS_H
#define SLUICE_TRACKS_H

#include <sluice/sparse.h>

#define SLUICE_MAX_FIBRES 3
#define SLUICE_MAX_WAYPOINTS 24

/* Volumes here are dense, in host memory and in C order, and voxel (i, j, k) has the number
 * (i * shape[1] + j) * shape[2] + k. Streamlines stay in the voxels whose first fraction is
 * positive. */
typedef struct {
    int64_t shape[3];
    double affine[3][4];      /* from (i, j, k, 1) to millimetres */
    int fibre_count;          /* for each voxel, the strongest first */
    const float *directions;  /* (i, j, k, fibre, 3): unit vectors in world axes */
    const float *fractions;   /* (i, j, k, fibre) */
    const float *dispersions; /* likewise: the mean squared sine of a sample's angle to the mean */
} sluice_fibre_field;

typedef struct {
    double step;         /* in millimetres; at most a voxel */
    double max_angle;    /* between two steps, in degrees; at most 90 */
    double min_length;   /* in millimetres: shorter streamlines are rejected */
    double max_length;   /* of both halves together: longer ones end there */
    double min_fraction; /* a fibre after the first is followed only if its fraction is above it */
} sluice_track_limits;

/* FSL's step of 0.5 mm, or half a voxel if that is less, its cosine of 0.2 and its fraction of
 * 0.01; and MRtrix3's length of 100 voxels, or 250 mm if that is more. */
SLUICE_API sluice_track_limits sluice_track_limits_default(const sluice_fibre_field *field);

typedef struct {
    sluice_fibre_field field;
    sluice_track_limits limits;
    const int64_t *seeds; /* voxel numbers; one with no fibre starts no streamline */
    int64_t seed_count;
    int64_t samples; /* from each, both ways from a random point in it */
    uint64_t random_seed;
    /* Masks are not 0 inside, and may be NULL. */
    const uint8_t *stop;    /* a half ends in the first such voxel that it enters, bar its seed */
    const uint8_t *exclude; /* a streamline that visits one is rejected */
    const uint8_t *const *waypoints; /* and so is one that misses any of these masks */
    int waypoint_count;
} sluice_tracking;

typedef enum {
    SLUICE_BY_ENDS,   /* a streamline joins the regions of its two ends, which may be the same */
    SLUICE_BY_PASSAGE /* it joins every two that it visits, and each of those to itself */
} sluice_region_rule;

/* Any of the three results may be left as zeros. A streamline that is not rejected counts once for
 * each voxel that has one of its points. */
typedef struct {
    /* A row for each seed, and a column for each target. */
    const sluice_sparse_sink *sink; /* of i32 */
    int64_t *indptr;                /* seed_count + 1 */
    const int64_t *targets;         /* distinct voxel numbers */
    int64_t target_count;

    int64_t *visits; /* a volume */

    const int32_t *regions; /* a volume: each voxel's, from 0, or negative for none */
    int64_t region_count;
    sluice_region_rule rule;
    int64_t *region_counts; /* region_count x region_count, symmetric */

    /* Set by the call. Its tasks count one flop for each sample, as a measure of progress. */
    int64_t started, accepted; /* streamlines */
    int64_t steps, accepted_steps;
    int64_t entries;
} sluice_tracks;

SLUICE_API sluice_status sluice_track(sluice_context *context, const sluice_tracking *tracking,
                                      sluice_tracks *tracks);

/* Bytes of the host's room for tiles that suffice for either call here, with any seeds and targets.
 * Counts by region take 8 more for each cell. It reads only the field's sizes and the limits. */
SLUICE_API int64_t sluice_track_room(const sluice_tracking *tracking);

/* `points` are `count` x 3, in millimetres, from one end to the other. */
typedef sluice_status sluice_streamline_visitor(const float *points, int64_t count, void *data);

/* The accepted streamlines that sluice_track() counts, by seed and then by sample, on the calling
 * thread. With fewer samples, they are the first of each seed's. */
SLUICE_API sluice_status sluice_track_streamlines(sluice_context *context,
                                                  const sluice_tracking *tracking,
                                                  sluice_streamline_visitor *visit, void *data);

#endif
