#include "surface.h"

#include "moments.h"

#include <order.h>
#include <out_of_memory.h>
#include <stdlib.h>
#include <string.h>

/* A height or a thickness below this share of the length is none. */
static const double flatness = 1e-7;

/* One side of a triangle, in the direction of its winding. */
typedef struct {
    int64_t key;
    int32_t from, to, opposite, triangle;
} side;

/* The two sides of an edge are next to each other in this order. */
static int64_t edge_key(int64_t from, int64_t to) {
    return from < to ? from * MOST_MESH_VERTICES + to : to * MOST_MESH_VERTICES + from;
}

static int64_t directed_key(int64_t from, int64_t to) {
    return from * MOST_MESH_VERTICES + to;
}

static sluice_status check_counts(const sluice_mesh *mesh) {
    if (!mesh || !mesh->vertices || !mesh->triangles)
        return REFUSE("the mesh needs vertices and triangles");
    if (mesh->vertex_count < 4 || mesh->vertex_count > MOST_MESH_VERTICES)
        return REFUSE("the mesh has %lld vertices: it needs from 4 to %d",
                      (long long)mesh->vertex_count, MOST_MESH_VERTICES);
    if (mesh->triangle_count < 1 || mesh->triangle_count > 4 * (int64_t)MOST_MESH_VERTICES)
        return REFUSE("the mesh has %lld triangles: a closed one has about two for each vertex",
                      (long long)mesh->triangle_count);
    return SLUICE_OK;
}

static sluice_status check_elements(const sluice_mesh *mesh) {
    const vec3 *points = (const vec3 *)mesh->vertices;
    for (int v = 0; v < mesh->vertex_count; v++)
        if (!is_finite_point(points[v]))
            return REFUSE("vertex %d of the mesh is not finite", v);
    for (int64_t t = 0; t < mesh->triangle_count; t++) {
        const int32_t *corners = mesh->triangles + 3 * t;
        for (int i = 0; i < 3; i++)
            if (corners[i] < 0 || corners[i] >= mesh->vertex_count)
                return REFUSE("triangle %lld of the mesh names vertex %d, which is out of range: "
                              "vertices count from 0 to %lld",
                              (long long)t, corners[i], (long long)mesh->vertex_count - 1);
        vec3 a = minus(points[corners[1]], points[corners[0]]);
        vec3 b = minus(points[corners[2]], points[corners[0]]);
        if (!(norm(cross(a, b)) > flatness * (dot(a, a) + dot(b, b))))
            return REFUSE("triangle %lld of the mesh is degenerate: its vertices %d, %d and %d "
                          "enclose no area",
                          (long long)t, corners[0], corners[1], corners[2]);
    }
    return SLUICE_OK;
}

static void sort_sides(const sluice_mesh *mesh, int64_t (*key)(int64_t, int64_t), side *sides) {
    for (int64_t t = 0; t < mesh->triangle_count; t++)
        for (int i = 0; i < 3; i++) {
            const int32_t *corners = mesh->triangles + 3 * t;
            int32_t from = corners[i], to = corners[(i + 1) % 3];
            sides[3 * t + i] = (side){key(from, to), from, to, corners[(i + 2) % 3], (int32_t)t};
        }
    qsort(sides, 3 * mesh->triangle_count, sizeof *sides, by_rising_integer);
}

static sluice_status check_edges(const sluice_mesh *mesh, side *sides) {
    sort_sides(mesh, edge_key, sides);
    int64_t count = 3 * mesh->triangle_count;
    for (int64_t i = 0; i < count; i += 2) {
        const side *one = &sides[i];
        if (i + 1 == count || one[1].key != one->key)
            return REFUSE("the mesh is open: the edge between vertices %d and %d belongs to "
                          "triangle %d alone; close the hole, or merge vertices that coincide",
                          one->from, one->to, one->triangle);
        if (i + 2 < count && one[2].key == one->key)
            return REFUSE("the mesh is not a manifold: triangles %d, %d and %d share the edge "
                          "between vertices %d and %d, where only two may",
                          one->triangle, one[1].triangle, one[2].triangle, one->from, one->to);
    }
    for (int64_t i = 0; i < count; i += 2)
        if (sides[i].from == sides[i + 1].from)
            return REFUSE("the mesh is wound inconsistently: triangles %d and %d both run from "
                          "vertex %d to vertex %d; reverse one of them",
                          sides[i].triangle, sides[i + 1].triangle, sides[i].from, sides[i].to);
    return SLUICE_OK;
}

/* Also turns a mesh that is inside out. */
static sluice_status find_size(surface *own, int32_t *triangles) {
    const vec3 *points = own->points;
    moments solid = {0};
    double edges = 0;
    for (int64_t t = 0; t < own->mesh.triangle_count; t++) {
        vec3 at[3];
        for (int i = 0; i < 3; i++)
            at[i] = minus(points[triangles[3 * t + i]], points[0]);
        add_moments(&solid, at[0], at[1], at[2]);
        for (int i = 0; i < 3; i++)
            edges += norm(minus(at[i], at[(i + 1) % 3]));
    }
    if (!(fabs(solid.volume) > flatness * solid.area * sqrt(solid.area)))
        return REFUSE("the mesh is flat: it encloses no volume");
    for (int64_t t = 0; solid.volume < 0 && t < own->mesh.triangle_count; t++) {
        int32_t second = triangles[3 * t + 1];
        triangles[3 * t + 1] = triangles[3 * t + 2];
        triangles[3 * t + 2] = second;
    }
    vec3 centre = plus(points[0], centre_of(&solid));
    own->size = (sluice_mesh_size){.area = solid.area,
                                   .volume = fabs(solid.volume),
                                   .mean_edge = edges / (3 * (double)own->mesh.triangle_count)};
    memcpy(own->size.centre, centre.at, sizeof centre);
    for (int64_t v = 0; v < own->mesh.vertex_count; v++)
        own->size.radius = fmax(own->size.radius, norm(minus(points[v], centre)));
    semi_axes_of(&solid, &own->axes);
    return SLUICE_OK;
}

static sluice_status find_rings(surface *own, side *sides) {
    sort_sides(&own->mesh, directed_key, sides);
    int32_t end = 0;
    for (int32_t v = 0; v < own->mesh.vertex_count; v++) {
        int32_t start = own->starts[v] = end;
        while (end < 3 * own->mesh.triangle_count && sides[end].from == v)
            end++;
        if (end == start)
            return REFUSE("vertex %d of the mesh is in no triangle: remove it", v);
        const side *at = &sides[start];
        for (int32_t i = start; i < end; i++) {
            if (i > start && at == &sides[start])
                return REFUSE("the mesh is not a manifold: two sheets meet at vertex %d", v);
            own->rings[i] = at->to;
            at = bsearch(&(int64_t){directed_key(v, at->opposite)}, sides + start, end - start,
                         sizeof *sides, by_rising_integer);
        }
    }
    own->starts[own->mesh.vertex_count] = end;
    return SLUICE_OK;
}

static sluice_status check_one_piece(const surface *own) {
    int64_t count = own->mesh.vertex_count, reached = 1;
    int32_t *queue = calloc(2 * count, sizeof *queue);
    if (!queue)
        return out_of_memory();
    int32_t *is_reached = queue + count, stray = 0;
    is_reached[0] = true;
    for (int64_t i = 0; i < reached; i++)
        for (int32_t k = own->starts[queue[i]]; k < own->starts[queue[i] + 1]; k++)
            if (!is_reached[own->rings[k]]) {
                is_reached[own->rings[k]] = true;
                queue[reached++] = own->rings[k];
            }
    while (stray < count && is_reached[stray])
        stray++;
    free(queue);
    return stray == count ? SLUICE_OK
                          : REFUSE("the mesh is in several pieces: no edges lead from vertex 0 to "
                                   "vertex %d; give the mesh of one cell",
                                   stray);
}

static sluice_status examine(surface *own, int32_t *triangles, side *sides) {
    SLUICE_TRY(check_edges(&own->mesh, sides));
    SLUICE_TRY(find_size(own, triangles));
    SLUICE_TRY(find_rings(own, sides));
    return check_one_piece(own);
}

sluice_status surface_create(const sluice_mesh *mesh, surface *made) {
    *made = (surface){0};
    SLUICE_TRY(check_counts(mesh));
    SLUICE_TRY(check_elements(mesh));
    int64_t corners = 3 * mesh->triangle_count;
    vec3 *points = malloc(mesh->vertex_count * sizeof *points);
    int32_t *triangles = malloc(corners * sizeof *triangles);
    side *sides = malloc(corners * sizeof *sides);
    *made = (surface){{mesh->vertex_count, mesh->triangle_count, (double *)points, triangles},
                      .points = points,
                      .starts = calloc(mesh->vertex_count + 1, sizeof(int32_t)),
                      .rings = calloc(corners, sizeof(int32_t))};
    bool has_memory = points && triangles && sides && made->starts && made->rings;
    if (has_memory) {
        memcpy(points, mesh->vertices, mesh->vertex_count * sizeof *points);
        memcpy(triangles, mesh->triangles, corners * sizeof *triangles);
    }
    sluice_status status = has_memory ? examine(made, triangles, sides) : out_of_memory();
    free(sides);
    return status;
}

void surface_free(surface *own) {
    sluice_mesh_free(&own->mesh);
    free(own->starts);
    free(own->rings);
}

sluice_status sluice_mesh_check(const sluice_mesh *mesh, sluice_mesh_size *size) {
    surface checked;
    sluice_status status = surface_create(mesh, &checked);
    if (status == SLUICE_OK && size)
        *size = checked.size;
    surface_free(&checked);
    return status;
}
