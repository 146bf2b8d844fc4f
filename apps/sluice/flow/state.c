#include "state.h"

#include "cell_files.h"
#include "domain.h"
#include "grids.h"
#include "program.h"
#include "slabs.h"

#include <math.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <stdlib.h>
#include <string.h>

#define SURFACE_VERTICES "/state/surface/vertices"
#define SURFACE_TRIANGLES "/state/surface/triangles"

/* The fields of the state: these, the library's own, and last any vessel. */
enum { CENTRED_VELOCITY, TRUE_PRESSURE, FIRST_OWN };

/* ParaView's x is the axis that is fastest in the file, so under --order fortran it is our z. */
static bool is_reversed(const flow_study *study) {
    return job_options(study->run)->input.order == SLUICE_ORDER_FORTRAN;
}

static int shown_axis(const flow_study *study, int component) {
    return is_reversed(study) ? component : AXIS_X - component;
}

/* Into one component of `to`, or with 0 into a scalar. */
static sluice_status place_slab(sluice_array *slab, double scale, sluice_tile to, int component) {
    sluice_tile from;
    sluice_hold *hold = NULL;
    SLUICE_TRY(sluice_array_acquire(slab, NULL, SLUICE_READ, &from, &hold));
    to.data = (double *)to.data + component * to.strides[AXES];
    for (int64_t k = 0; k < from.shape[AXIS_Z]; k++)
        for (int64_t j = 0; j < from.shape[AXIS_Y]; j++)
            for (int64_t i = 0; i < from.shape[AXIS_X]; i++)
                *tile_value(&to, k, j, i) = scale * *tile_value(&from, k, j, i);
    sluice_array_release(hold);
    return SLUICE_OK;
}

/* `grid` has its axes in the library's order, and any components last. */
static sluice_status view_slab(const flow_study *study, int64_t step, const sluice_box *box,
                               sluice_array **slabs, sluice_array *grid) {
    bool is_vector = sluice_array_extent(grid)->rank > AXES;
    const sluice_extent extent = {
        SLUICE_F64, AXES, {box->hi[AXIS_Z] - box->lo[AXIS_Z], box->hi[AXIS_Y], box->hi[AXIS_X]}};
    for (int field = 0; field <= SLUICE_PRESSURE; field++)
        if (is_vector == (field < SLUICE_PRESSURE))
            SLUICE_TRY(sluice_array_scratch(job_context(study->run), &extent, &slabs[field]));
    const sluice_flow_sample sample = {{box->lo[AXIS_Z] * step}, {step, step, step}, true};
    SLUICE_TRY(sluice_flow_export(study->flow, &sample, slabs));
    sluice_tile tile;
    sluice_hold *hold = NULL;
    SLUICE_TRY(sluice_array_acquire(grid, box, SLUICE_WRITE, &tile, &hold));
    sluice_status status =
        is_vector ? SLUICE_OK : place_slab(slabs[SLUICE_PRESSURE], study->setup.density, tile, 0);
    for (int component = 0; is_vector && component < AXES && status == SLUICE_OK; component++)
        status = place_slab(slabs[shown_axis(study, component)], 1, tile, component);
    sluice_array_release(hold);
    return status;
}

static sluice_status view_field(const flow_study *study, int64_t step, sluice_array *grid) {
    const int64_t *shape = sluice_array_extent(grid)->shape;
    const int64_t planes = planes_a_slab(study->run, shape);
    sluice_status status = SLUICE_OK;
    for (int64_t first = 0; first < shape[AXIS_Z] && status == SLUICE_OK; first += planes) {
        sluice_array *slabs[SLUICE_FLOW_FIELD_COUNT] = {0};
        const sluice_box box = {
            {first}, {least(first + planes, shape[AXIS_Z]), shape[AXIS_Y], shape[AXIS_X], AXES}};
        status = view_slab(study, step, &box, slabs, grid);
        for (int field = 0; field <= SLUICE_PRESSURE; field++)
            status = destroy_after(status, slabs[field]);
    }
    return status;
}

static sluice_status view_velocity(const flow_study *study, int64_t step, sluice_array *vectors) {
    sluice_array *view = NULL;
    SLUICE_TRY(
        sluice_array_view(vectors, NULL, is_reversed(study) ? (int[]){1, 2, 3, 0} : NULL, &view));
    return destroy_after(view_field(study, step, view), view);
}

static int own_fields(const flow_study *study) {
    return has_vessel(study) ? SLUICE_FLOW_FIELD_COUNT : SLUICE_HOLD_Z;
}

static sluice_status export_fields(void *data, int64_t step, sluice_array *const *arrays) {
    const flow_study *study = data;
    sluice_array *own[SLUICE_FLOW_FIELD_COUNT] = {0};
    sluice_array *vessel = has_vessel(study) ? arrays[FIRST_OWN + own_fields(study)] : NULL;
    memcpy((void *)own, (const void *)(arrays + FIRST_OWN), own_fields(study) * sizeof(void *));
    if (own[0])
        SLUICE_TRY(sluice_flow_export(study->flow, NULL, own));
    if (arrays[CENTRED_VELOCITY])
        SLUICE_TRY(view_velocity(study, step, arrays[CENTRED_VELOCITY]));
    if (arrays[TRUE_PRESSURE])
        SLUICE_TRY(view_field(study, step, arrays[TRUE_PRESSURE]));
    return vessel ? copy_grid(study->run, study->vessel, step, vessel) : SLUICE_OK;
}

/* `values` are in the file's order, which has rows of three either way. */
static sluice_status write_rows(const flow_study *study, const char *path, sluice_type type,
                                int64_t count, const void *values, sluice_output *output) {
    bool reversed = is_reversed(study);
    const sluice_extent extent = {type, 2, {reversed ? 3 : count, reversed ? count : 3}};
    return sluice_output_write(output, path, &extent, values);
}

static int64_t place_in_rows(const flow_study *study, int64_t count, int64_t row, int column) {
    return is_reversed(study) ? column * count + row : 3 * row + column;
}

/* All the cells as one mesh, each moved by whole periods until its centre is in the box. */
static sluice_status save_surface(const flow_study *study, sluice_output *output) {
    const study_cells *cells = &study->cells;
    const sluice_mesh *mesh = &cells->suspension.mesh;
    int64_t vertices = cells->suspension.count * mesh->vertex_count;
    int64_t triangles = cells->suspension.count * mesh->triangle_count;
    for (int64_t i = 0; i < vertices; i++)
        for (int column = 0; column < AXES; column++) {
            int axis = shown_axis(study, column);
            double side = (double)study->setup.shape[axis] * study->setup.spacing;
            double periods = floor(cells->measures[i / mesh->vertex_count].centre[axis] / side);
            cells->spare[place_in_rows(study, vertices, i, column)] =
                cells->positions[AXES * i + axis] - periods * side;
        }
    SLUICE_TRY(write_rows(study, SURFACE_VERTICES, SLUICE_F64, vertices, cells->spare, output));
    int32_t *corners = (int32_t *)cells->spare;
    for (int64_t i = 0; i < triangles; i++)
        for (int corner = 0; corner < 3; corner++)
            corners[place_in_rows(study, triangles, i, corner)] =
                mesh->triangles[3 * (i % mesh->triangle_count) + corner] +
                (int32_t)(i / mesh->triangle_count * mesh->vertex_count);
    return write_rows(study, SURFACE_TRIANGLES, SLUICE_I32, triangles, corners, output);
}

sluice_status read_profile(const flow_study *study, int axis, double *values) {
    const int64_t *shape = study->setup.shape;
    int across = AXIS_X - axis;
    sluice_extent extent = {SLUICE_F64, AXES, {1, 1, 1}};
    sluice_flow_sample sample = {{shape[AXIS_Z] / 2, shape[AXIS_Y] / 2, shape[AXIS_X] / 2},
                                 .for_viewing = shape[across] % 2 || has_vessel(study)};
    sample.first[axis] = 0;
    extent.shape[axis] = shape[axis];
    sluice_array *line[SLUICE_FLOW_FIELD_COUNT] = {0};
    SLUICE_TRY(sluice_array_wrap(job_context(study->run), &extent, values, NULL, SLUICE_READ_WRITE,
                                 &line[across]));
    return destroy_after(sluice_flow_export(study->flow, &sample, line), line[across]);
}

static sluice_status save_profile(const flow_study *study, int axis, const char *places,
                                  const char *speeds, sluice_output *output) {
    int64_t count = study->setup.shape[axis];
    double *values = calloc(2 * count, sizeof *values);
    if (!values)
        return out_of_memory();
    for (int64_t i = 0; i < count; i++)
        values[count + i] = place_of(&study->setup, i);
    sluice_status status = read_profile(study, axis, values);
    if (status == SLUICE_OK)
        status = sluice_output_write_list(output, speeds, SLUICE_F64, count, values);
    if (status == SLUICE_OK)
        status = sluice_output_write_list(output, places, SLUICE_F64, count, values + count);
    free(values);
    return status;
}

static sluice_status save_rest(void *data, bool for_resuming, sluice_output *output) {
    const flow_study *study = data;
    const study_cells *cells = &study->cells;
    if (for_resuming) {
        SLUICE_TRY(save_profile(study, AXIS_Z, "/state/profiles/z", "/state/profiles/u", output));
        SLUICE_TRY(save_profile(study, AXIS_X, "/state/profiles/x", "/state/profiles/w", output));
    }
    if (!study->setup.cells)
        return SLUICE_OK;
    SLUICE_TRY(
        sluice_flow_read_cells(study->flow, cells->positions, cells->guess, cells->measures));
    SLUICE_TRY(save_surface(study, output));
    return for_resuming ? save_cells(study, true, output) : SLUICE_OK;
}

void describe_flow_state(flow_study *study, model_state *state) {
    const sluice_suspension *cells = &study->cells.suspension;
    int64_t vertices = cells->count * cells->mesh.vertex_count;
    *state = (model_state){
        .spacing = study->setup.spacing,
        .fields = {{"/state/velocity", SLUICE_F64, true}, {"/state/pressure", SLUICE_F64, false}},
        .field_count = FIRST_OWN,
        .export = export_fields,
        .fields_of = study,
        .hidden = ((1U << own_fields(study)) - 1) << FIRST_OWN,
        .derived = (1U << FIRST_OWN) - 1,
        .save_rest = save_rest,
        .rest_bytes = 4 * vertices * AXES * (int64_t)sizeof(double),
        .surface = {SURFACE_VERTICES, SURFACE_TRIANGLES, vertices,
                    cells->count * cells->mesh.triangle_count}};
    memcpy(state->shape, study->setup.shape, sizeof state->shape);
    for (int field = 0; field < own_fields(study); field++)
        state->fields[state->field_count++] =
            (sluice_xdmf_field){flow_datasets[field], SLUICE_F64, false};
    if (has_vessel(study))
        state->fields[state->field_count++] =
            (sluice_xdmf_field){vessel_dataset(study), SLUICE_F64, false};
}
