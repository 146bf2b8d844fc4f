#include "fsl_axes.h"

static nifti_dmat33 axes_of(const double *affine, bool is_oriented) {
    nifti_dmat33 axes;
    for (int column = 0; column < 3; column++) {
        const double side[] = {affine[column], affine[4 + column], affine[8 + column]};
        for (int row = 0; row < 3; row++)
            axes.m[row][column] = side[row] / length_of(side);
    }
    bool is_mirrored = is_oriented && nifti_dmat33_determ(axes) > 0;
    for (int row = 0; is_mirrored && row < 3; row++)
        axes.m[row][0] = -axes.m[row][0];
    return axes;
}

nifti_dmat33 fsl_axes_of_affine(const double *affine) {
    return axes_of(affine, true);
}

/* FSL takes an image with neither sform nor qform as it is stored. */
nifti_dmat33 fsl_axes_of_grid(const sluice_space *grid) {
    return axes_of((const double *)grid->info.affine,
                   grid->header.sform_code > 0 || grid->header.qform_code > 0);
}

void turn_direction(const nifti_dmat33 *axes, double *direction) {
    double turned[3] = {0};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            turned[row] += axes->m[row][column] * direction[column];
    double length = length_of(turned);
    for (int d = 0; d < 3; d++)
        direction[d] = length > 0 ? turned[d] / length : 0;
}
