/* Each vertex walks round its own triangles and gathers its part of their energies' gradients.
 *
 * Bending is Helfrich's with no spontaneous curvature, kappa / 2 sum |K|^2 / A, where K is the
 * gradient of the surface's area at a vertex and A is a third of the area of its triangles. */
#ifndef MEMBRANES_FORCE_UNITS_H
#define MEMBRANES_FORCE_UNITS_H

#include "contact_law.h"
#include "parameters.h"

ELEMENTAL int64_t piece_length(int64_t piece, int64_t count) {
    int64_t left = count - piece * PIECE_VERTICES;
    return left < PIECE_VERTICES ? left : (int64_t)PIECE_VERTICES;
}

ELEMENTAL void find_curvatures(const force_parameters *given, int64_t unit) {
    const mesh_tables *mesh = &given->mesh;
    int64_t first = unit / given->pieces * mesh->vertex_count, piece = unit % given->pieces;
    const vec3 *points = given->positions + first;
    double area = 0, volume = 0;
    FOR_SHARE (i, piece_length(piece, mesh->vertex_count)) {
        int64_t v = piece * PIECE_VERTICES + i;
        int32_t end = mesh->starts[v + 1];
        vec3 own = points[v], a = minus(points[mesh->rings[end - 1]], own);
        vec3 gradient = vec3_of(0, 0, 0), normals = gradient;
        double doubled_areas = 0;
        for (int32_t k = mesh->starts[v]; k < end; k++) {
            vec3 b = minus(points[mesh->rings[k]], own), normal = cross(a, b);
            double doubled = norm(normal);
            gradient = plus_times(gradient, 0.5 / doubled, cross(normal, minus(b, a)));
            normals = plus(normals, normal);
            doubled_areas += doubled;
            a = b;
        }
        given->curvatures[first + v] = times(6 / doubled_areas, gradient);
        area += doubled_areas;
        volume += dot(minus(own, points[0]), normals);
    }
    area_and_volume sum = {team_sum(area) / 6, team_sum(volume) / 18};
    if (lane() == 0)
        given->sums[unit] = sum;
}
TEAM_KERNEL(find_curvatures, force_parameters);

/* The sum of the squares of a triangle's principal stretches. */
ELEMENTAL double squared_stretches(const rest_corner *rest, vec3 a, vec3 b) {
    return rest->first * dot(a, a) + 2 * rest->mixed * dot(a, b) + rest->second * dot(b, b);
}

/* The derivatives of the energy density by that sum and by the ratio of areas. */
typedef struct {
    double by_squares, by_ratio;
} energy_slopes;

ELEMENTAL energy_slopes slopes_of(const material *stuff, double squares, double ratio) {
    energy_slopes slopes = {stuff->shear / 2, stuff->shear};
    if (stuff->is_skalak) {
        slopes.by_squares *= squares - 1;
        slopes.by_ratio *= ratio * (stuff->dilation * (ratio * ratio - 1) - 1);
    } else {
        slopes.by_ratio /= -ratio * ratio * ratio;
    }
    return slopes;
}

/* A neighbour, from the vertex. */
typedef struct {
    vec3 edge, curvature;
} spoke;

/* The gradient of the energy at a vertex, from one of its triangles. */
ELEMENTAL vec3 corner_gradient(const material *stuff, const rest_corner *rest, vec3 curvature,
                               spoke a, spoke b, double tension, double pressure) {
    vec3 normal = cross(a.edge, b.edge), across = minus(b.edge, a.edge);
    double doubled = norm(normal), inverse = 1 / doubled;
    vec3 outward = times(inverse, normal);
    energy_slopes slopes =
        slopes_of(stuff, squared_stretches(rest, a.edge, b.edge), doubled / (2 * rest->area));
    double pull = -2 * rest->area * slopes.by_squares;
    vec3 gradient = plus_times(times(pull * (rest->first + rest->mixed), a.edge),
                               pull * (rest->second + rest->mixed), b.edge);
    gradient = plus_times(gradient, pressure / 6, normal);
    /* What is crossed with the far edge: the tension along the normal, and bending's tilt of it. */
    vec3 lever = times(tension + slopes.by_ratio, outward);
    if (stuff->bending > 0) {
        vec3 twist = plus(cross(a.edge, minus(b.curvature, curvature)),
                          cross(b.edge, minus(curvature, a.curvature)));
        double squares = dot(curvature, curvature) + dot(a.curvature, a.curvature) +
                         dot(b.curvature, b.curvature);
        lever = plus_times(lever, stuff->bending * inverse, twist);
        lever = plus_times(
            lever, -stuff->bending * (inverse * dot(twist, outward) + squares * (1. / 6)), outward);
        gradient = plus_times(gradient, stuff->bending / 2,
                              cross(minus(a.curvature, b.curvature), outward));
    }
    return plus_times(gradient, 0.5, cross(lever, across));
}

ELEMENTAL vec3 push_of_walls(const box_sides *box, sluice_contact law, vec3 point) {
    vec3 push = vec3_of(0, 0, 0);
    UNROLLED
    for (int d = 0; d < 3; d++)
        if (box->has_walls[d])
            push.at[d] =
                contact_force(law, point.at[d]) - contact_force(law, box->lengths[d] - point.at[d]);
    return push;
}

ELEMENTAL void gather_forces(const force_parameters *given, int64_t unit) {
    const mesh_tables *mesh = &given->mesh;
    const material *stuff = &given->stuff;
    int64_t cell = unit / given->pieces, piece = unit % given->pieces;
    int64_t first = cell * mesh->vertex_count;
    const vec3 *points = given->positions + first, *curvatures = given->curvatures + first;
    double area = 0, volume = 0;
    FOR_SHARE (i, given->pieces) {
        area += given->sums[cell * given->pieces + i].area;
        volume += given->sums[cell * given->pieces + i].volume;
    }
    double tension = stuff->area_penalty * (team_sum(area) / stuff->rest_area - 1);
    double pressure = stuff->volume_penalty * (team_sum(volume) / stuff->rest_volume - 1);
    FOR_SHARE (i, piece_length(piece, mesh->vertex_count)) {
        int64_t v = piece * PIECE_VERTICES + i;
        int32_t end = mesh->starts[v + 1], last = mesh->rings[end - 1];
        vec3 own = points[v], curvature = curvatures[v];
        vec3 force = push_of_walls(&given->box, given->contact, own);
        spoke a = {minus(points[last], own), curvatures[last]};
        for (int32_t k = mesh->starts[v]; k < end; k++) {
            spoke b = {minus(points[mesh->rings[k]], own), curvatures[mesh->rings[k]]};
            force = minus(force, corner_gradient(stuff, &mesh->corners[k], curvature, a, b, tension,
                                                 pressure));
            a = b;
        }
        given->forces[first + v] = force;
    }
}
TEAM_KERNEL(gather_forces, force_parameters);

#endif
