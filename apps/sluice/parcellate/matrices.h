/* The matrices that `sluice parcellate` reads. */
#ifndef APPS_PARCELLATE_MATRICES_H
#define APPS_PARCELLATE_MATRICES_H

#include "job/job.h"

#include <sluice/images.h>
#include <sluice/parcels.h>

typedef struct {
    sluice_profiles profiles; /* its arrays come last */
    const sluice_space *space, *column_space;
    bool has_target_grid;
    char *measure; /* or NULL */
    sluice_csr sparse;
    sluice_dataset_info data, indices;
} voxel_matrix;

/* Before the job's start. `matrix` is the job's memory, and must agree with `first`. */
sluice_status read_voxel_matrix(job *run, const char *name, const voxel_matrix *first,
                                voxel_matrix *matrix);

/* After it. */
sluice_status open_voxel_matrix(job *run, voxel_matrix *matrix);

#endif
