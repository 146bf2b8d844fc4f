/* Each mode's tridiagonal system along Z, in f64. It is solved as a network of conductances: a
 * plane has a link to the next, one to the ground, and if Z is periodic one to the last plane.
 * Removing a plane only adds and multiplies these, so the low modes lose nothing to cancellation.
 *
 * A cell of the frame is one mode in a block of planes. Elimination leaves the spectrum alone and
 * keeps the state at the start of each block; substitution goes through the block again. */
#ifndef POISSON_CELLS_LINES_H
#define POISSON_CELLS_LINES_H

#include "direct_kernels.h"

#include <grid/cells.h>

ELEMENTAL double entry_of(const frame *tiles, int64_t column, int64_t index) {
    return READ_ONLY((const double *)((const char *)tiles->at[MODE_TABLES].data + column) + index);
}

ELEMENTAL double *f64_at(const view *tile, int64_t z, int64_t y, int64_t x) {
    return (double *)tile->data + offset_in(tile, z, y, 0) + x;
}

/* What the planes before have left on a plane. */
typedef struct {
    double ground, load, border;
} line_state;

ELEMENTAL line_state state_before(const frame *tiles, const lines *given, int64_t block, spot at) {
    line_state state = {0, 0, given->border};
    if (block == 0 && !tiles->at[ENTRY].data)
        return state;
    const double *own = block == 0 ? f64_at(&tiles->at[ENTRY], 0, at.y, at.x)
                                   : f64_at(&tiles->at[CHECKPOINTS], block - 1, at.y, at.x);
    int64_t layer = tiles->shape[Y] *
                    (block == 0 ? tiles->at[ENTRY].strides[Y] : tiles->at[CHECKPOINTS].strides[Y]);
    state.ground = own[STATE_GROUND * layer];
    state.load = own[STATE_LOAD * layer];
    state.border = given->border > 0 ? own[STATE_BORDER * layer] : 0;
    return state;
}

ELEMENTAL void keep_state(const view *to, int64_t z, const lines *given, spot at, int64_t rows,
                          line_state state) {
    *f64_at(to, z, STATE_GROUND * rows + at.y, at.x) = state.ground;
    *f64_at(to, z, STATE_LOAD * rows + at.y, at.x) = state.load;
    if (given->border > 0)
        *f64_at(to, z, STATE_BORDER * rows + at.y, at.x) = state.border;
}

/* u = alone + to_next u(next) + to_last u(last). */
typedef struct {
    double ground, load; /* all of the plane's own */
    double alone, to_next, to_last;
} removed_plane;

ELEMENTAL removed_plane remove_plane(const frame *tiles, const lines *given, int64_t plane,
                                     double eigenvalue, double f, line_state *state) {
    const double negligible = 1e-40; /* before it turns subnormal, which a CPU is slow at */
    double width = entry_of(tiles, given->widths, plane);
    double link = entry_of(tiles, given->links, plane);
    double ground = state->ground + (eigenvalue * width + entry_of(tiles, given->walls, plane));
    double load = state->load - given->scale * width * f;
    double inverse = reciprocal(ground + (link + state->border));
    removed_plane made = {ground, load, load * inverse, link * inverse, state->border * inverse};
    state->ground = made.to_next * ground;
    state->load = made.to_next * load;
    state->border = made.to_last > negligible ? made.to_next * state->border : 0;
    return made;
}

typedef struct {
    real *values;
    int64_t step, first_plane;
    int count;
    double eigenvalue;
} block_of_mode;

ELEMENTAL block_of_mode block_at(const frame *tiles, const lines *given, int64_t block, spot at) {
    const view *spectrum = &tiles->at[SPECTRUM];
    int64_t z = block * BLOCK_PLANES, left = spectrum->shape[Z] - z;
    block_of_mode made = {row_of(spectrum, z, at.y) + at.x, spectrum->strides[Z],
                          spectrum->origin[Z] + z, left < BLOCK_PLANES ? (int)left : BLOCK_PLANES,
                          entry_of(tiles, given->y_eigenvalues, at.y) +
                              entry_of(tiles, given->x_eigenvalues, at.x) + given->shift};
    return made;
}

/* With no RUNNING, it only makes the checkpoints again. */
ELEMENTAL tally eliminate(const frame *tiles, const lines *given, spot at) {
    block_of_mode block = block_at(tiles, given, at.z, at);
    real f[BLOCK_PLANES];
    UNROLLED
    for (int k = 0; k < BLOCK_PLANES; k++)
        f[k] = k < block.count ? READ_ONLY(block.values + k * block.step) : 0;
    line_state state = state_before(tiles, given, at.z, at);
    const view *running = &tiles->at[RUNNING];
    bool goes_on = running->data && block.first_plane > 0, periodic = given->border > 0;
    double energy = goes_on ? *f64_at(running, RUNNING_ENERGY, at.y, at.x) : 0;
    double last_ground = goes_on && periodic ? *f64_at(running, RUNNING_GROUND, at.y, at.x) : 0;
    double last_load = goes_on && periodic ? *f64_at(running, RUNNING_LOAD, at.y, at.x) : 0;
    bool ends = block.first_plane + block.count == given->plane_count;
    UNROLLED
    for (int k = 0; k < BLOCK_PLANES; k++) {
        if (k >= block.count)
            continue;
        int64_t plane = block.first_plane + k;
        removed_plane gone = remove_plane(tiles, given, plane, block.eigenvalue, f[k], &state);
        double share = ends && k == block.count - 1 ? 1 : gone.to_last;
        last_ground += share * gone.ground;
        last_load += share * gone.load;
        energy += entry_of(tiles, given->widths, plane) * f[k] * f[k];
    }
    if (at.z < tiles->shape[Z] - 1)
        keep_state(&tiles->at[CHECKPOINTS], at.z, given, at, tiles->shape[Y], state);
    else if (tiles->at[EXIT].data)
        keep_state(&tiles->at[EXIT], 0, given, at, tiles->shape[Y], state);
    if (!running->data)
        return no_tally();
    if (ends) /* from here on it is the last plane's u */
        *f64_at(running, RUNNING_NEXT, at.y, at.x) = last_load =
            last_ground > 0 ? last_load * reciprocal(last_ground) : 0;
    *f64_at(running, RUNNING_ENERGY, at.y, at.x) = energy;
    if (periodic) {
        *f64_at(running, RUNNING_GROUND, at.y, at.x) = last_ground;
        *f64_at(running, RUNNING_LOAD, at.y, at.x) = last_load;
    }
    for (int k = 0; given->singular && at.y == 0 && at.is_first && k < block.count; k++)
        ((double *)tiles->at[MEAN_LINE].data)[at.z * BLOCK_PLANES + k] =
            given->scale * block.values[k * block.step];
    return no_tally();
}

/* From the last block to the first. The spectrum of u replaces that of f. */
ELEMENTAL tally substitute(const frame *tiles, const lines *given, spot at) {
    int64_t index = tiles->shape[Z] - 1 - at.z;
    block_of_mode block = block_at(tiles, given, index, at);
    double known[BLOCK_PLANES], to_next[BLOCK_PLANES];
    UNROLLED
    for (int k = 0; k < BLOCK_PLANES; k++)
        known[k] = k < block.count ? block.values[k * block.step] : 0;
    line_state state = state_before(tiles, given, index, at);
    double *next = f64_at(&tiles->at[RUNNING], RUNNING_NEXT, at.y, at.x), u = *next;
    double last = given->border > 0 ? *f64_at(&tiles->at[RUNNING], RUNNING_LOAD, at.y, at.x) : 0;
    int count = block.count - (block.first_plane + block.count == given->plane_count);
    UNROLLED
    for (int k = 0; k < BLOCK_PLANES; k++) {
        to_next[k] = 1;
        if (k >= count) {
            known[k] = 0;
            continue;
        }
        removed_plane gone =
            remove_plane(tiles, given, block.first_plane + k, block.eigenvalue, known[k], &state);
        known[k] = gone.alone + gone.to_last * last;
        to_next[k] = gone.to_next;
    }
    UNROLLED
    for (int k = BLOCK_PLANES - 1; k >= 0; k--) {
        u = known[k] + to_next[k] * u;
        if (k < block.count)
            block.values[k * block.step] = (real)u;
    }
    *next = u;
    /* A complex spectrum has a second such mode, which is the first's imaginary part. */
    for (int k = 0; given->singular && block.eigenvalue == 0 && k < block.count; k++)
        block.values[k * block.step] =
            at.is_first
                ? (real)((const double *)tiles->at[MEAN_LINE].data)[index * BLOCK_PLANES + k]
                : 0;
    return no_tally();
}

ELEMENTAL tally energy(const frame *tiles, const lines *given, spot at) {
    double own = *f64_at(&tiles->at[RUNNING], RUNNING_ENERGY, at.y, at.x);
    return tally_of(own * given->scale * given->scale, 0, 0, 0);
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
