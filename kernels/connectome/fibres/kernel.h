/* The kernel that fits a voxel. */
#ifndef CONNECTOME_FIBRES_KERNEL_H
#define CONNECTOME_FIBRES_KERNEL_H

#include <connectome/series/standardise.h>
#include <sluice/fibres.h>

/* The rows of a scheme's table. They are padded with zeros to a multiple of VOLUME_STEP. */
enum { ROW_B, ROW_X, ROW_Y, ROW_Z, SCHEME_ROWS, VOLUME_STEP = 32 };

/* Of the counts that a call keeps: the outcomes, and then the voxels with each number of fibres. */
enum { TALLIES = SLUICE_VOXEL_OUTCOMES + SLUICE_MAX_FIBRES };

typedef struct {
    int volumes, padded_volumes;
    int most_fibres;
    bool skips_noise;
    float b_unit; /* the table's b values are multiples of it, and the tensor takes those up to 1 */
} fit_settings;

/* A unit is a voxel. */
typedef struct {
    fit_settings settings;
    row_set signal, fits;
    const float *scheme;
    int64_t *tallies;
} fit_parameters;

extern const team_kernel fit_voxel_kernel;

#endif
