/* Between levels. A coarse cell joins one or two cells along each axis. It takes the mean of their
 * residuals over the volume, and gives each of them its correction. */
#ifndef POISSON_CELLS_TRANSFERS_H
#define POISSON_CELLS_TRANSFERS_H

#include "stencil.h"

/* The second child of an only child is the first again, with no share. */
typedef struct {
    int64_t index[2];
    real share[2];
    bool has_two;
} children;

/* `origin` is where the finer tile starts. */
ELEMENTAL children children_of(const frame *tiles, const axis_table *axis, int64_t parent,
                               int64_t origin) {
    int64_t first = index_at(tiles, axis->first_children, parent);
    int64_t last = index_at(tiles, axis->first_children, parent + 1) - 1;
    real width = real_at(tiles, axis->widths, first);
    real second = last > first ? real_at(tiles, axis->widths, last) : 0;
    real share = second * real_reciprocal(width + second);
    children made = {{first - origin, last - origin}, {1 - share, share}, last > first};
    return made;
}

typedef struct {
    children z, y, x;
} family;

ELEMENTAL family family_of(const frame *tiles, const stencil *given, spot at, int fine_view) {
    family made = {children_of(tiles, &given->axes[Z], tiles->at[COARSE].origin[Z] + at.z,
                               tiles->at[fine_view].origin[Z]),
                   children_of(tiles, &given->axes[Y], at.y, 0),
                   children_of(tiles, &given->axes[X], at.x, 0)};
    return made;
}

/* On the cells of COARSE. */
ELEMENTAL tally restrict_residual(const frame *tiles, const stencil *given, spot at, bool varying) {
    family cells = family_of(tiles, given, at, SOURCE);
    tally sums = no_tally();
    real mean = 0;
    UNROLLED
    for (int child = 0; child < 8; child++) {
        int k = child / 4, j = child / 2 % 2, i = child % 2;
        int64_t x = cells.x.index[i];
        spot fine = {cells.z.index[k], cells.y.index[j], x, at.is_first && x == 0,
                     at.is_last && x == given->axes[X].length - 1};
        if ((k && !cells.z.has_two) || (j && !cells.y.has_two))
            continue;
        real defect;
        tally term = residual_at(tiles, given, fine, varying, &defect);
        mean += cells.z.share[k] * cells.y.share[j] * cells.x.share[i] * defect;
        double counts = !i || cells.x.has_two;
        sums = tally_of(sums.first + counts * term.first, sums.second + counts * term.second,
                        sums.third + counts * term.third, sums.fourth + counts * term.fourth);
    }
    *cell_of(&tiles->at[COARSE], at) = mean;
    return sums;
}

/* RESULT += COARSE, or RESULT = COARSE if the factor is 0. Adds up the squares of the change. */
ELEMENTAL tally prolong(const frame *tiles, const stencil *given, spot at) {
    const view *coarse = &tiles->at[COARSE], *fine = &tiles->at[RESULT];
    const axis_table *axes = given->axes;
    int64_t z = index_at(tiles, axes[Z].parents, fine->origin[Z] + at.z) - coarse->origin[Z];
    real correction = READ_ONLY(row_of(coarse, z, index_at(tiles, axes[Y].parents, at.y)) +
                                index_at(tiles, axes[X].parents, at.x));
    *cell_of(fine, at) = correction + (given->factor != 0 ? *cell_of(fine, at) : 0);
    return tally_of((double)correction * correction, 0, 0, 0);
}

ELEMENTAL tally measure_and_prolong(const frame *tiles, const stencil *given, spot at) {
    return prolong(tiles, given, at);
}

ELEMENTAL real mean_face(const view *faces, int layer, children z, children y, children x) {
    real mean = 0;
    UNROLLED
    for (int child = 0; child < 8; child++) {
        int k = child / 4, j = child / 2 % 2, i = child % 2;
        real share = z.share[k] * y.share[j] * x.share[i];
        if (share > 0)
            mean += share * READ_ONLY(face_at(faces, layer, z.index[k], y.index[j], x.index[i]));
    }
    return mean;
}

ELEMENTAL children only(int64_t index) {
    children made = {{index, index}, {1, 0}, false};
    return made;
}

/* COARSE is the coarser level's FACES. A face takes the mean of those that make it up. */
ELEMENTAL tally coarse_faces(const frame *tiles, const stencil *given, spot at) {
    const view *fine = &tiles->at[FACES], *coarse = &tiles->at[COARSE];
    family c = family_of(tiles, given, at, FACES);
    *face_at(coarse, LOW_Z_FACES, at.z, at.y, at.x) =
        mean_face(fine, LOW_Z_FACES, only(c.z.index[0]), c.y, c.x);
    *face_at(coarse, HIGH_Z_FACES, at.z, at.y, at.x) =
        mean_face(fine, HIGH_Z_FACES, only(c.z.index[1]), c.y, c.x);
    *face_at(coarse, VOLUMES, at.z, at.y, at.x) = mean_face(fine, VOLUMES, c.z, c.y, c.x);
    for (int high = 0; high <= (at.y == tiles->shape[Y] - 1); high++)
        *face_at(coarse, Y_FACES, at.z, at.y + high, at.x) =
            mean_face(fine, Y_FACES, c.z, only(high ? c.y.index[1] + 1 : c.y.index[0]), c.x);
    for (int high = 0; high <= at.is_last; high++)
        *face_at(coarse, X_FACES, at.z, at.y, at.x + high) =
            mean_face(fine, X_FACES, c.z, c.y, only(high ? c.x.index[1] + 1 : c.x.index[0]));
    return no_tally();
}

STENCIL_KERNELS(restrict, restrict_residual, ANY_ORDER);
STENCIL_KERNELS(measure_and_restrict, restrict_residual, WITH_SUMS);
CELL_KERNEL(prolong, stencil, ANY_ORDER);
CELL_KERNEL(measure_and_prolong, stencil, WITH_SUMS);
CELL_KERNEL(coarse_faces, stencil, ANY_ORDER);

#endif
