#include "rig.h"

#include <sizes.h>
#include <stdlib.h>
#include <string.h>

sluice_context *context;

rig rig_of(bool is_red_cell, double radius, int64_t vertex_count, int64_t count) {
    vec3 *points = calloc(2 * count * vertex_count, sizeof *points);
    if (!points)
        abort();
    rig made = {{.membrane = {SLUICE_SKALAK, 5, 250}, .count = count, .positions = points->at},
                .points = points,
                .forces = points + count * vertex_count};
    ASSERT_OK((is_red_cell ? sluice_mesh_red_cell : sluice_mesh_sphere)(radius, vertex_count,
                                                                        &made.cells.mesh));
    for (int64_t cell = 0; cell < count; cell++)
        memcpy(points + cell * vertex_count, made.cells.mesh.vertices,
               vertex_count * sizeof *points);
    return made;
}

void rig_free(rig *own) {
    membranes_destroy(own->model);
    sluice_mesh_free(&own->cells.mesh);
    free(own->points);
}

sluice_status rig_start(rig *own, const flow_box *box) {
    static const flow_box large = {{1000, 1000, 1000}, .spacing = 1};
    membranes_destroy(own->model);
    return membranes_create(context, &own->cells, box ? box : &large, &own->model);
}

static sluice_array *wrap_vectors(const rig *own, vec3 *values) {
    sluice_extent extent = {SLUICE_F64, 3, {own->cells.count, own->cells.mesh.vertex_count, 3}};
    sluice_array *array;
    ASSERT_OK(sluice_array_wrap(context, &extent, values, NULL, SLUICE_READ_WRITE, &array));
    return array;
}

/* Small tasks would otherwise all stay on the CPU. */
static sluice_sequence *open_sequence(void) {
    sluice_sequence *sequence;
    ASSERT_OK(sluice_sequence_create(context, &sequence));
    sluice_group_begin(sequence, ~1U);
    return sequence;
}

static void finish(sluice_sequence *sequence, sluice_array *positions, sluice_array *result) {
    ASSERT_OK(sluice_sequence_destroy(sequence));
    ASSERT_OK(sluice_array_destroy(positions));
    ASSERT_OK(sluice_array_destroy(result));
}

void find_rig_forces(rig *own) {
    sluice_array *positions = wrap_vectors(own, own->points),
                 *forces = wrap_vectors(own, own->forces);
    sluice_sequence *sequence = open_sequence();
    membranes_forces(own->model, sequence, positions, forces);
    membranes_add_contact(own->model, sequence, positions, forces);
    finish(sequence, positions, forces);
}

void measure_rig(rig *own, sluice_cell_measures *measures) {
    sluice_extent extent = {SLUICE_F64, 2, {own->cells.count, CELL_MEASURE_COUNT}};
    sluice_array *positions = wrap_vectors(own, own->points), *result;
    ASSERT_OK(sluice_array_wrap(context, &extent, measures, NULL, SLUICE_READ_WRITE, &result));
    sluice_sequence *sequence = open_sequence();
    membranes_measure(own->model, sequence, positions, result);
    finish(sequence, positions, result);
}

void move_cell(rig *own, int64_t cell, vec3 by) {
    int64_t size = own->cells.mesh.vertex_count;
    for (int64_t v = cell * size; v < (cell + 1) * size; v++)
        own->points[v] = plus(own->points[v], by);
}

vec3 random_vector(uint64_t *state) {
    vec3 made;
    for (int d = 0; d < 3; d++)
        made.at[d] = (double)random_below(state, 1 << 21) / (1 << 20) - 1;
    return made;
}
