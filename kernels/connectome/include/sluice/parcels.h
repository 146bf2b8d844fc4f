/* Contiguous parcels of voxels with like connectivity. Link with libsluice_connectome. The call
 * blocks, and gives the same labels on every device, tile size and budget. */
#ifndef SLUICE_PARCELS_H
#define SLUICE_PARCELS_H

#include <sluice/array.h>

#define SLUICE_MAX_PARCEL_SUBJECTS 1000
#define SLUICE_MAX_PARCEL_SMOOTHING 1000

/* The sweeps that suit each kind of profile. */
#define SLUICE_CORRELATION_SMOOTHING 1
#define SLUICE_STREAMLINE_SMOOTHING 8

typedef enum {
    SLUICE_WEIGH_ROOTS, /* for counts: signed square roots, of values up to 1e12 in size */
    SLUICE_WEIGH_VALUES /* for correlations and their Fisher z: up to 1e6 in size, in steps of 1e-6
                         */
} sluice_weighting;

/* One subject's matrix, whose rows are the voxels' profiles. Its arrays may be files of any size.
 */
typedef struct {
    const char *name;   /* for messages, or NULL */
    sluice_array *data; /* f32 or i32: rows x columns, or a CSR matrix's entries (NULL with none) */
    sluice_array *indices; /* of those entries: i32, rising in each row */
    const int64_t *indptr; /* rows + 1, in host memory; NULL if the matrix is dense */
    int64_t columns;
    /* columns x 3, by which the subjects' columns are matched; NULL matches them by number. */
    const int32_t *column_voxels;
    sluice_weighting weighting;
    bool upper; /* CSR: symmetric, and stored without its diagonal and lower part */
} sluice_profiles;

typedef struct {
    const sluice_profiles *subjects; /* a voxel's profile is the mean of theirs, at equal lengths */
    int64_t subject_count;
    const int32_t *voxels; /* rows x 3, distinct and from 0; neighbours share a face */
    int64_t rows;
    int64_t parcel_count; /* K */
    bool nested; /* the borders stay as Ward's method leaves them, among those of any larger K */
    int64_t smoothing; /* sweeps that blend each profile with its neighbours', for Ward's method */
} sluice_parcellation;

/* A voxel with an empty profile joins the nearest voxel that has one. An island is a connected part
 * with no profile, or with less than a tenth of a mean parcel's, unless such parts together have
 * more than a tenth of all. Homogeneity is the mean cosine between the profiles of two voxels. */
typedef struct {
    /* In the caller's host memory. The last two may be NULL. */
    int32_t *labels; /* of each row: 1 to K in the order of their first rows; 0 on an island */
    int64_t *sizes;  /* of each parcel, in voxels */
    double *homogeneities; /* of each parcel; 1 if it has a single profile */

    /* Set by the call. Its tasks count one flop for each value, as a measure of progress. */
    double homogeneity;         /* the parcels' mean, weighted by their numbers of profiles */
    double overall_homogeneity; /* of all the parcels as one */
    int64_t empty_rows;
    int64_t parts, islands, island_rows; /* `parts` are the connected parts that have parcels */
} sluice_parcels;

/* Ward's method among neighbours, on a sketch of each profile; then voxels on the borders move to
 * where they fit best. It is an error of the input if there are more parts than K, or fewer
 * profiles. Sketches take up to 768 bytes a row (1280 with smoothing) of the host's budget, and it
 * is much slower if they spill. */
SLUICE_API sluice_status sluice_parcellate(sluice_context *context,
                                           const sluice_parcellation *parcellation,
                                           sluice_parcels *parcels);

#endif
