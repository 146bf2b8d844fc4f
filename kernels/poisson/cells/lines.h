/* Each mode's tridiagonal system along Z, in f64. It is solved as a network of conductances: a
 * plane has a link to the next, one to the ground, and if Z is periodic one to the last plane.
 * Removing a plane only adds and multiplies these, so the low modes lose nothing to cancellation.
 *
 * A cell of the frame is one mode in a block of planes. Elimination leaves the spectrum alone and
 * keeps the state at the start of each block; substitution goes through the block again.
 *
 * In a rank's slab, the low face stands for the last plane, and the high face follows the planes.
 */
#ifndef POISSON_CELLS_LINES_H
#define POISSON_CELLS_LINES_H

#include "direct_kernels.h"

#include <grid/cells.h>

ELEMENTAL double entry_of(const frame *tiles, int64_t column, int64_t index) {
    return READ_ONLY((const double *)mode_column(tiles, column) + index);
}

ELEMENTAL double *f64_at(const view *tile, int64_t z, int64_t y, int64_t x) {
    return (double *)tile->data + offset_in(tile, z, y, 0) + x;
}

/* A block of planes for the modes from a cell on. */
typedef struct {
    real *values;
    int64_t step, first_plane;
    int planes, lanes;
    bool is_last;
    double eigenvalue[LANES];
    double ground[LANES], load[LANES], border[LANES]; /* what the planes before have left */
} strip;

ELEMENTAL double *layer_at(const frame *tiles, int states, int64_t plane, int layer, spot at) {
    return f64_at(&tiles->at[states], plane, layer * tiles->shape[Y] + at.y, at.x);
}

ELEMENTAL void open_strip(const frame *tiles, const lines *given, int64_t block, spot at,
                          bool is_top, strip *own) {
    const view *spectrum = &tiles->at[SPECTRUM];
    int64_t z = block * BLOCK_PLANES, planes = spectrum->shape[Z] - z,
            lanes = tiles->shape[X] - at.x;
    own->values = row_of(spectrum, z, at.y) + at.x;
    own->step = spectrum->strides[Z];
    own->first_plane = spectrum->origin[Z] + z;
    own->planes = is_top ? (int)planes : BLOCK_PLANES;
    own->lanes = lanes < LANES ? (int)lanes : LANES;
    own->is_last = is_top && own->first_plane + own->planes == given->plane_count;
    double shared = entry_of(tiles, given->y_eigenvalues, at.y) + given->shift;
    FOR_LANES (m, own->lanes) {
        own->eigenvalue[m] = shared + entry_of(tiles, given->x_eigenvalues, at.x + m);
        own->ground[m] = own->load[m] = 0;
        own->border[m] = given->border;
    }
    if (own->first_plane == 0)
        return;
    int states = block == 0 ? ENTRY : CHECKPOINTS;
    int64_t plane = block == 0 ? 0 : block - 1;
    FOR_LANES (m, own->lanes) {
        own->ground[m] = layer_at(tiles, states, plane, STATE_GROUND, at)[m];
        own->load[m] = layer_at(tiles, states, plane, STATE_LOAD, at)[m];
        if (given->border > 0)
            own->border[m] = layer_at(tiles, states, plane, STATE_BORDER, at)[m];
    }
}

ELEMENTAL void keep_state(const frame *tiles, const lines *given, int states, int64_t plane,
                          spot at, const strip *own) {
    FOR_LANES (m, own->lanes) {
        layer_at(tiles, states, plane, STATE_GROUND, at)[m] = own->ground[m];
        layer_at(tiles, states, plane, STATE_LOAD, at)[m] = own->load[m];
        if (given->border > 0)
            layer_at(tiles, states, plane, STATE_BORDER, at)[m] = own->border[m];
    }
}

/* All at once, so that a card waits for them together. The next block is `ahead` planes on. */
ELEMENTAL void load_strip(const strip *own, int ahead, double values[BLOCK_PLANES][LANES]) {
    UNROLLED_ON_CARD
    for (int k = 0; k < BLOCK_PLANES; k++)
        if (k < own->planes)
            FOR_LANES (m, own->lanes)
                values[k][m] = own->values[k * own->step + m];
    UNROLLED_ON_CARD
    for (int k = 0; k < BLOCK_PLANES && ahead != 0; k++)
        PREFETCH(own->values + (ahead + k) * own->step);
}

typedef struct {
    double width, link, wall;
} line_plane;

ELEMENTAL line_plane plane_at(const frame *tiles, const lines *given, int64_t plane) {
    line_plane made = {entry_of(tiles, given->widths, plane), entry_of(tiles, given->links, plane),
                       entry_of(tiles, given->walls, plane)};
    return made;
}

/* u = alone + to_next u(next) + to_last u(last). */
typedef struct {
    double ground, load; /* all of the plane's own */
    double alone, to_next, to_last;
} removed_plane;

ELEMENTAL removed_plane remove_plane(line_plane plane, double f, strip *own, int m) {
    const double negligible = 1e-40; /* before it turns subnormal, which a CPU is slow at */
    double ground = own->ground[m] + (own->eigenvalue[m] * plane.width + plane.wall);
    double load = own->load[m] - plane.width * f;
    double inverse = reciprocal(ground + (plane.link + own->border[m]));
    removed_plane made = {ground, load, load * inverse, plane.link * inverse,
                          own->border[m] * inverse};
    own->ground[m] = made.to_next * ground;
    own->load[m] = made.to_next * load;
    own->border[m] = made.to_last > negligible ? made.to_last * plane.link : 0;
    return made;
}

ELEMENTAL double *running_at(const frame *tiles, int plane, spot at) {
    return f64_at(&tiles->at[RUNNING], plane, at.y, at.x);
}

/* With no RUNNING, it only makes the checkpoints again. */
ELEMENTAL void eliminate_block(const frame *tiles, const lines *given, spot at, bool is_top) {
    strip own;
    double f[BLOCK_PLANES][LANES], energy[LANES], last_ground[LANES], last_load[LANES];
    open_strip(tiles, given, at.z, at, is_top, &own);
    load_strip(&own, (at.z + 2) * BLOCK_PLANES <= tiles->at[SPECTRUM].shape[Z] ? BLOCK_PLANES : 0,
               f);
    bool runs = tiles->at[RUNNING].data, goes_on = runs && own.first_plane > 0,
         periodic = given->border > 0;
    FOR_LANES (m, own.lanes) {
        energy[m] = goes_on ? running_at(tiles, RUNNING_ENERGY, at)[m] : 0;
        last_ground[m] = goes_on && periodic ? running_at(tiles, RUNNING_GROUND, at)[m] : 0;
        last_load[m] = goes_on && periodic ? running_at(tiles, RUNNING_LOAD, at)[m] : 0;
    }
    UNROLLED_ON_CARD
    for (int k = 0; k < BLOCK_PLANES; k++) {
        if (k >= own.planes)
            continue;
        line_plane plane = plane_at(tiles, given, own.first_plane + k);
        FOR_LANES (m, own.lanes) {
            double scaled = given->scale * f[k][m];
            removed_plane gone = remove_plane(plane, scaled, &own, m);
            double share = plane.link > 0 ? gone.to_last : 1; /* the last plane is itself */
            last_ground[m] += share * gone.ground;
            last_load[m] += share * gone.load;
            energy[m] += plane.width * scaled * scaled;
        }
    }
    if (!is_top)
        keep_state(tiles, given, CHECKPOINTS, at.z, at, &own);
    else if (tiles->at[EXIT].data)
        keep_state(tiles, given, EXIT, 0, at, &own);
    if (!runs)
        return;
    FOR_LANES (m, own.lanes) {
        if (own.is_last) /* from here on the load is the last plane's u */
            running_at(tiles, RUNNING_NEXT, at)[m] = last_load[m] =
                last_ground[m] > 0 ? last_load[m] * reciprocal(last_ground[m]) : 0;
        running_at(tiles, RUNNING_ENERGY, at)[m] = energy[m];
        if (periodic) {
            running_at(tiles, RUNNING_GROUND, at)[m] = last_ground[m];
            running_at(tiles, RUNNING_LOAD, at)[m] = last_load[m];
        }
    }
    for (int k = 0; given->singular && at.y == 0 && at.x == 0 && k < own.planes; k++)
        ((double *)tiles->at[MEAN_LINE].data)[at.z * BLOCK_PLANES + k] =
            given->scale * own.values[k * own.step];
}

/* From the last block to the first. The spectrum of u replaces that of f. */
ELEMENTAL void substitute_block(const frame *tiles, const lines *given, spot at, bool is_top) {
    int64_t block = tiles->shape[Z] - 1 - at.z;
    strip own;
    double known[BLOCK_PLANES][LANES], to_next[BLOCK_PLANES][LANES], u[LANES], last[LANES];
    open_strip(tiles, given, block, at, is_top, &own);
    load_strip(&own, block > 0 ? -BLOCK_PLANES : 0, known);
    FOR_LANES (m, own.lanes) {
        u[m] = running_at(tiles, RUNNING_NEXT, at)[m];
        last[m] = given->border > 0 ? running_at(tiles, RUNNING_LOAD, at)[m] : 0;
    }
    int unknown_planes = own.planes - own.is_last;
    UNROLLED_ON_CARD
    for (int k = 0; k < BLOCK_PLANES; k++) {
        if (k >= unknown_planes)
            continue;
        line_plane plane = plane_at(tiles, given, own.first_plane + k);
        FOR_LANES (m, own.lanes) {
            removed_plane gone = remove_plane(plane, given->scale * known[k][m], &own, m);
            known[k][m] = gone.alone + gone.to_last * last[m];
            to_next[k][m] = gone.to_next;
        }
    }
    UNROLLED_ON_CARD
    for (int k = BLOCK_PLANES - 1; k >= 0; k--) {
        if (k < unknown_planes)
            FOR_LANES (m, own.lanes)
                u[m] = known[k][m] + to_next[k][m] * u[m];
        if (k < own.planes)
            FOR_LANES (m, own.lanes)
                own.values[k * own.step + m] = (real)u[m];
    }
    FOR_LANES (m, own.lanes) {
        running_at(tiles, RUNNING_NEXT, at)[m] = u[m];
        /* A complex spectrum has a second such mode, which is the first's imaginary part. */
        for (int k = 0; given->singular && own.eigenvalue[m] == 0 && k < own.planes; k++)
            own.values[k * own.step + m] =
                at.x + m == 0
                    ? (real)((const double *)tiles->at[MEAN_LINE].data)[block * BLOCK_PLANES + k]
                    : 0;
    }
}

/* Only a slab's top block can be short, so the others get code with no branch between planes. */
ELEMENTAL tally eliminate(const frame *tiles, const lines *given, spot at) {
    if (at.x % LANES == 0 && at.z < tiles->shape[Z] - 1)
        eliminate_block(tiles, given, at, false);
    else if (at.x % LANES == 0)
        eliminate_block(tiles, given, at, true);
    return no_tally();
}

ELEMENTAL tally substitute(const frame *tiles, const lines *given, spot at) {
    if (at.x % LANES == 0 && at.z > 0)
        substitute_block(tiles, given, at, false);
    else if (at.x % LANES == 0)
        substitute_block(tiles, given, at, true);
    return no_tally();
}

ELEMENTAL tally energy(const frame *tiles, const lines *given, spot at) {
    (void)given;
    return tally_of(*running_at(tiles, RUNNING_ENERGY, at), 0, 0, 0);
}

/* The mode that is constant in a plane, where nothing grounds it. One cell turns MEAN_LINE from f
 * into the u of zero mean, by summing fluxes, and gives the mean that it took off f. */
ELEMENTAL tally mean_line(const frame *tiles, const lines *given, spot at) {
    (void)at;
    double *line = (double *)tiles->at[MEAN_LINE].data;
    int64_t count = given->plane_count;
    double length = 0, total = 0;
    for (int64_t k = 0; k < count; k++) {
        length += entry_of(tiles, given->widths, k);
        total += entry_of(tiles, given->widths, k) * line[k];
    }
    /* `distance` is the u that a unit flux around a periodic Z adds. */
    double mean = total / length, flux = 0, u = 0, distance = 0, u_sum = 0, distance_sum = 0;
    for (int64_t k = 0; k < count; k++) {
        double width = entry_of(tiles, given->widths, k);
        double step = (width + entry_of(tiles, given->widths, k + 1 < count ? k + 1 : 0)) / 2;
        flux += width * (line[k] - mean);
        line[k] = u;
        u_sum += width * u;
        distance_sum += width * distance;
        u += flux * step;
        distance += step;
    }
    double around = given->border > 0 ? -u / distance : 0;
    double offset = (u_sum + around * distance_sum) / length, start = 0;
    for (int64_t k = 0; k < count; k++) {
        double width = entry_of(tiles, given->widths, k);
        line[k] += around * (start + (width - entry_of(tiles, given->widths, 0)) / 2) - offset;
        start += width;
    }
    return tally_of(0, mean, 0, 0);
}

CELL_KERNEL(eliminate, lines, ALONG_Z);
CELL_KERNEL(substitute, lines, ALONG_Z);
CELL_KERNEL(energy, lines, WITH_SUMS);
CELL_KERNEL(mean_line, lines, WITH_SUMS);

#endif
