#include "space.h"

#include "surface.h"

#include <element_types.h>
#include <grid/any_real.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <stdlib.h>

static int64_t within_axis(const flow_box *grid, int d, int64_t index) {
    return grid->has_walls[d] ? most(0, least(index, grid->shape[d] - 1))
                              : wrapped(index, grid->shape[d]);
}

/* As fmax(low, fmin(value, high)), which are calls. */
static double clamped(double value, double low, double high) {
    return value < low ? low : value < high ? value : high;
}

static int8_t in_parts(double cells) {
    return (int8_t)lrint(clamped(cells * DISTANCE_PARTS, -INT8_MAX, INT8_MAX));
}

/* A mask's cells get the square of the reach, with the sign of their side. */
static sluice_status read_plane(space *own, sluice_array *array, bool is_mask, int64_t z) {
    const int64_t *shape = own->grid.shape;
    const double spacing = own->grid.spacing, far = DISTANCE_REACH * DISTANCE_REACH;
    sluice_tile tile;
    sluice_hold *hold;
    SLUICE_TRY(sluice_array_acquire(array, &(sluice_box){{z}, {z + 1, shape[Y], shape[X]}},
                                    SLUICE_READ, &tile, &hold));
    int8_t *plane = own->distances + z * shape[Y] * shape[X];
    double fluid = 0;
    for (int64_t y = 0; y < shape[Y]; y++)
        for (int64_t x = 0; x < shape[X]; x++) {
            double value =
                any_real(tile.data, tile.type, y * tile.strides[Y] + x * tile.strides[X]);
            double cells = is_mask ? (value != 0 ? far : -far) : value / spacing;
            *plane++ = (int8_t)(is_mask ? cells : in_parts(cells));
            fluid += clamped(0.5 + cells, 0, 1);
        }
    own->fluid_volume += fluid * spacing * spacing * spacing;
    sluice_array_release(hold);
    return SLUICE_OK;
}

/* One pass of the exact transform to squared distances from the cells of the other side. */
static void spread_squares(space *own, int d, int8_t *line) {
    const int64_t *shape = own->grid.shape, length = shape[d];
    int64_t stride = d == X ? 1 : d == Y ? shape[X] : shape[Y] * shape[X];
    for (int64_t n = 0; n < shape[Z] * shape[Y] * shape[X] / length; n++) {
        int8_t *first = own->distances + n / stride * stride * length + n % stride;
        for (int64_t i = -DISTANCE_REACH; i < length + DISTANCE_REACH; i++)
            line[i + DISTANCE_REACH] = first[within_axis(&own->grid, d, i) * stride];
        for (int64_t i = 0; i < length; i++) {
            const int8_t *at = line + i + DISTANCE_REACH;
            int64_t sign = *at > 0 ? 1 : -1, best = sign * *at;
            for (int64_t k = 1; k * k < best; k++)
                best = least(best, k * k + most(0, least(sign * at[k], sign * at[-k])));
            first[i * stride] = (int8_t)(sign * best);
        }
    }
}

static sluice_status read_vessel(space *own, sluice_array *array, bool is_mask) {
    const int64_t *shape = own->grid.shape, cells = shape[Z] * shape[Y] * shape[X];
    const sluice_extent *extent = sluice_array_extent(array);
    if (extent->rank != 3 || extent->shape[Z] != shape[Z] || extent->shape[Y] != shape[Y] ||
        extent->shape[X] != shape[X] || is_complex(extent->type))
        return REFUSE("the vessel must be real and have the grid's shape, %lld x %lld x %lld",
                      (long long)shape[Z], (long long)shape[Y], (long long)shape[X]);
    int64_t line = most(shape[Z], most(shape[Y], shape[X])) + 2 * (int64_t)DISTANCE_REACH;
    own->distances = calloc(cells + line, 1);
    if (!own->distances)
        return out_of_memory();
    own->fluid_volume = 0;
    for (int64_t z = 0; z < shape[Z]; z++)
        SLUICE_TRY(read_plane(own, array, is_mask, z));
    if (!is_mask)
        return SLUICE_OK;
    for (int d = 0; d < 3; d++)
        spread_squares(own, d, own->distances + cells);
    int8_t of_square[DISTANCE_REACH * DISTANCE_REACH + 1];
    for (int i = 0; i <= DISTANCE_REACH * DISTANCE_REACH; i++)
        of_square[i] = in_parts(sqrt(i) - 0.5);
    for (int8_t *at = own->distances; at < own->distances + cells; at++)
        *at = (int8_t)(*at > 0 ? of_square[*at] : -of_square[-*at]);
    return SLUICE_OK;
}

sluice_status space_create(const sluice_flow_setup *setup, double radius, space *made) {
    const double most_sides_in_a_cell = 8;
    *made = (space){.grid.spacing = setup->spacing, .fluid_volume = 1};
    for (int d = 0; d < 3; d++) {
        made->grid.shape[d] = setup->shape[d];
        made->grid.has_walls[d] = setup->walls[d].present;
    }
    made->box = sides_of(&made->grid);
    for (int d = 0; d < 3; d++) {
        double length = made->box.lengths[d];
        if (setup->shape[d] < 1 || !(length > 0 && isfinite(length)))
            return REFUSE("the grid's shape and spacing must be positive");
        if (2 * radius > most_sides_in_a_cell * length)
            return REFUSE("a cell is %g wide, and the box only %g along %c: give both in the same "
                          "unit, or enlarge the box",
                          2 * radius, length, "zyx"[d]);
        made->fluid_volume *= length;
    }
    if (setup->wall_distance)
        return read_vessel(made, setup->wall_distance, false);
    return setup->mask ? read_vessel(made, setup->mask, true) : SLUICE_OK;
}

void space_free(space *own) {
    free(own->distances);
}

static double vessel_distance_at(const space *own, vec3 point, vec3 *inward) {
    const int64_t *shape = own->grid.shape;
    int64_t index[3][2];
    double share[3];
    for (int d = 0; d < 3; d++) {
        double place = point.at[d] / own->grid.spacing - 0.5, low = floor(place);
        share[d] = place - low;
        index[d][0] = within_axis(&own->grid, d, (int64_t)low);
        index[d][1] = within_axis(&own->grid, d, (int64_t)low + 1);
    }
    double value = 0;
    vec3 slope = {{0}};
    for (int k = 0; k < 2; k++)
        for (int j = 0; j < 2; j++) {
            const int8_t *row = own->distances + (index[Z][k] * shape[Y] + index[Y][j]) * shape[X];
            double rise = row[index[X][1]] - row[index[X][0]];
            double along = row[index[X][0]] + share[X] * rise;
            double on_z = k ? share[Z] : 1 - share[Z], on_y = j ? share[Y] : 1 - share[Y];
            value += on_z * on_y * along;
            slope = plus(slope, vec3_of((2 * k - 1) * on_y * along, (2 * j - 1) * on_z * along,
                                        on_z * on_y * rise));
        }
    *inward = times(1. / DISTANCE_PARTS, slope);
    return value * own->grid.spacing / DISTANCE_PARTS;
}

double wall_distance_at(const space *own, vec3 point, vec3 *inward) {
    *inward = vec3_of(0, 0, 0);
    double nearest = own->distances ? vessel_distance_at(own, point, inward) : INFINITY;
    for (int d = 0; d < 3; d++) {
        double below = point.at[d], above = own->box.lengths[d] - below;
        if (own->box.has_walls[d] && (below < nearest || above < nearest)) {
            nearest = below < above ? below : above;
            *inward = vec3_of(0, 0, 0);
            inward->at[d] = below < above ? 1 : -1;
        }
    }
    return nearest;
}
