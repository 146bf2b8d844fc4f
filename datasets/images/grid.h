/* Affines, and grids side by side. */
#ifndef IMAGES_GRID_H
#define IMAGES_GRID_H

#include "space.h"

#include <nifti2_io.h>

nifti_dmat44 grid_affine(const sluice_space *space);

/* Refuses an affine that is not finite or has no inverse. Until the caller says otherwise, the
 * header is that of an aligned sform in millimetres. */
sluice_status grid_set_affine(sluice_space *space, const nifti_dmat44 *affine, const char *name);

void affine_apply(const nifti_dmat44 *affine, const double *from, double *to);

/* Halves go up, even when rounding has left them a little short. False if it is off the grid. */
bool nearest_voxel(const int64_t *shape, const double *index, int64_t *voxel);

/* The most by which another affine moves a voxel of the grid, in millimetres; 0 if that is only
 * rounding. */
double grid_displacement(const sluice_space *space, const nifti_dmat44 *other);

/* A grid without an affine goes by its shape alone. */
bool grids_agree(const sluice_space *first, const sluice_space *second);

typedef struct {
    char text[384];
} space_text;

/* A grid with its affine, or what else the places are. */
space_text space_in_words(const sluice_space *space);

/* Millimetres in a NIfTI unit of length. */
double unit_length(int64_t unit);

/* With the first three rows multiplied by `factor`. */
nifti_dmat44 affine_scaled(nifti_dmat44 affine, double factor);

#endif
