/* Whether cells are where they can be. */
#include "space.h"
#include "surface.h"

#include <out_of_memory.h>
#include <stdlib.h>

sluice_status check_vertex_values(const sluice_suspension *cells) {
    int64_t size = cells->mesh.vertex_count;
    if (cells->count < 1 || cells->count > MOST_VERTICES / size)
        return REFUSE("there are %lld cells: with this mesh there must be from 1 to %lld",
                      (long long)cells->count, (long long)(MOST_VERTICES / size));
    if (!cells->positions)
        return REFUSE("the cells have no positions");
    const double *arrays[] = {cells->positions, cells->guess, cells->external_forces};
    const char *names[] = {"position", "extrapolated position", "external force"};
    for (int a = 0; a < 3; a++)
        for (int64_t i = 0; arrays[a] && i < cells->count * size; i++)
            if (!is_finite_point(((const vec3 *)arrays[a])[i]))
                return REFUSE("the %s of vertex %lld of cell %lld is not finite", names[a],
                              (long long)(i % size), (long long)(i / size));
    return SLUICE_OK;
}

typedef struct {
    vec3 low, high;
} bounds;

static const bounds no_bounds = {{{INFINITY, INFINITY, INFINITY}},
                                 {{-INFINITY, -INFINITY, -INFINITY}}};

static void include_in(bounds *all, vec3 low, vec3 high) {
    for (int d = 0; d < 3; d++) {
        all->low.at[d] = low.at[d] < all->low.at[d] ? low.at[d] : all->low.at[d];
        all->high.at[d] = high.at[d] > all->high.at[d] ? high.at[d] : all->high.at[d];
    }
}

static bool bounds_meet(const bounds *a, const bounds *b) {
    bool meet = true;
    for (int d = 0; d < 3; d++)
        meet &= (a->low.at[d] <= b->high.at[d]) & (b->low.at[d] <= a->high.at[d]);
    return meet;
}

static bool lies_within(const bounds *inner, const bounds *outer) {
    return bounds_meet(&(bounds){inner->high, inner->low}, outer);
}

/* Some triangles of a cell. Searches reorder them. */
typedef struct {
    const int32_t *triangles;
    vec3 *points;
    bounds *boxes; /* of all its triangles */
    int32_t *chosen;
    int64_t count;
} patch;

static vec3 corner_of(const patch *own, int64_t triangle, int i) {
    return own->points[own->triangles[3 * triangle + i]];
}

static bounds bounds_of(const patch *own) {
    bounds all = no_bounds;
    for (int64_t i = 0; i < own->count; i++)
        include_in(&all, own->boxes[own->chosen[i]].low, own->boxes[own->chosen[i]].high);
    return all;
}

/* Moves those that meet `region` to the front, and returns them. */
static patch part_meeting(patch own, bounds region) {
    int64_t kept = 0;
    for (int64_t i = 0; i < own.count; i++) {
        int32_t triangle = own.chosen[i];
        if (bounds_meet(&own.boxes[triangle], &region)) {
            own.chosen[i] = own.chosen[kept];
            own.chosen[kept++] = triangle;
        }
    }
    own.count = kept;
    return own;
}

/* Whether an edge of triangle s of `one` passes through triangle t of `other`. */
static bool pierces(const patch *one, int32_t s, const patch *other, int32_t t) {
    for (int i = 0; i < 3; i++) {
        vec3 from = corner_of(one, s, i), along = minus(corner_of(one, s, (i + 1) % 3), from);
        vec3 a = minus(corner_of(other, t, 0), from), b = minus(corner_of(other, t, 1), from);
        vec3 c = minus(corner_of(other, t, 2), from), normal = cross(minus(b, a), minus(c, a));
        double rise = dot(along, normal), share = dot(a, normal) / rise;
        /* An edge in the triangle's plane is left to the triangles around it. */
        if (share >= 0 && share <= 1 &&
            rise * rise > 1e-18 * dot(along, along) * dot(normal, normal) &&
            rise * dot(along, cross(a, b)) >= 0 && rise * dot(along, cross(b, c)) >= 0 &&
            rise * dot(along, cross(c, a)) >= 0)
            return true;
    }
    return false;
}

/* Halves the larger patch, until few pairs of triangles are left. */
static bool patches_cross(patch one, patch other) {
    const int64_t few_pairs = 64;
    other = part_meeting(other, bounds_of(&one));
    one = part_meeting(one, bounds_of(&other));
    if (one.count * other.count > few_pairs) {
        patch larger = one.count > other.count ? one : other;
        patch smaller = one.count > other.count ? other : one;
        bounds half = bounds_of(&larger);
        vec3 sides = minus(half.high, half.low);
        int longest = sides.at[Y] > sides.at[Z] ? Y : Z;
        longest = sides.at[X] > sides.at[longest] ? X : longest;
        half.high.at[longest] -= 0.6 * sides.at[longest];
        patch low = part_meeting(larger, half), high = larger;
        low.count = low.count > 0 && low.count < larger.count ? low.count : larger.count / 2;
        high.chosen += low.count;
        high.count -= low.count;
        return patches_cross(low, smaller) || patches_cross(high, smaller);
    }
    for (int64_t i = 0; i < one.count; i++)
        for (int64_t j = 0; j < other.count; j++) {
            int32_t s = one.chosen[i], t = other.chosen[j];
            if (bounds_meet(&one.boxes[s], &other.boxes[t]) &&
                (pierces(&one, s, &other, t) || pierces(&other, t, &one, s)))
                return true;
        }
    return false;
}

/* By the solid angle of the whole cell. */
static bool encloses(const patch *cell, vec3 point) {
    double angle = 0;
    for (int64_t t = 0; t < cell->count; t++) {
        vec3 a = minus(corner_of(cell, t, 0), point), b = minus(corner_of(cell, t, 1), point);
        vec3 c = minus(corner_of(cell, t, 2), point);
        angle += 2 * atan2(dot(a, cross(b, c)), norm(a) * (norm(b) * norm(c) + dot(b, c)) +
                                                    dot(a, b) * norm(c) + dot(a, c) * norm(b));
    }
    return fabs(angle) > 2 * M_PI;
}

typedef struct {
    const sluice_suspension *cells;
    bounds *boxes; /* of each cell */
    vec3 *centres;
    patch pair[2];
} survey;

static void take_cell(const survey *own, int64_t cell, vec3 shift, patch *whole) {
    const sluice_mesh *mesh = &own->cells->mesh;
    const vec3 *points = (const vec3 *)own->cells->positions + cell * mesh->vertex_count;
    for (int64_t v = 0; v < mesh->vertex_count; v++)
        whole->points[v] = plus(points[v], shift);
    for (int32_t t = 0; t < whole->count; t++) {
        bounds box = no_bounds;
        for (int i = 0; i < 3; i++)
            include_in(&box, corner_of(whole, t, i), corner_of(whole, t, i));
        whole->boxes[t] = box;
        whole->chosen[t] = t;
    }
}

static sluice_status check_pair(void *user, near_pair pair) {
    survey *own = user;
    const bounds *first = &own->boxes[pair.first], *unmoved = &own->boxes[pair.second];
    bounds second = {plus(unmoved->low, pair.shift), plus(unmoved->high, pair.shift)};
    if (!bounds_meet(first, &second))
        return SLUICE_OK;
    patch *one = &own->pair[0], *other = &own->pair[1];
    take_cell(own, pair.first, vec3_of(0, 0, 0), one);
    take_cell(own, pair.second, pair.shift, other);
    bool cross_over = patches_cross(*one, *other);
    if (!cross_over && !(lies_within(first, &second) && encloses(other, one->points[0])) &&
        !(lies_within(&second, first) && encloses(one, other->points[0])))
        return SLUICE_OK;
    if (pair.first == pair.second)
        return REFUSE("cell %lld overlaps itself across a periodic side: enlarge the box",
                      (long long)pair.first);
    return REFUSE("cells %lld and %lld overlap%s%s: move them apart", (long long)pair.first,
                  (long long)pair.second, norm(pair.shift) > 0 ? " across a periodic side" : "",
                  cross_over ? "" : ", with one inside the other");
}

static sluice_status check_walls(const sluice_suspension *cells, const space *room) {
    const double farthest = 1e9; /* in cells of the grid */
    int64_t size = cells->mesh.vertex_count;
    for (int64_t i = 0; i < cells->count * size; i++) {
        vec3 point = ((const vec3 *)cells->positions)[i], inward;
        bool is_far = norm(point) > farthest * room->grid.spacing;
        if (is_far || wall_distance_at(room, point, &inward) < 0)
            return REFUSE("cell %lld %s: its vertex %lld is at (z, y, x) = (%g, %g, %g); move it "
                          "into the fluid",
                          (long long)(i / size), is_far ? "is far from the box" : "overlaps a wall",
                          (long long)(i % size), point.at[Z], point.at[Y], point.at[X]);
    }
    return SLUICE_OK;
}

static sluice_status check_survey(survey *own, const sluice_flow_setup *setup) {
    const sluice_suspension *cells = own->cells;
    double radius = 0;
    for (int64_t cell = 0; cell < cells->count; cell++) {
        const vec3 *points = (const vec3 *)cells->positions + cell * cells->mesh.vertex_count;
        bounds box = no_bounds;
        for (int64_t v = 0; v < cells->mesh.vertex_count; v++)
            include_in(&box, points[v], points[v]);
        own->boxes[cell] = box;
        own->centres[cell] = times(0.5, plus(box.low, box.high));
        for (int64_t v = 0; v < cells->mesh.vertex_count; v++)
            radius = fmax(radius, norm(minus(points[v], own->centres[cell])));
    }
    space room;
    sluice_status status = space_create(setup, radius, &room);
    if (status == SLUICE_OK)
        status = check_walls(cells, &room);
    if (status == SLUICE_OK)
        status =
            visit_near_pairs(&room.box, own->centres, cells->count, 2 * radius, check_pair, own);
    space_free(&room);
    return status;
}

sluice_status sluice_check_places(const sluice_flow_setup *setup) {
    if (!setup || !setup->cells)
        return REFUSE("there are no cells to check");
    const sluice_suspension *cells = setup->cells;
    const sluice_mesh *mesh = &cells->mesh;
    SLUICE_TRY(sluice_mesh_check(mesh, NULL));
    SLUICE_TRY(check_vertex_values(cells));
    bounds *boxes = calloc(cells->count + 2 * mesh->triangle_count, sizeof *boxes);
    vec3 *points = calloc(cells->count + 2 * mesh->vertex_count, sizeof *points);
    int32_t *chosen = calloc(2 * mesh->triangle_count, sizeof *chosen);
    sluice_status status;
    if (boxes && points && chosen) {
        survey own = {.cells = cells, .boxes = boxes, .centres = points};
        for (int i = 0; i < 2; i++)
            own.pair[i] = (patch){mesh->triangles, points + cells->count + i * mesh->vertex_count,
                                  boxes + cells->count + i * mesh->triangle_count,
                                  chosen + i * mesh->triangle_count, mesh->triangle_count};
        status = check_survey(&own, setup);
    } else {
        status = out_of_memory();
    }
    free(boxes);
    free(points);
    free(chosen);
    return status;
}
