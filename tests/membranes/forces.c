/* The forces, against energies written here in other terms: stretches, and cotangents. */
#include "rig.h"

#include <flow/membranes/model.h>
#include <stdlib.h>
#include <string.h>

enum { COARSE = 92, FINE = 2562 };

/* A triangle laid in a plane, at (0, 0), (base, 0) and (foot, height). */
typedef struct {
    double base, foot, height;
} flat_triangle;

static flat_triangle flatten(const vec3 *points, const int32_t *corners) {
    double base = norm(minus(points[corners[1]], points[corners[0]]));
    double left = norm(minus(points[corners[2]], points[corners[0]]));
    double right = norm(minus(points[corners[2]], points[corners[1]]));
    double foot = (base * base + left * left - right * right) / (2 * base);
    return (flat_triangle){base, foot, sqrt(left * left - foot * foot)};
}

static double strain_energy(const sluice_membrane *law, flat_triangle rest, flat_triangle now) {
    double xx = now.base / rest.base, yy = now.height / rest.height;
    double xy = (now.foot - xx * rest.foot) / rest.height;
    double sum = hypot(xx + yy, xy), difference = hypot(xx - yy, xy);
    double a = (sum + difference) / 2, b = (sum - difference) / 2;
    double i1 = a * a + b * b - 2, i2 = a * a * b * b - 1;
    double c = (law->area_modulus / law->shear_modulus - 1) / 2;
    double density = law->law == SLUICE_SKALAK ? (i1 * i1 + 2 * i1 - 2 * i2 + c * i2 * i2) / 4
                                               : (i1 - 1 + 1 / (i2 + 1)) / 2;
    return law->shear_modulus * density * rest.base * rest.height / 2;
}

/* 2 H^2 over the surface. */
static double bending_integral(const sluice_mesh *mesh, const vec3 *points) {
    static vec3 laplacians[FINE];
    static double areas[FINE];
    memset(laplacians, 0, mesh->vertex_count * sizeof *laplacians);
    memset(areas, 0, mesh->vertex_count * sizeof *areas);
    for (int64_t k = 0; k < 3 * mesh->triangle_count; k++) {
        const int32_t *corners = mesh->triangles + k / 3 * 3;
        int32_t turned[] = {corners[k % 3], corners[(k + 1) % 3], corners[(k + 2) % 3]};
        flat_triangle flat = flatten(points, turned);
        vec3 pull = times(flat.foot / flat.height / 2, minus(points[turned[1]], points[turned[2]]));
        laplacians[turned[1]] = plus(laplacians[turned[1]], pull);
        laplacians[turned[2]] = minus(laplacians[turned[2]], pull);
        areas[turned[0]] += flat.base * flat.height / 6;
    }
    double sum = 0;
    for (int64_t v = 0; v < mesh->vertex_count; v++)
        sum += 2 * pow(norm(laplacians[v]) / (2 * areas[v]), 2) * areas[v];
    return sum;
}

static double energy_of(const rig *own, const vec3 *points) {
    const sluice_mesh *mesh = &own->cells.mesh;
    const material *stuff = &own->model->stuff;
    double energy = own->cells.membrane.bending_modulus * bending_integral(mesh, points);
    double area = 0, volume = 0;
    for (int64_t t = 0; t < mesh->triangle_count; t++) {
        const int32_t *corners = mesh->triangles + 3 * t;
        flat_triangle now = flatten(points, corners);
        energy += strain_energy(&own->cells.membrane,
                                flatten((const vec3 *)mesh->vertices, corners), now);
        area += now.base * now.height / 2;
        volume += dot(points[corners[0]], cross(points[corners[1]], points[corners[2]])) / 6;
    }
    return energy + stuff->area_penalty * pow(area - stuff->rest_area, 2) / (2 * stuff->rest_area) +
           stuff->volume_penalty * pow(volume - stuff->rest_volume, 2) / (2 * stuff->rest_volume);
}

static rig deformed_pair(sluice_membrane law) {
    rig own = rig_of(true, red_cell_radius, COARSE, 2);
    own.cells.membrane = law;
    uint64_t state = 5;
    for (vec3 *at = own.points; at < own.forces; at++)
        *at = plus_times(vec3_of(0.8 * at->at[0] + 0.2 * at->at[2], at->at[1], 1.3 * at->at[2]),
                         0.1, random_vector(&state));
    move_cell(&own, 0, vec3_of(20, 30, -40));
    ASSERT_OK(rig_start(&own, NULL));
    find_rig_forces(&own);
    return own;
}

static void check_gradient(sluice_membrane law) {
    const double nudge = 1e-5;
    rig own = deformed_pair(law);
    vec3 *points = own.points + COARSE, *forces = own.forces + COARSE;
    vec3 net = {{0}}, torque = {{0}};
    double largest = 0, error = 0;
    for (int v = 0; v < COARSE; v++) {
        double *coordinate = &points[v].at[v % 3], kept = *coordinate;
        *coordinate = kept + nudge;
        double above = energy_of(&own, points);
        *coordinate = kept - nudge;
        double slope = (above - energy_of(&own, points)) / (2 * nudge);
        *coordinate = kept;
        error += fabs(slope + forces[v].at[v % 3]);
        largest = fmax(largest, fabs(slope));
        net = plus(net, own.forces[v]);
        torque = plus(torque, cross(own.points[v], own.forces[v]));
    }
    CU_ASSERT(error < 1e-6 * largest);
    CU_ASSERT(norm(net) < 1e-12 * largest && norm(torque) < 1e-10 * largest);
    rig_free(&own);
}

static void forces_are_gradients_with_no_net_force_or_torque(void) {
    check_gradient((sluice_membrane){SLUICE_SKALAK, 5, .area_modulus = 5});
    check_gradient((sluice_membrane){SLUICE_SKALAK, 5, .area_modulus = 250});
    check_gradient((sluice_membrane){SLUICE_NEO_HOOKEAN, .shear_modulus = 5});
    check_gradient((sluice_membrane){SLUICE_NEO_HOOKEAN, 1e-3, .bending_modulus = 2});
    check_gradient((sluice_membrane){SLUICE_NEO_HOOKEAN, 5, .keeps_area = true});
    check_gradient((sluice_membrane){SLUICE_NEO_HOOKEAN, 5, .keeps_volume = true});
}

static void a_sphere_bends_with_eight_pi_kappa(void) {
    rig own = rig_of(false, 2.5, FINE, 1);
    CU_ASSERT_DOUBLE_EQUAL(bending_integral(&own.cells.mesh, own.points) / (8 * M_PI), 1, 0.003);
    rig_free(&own);
}

static void an_inflated_sphere_holds_laplaces_pressure(void) {
    const double radius = 2, stretch = 1.2, shear = 5, c = 24.5;
    const double tensions[] = {
        [SLUICE_SKALAK] =
            shear * (pow(stretch, 2) - 1 + c * pow(stretch, 2) * (pow(stretch, 4) - 1)),
        [SLUICE_NEO_HOOKEAN] = shear * (1 - pow(stretch, -6))};
    for (int law = 0; law < 2; law++) {
        rig own = rig_of(false, radius, FINE, 1);
        own.cells.membrane.law = law;
        ASSERT_OK(rig_start(&own, NULL));
        find_rig_forces(&own);
        double at_rest = 0, inward = 0, swollen = radius * stretch;
        for (int v = 0; v < FINE; v++) {
            at_rest += norm(own.forces[v]);
            own.points[v] = times(stretch, own.points[v]);
        }
        find_rig_forces(&own);
        for (int v = 0; v < FINE; v++)
            inward -= dot(own.forces[v], own.points[v]) / swollen;
        CU_ASSERT(at_rest < 1e-12 * inward);
        CU_ASSERT_DOUBLE_EQUAL(
            inward / (4 * M_PI * swollen * swollen) / (2 * tensions[law] / swollen), 1, 0.002);
        rig_free(&own);
    }
}

static void a_mesh_wound_inside_out_feels_the_same(void) {
    rig own = deformed_pair((sluice_membrane){SLUICE_SKALAK, 5, 250, 0.2, true, true});
    vec3 before[COARSE];
    memcpy(before, own.forces, sizeof before);
    int32_t *corners = (int32_t *)own.cells.mesh.triangles;
    for (int64_t t = 0; t < own.cells.mesh.triangle_count; t++, corners += 3)
        memcpy(corners, (int32_t[]){corners[1], corners[0]}, 2 * sizeof *corners);
    ASSERT_OK(rig_start(&own, NULL));
    find_rig_forces(&own);
    for (int v = 0; v < COARSE; v++)
        CU_ASSERT(norm(minus(before[v], own.forces[v])) < 1e-9 * norm(before[v]));
    rig_free(&own);
}

/* Steps of descent are stable up to 2 over the stiffness. Returns how a disturbance has grown. */
static double growth_at(double step_times_stiffness) {
    rig own = rig_of(true, red_cell_radius, COARSE, 1);
    own.cells.membrane.keeps_area = own.cells.membrane.keeps_volume = true;
    ASSERT_OK(rig_start(&own, NULL));
    double step = step_times_stiffness / membranes_describe(own.model)->stiffness, first = 0,
           last = 0;
    uint64_t state = 1;
    for (int v = 0; v < COARSE; v++)
        own.points[v] = plus_times(own.points[v], 1e-8, random_vector(&state));
    for (int round = 0; round < 60; round++) {
        find_rig_forces(&own);
        last = 0;
        for (int v = 0; v < COARSE; v++) {
            last += norm(own.forces[v]);
            own.points[v] = plus_times(own.points[v], step, own.forces[v]);
        }
        first = round ? first : last;
    }
    rig_free(&own);
    return last / first;
}

static void the_stiffness_bounds_a_stable_step(void) {
    CU_ASSERT(growth_at(1.9) < 0.1);
    CU_ASSERT(growth_at(2.1) > 10);
}

static void an_ellipsoid_is_measured(void) {
    const double a = 2, b = 1.1, c = 0.7, angles[] = {0.4, -1.2};
    rig own = rig_of(false, 1, FINE, 3);
    ASSERT_OK(rig_start(&own, NULL));
    for (int v = 0; v < 2 * FINE; v++) {
        double angle = angles[v / FINE], *at = own.points[v].at;
        own.points[v] = vec3_of(7 + a * at[2] * sin(angle) + c * at[0] * cos(angle),
                                b * at[1] - 300, a * at[2] * cos(angle) - c * at[0] * sin(angle));
    }
    own.points[3 * FINE - 1].at[Y] = NAN;
    sluice_cell_measures found[3];
    measure_rig(&own, found);
    for (int i = 0; i < 2; i++) {
        const sluice_cell_measures *cell = &found[i];
        double thomsen =
            pow((pow(a * b, 1.6075) + pow(b * c, 1.6075) + pow(c * a, 1.6075)) / 3, 1 / 1.6075);
        CU_ASSERT_DOUBLE_EQUAL(cell->area / (4 * M_PI * thomsen), 1, 0.011);
        CU_ASSERT_DOUBLE_EQUAL(cell->volume / (4 * M_PI / 3 * a * b * c), 1, 0.003);
        CU_ASSERT(norm(minus(*(const vec3 *)cell->centre, vec3_of(7, -300, 0))) < 1e-10);
        CU_ASSERT(norm(minus(*(const vec3 *)cell->semi_axes, vec3_of(a, b, c))) < 0.003);
        CU_ASSERT_DOUBLE_EQUAL(cell->deformation, (a - c) / (a + c), 1e-10);
        CU_ASSERT_DOUBLE_EQUAL(cell->inclination, angles[i], 1e-10);
        CU_ASSERT_DOUBLE_EQUAL(cell->extent[Z], 2 * hypot(a * sin(angles[i]), c * cos(angles[i])),
                               0.005);
        CU_ASSERT_DOUBLE_EQUAL(cell->extent[Y], 2 * b, 1e-10);
        CU_ASSERT_DOUBLE_EQUAL(cell->stretch, a, 0.002);
    }
    CU_ASSERT(isnan(found[2].area));
    rig_free(&own);
}

static void bad_settings_are_refused_by_name(void) {
    rig own = rig_of(true, red_cell_radius, COARSE, 2);
    sluice_membrane *law = &own.cells.membrane;
    const struct {
        double *place, value;
        const char *words;
    } faults[] = {{&law->shear_modulus, 0, "shear modulus is 0"},
                  {&law->area_modulus, 4, "area modulus is 4"},
                  {&law->bending_modulus, NAN, "bending modulus"},
                  {&own.cells.inner_viscosity, -1, "inner viscosity is -1"},
                  {&own.cells.contact.range, 600, "half of the box"},
                  {&own.cells.contact.strength, INFINITY, "strength of contact"},
                  {own.points[COARSE + 7].at, NAN, "vertex 7 of cell 1"}};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        double kept = *faults[i].place;
        *faults[i].place = faults[i].value;
        ASSERT_FAILS(rig_start(&own, NULL), SLUICE_ERROR_INPUT, faults[i].words);
        *faults[i].place = kept;
    }
    own.cells.count = INT64_MAX;
    ASSERT_FAILS(rig_start(&own, NULL), SLUICE_ERROR_INPUT, "there must be from 1 to");
    rig_free(&own);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {TEST_CASE(forces_are_gradients_with_no_net_force_or_torque),
                                      TEST_CASE(a_sphere_bends_with_eight_pi_kappa),
                                      TEST_CASE(an_inflated_sphere_holds_laplaces_pressure),
                                      TEST_CASE(a_mesh_wound_inside_out_feels_the_same),
                                      TEST_CASE(the_stiffness_bounds_a_stable_step),
                                      TEST_CASE(an_ellipsoid_is_measured),
                                      TEST_CASE(bad_settings_are_refused_by_name)};
    return run_in_context(argc, argv, &context, cases, sizeof cases / sizeof *cases);
}
