#ifndef MEMBRANES_MEASURE_UNITS_H
#define MEMBRANES_MEASURE_UNITS_H

#include "force_units.h"
#include "moments.h"

ELEMENTAL vec3 team_vector_sum(vec3 own) {
    return vec3_of(team_sum(own.at[0]), team_sum(own.at[1]), team_sum(own.at[2]));
}

ELEMENTAL double larger_stretch(const rest_corner *rest, vec3 a, vec3 b) {
    double squares = squared_stretches(rest, a, b), twice_ratio = norm(cross(a, b)) / rest->area;
    return (sqrt(squares + twice_ratio) + sqrt(fmax(squares - twice_ratio, 0.))) / 2;
}

ELEMENTAL void describe_ellipsoid(const moments *solid, sluice_cell_measures *found) {
    matrix3 axes;
    vec3 semi_axes = semi_axes_of(solid, &axes);
    int longest = 0;
    for (int d = 1; d < 3; d++)
        longest = semi_axes.at[d] > semi_axes.at[longest] ? d : longest;
    double one = semi_axes.at[(longest + 1) % 3], other = semi_axes.at[(longest + 2) % 3];
    double *sorted = found->semi_axes, *along = axes.rows[longest].at;
    sorted[0] = semi_axes.at[longest];
    sorted[1] = fmax(one, other);
    sorted[2] = fmin(one, other);
    found->deformation = (sorted[0] - sorted[2]) / (sorted[0] + sorted[2]);
    double lean = fabs(along[0]) >= fabs(along[1]) ? along[0] : along[1];
    double angle = atan2(hypot(along[0], along[1]), fabs(along[2]));
    found->inclination = lean * along[2] < 0 ? -angle : angle;
}

ELEMENTAL void measure_cell(const measure_parameters *given, int64_t cell) {
    const mesh_tables *mesh = &given->mesh;
    const vec3 *points = given->positions + cell * mesh->vertex_count;
    vec3 origin = points[0], zero = vec3_of(0, 0, 0), above = zero, below = zero;
    moments solid = {0, 0, zero, {{zero, zero, zero}}};
    double stretch = 0;
    FOR_SHARE (v, mesh->vertex_count) {
        vec3 own = minus(points[v], origin);
        UNROLLED
        for (int d = 0; d < 3; d++) {
            above.at[d] = fmax(above.at[d], own.at[d]);
            below.at[d] = fmax(below.at[d], -own.at[d]);
        }
        int32_t end = mesh->starts[v + 1], before = mesh->rings[end - 1];
        for (int32_t k = mesh->starts[v]; k < end; before = mesh->rings[k++]) {
            if (before < v || mesh->rings[k] < v) /* a triangle counts at its lowest vertex */
                continue;
            vec3 a = minus(points[before], origin), b = minus(points[mesh->rings[k]], origin);
            add_moments(&solid, own, a, b);
            stretch =
                fmax(stretch, larger_stretch(&mesh->corners[k], minus(a, own), minus(b, own)));
        }
    }
    sluice_cell_measures found;
    found.area = team_sum(solid.area);
    found.volume = solid.volume = team_sum(solid.volume);
    found.stretch = team_largest(stretch);
    solid.first = team_vector_sum(solid.first);
    UNROLLED
    for (int d = 0; d < 3; d++) {
        solid.second.rows[d] = team_vector_sum(solid.second.rows[d]);
        found.centre[d] = origin.at[d] + centre_of(&solid).at[d];
        found.extent[d] = team_largest(above.at[d]) + team_largest(below.at[d]);
    }
    if (lane() == 0) {
        describe_ellipsoid(&solid, &found);
        given->measures[cell] = found;
    }
}
TEAM_KERNEL(measure_cell, measure_parameters);

#endif
