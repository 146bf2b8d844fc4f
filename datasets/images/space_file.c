/* A space as the datasets /voxels and /affine and the group /space. */
#include "boxes.h"
#include "grid.h"
#include "results/reader.h"
#include "text.h"

#include <inttypes.h>

#define SPACE "/space"
#define TARGET_VOXELS "/target_voxels" /* with the attribute `shape` on a grid of their own */
#define TARGET_AFFINE "/target_affine"

enum { QFORM_NUMBERS = sizeof((header_geometry *)0)->qform / sizeof(double) };

static sluice_status save_grid(const sluice_space *space, sluice_output *output) {
    const sluice_space_info *info = &space->info;
    const header_geometry *header = &space->header;
    if (space->voxels)
        SLUICE_TRY(sluice_output_write(
            output, "/voxels", &(sluice_extent){SLUICE_I32, 2, {info->rows, 3}}, space->voxels));
    SLUICE_TRY(sluice_output_set_integers(output, SPACE, "shape", info->shape, 3));
    if (!info->has_affine)
        return SLUICE_OK;
    SLUICE_TRY(sluice_output_write(output, "/affine", &(sluice_extent){SLUICE_F64, 2, {4, 4}},
                                   info->affine));
    SLUICE_TRY(sluice_output_set_integer(output, SPACE, "qform_code", header->qform_code));
    SLUICE_TRY(sluice_output_set_integer(output, SPACE, "sform_code", header->sform_code));
    SLUICE_TRY(sluice_output_set_integer(output, SPACE, "unit_code", header->unit));
    return sluice_output_write_list(output, SPACE "/qform", SLUICE_F64, QFORM_NUMBERS,
                                    &header->qform);
}

static sluice_status save_models(const sluice_space *space, sluice_output *output) {
    const char *structures[MAX_MODELS];
    int64_t sizes[MAX_MODELS], rows = space->info.rows;
    for (int m = 0; m < space->model_count; m++) {
        structures[m] = space->models[m].structure;
        sizes[m] = space->models[m].surface_vertices;
    }
    SLUICE_TRY(
        sluice_output_write_strings(output, SPACE "/structures", structures, space->model_count));
    SLUICE_TRY(sluice_output_write_list(output, SPACE "/surface_sizes", SLUICE_I64,
                                        space->model_count, sizes));
    SLUICE_TRY(
        sluice_output_write_list(output, SPACE "/models", SLUICE_I32, rows, space->row_models));
    return sluice_output_write_list(output, SPACE "/vertices", SLUICE_I32, rows, space->vertices);
}

sluice_status sluice_space_save(const sluice_space *space, sluice_output *output) {
    if (space_has_grid(space))
        SLUICE_TRY(save_grid(space, output));
    if (space->row_models)
        SLUICE_TRY(save_models(space, output));
    if (!space->parcels)
        return SLUICE_OK;
    return sluice_output_write_strings(output, SPACE "/parcels",
                                       (const char *const *)&space->parcels, 1);
}

static bool exists(sluice_input *input, const char *path) {
    return sluice_input_find(input, path) != SLUICE_OBJECT_NONE;
}

/* Whether a dataset of numbers is there with that many rows, and `columns` unless that is 0. */
static sluice_status check_shape(sluice_input *input, const char *path, int64_t rows,
                                 int64_t columns, bool *fits) {
    SLUICE_TRY(check_not_withheld(input, path));
    *fits = false;
    if (!exists(input, path))
        return SLUICE_OK;
    sluice_dataset_info info;
    sluice_status status = sluice_input_describe(input, path, columns ? 2 : 1, &info);
    *fits = status == SLUICE_OK && info.shape[0] == rows && (!columns || info.shape[1] == columns);
    sluice_dataset_info_free(&info);
    return status == SLUICE_ERROR_INPUT ? SLUICE_OK : status;
}

static sluice_status load_list(sluice_input *input, const char *path, sluice_type type,
                               int64_t rows, int64_t columns, void *list_pointer) {
    bool fits = false;
    SLUICE_TRY(check_shape(input, path, rows, columns, &fits));
    if (!fits)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s:%s must hold %" PRId64 " x %" PRId64 " numbers; write it again",
                           sluice_input_file(input), path, rows, most(columns, 1));
    sluice_extent extent;
    return sluice_input_read(input, path, SLUICE_ANY_RANK, type, &extent, list_pointer);
}

static sluice_status load_fixed(sluice_input *input, const char *path, sluice_type type,
                                int64_t rows, int64_t columns, void *values) {
    void *list = NULL;
    SLUICE_TRY(load_list(input, path, type, rows, columns, (void *)&list));
    if (list)
        memcpy(values, list, rows * most(columns, 1) * sluice_type_size(type));
    free(list);
    return SLUICE_OK;
}

static sluice_status load_affine(sluice_input *input, sluice_space *space) {
    if (!exists(input, "/affine"))
        return SLUICE_OK;
    nifti_dmat44 affine;
    SLUICE_TRY(load_fixed(input, "/affine", SLUICE_F64, 4, 4, affine.m));
    SLUICE_TRY(grid_set_affine(space, &affine, sluice_input_file(input)));
    if (!exists(input, SPACE "/qform"))
        return SLUICE_OK;
    header_geometry *header = &space->header;
    SLUICE_TRY(sluice_input_get_integers(input, SPACE, "qform_code", &header->qform_code, 1));
    SLUICE_TRY(sluice_input_get_integers(input, SPACE, "sform_code", &header->sform_code, 1));
    SLUICE_TRY(sluice_input_get_integers(input, SPACE, "unit_code", &header->unit, 1));
    return load_fixed(input, SPACE "/qform", SLUICE_F64, QFORM_NUMBERS, 0, &header->qform);
}

static sluice_status load_shape(sluice_input *input, const char *path, int64_t *shape) {
    SLUICE_TRY(check_not_withheld(input, path));
    if (sluice_input_has_attribute(input, path, "shape"))
        SLUICE_TRY(sluice_input_get_integers(input, path, "shape", shape, 3));
    if (shape_elements(3, shape) < 1)
        return sluice_fail(SLUICE_ERROR_INPUT, "the grid in %s has no sound shape; write it again",
                           sluice_input_file(input));
    if (shape_elements(3, shape) > MAX_PLACES)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the grid in %s is %" PRId64 " x %" PRId64 " x %" PRId64
                           "; give one of at most 2^28 voxels, with indices from 0",
                           sluice_input_file(input), shape[0], shape[1], shape[2]);
    return SLUICE_OK;
}

static sluice_status load_whole_grid(sluice_input *input, const int64_t *shape,
                                     sluice_space *space) {
    space->info.kind = SLUICE_SPACE_GRID;
    space->whole_grid = true;
    int64_t described[3];
    memcpy(described, shape, sizeof described);
    memcpy(space->info.shape, shape, sizeof described);
    SLUICE_TRY(load_shape(input, SPACE, described));
    return memcmp(described, shape, sizeof described) == 0 ? load_affine(input, space) : SLUICE_OK;
}

/* Without a stated shape, the grid is the least that holds them. */
static void grow_around_voxels(sluice_space *space) {
    int64_t *shape = space->info.shape;
    for (int64_t i = 0; i < 3 * space->places; i++)
        shape[i % 3] = most(shape[i % 3], (int64_t)space->voxels[i] + 1);
}

static sluice_status load_voxels(sluice_input *input, sluice_space *space) {
    SLUICE_TRY(load_list(input, "/voxels", SLUICE_I32, space->places, 3, (void *)&space->voxels));
    grow_around_voxels(space);
    SLUICE_TRY(load_shape(input, SPACE, space->info.shape));
    return load_affine(input, space);
}

static sluice_status load_models(sluice_input *input, sluice_space *space) {
    char **structures = NULL;
    int64_t count = 0, sizes[MAX_MODELS] = {0}, rows = space->places;
    SLUICE_TRY(sluice_input_read_strings(input, SPACE "/structures", &structures, &count));
    space->model_count = (int)least(count, MAX_MODELS);
    for (int m = 0; m < space->model_count; m++)
        APPEND(space->models[m].structure, "%s", structures[m]);
    free(structures);
    SLUICE_TRY(load_fixed(input, SPACE "/surface_sizes", SLUICE_I64, space->model_count, 0, sizes));
    for (int m = 0; m < space->model_count; m++)
        space->models[m].surface_vertices = sizes[m];
    SLUICE_TRY(load_list(input, SPACE "/models", SLUICE_I32, rows, 0, (void *)&space->row_models));
    return load_list(input, SPACE "/vertices", SLUICE_I32, rows, 0, (void *)&space->vertices);
}

/* Leaves `strings` NULL unless there are that many. */
static sluice_status load_strings(sluice_input *input, const char *path, int64_t wanted,
                                  char ***strings) {
    int64_t count = 0;
    if (exists(input, path))
        SLUICE_TRY(sluice_input_read_strings(input, path, strings, &count));
    if (count != wanted) {
        free(*strings);
        *strings = NULL;
    }
    return SLUICE_OK;
}

static sluice_status load_regions(sluice_input *input, bool has_labels, sluice_space *space) {
    int64_t rows = space->places;
    space->info.kind = SLUICE_SPACE_REGIONS;
    char **parcels = NULL;
    SLUICE_TRY(load_strings(input, SPACE "/parcels", 1, &parcels));
    space->parcels = parcels ? strdup(parcels[0]) : NULL;
    bool lost = parcels && !space->parcels;
    free(parcels);
    if (lost)
        return out_of_memory();
    if (has_labels)
        return load_list(input, "/labels", SLUICE_I64, rows, 0, (void *)&space->labels);
    if (!(space->labels = malloc(rows * sizeof *space->labels)))
        return out_of_memory();
    for (int64_t row = 0; row < rows; row++)
        space->labels[row] = row + 1;
    return SLUICE_OK;
}

/* A result by region may list the voxels too, so each list counts only if its length fits. */
static sluice_status load_rows(sluice_input *input, sluice_space *space) {
    int64_t rows = space->places;
    bool has_models = false, has_voxels = false, has_labels = false;
    SLUICE_TRY(check_shape(input, SPACE "/models", rows, 0, &has_models));
    SLUICE_TRY(check_shape(input, "/voxels", rows, 3, &has_voxels));
    SLUICE_TRY(check_shape(input, "/labels", rows, 0, &has_labels));
    SLUICE_TRY(load_strings(input, "/names", rows, &space->names));
    if (space->names || (!has_models && !has_voxels && has_labels))
        return load_regions(input, has_labels, space);
    if (!has_models && !has_voxels)
        return SLUICE_OK;
    space->info.kind = has_models ? SLUICE_SPACE_MODELS : SLUICE_SPACE_GRID;
    if (has_models)
        SLUICE_TRY(load_models(input, space));
    if (has_voxels)
        SLUICE_TRY(load_voxels(input, space));
    return space_check_lists(space, sluice_input_file(input));
}

sluice_status space_read(sluice_input *input, int axes, const int64_t *shape,
                         sluice_space **space) {
    SLUICE_TRY(space_new(SLUICE_SPACE_ROWS, shape_elements(axes, shape), space));
    sluice_status status =
        axes == 3 ? load_whole_grid(input, shape, *space) : load_rows(input, *space);
    space_publish(*space);
    if (status != SLUICE_OK) {
        sluice_space_destroy(*space);
        *space = NULL;
    }
    return status;
}

sluice_status sluice_space_load(sluice_input *input, int64_t rows, sluice_space **space) {
    *space = NULL;
    if (rows < 1 || rows > MAX_PLACES)
        return sluice_fail(SLUICE_ERROR_INPUT, "%s: a space has 1 to 2^28 rows, not %" PRId64,
                           sluice_input_file(input), rows);
    return space_read(input, 1, &rows, space);
}

sluice_status sluice_space_save_targets(const sluice_space *rows, const sluice_space *targets,
                                        sluice_output *output) {
    int64_t count = targets->info.rows;
    bool share_grid = grids_agree(rows, targets);
    if (share_grid && rows->info.rows == count &&
        memcmp(rows->voxels, targets->voxels, 3 * count * sizeof *rows->voxels) == 0)
        return SLUICE_OK;
    SLUICE_TRY(sluice_output_write(output, TARGET_VOXELS,
                                   &(sluice_extent){SLUICE_I32, 2, {count, 3}}, targets->voxels));
    if (share_grid)
        return SLUICE_OK;
    SLUICE_TRY(sluice_output_set_integers(output, TARGET_VOXELS, "shape", targets->info.shape, 3));
    if (!targets->info.has_affine)
        return SLUICE_OK;
    return sluice_output_write(output, TARGET_AFFINE, &(sluice_extent){SLUICE_F64, 2, {4, 4}},
                               targets->info.affine);
}

static sluice_status load_targets(sluice_input *input, sluice_space *space) {
    SLUICE_TRY(
        load_list(input, TARGET_VOXELS, SLUICE_I32, space->places, 3, (void *)&space->voxels));
    space_publish(space);
    if (!exists(input, SPACE))
        grow_around_voxels(space);
    SLUICE_TRY(load_shape(input, TARGET_VOXELS, space->info.shape));
    if (exists(input, TARGET_AFFINE)) {
        nifti_dmat44 affine;
        SLUICE_TRY(load_fixed(input, TARGET_AFFINE, SLUICE_F64, 4, 4, affine.m));
        SLUICE_TRY(grid_set_affine(space, &affine, sluice_input_file(input)));
    }
    return space_check_lists(space, sluice_input_file(input));
}

sluice_status sluice_space_load_targets(sluice_input *input, const sluice_space *rows,
                                        int64_t columns, sluice_space **space) {
    *space = NULL;
    if (!exists(input, TARGET_VOXELS))
        return columns == rows->info.rows ? SLUICE_OK
                                          : space_new(SLUICE_SPACE_ROWS, columns, space);
    SLUICE_TRY(space_on_grid(rows, columns, space));
    sluice_status status = load_targets(input, *space);
    if (status != SLUICE_OK) {
        sluice_space_destroy(*space);
        *space = NULL;
    }
    return status;
}
