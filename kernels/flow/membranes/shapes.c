/* The built-in meshes. */
#include "surface.h"

#include <out_of_memory.h>
#include <stdlib.h>

enum { CORNERS = 12, MERIDIAN_STEPS = 2048 };

/* An icosahedron whose edges are each cut into `cuts`, as it is being made. */
typedef struct {
    int cuts;
    vec3 *points;
    int32_t *triangles;
    int32_t point_count;
    int64_t index_count;
    int32_t edge_starts[CORNERS][CORNERS]; /* of the points within an edge; 0 until it has them */
} globe;

static bool are_joined(const globe *own, int a, int b) {
    return dot(own->points[a], own->points[b]) > 0;
}

static int32_t take_points(globe *own, int count) {
    own->point_count += count;
    return own->point_count - count;
}

/* The point of a face that has these weights, which add up to `cuts`, on its corners. */
static int32_t point_at(globe *own, const int corners[3], const int weights[3], int32_t inner) {
    for (int i = 0; i < 3; i++)
        if (weights[i] == own->cuts)
            return corners[i];
    int32_t index =
        inner + (weights[1] + weights[2] - 2) * (weights[1] + weights[2] - 1) / 2 + weights[2] - 1;
    for (int i = 0; i < 3; i++) {
        if (weights[i] > 0)
            continue;
        int j = (i + 1) % 3, k = (i + 2) % 3;
        int low = corners[j] < corners[k] ? j : k, high = j + k - low;
        int32_t *start = &own->edge_starts[corners[low]][corners[high]];
        *start = *start ? *start : take_points(own, own->cuts - 1);
        index = *start + weights[high] - 1;
    }
    /* Sines space the points evenly along the arcs. */
    double arc = atan(2);
    vec3 sum = {{0}};
    for (int i = 0; i < 3; i++)
        sum = plus_times(sum, sin(arc * weights[i] / own->cuts), own->points[corners[i]]);
    own->points[index] = unit_along(sum);
    return index;
}

static void add_face(globe *own, const int corners[3]) {
    /* The steps to the corners of a triangle that points up, and of the one beside it. */
    static const int steps[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    int32_t inner = take_points(own, (own->cuts - 1) * (own->cuts - 2) / 2);
    for (int row = 0; row < own->cuts; row++)
        for (int column = 0; column <= row; column++)
            for (int i = 0; i < (column < row ? 6 : 3); i++) {
                int down = row + steps[i][0], along = column + steps[i][1];
                own->triangles[own->index_count++] =
                    point_at(own, corners, (int[]){own->cuts - down, down - along, along}, inner);
            }
}

static void fill_globe(globe *own) {
    double golden = (1 + sqrt(5)) / 2;
    for (int i = 0; i < CORNERS; i++) {
        vec3 corner = {{0}};
        corner.at[i % 3] = i / 3 % 2 ? 1 : -1;
        corner.at[(i + 1) % 3] = i / 6 ? golden : -golden;
        own->points[take_points(own, 1)] = unit_along(corner);
    }
    for (int a = 0; a < CORNERS; a++)
        for (int b = a + 1; b < CORNERS; b++)
            for (int c = a + 1; c < CORNERS; c++)
                if (b != c && are_joined(own, a, b) && are_joined(own, b, c) &&
                    are_joined(own, c, a) &&
                    dot(own->points[a], cross(own->points[b], own->points[c])) > 0)
                    add_face(own, (int[]){a, b, c});
}

/* At the angle whose sine is the distance from the axis, for a radius of 1. */
static double red_cell_height(double angle) {
    double square = sin(angle) * sin(angle);
    return cos(angle) / 2 * (0.2072 + 2.0026 * square - 1.1228 * square * square);
}

/* Moves points of the unit sphere along their meridians so that equal areas stay equal. */
static void press_into_red_cell(vec3 *points, int64_t count) {
    const double step = M_PI / 2 / MERIDIAN_STEPS;
    /* Roots of the areas around the pole, since those are nearly linear in the angle. */
    double roots[MERIDIAN_STEPS + 1] = {0}, area = 0;
    for (int i = 1; i <= MERIDIAN_STEPS; i++) {
        double inner = sin((i - 1) * step), outer = sin(i * step);
        double rise = red_cell_height(i * step) - red_cell_height((i - 1) * step);
        area += (inner + outer) * hypot(outer - inner, rise);
        roots[i] = sqrt(area);
    }
    for (int64_t v = 0; v < count; v++) {
        double *at = points[v].at, from_axis = hypot(at[1], at[2]);
        double root = from_axis * sqrt(area / (1 + fabs(at[0])));
        int i = 0;
        for (int stride = MERIDIAN_STEPS / 2; stride > 0; stride /= 2)
            i += roots[i + stride] <= root ? stride : 0;
        double angle = step * (i + (root - roots[i]) / (roots[i + 1] - roots[i]));
        double widening = from_axis > 0 ? sin(angle) / from_axis : 0;
        points[v] =
            vec3_of(copysign(red_cell_height(angle), at[0]), widening * at[1], widening * at[2]);
    }
}

static sluice_status make_mesh(double radius, int64_t count, bool is_red_cell, sluice_mesh *mesh) {
    if (!mesh)
        return REFUSE("there is no mesh to fill");
    *mesh = (sluice_mesh){0};
    if (!(radius > 0 && isfinite(radius)))
        return REFUSE("the cell's radius is %g: it must be positive", radius);
    if (count < CORNERS || count > MOST_MESH_VERTICES)
        return REFUSE("a mesh cannot have %lld vertices: it needs from %d to %d, such as 642",
                      (long long)count, CORNERS, MOST_MESH_VERTICES);
    int cuts = (int)sqrt((double)(count - 2) / 10);
    if (10 * cuts * cuts + 2 != count)
        return REFUSE("a mesh cannot have %lld vertices: it has 10 n^2 + 2, such as %d or %d",
                      (long long)count, 10 * cuts * cuts + 2, 10 * (cuts + 1) * (cuts + 1) + 2);
    int64_t triangle_count = 2 * count - 4;
    globe made = {cuts, calloc(count, sizeof(vec3)),
                  .triangles = calloc(3 * triangle_count, sizeof(int32_t))};
    *mesh = (sluice_mesh){count, triangle_count, (double *)made.points, made.triangles};
    if (!made.points || !made.triangles) {
        sluice_mesh_free(mesh);
        return out_of_memory();
    }
    fill_globe(&made);
    if (is_red_cell)
        press_into_red_cell(made.points, count);
    for (int64_t v = 0; v < count; v++)
        made.points[v] = times(radius, made.points[v]);
    return SLUICE_OK;
}

sluice_status sluice_mesh_sphere(double radius, int64_t vertex_count, sluice_mesh *mesh) {
    return make_mesh(radius, vertex_count, false, mesh);
}

sluice_status sluice_mesh_red_cell(double radius, int64_t vertex_count, sluice_mesh *mesh) {
    return make_mesh(radius, vertex_count, true, mesh);
}

void sluice_mesh_free(sluice_mesh *mesh) {
    if (!mesh)
        return;
    free((void *)mesh->vertices);
    free((void *)mesh->triangles);
    *mesh = (sluice_mesh){0};
}
