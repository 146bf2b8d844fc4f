/* A cell's neighbours, with the box taken as periodic. Callers replace what lies beyond a wall.
 * Axes and steps are known to the compiler, so that all that is left is a load. */
#ifndef FLUID_NEIGHBOURS_H
#define FLUID_NEIGHBOURS_H

#include "kernels.h"

#include <grid/cells.h>

typedef struct {
    const frame *tiles;
    int64_t z, rows;
    int64_t y[3], x[3];          /* before, own and after */
    bool has_wall[GRID_AXES][2]; /* on its low and its high face */
} cell;

typedef struct {
    int along[GRID_AXES];
} shift;

ELEMENTAL shift shift_by(int axis, int steps) {
    shift made = {{axis == Z ? steps : 0, axis == Y ? steps : 0, axis == X ? steps : 0}};
    return made;
}

ELEMENTAL shift shift_by_both(int axis, int steps, int other_axis, int other_steps) {
    shift first = shift_by(axis, steps), second = shift_by(other_axis, other_steps);
    shift made = {{first.along[Z] + second.along[Z], first.along[Y] + second.along[Y],
                   first.along[X] + second.along[X]}};
    return made;
}

/* `placed_by` is any view of the slab. */
ELEMENTAL cell cell_at(const frame *tiles, int placed_by, const flow_box *box, spot at) {
    int64_t plane = tiles->at[placed_by].origin[Z] + at.z, rows = box->shape[Y];
    const bool *walls = box->has_walls;
    cell made = {tiles,
                 at.z,
                 rows,
                 {at.y > 0 ? at.y - 1 : rows - 1, at.y, at.y + 1 < rows ? at.y + 1 : 0},
                 {at.is_first ? box->shape[X] - 1 : at.x - 1, at.x, at.is_last ? 0 : at.x + 1},
                 {{walls[Z] && plane == 0, walls[Z] && plane == box->shape[Z] - 1},
                  {walls[Y] && at.y == 0, walls[Y] && at.y == rows - 1},
                  {walls[X] && at.is_first, walls[X] && at.is_last}}};
    return made;
}

/* `component` is 0 for a scalar. */
ELEMENTAL double *place_of(const cell *here, int field, int component, shift by) {
    const view *tile = &here->tiles->at[field];
    const view *halo = tile + (by.along[Z] < 0 ? 1 : by.along[Z] > 0 ? 2 : 0);
    int64_t z = here->z + by.along[Z], row = component * here->rows + here->y[1 + by.along[Y]];
    bool is_beyond = by.along[Z] < 0 ? z < 0 : by.along[Z] > 0 && z == here->tiles->shape[Z];
    double *own_plane = row_of(tile, z, 0), *halo_plane = (double *)halo->data;
    int64_t own_stride = tile->strides[Y], halo_stride = halo->strides[Y];
    return (is_beyond ? halo_plane : own_plane) + row * (is_beyond ? halo_stride : own_stride) +
           here->x[1 + by.along[X]];
}

ELEMENTAL double value_of(const cell *here, int field, int component, shift by) {
    return READ_ONLY(place_of(here, field, component, by));
}

ELEMENTAL double *own_place(const cell *here, int field, int component) {
    return place_of(here, field, component, shift_by(Z, 0));
}

/* Of a vector, on the cell's low or high face along the component's own axis. */
ELEMENTAL double face_value(const cell *here, int field, int axis, int side) {
    double stored = value_of(here, field, axis, shift_by(axis, side));
    return here->has_wall[axis][side] ? 0 : stored;
}

/* A component next to the cell along another axis. Beyond a wall, its mirror image. */
ELEMENTAL double value_beside(const cell *here, int field, int component, int axis, int side,
                              double wall_velocity) {
    double own = value_of(here, field, component, shift_by(axis, 0));
    double stored = value_of(here, field, component, shift_by(axis, 2 * side - 1));
    return here->has_wall[axis][side] ? 2 * wall_velocity - own : stored;
}

#endif
