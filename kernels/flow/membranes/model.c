#include "model.h"

#include "space.h"

#include <out_of_memory.h>
#include <philox.h>
#include <stdlib.h>
#include <string.h>

static sluice_status check_amount(const char *name, double value) {
    return value >= 0 && isfinite(value)
               ? SLUICE_OK
               : REFUSE("the cells' %s is %g: it must be finite and not negative", name, value);
}

static sluice_status check_material(const sluice_suspension *cells) {
    const sluice_membrane *given = &cells->membrane;
    if (given->law != SLUICE_SKALAK && given->law != SLUICE_NEO_HOOKEAN)
        return REFUSE("the membrane's law is %d: it must be Skalak or neo-Hookean", given->law);
    if (!(given->shear_modulus > 0 && isfinite(given->shear_modulus)))
        return REFUSE("the cells' shear modulus is %g: it must be positive", given->shear_modulus);
    if (given->law == SLUICE_SKALAK &&
        !(given->area_modulus >= given->shear_modulus && isfinite(given->area_modulus)))
        return REFUSE("the cells' area modulus is %g: Skalak's law needs at least the shear "
                      "modulus, %g",
                      given->area_modulus, given->shear_modulus);
    SLUICE_TRY(check_amount("bending modulus", given->bending_modulus));
    SLUICE_TRY(check_amount("inner viscosity", cells->inner_viscosity));
    SLUICE_TRY(check_amount("range of contact", cells->contact.range));
    return check_amount("strength of contact", cells->contact.strength);
}

/* The penalties are about as stiff as they can be before their own modes, which are smooth, shorten
 * the time step that the mesh's shortest waves allow. */
static void choose_material(membranes *own, const sluice_membrane *given) {
    const double volume_ratio = 4, whole_area_ratio = 2.5, least_area_ratio = 50;
    const sluice_mesh_size *size = &own->rest.size;
    double shear = given->shear_modulus;
    double area_modulus = given->law == SLUICE_SKALAK ? given->area_modulus : 3 * shear;
    double wave = shear + fmax(area_modulus, given->keeps_area ? least_area_ratio * shear : 0);
    double vertex_area = size->area / (double)own->rest.mesh.vertex_count;
    own->stuff =
        (material){.is_skalak = given->law == SLUICE_SKALAK,
                   .shear = shear,
                   .dilation = (area_modulus / shear - 1) / 2,
                   .bending = given->bending_modulus,
                   .area_penalty = given->keeps_area * (whole_area_ratio * wave - area_modulus),
                   .volume_penalty = given->keeps_volume * volume_ratio * wave * size->volume /
                                     (size->area * vertex_area),
                   .rest_area = size->area,
                   .rest_volume = size->volume};
    own->facts.wave_modulus = wave;
}

static sluice_status choose_contact(membranes *own, sluice_contact law) {
    const sluice_mesh_size *size = &own->rest.size;
    law.range = law.range > 0 ? law.range : size->mean_edge;
    for (int d = 0; d < 3; d++)
        if (2 * law.range > own->box.lengths[d])
            return REFUSE("the range of contact is %g: it must be at most half of the box, which "
                          "is %g along %c",
                          law.range, own->box.lengths[d], "zyx"[d]);
    /* Contact is made as stiff as the mesh. A third of the vertices in range counts, since most
     * are far, and both cells give way. */
    double in_range =
        M_PI * law.range * law.range * (double)own->rest.mesh.vertex_count / size->area;
    double stiffness_per_strength = 4 * fmax(1, in_range / 3) / law.range;
    if (law.strength == 0)
        law.strength = own->facts.wave_modulus / stiffness_per_strength;
    own->facts.contact = law;
    own->facts.wave_modulus = fmax(own->facts.wave_modulus, law.strength * stiffness_per_strength);
    return SLUICE_OK;
}

static void fill_tables(const surface *rest, void *memory) {
    mesh_tables tables = tables_at(memory, &rest->mesh);
    rest_corner *corners = memory;
    memcpy((void *)tables.starts, rest->starts, (tables.vertex_count + 1) * sizeof(int32_t));
    memcpy((void *)tables.rings, rest->rings, 3 * rest->mesh.triangle_count * sizeof(int32_t));
    for (int64_t v = 0; v < tables.vertex_count; v++) {
        int32_t end = rest->starts[v + 1], before = rest->rings[end - 1];
        for (int32_t k = rest->starts[v]; k < end; before = rest->rings[k++]) {
            vec3 a = minus(rest->points[before], rest->points[v]);
            vec3 b = minus(rest->points[rest->rings[k]], rest->points[v]);
            double doubled = norm(cross(a, b)), square = doubled * doubled;
            corners[k] = (rest_corner){dot(b, b) / square, -dot(a, b) / square, dot(a, a) / square,
                                       doubled / 2};
        }
    }
}

/* By the power method, on differences of the forces. */
static sluice_status find_stiffness(membranes *own) {
    const int rounds = 40;
    const double nudge = 1e-6 * own->rest.size.mean_edge;
    int64_t count = own->rest.mesh.vertex_count;
    vec3 *moved = calloc(1, 3 * count * sizeof(vec3) + force_workspace(count, 1));
    if (!moved)
        return out_of_memory();
    vec3 *at_rest = moved + count, *change = at_rest + count;
    executor here = {&(sluice_call){.workspace = change + count, .threads = 1}, false};
    force_parameters given = {tables_at(own->table_memory, &own->rest.mesh), own->stuff,
                              .positions = own->rest.points, .forces = at_rest};
    sluice_status status = find_forces(here, given, 1);
    given.positions = moved;
    given.forces = change;
    for (int64_t v = 0; v < count; v++) {
        uint32_t words[PHILOX_WORDS];
        philox(0, v, 0, words);
        change[v] = vec3_of((int32_t)words[0], (int32_t)words[1], (int32_t)words[2]);
    }
    for (int round = 0; status == SLUICE_OK && round <= rounds; round++) {
        double squares = 0;
        for (int64_t v = 0; v < count; v++)
            squares += dot(change[v], change[v]);
        own->facts.stiffness = sqrt(squares) / nudge;
        for (int64_t v = 0; v < count; v++)
            moved[v] = plus_times(own->rest.points[v], 1 / own->facts.stiffness, change[v]);
        status = find_forces(here, given, 1);
        for (int64_t v = 0; v < count; v++)
            change[v] = minus(change[v], at_rest[v]);
    }
    free(moved);
    return status;
}

static sluice_status build(membranes *own, sluice_context *context,
                           const sluice_suspension *cells) {
    SLUICE_TRY(surface_create(&cells->mesh, &own->rest));
    SLUICE_TRY(check_vertex_values(cells));
    SLUICE_TRY(check_material(cells));
    const sluice_mesh *mesh = &own->rest.mesh;
    own->facts = (membrane_facts){*mesh, .size = own->rest.size};
    choose_material(own, &cells->membrane);
    SLUICE_TRY(choose_contact(own, cells->contact));
    own->table_memory = malloc(table_bytes(mesh));
    if (!own->table_memory)
        return out_of_memory();
    fill_tables(&own->rest, own->table_memory);
    SLUICE_TRY(find_stiffness(own));
    SLUICE_TRY(sluice_array_wrap(context, &(sluice_extent){SLUICE_U8, 1, {table_bytes(mesh)}},
                                 own->table_memory, NULL, SLUICE_READ, &own->tables));
    return sluice_array_wrap(context, &(sluice_extent){SLUICE_I32, 2, {mesh->triangle_count, 3}},
                             mesh->triangles, NULL, SLUICE_READ, &own->facts.triangles);
}

sluice_status membranes_create(sluice_context *context, const sluice_suspension *cells,
                               const flow_box *box, membranes **made) {
    membranes *own = *made = calloc(1, sizeof *own);
    if (!own)
        return out_of_memory();
    own->box = sides_of(box);
    sluice_status status = build(own, context, cells);
    if (status != SLUICE_OK) {
        membranes_destroy(own);
        *made = NULL;
    }
    return status;
}

void membranes_destroy(membranes *own) {
    if (!own)
        return;
    sluice_array_destroy(own->facts.triangles);
    sluice_array_destroy(own->tables);
    free(own->table_memory);
    surface_free(&own->rest);
    free(own);
}

const membrane_facts *membranes_describe(const membranes *own) {
    return &own->facts;
}
