#include "grid.h"

#include "text.h"

#include <inttypes.h>

/* Of a voxel's shortest side. A quaternion in f32 is good to about a tenth of this. */
static const double rounding_share = 0.01;

nifti_dmat44 grid_affine(const sluice_space *space) {
    nifti_dmat44 affine;
    memcpy(affine.m, space->info.affine, sizeof affine.m);
    return affine;
}

static double side_length(const nifti_dmat44 *affine, int axis) {
    return hypot(hypot(affine->m[0][axis], affine->m[1][axis]), affine->m[2][axis]);
}

sluice_status grid_set_affine(sluice_space *space, const nifti_dmat44 *affine, const char *name) {
    memcpy(space->info.affine, affine->m, sizeof affine->m);
    space->info.has_affine = true;
    bool sound = nifti_dmat44_inverse(*affine).m[3][3] == 1;
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            sound &= row < 3 ? isfinite(affine->m[row][column]) != 0
                             : affine->m[row][column] == (column == 3);
    if (!sound)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s has %s, which places no voxel: an affine is finite, has an inverse, "
                           "and ends in the row 0 0 0 1; mend it",
                           name, space_in_words(space).text);
    space->header = (header_geometry){
        .sform_code = NIFTI_XFORM_ALIGNED_ANAT, .unit = NIFTI_UNITS_MM, .qform.handedness = 1};
    for (int d = 0; d < 3; d++)
        space->header.qform.spacing[d] = side_length(affine, d);
    return SLUICE_OK;
}

void affine_apply(const nifti_dmat44 *affine, const double *from, double *to) {
    for (int d = 0; d < 3; d++) {
        const double *row = affine->m[d];
        to[d] = row[0] * from[0] + row[1] * from[1] + row[2] * from[2] + row[3];
    }
}

bool nearest_voxel(const int64_t *shape, const double *index, int64_t *voxel) {
    for (int d = 0; d < 3; d++) {
        double nearest = floor(index[d] + 0.5 + 1e-5);
        if (!(nearest >= 0 && nearest < (double)shape[d]))
            return false;
        voxel[d] = (int64_t)nearest;
    }
    return true;
}

double grid_displacement(const sluice_space *space, const nifti_dmat44 *other) {
    nifti_dmat44 own = grid_affine(space);
    double largest = 0;
    for (int corner = 0; corner < 8; corner++) {
        double index[3], here[3], there[3];
        for (int d = 0; d < 3; d++)
            index[d] = corner >> d & 1 ? (double)space->info.shape[d] - 0.5 : -0.5;
        affine_apply(&own, index, here);
        affine_apply(other, index, there);
        largest =
            fmax(largest, hypot(hypot(here[0] - there[0], here[1] - there[1]), here[2] - there[2]));
    }
    double side = fmin(side_length(&own, 0), fmin(side_length(&own, 1), side_length(&own, 2)));
    return largest > rounding_share * side ? largest : 0;
}

bool grids_agree(const sluice_space *first, const sluice_space *second) {
    nifti_dmat44 other = grid_affine(second);
    return memcmp(first->info.shape, second->info.shape, sizeof first->info.shape) == 0 &&
           (!first->info.has_affine || !second->info.has_affine ||
            grid_displacement(first, &other) == 0);
}

space_text space_in_words(const sluice_space *space) {
    static const char *const nouns[] = {[SLUICE_SPACE_ROWS] = "rows",
                                        [SLUICE_SPACE_GRID] = "voxels",
                                        [SLUICE_SPACE_MODELS] = "CIFTI grayordinates",
                                        [SLUICE_SPACE_REGIONS] = "regions"};
    const sluice_space_info *info = &space->info;
    space_text words = {""};
    bool fills_grid = info->kind == SLUICE_SPACE_GRID &&
                      space->places == info->shape[0] * info->shape[1] * info->shape[2];
    if (!fills_grid)
        APPEND(words.text, "%" PRId64 " %s%s", space->places, nouns[info->kind],
               space_has_grid(space) ? " in " : "");
    if (!space_has_grid(space))
        return words;
    APPEND(words.text, "a %" PRId64 " x %" PRId64 " x %" PRId64 " grid with %s", info->shape[0],
           info->shape[1], info->shape[2], info->has_affine ? "the affine [" : "no affine");
    for (int row = 0; info->has_affine && row < 3; row++) {
        const double *m = info->affine[row];
        APPEND(words.text, "%g %g %g %g%s", m[0] + 0, m[1] + 0, m[2] + 0, m[3] + 0,
               row < 2 ? "; " : "]");
    }
    return words;
}

double unit_length(int64_t unit) {
    return unit == NIFTI_UNITS_METER ? 1e3 : unit == NIFTI_UNITS_MICRON ? 1e-3 : 1;
}

nifti_dmat44 affine_scaled(nifti_dmat44 affine, double factor) {
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            affine.m[row][column] *= factor;
    return affine;
}
