/* The diffusion phantom, in memory and as files. */
#ifndef BENCH_TRACK_SCAN_H
#define BENCH_TRACK_SCAN_H

#include "field.h"
#include "scratch.h"

#include <sluice/diffusion.h>

enum { SCAN_DIRECTIONS = 64 };

typedef struct {
    sluice_dwi_phantom phantom;
    sluice_dwi_truth truth;
    sluice_gradients gradients;
    owned_field planted;
    int64_t *voxels; /* in the bundles */
    int64_t voxel_count;
} phantom_scan;

/* Destroy it after a failure too. */
sluice_status scan_create(sluice_context *cpu, const int64_t *shape, phantom_scan *scan);
void scan_destroy(phantom_scan *scan);

/* The bundles' voxels x the volumes, for the caller to free. */
sluice_status scan_make_signal(sluice_context *cpu, const phantom_scan *scan, float **signal);

typedef struct {
    scratch_path dwi, mask, bvals, bvecs;
} scan_files;

/* In the scratch folder. */
sluice_status scan_write(sluice_context *cpu, const phantom_scan *scan, scan_files *files);

scan_files scan_files_in(const char *folder);

#endif
