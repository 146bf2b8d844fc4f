/* The axes in which FSL gives directions. */
#ifndef DIFFUSION_FSL_AXES_H
#define DIFFUSION_FSL_AXES_H

#include "images/grid.h"

/* To world axes, for an affine of 4 x 4 numbers. */
nifti_dmat33 fsl_axes_of_affine(const double *affine);
nifti_dmat33 fsl_axes_of_grid(const sluice_space *grid);

/* As a unit vector, or zeros for zeros. */
void turn_direction(const nifti_dmat33 *axes, double *direction);

static inline double length_of(const double *vector) {
    return sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
}

#endif
