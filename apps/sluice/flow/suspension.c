#include "suspension.h"

#include "cell_files.h"
#include "program.h"
#include "simulation/room.h"

#include <math.h>
#include <order.h>
#include <stdlib.h>
#include <string.h>

static int64_t coordinates_of(const study_cells *cells) {
    return cells->suspension.count * cells->suspension.mesh.vertex_count * AXES;
}

static sluice_status take_cells_room(flow_study *study) {
    study_cells *cells = &study->cells;
    int64_t count = cells->suspension.count, values = coordinates_of(cells);
    int64_t measures = count * (int64_t)(sizeof *cells->measures / sizeof(double));
    /* The spare room holds the triangles too, of which there are under two for each vertex on a
     * sphere, but more on a ring. */
    int64_t spare = count * AXES * cells->suspension.mesh.triangle_count / 2 + values;
    SLUICE_TRY(
        take_room(study->run, "the cells", 2 * values + spare + measures, &cells->positions));
    cells->guess = cells->positions + values;
    cells->spare = cells->guess + values;
    cells->measures = (sluice_cell_measures *)(cells->spare + spare);
    cells->suspension.positions = cells->positions;
    if (count == 1)
        JOB_ALLOCATE(study->run, cells->pull, values);
    return SLUICE_OK;
}

static sluice_status place_at_centre(flow_study *study) {
    study_cells *cells = &study->cells;
    const sluice_mesh *mesh = &cells->suspension.mesh;
    int turn = (int)value_of(study, CELL_AXIS) % AXES;
    cells->suspension.count = 1;
    SLUICE_TRY(take_cells_room(study));
    for (int64_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        for (int own = 0; own < AXES; own++) {
            int axis = (own + turn) % AXES;
            cells->positions[AXES * vertex + axis] =
                mesh->vertices[AXES * vertex + own] - cells->rest.centre[own] +
                (double)study->setup.shape[axis] * study->setup.spacing / 2;
        }
    return SLUICE_OK;
}

static sluice_status seed(flow_study *study) {
    study_cells *cells = &study->cells;
    int axis = (int)value_of(study, CELL_AXIS);
    const sluice_seeding seeding = {value_of(study, FLOW_HAEMATOCRIT),
                                    (int64_t)value_of(study, CELL_COUNT), study->stamp.seed,
                                    axis != ALONG_ANY, axis % AXES};
    double *seeded = NULL;
    SLUICE_TRY(sluice_seed_cells(&study->setup, &cells->suspension.mesh, &seeding,
                                 &cells->suspension.count, &seeded));
    sluice_status status =
        cells->suspension.count > 0
            ? take_cells_room(study)
            : REFUSAL("haematocrit is %g, which is not one cell here; raise it, or the length",
                      seeding.haematocrit);
    if (status == SLUICE_OK)
        memcpy(cells->positions, seeded, coordinates_of(cells) * sizeof *seeded);
    free(seeded);
    return status;
}

/* Vertices that tie with the last of a grip are in it, so that a symmetric cell is not turned. */
static void grip_ends(const flow_study *study) {
    const study_cells *cells = &study->cells;
    int64_t count = cells->suspension.mesh.vertex_count;
    int64_t gripped = (int64_t)ceil(value_of(study, FLOW_GRIP) * (double)count);
    for (int sign = -1; sign <= 1; sign += 2) {
        for (int64_t i = 0; i < count; i++)
            cells->spare[i] = sign * cells->positions[AXES * i + AXIS_X];
        qsort(cells->spare, count, sizeof(double), by_rising_real);
        double edge = cells->spare[count - gripped] - 1e-9 * cells->rest.radius;
        int64_t held = gripped;
        while (held < count && cells->spare[count - held - 1] >= edge)
            held++;
        for (int64_t i = 0; i < count; i++)
            if (sign * cells->positions[AXES * i + AXIS_X] >= edge)
                cells->pull[AXES * i + AXIS_X] += sign / (double)held;
    }
}

static sluice_status apply_force(flow_study *study) {
    study_cells *cells = &study->cells;
    double force = value_of(study, FLOW_FORCE), *forces = NULL;
    if (cells->pull && !study->resumed)
        grip_ends(study);
    if (force == 0)
        return SLUICE_OK;
    if (!cells->pull)
        return REFUSAL("force is %g, which pulls one cell, but there are %lld; set it to 0", force,
                       (long long)cells->suspension.count);
    JOB_ALLOCATE(study->run, forces, coordinates_of(cells));
    for (int64_t i = 0; i < coordinates_of(cells); i++)
        forces[i] = force * cells->pull[i];
    cells->suspension.external_forces = forces;
    return SLUICE_OK;
}

static void choose_material(flow_study *study) {
    sluice_suspension *cells = &study->cells.suspension;
    cells->membrane = (sluice_membrane){
        (int)value_of(study, MEMBRANE_LAW),        value_of(study, MEMBRANE_SHEAR_MODULUS),
        value_of(study, MEMBRANE_AREA_MODULUS),    value_of(study, MEMBRANE_BENDING_MODULUS),
        value_of(study, MEMBRANE_KEEPS_AREA) != 0, value_of(study, MEMBRANE_KEEPS_VOLUME) != 0};
    cells->contact =
        (sluice_contact){value_of(study, CONTACT_RANGE), value_of(study, CONTACT_STRENGTH)};
    cells->inner_viscosity = value_of(study, CELL_VISCOSITY);
}

sluice_status make_suspension(flow_study *study) {
    if (!study->setup.cells)
        return apply_force(study);
    choose_material(study);
    if (study->cells.file) {
        SLUICE_TRY(take_cells_room(study));
        SLUICE_TRY(load_cells(study));
    } else if (value_of(study, FLOW_HAEMATOCRIT) == 0 && value_of(study, CELL_COUNT) == 1) {
        SLUICE_TRY(place_at_centre(study));
    } else {
        SLUICE_TRY(seed(study));
    }
    return apply_force(study);
}
