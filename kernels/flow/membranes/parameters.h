/* What the membranes' kernels are given. Both gcc and nvcc compile this. */
#ifndef MEMBRANES_PARAMETERS_H
#define MEMBRANES_PARAMETERS_H

#include "vectors.h"

#include <common/teams/teams.h>
#include <sluice/membranes.h>

/* A team takes this many vertices, so that even one cell spreads over a card. */
enum { PIECE_VERTICES = 32 };

/* A triangle at rest, as seen from one of its vertices. The first three are the inverse of the
 * matrix of the products of the two edges that leave it. */
typedef struct {
    double first, mixed, second, area;
} rest_corner;

/* As in surface.h, with a corner for each neighbour and the one before it. */
typedef struct {
    int64_t vertex_count;
    const int32_t *starts, *rings;
    const rest_corner *corners;
} mesh_tables;

typedef struct {
    bool is_skalak;
    double shear, dilation; /* Gs and Skalak's C */
    double bending;
    double area_penalty, volume_penalty; /* the tension and the pressure for a strain of 1 */
    double rest_area, rest_volume;
} material;

typedef struct {
    double lengths[3];
    bool has_walls[3];
} box_sides;

typedef struct {
    double area, volume;
} area_and_volume;

typedef struct {
    mesh_tables mesh;
    material stuff;
    box_sides box;
    sluice_contact contact;
    int64_t pieces; /* of each cell */
    const vec3 *positions;
    vec3 *curvatures;      /* of each vertex: twice the mean curvature, along the normal */
    area_and_volume *sums; /* of each piece */
    vec3 *forces;
} force_parameters;

/* Space is cut into bins at least twice as wide as the range of contact. Bins that are a multiple
 * of 2^slot_bits apart share a slot, which is a linked list of vertices. */
typedef struct {
    box_sides box;
    sluice_contact contact;
    double rounding; /* as in exact_sums.h */
    double bins_per_length[3];
    int32_t bins[3], slot_bits[3];
    bool meets_itself; /* a cell is long enough to touch its own periodic image */
    int64_t vertex_count;
    int64_t count; /* of vertices */
    const vec3 *positions;
    int32_t *heads, *links;
    int64_t slot_count;
    vec3 *forces;
} contact_parameters;

typedef struct {
    mesh_tables mesh;
    const vec3 *positions;
    sluice_cell_measures *measures;
} measure_parameters;

extern const team_kernel find_curvatures_kernel, gather_forces_kernel, empty_slots_kernel,
    fill_slots_kernel, push_apart_kernel, measure_cell_kernel;

#endif
