#include "cell_files.h"

#include "grids.h"
#include "program.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MESH CELLS_GROUP "/mesh"
#define POSITIONS CELLS_GROUP "/positions"
#define GUESS CELLS_GROUP "/guess"
#define PULL CELLS_GROUP "/pull"

enum { MAX_MESH_ROWS = 1 << 20 };

/* Between the files' order and the library's. They may be one array. */
static void reverse_points(const double *from, int64_t count, double *to) {
    for (int64_t i = 0; i < AXES * count; i += AXES) {
        double first = from[i];
        to[i] = from[i + 2];
        to[i + 1] = from[i + 1];
        to[i + 2] = first;
    }
}

/* The last of its `rank` axes must have three members. */
static sluice_status find_shape(job *run, const char *role, sluice_input *file, const char *path,
                                int rank, int64_t *shape) {
    sluice_dataset_info found;
    const sluice_dataset_info *info = &found;
    SLUICE_TRY(sluice_input_describe(file, path, rank, &found));
    memcpy(shape, found.shape, rank * sizeof *shape);
    if (role)
        SLUICE_TRY(job_adopt_input(run, role, &found, &info));
    else
        sluice_dataset_info_free(&found);
    if (shape[rank - 1] == AXES && shape[rank - 2] <= MAX_MESH_ROWS)
        return SLUICE_OK;
    return REFUSAL("%s:%s is %s, but must be %sN x 3, with N up to %d; check --order",
                   sluice_input_file(file), path, format_shape(rank, shape).text,
                   rank == 2 ? "" : "CELLS x ", MAX_MESH_ROWS);
}

static sluice_status read_rows(const flow_study *study, sluice_input *file, const char *group,
                               const char *name, int64_t *count, double **rows) {
    const char *path = NULL;
    sluice_extent extent;
    SLUICE_TRY(job_format(study->run, &path, "%s/%s", group, name));
    SLUICE_TRY(find_shape(study->run, study->resumed ? NULL : name, file, path, 2, extent.shape));
    SLUICE_TRY(sluice_input_read(file, path, 2, SLUICE_F64, &extent, (void **)rows));
    *count = extent.shape[0];
    return job_own_memory(study->run, *rows);
}

/* A closed mesh uses every vertex, so one that counts from 1 is never taken for another. */
static sluice_status take_corners(job *run, const double *corners, sluice_mesh *mesh) {
    int64_t count = 3 * mesh->triangle_count;
    double lowest = INFINITY, highest = 0;
    for (int64_t i = 0; i < count; i++) {
        if (corners[i] != floor(corners[i]) || fabs(corners[i]) > INT32_MAX)
            return REFUSAL("triangle %" PRId64 " has the corner %g; give the number of a vertex",
                           i / 3, corners[i]);
        lowest = fmin(lowest, corners[i]);
        highest = fmax(highest, corners[i]);
    }
    int32_t *triangles = NULL, base = lowest == 1 && highest == (double)mesh->vertex_count;
    JOB_ALLOCATE(run, triangles, count);
    for (int64_t i = 0; i < count; i++)
        triangles[i] = (int32_t)corners[i] - base;
    mesh->triangles = triangles;
    return SLUICE_OK;
}

static sluice_status read_mesh(flow_study *study, sluice_input *file, const char *group) {
    sluice_mesh *mesh = &study->cells.suspension.mesh;
    double *vertices = NULL, *corners = NULL;
    SLUICE_TRY(read_rows(study, file, group, "vertices", &mesh->vertex_count, &vertices));
    SLUICE_TRY(read_rows(study, file, group, "triangles", &mesh->triangle_count, &corners));
    reverse_points(vertices, mesh->vertex_count, vertices);
    mesh->vertices = vertices;
    SLUICE_TRY(explain(sluice_input_file(file), take_corners(study->run, corners, mesh)));
    return explain(sluice_input_file(file), sluice_mesh_check(mesh, &study->cells.rest));
}

static sluice_status read_given_mesh(flow_study *study) {
    static const char *const groups[] = {"", "/mesh", MESH, NULL};
    sluice_input *file = NULL;
    const char *group = NULL;
    SLUICE_TRY(job_open_file(study->run, study->keys[MESH_FILE], &file));
    SLUICE_TRY(find_group(study->run, file, groups, "vertices", &group));
    return read_mesh(study, file, group);
}

static sluice_status free_mesh(void *mesh) {
    sluice_mesh_free(mesh);
    return SLUICE_OK;
}

static sluice_status make_mesh(flow_study *study) {
    sluice_mesh *mesh = &study->cells.suspension.mesh;
    double shape = value_of(study, CELL_SHAPE), radius = value_of(study, CELL_RADIUS);
    int64_t vertices = (int64_t)value_of(study, CELL_VERTICES);
    if (shape == NO_CELLS)
        return REFUSAL("the cells have no shape; give a --mesh, or --set cell.shape=red-cell");
    SLUICE_TRY(explain("cell.vertices", shape == SPHERES
                                            ? sluice_mesh_sphere(radius, vertices, mesh)
                                            : sluice_mesh_red_cell(radius, vertices, mesh)));
    SLUICE_TRY(job_keep(study->run, free_mesh, mesh));
    return sluice_mesh_check(mesh, &study->cells.rest);
}

static sluice_status find_given_positions(flow_study *study) {
    static const char *const groups[] = {"", "/cells", CELLS_GROUP, NULL};
    study_cells *cells = &study->cells;
    const char *group = NULL;
    SLUICE_TRY(job_open_file(study->run, study->keys[CELLS_FILE], &cells->file));
    SLUICE_TRY(find_group(study->run, cells->file, groups, "positions", &group));
    cells->dataset = group;
    if (*group && sluice_input_find(cells->file, group) != SLUICE_OBJECT_GROUP)
        return SLUICE_OK;
    return job_format(study->run, &cells->dataset, "%s/positions", group);
}

/* Cells in a file may have theirs beside them. */
static sluice_status find_mesh(flow_study *study) {
    const study_cells *cells = &study->cells;
    if (study->keys[MESH_FILE] && !study->resumed)
        return explain("--mesh", read_given_mesh(study));
    const char *beside = NULL, *dataset = cells->dataset;
    if (!cells->file)
        return make_mesh(study);
    SLUICE_TRY(
        job_format(study->run, &beside, "%.*smesh", (int)(basename(dataset) - dataset), dataset));
    if (sluice_input_find(cells->file, beside) == SLUICE_OBJECT_GROUP)
        return read_mesh(study, cells->file, beside);
    SLUICE_TRY(sluice_input_check(cells->file));
    return make_mesh(study);
}

static bool asks_for_cells(const flow_study *study) {
    bool has_shape = value_of(study, CELL_SHAPE) != NO_CELLS || study->keys[MESH_FILE];
    bool has_share = value_of(study, FLOW_HAEMATOCRIT) > 0;
    return (has_share && (has_shape || differs_from_case(study, FLOW_HAEMATOCRIT))) ||
           (value_of(study, CELL_COUNT) > 0 && (has_shape || differs_from_case(study, CELL_COUNT)));
}

sluice_status describe_cells(flow_study *study) {
    study_cells *cells = &study->cells;
    if (study->resumed && sluice_input_find(study->resumed, POSITIONS) != SLUICE_OBJECT_NONE) {
        cells->file = study->resumed;
        cells->dataset = POSITIONS;
    } else if (study->keys[CELLS_FILE] && !study->resumed) {
        SLUICE_TRY(explain("--cells", find_given_positions(study)));
    } else if (study->resumed || !asks_for_cells(study)) {
        return SLUICE_OK;
    }
    study->setup.cells = &cells->suspension;
    int64_t shape[3] = {0};
    if (cells->file)
        SLUICE_TRY(find_shape(study->run, study->resumed ? NULL : "cells", cells->file,
                              cells->dataset, 3, shape));
    SLUICE_TRY(find_mesh(study));
    if (2 * cells->rest.radius < study->setup.spacing)
        return REFUSAL("a cell is %g wide, which is less than the grid's spacing of %g; give its "
                       "size in um, or raise the resolution",
                       2 * cells->rest.radius, study->setup.spacing);
    if (!cells->file)
        return SLUICE_OK;
    cells->suspension.count = shape[0];
    if (shape[0] > 0 && shape[1] == cells->suspension.mesh.vertex_count)
        return SLUICE_OK;
    return REFUSAL("%s:%s has %" PRId64 " cells of %" PRId64 " vertices, and the mesh has %" PRId64
                   "; give at least one cell, and its own mesh with --mesh",
                   sluice_input_file(cells->file), cells->dataset, shape[0], shape[1],
                   cells->suspension.mesh.vertex_count);
}

static sluice_extent extent_of_points(const study_cells *cells) {
    const sluice_suspension *all = &cells->suspension;
    return (sluice_extent){SLUICE_F64, 3, {all->count, all->mesh.vertex_count, AXES}};
}

static sluice_status load_points(const study_cells *cells, const char *path, double *points) {
    const sluice_extent wanted = extent_of_points(cells);
    sluice_extent extent;
    void *values = NULL;
    SLUICE_TRY(sluice_input_read(cells->file, path, 3, SLUICE_F64, &extent, &values));
    bool fits = memcmp(extent.shape, wanted.shape, 3 * sizeof extent.shape[0]) == 0;
    if (fits)
        reverse_points(values, extent.shape[0] * extent.shape[1], points);
    free(values);
    return fits ? SLUICE_OK
                : REFUSAL("%s:%s is not shaped like the positions; give a file as it was written",
                          sluice_input_file(cells->file), path);
}

sluice_status load_cells(flow_study *study) {
    study_cells *cells = &study->cells;
    SLUICE_TRY(load_points(cells, cells->dataset, cells->positions));
    if (!study->resumed)
        return SLUICE_OK;
    if (study->setup.resumes.step > 0)
        cells->suspension.guess = cells->guess;
    SLUICE_TRY(load_points(cells, GUESS, cells->guess));
    return cells->pull ? load_points(cells, PULL, cells->pull) : SLUICE_OK;
}

static sluice_status save_points(const study_cells *cells, const char *path, const double *points,
                                 sluice_output *output) {
    const sluice_extent extent = extent_of_points(cells);
    reverse_points(points, extent.shape[0] * extent.shape[1], cells->spare);
    return sluice_output_write(output, path, &extent, cells->spare);
}

sluice_status save_cells(const flow_study *study, bool for_resuming, sluice_output *output) {
    const study_cells *cells = &study->cells;
    const sluice_mesh *mesh = &cells->suspension.mesh;
    reverse_points(mesh->vertices, mesh->vertex_count, cells->spare);
    SLUICE_TRY(sluice_output_write(output, MESH "/vertices",
                                   &(sluice_extent){SLUICE_F64, 2, {mesh->vertex_count, AXES}},
                                   cells->spare));
    SLUICE_TRY(sluice_output_write(output, MESH "/triangles",
                                   &(sluice_extent){SLUICE_I32, 2, {mesh->triangle_count, 3}},
                                   mesh->triangles));
    SLUICE_TRY(save_points(cells, POSITIONS, cells->positions, output));
    if (!for_resuming)
        return SLUICE_OK;
    SLUICE_TRY(save_points(cells, GUESS, cells->guess, output));
    return cells->pull ? save_points(cells, PULL, cells->pull, output) : SLUICE_OK;
}
