/* The series as the files that `sluice correlate` reads, in the scratch folder. */
#ifndef BENCH_CORRELATE_INPUTS_H
#define BENCH_CORRELATE_INPUTS_H

#include "options.h"
#include "scratch.h"

typedef struct {
    scratch_path bold, mask; /* the mask's is "" for HDF5 */
    int64_t grid[3];
} input_files;

/* HDF5 has a row for each voxel. An image has the same rows within an ellipsoid, in a grid with the
 * proportions of a brain template. */
sluice_status inputs_write(const bold_data *bold, file_format format, input_files *files);

/* The time that ISA-L, which the command uses, takes to inflate a file, on one core. */
sluice_status time_inflating(const char *path, double *seconds);

#endif
