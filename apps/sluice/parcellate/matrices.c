#include "matrices.h"

#include "exchange/choice.h"
#include "exchange/image_input.h"
#include "program.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static sluice_status close_matrix(void *self) {
    voxel_matrix *matrix = self;
    sluice_csr_close(&matrix->sparse);
    sluice_dataset_info_free(&matrix->data);
    sluice_dataset_info_free(&matrix->indices);
    free(matrix->measure);
    return SLUICE_OK;
}

static sluice_status describe_entries(job *run, sluice_input *input, const char *group,
                                      const char *part, sluice_dataset_info *info) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", group[1] ? group : "", part);
    SLUICE_TRY(sluice_input_describe(input, path, 1, info));
    return job_spare_dataset(run, info);
}

static sluice_status describe_values(job *run, sluice_input *input, const char *path,
                                     voxel_matrix *matrix, int64_t *shape) {
    if (!is_sparse_matrix(input, path)) {
        SLUICE_TRY(sluice_input_describe(input, path, 2, &matrix->data));
        memcpy(shape, matrix->data.shape, 2 * sizeof *shape);
        return job_spare_dataset(run, &matrix->data);
    }
    SLUICE_TRY(sluice_csr_open(input, path, &matrix->sparse));
    shape[0] = matrix->sparse.form.rows;
    shape[1] = matrix->sparse.form.columns;
    matrix->profiles.indptr = matrix->sparse.indptr;
    matrix->profiles.upper = matrix->sparse.form.upper;
    SLUICE_TRY(describe_entries(run, input, path, "data", &matrix->data));
    return describe_entries(run, input, path, "indices", &matrix->indices);
}

/* Without a measure, integers are taken for counts and reals for correlations. */
static const char *measure_of(const voxel_matrix *matrix) {
    bool is_whole = strchr("iu", matrix->data.stored_type[0]) != NULL;
    return matrix->measure ? matrix->measure : is_whole ? "streamlines" : "pearson";
}

static sluice_status choose_weighting(voxel_matrix *matrix) {
    bool has_counts = strcmp(measure_of(matrix), "streamlines") == 0;
    matrix->profiles.weighting = has_counts ? SLUICE_WEIGH_ROOTS : SLUICE_WEIGH_VALUES;
    if (strcmp(measure_of(matrix), "covariance") != 0)
        return SLUICE_OK;
    return REFUSAL("%s holds covariances, in which the voxels that vary most outweigh the rest; "
                   "correlate again without --measure covariance",
                   matrix->profiles.name);
}

static sluice_status read_rows(job *run, sluice_input *input, int64_t rows, voxel_matrix *matrix) {
    static const char *const wrong_rows[] = {[SLUICE_SPACE_ROWS] = "not listed in /voxels",
                                             [SLUICE_SPACE_MODELS] = "CIFTI grayordinates",
                                             [SLUICE_SPACE_REGIONS] = "regions"};
    sluice_space *space = NULL;
    SLUICE_TRY(sluice_space_load(input, rows, &space));
    SLUICE_TRY(job_defer(run, destroy_space, space));
    matrix->space = space;
    sluice_space_kind kind = sluice_space_describe(space)->kind;
    if (kind == SLUICE_SPACE_GRID)
        return SLUICE_OK;
    return REFUSAL("the %" PRId64 " rows of %s are %s, so their neighbours are not known; give a "
                   "matrix of the voxels of a volume, from sluice track or sluice correlate "
                   "without --atlas",
                   rows, matrix->profiles.name, wrong_rows[kind]);
}

static sluice_status read_columns(job *run, sluice_input *input, voxel_matrix *matrix) {
    sluice_space *targets = NULL;
    SLUICE_TRY(sluice_space_load_targets(input, matrix->space, matrix->profiles.columns, &targets));
    matrix->column_space = targets ? targets : matrix->space;
    matrix->has_target_grid = sluice_input_find(input, "/target_affine") != SLUICE_OBJECT_NONE;
    matrix->profiles.column_voxels = sluice_space_describe(matrix->column_space)->voxels;
    return job_defer(run, destroy_space, targets);
}

static sluice_status read_parts(job *run, sluice_input *input, voxel_matrix *matrix) {
    const char *file = sluice_input_file(input), *path = sluice_input_path(input);
    if (!path[1] && !is_sparse_matrix(input, path))
        path = "/matrix";
    if (sluice_input_find(input, path) == SLUICE_OBJECT_NONE)
        return REFUSAL("%s has no %s; give an output of sluice track or sluice correlate that has "
                       "a matrix, or name one as FILE:/path",
                       file, path);
    int64_t shape[2];
    SLUICE_TRY(job_spare_file(run, file));
    SLUICE_TRY(describe_values(run, input, path, matrix, shape));
    if (sluice_input_has_attribute(input, path, "measure"))
        SLUICE_TRY(sluice_input_get_text(input, path, "measure", &matrix->measure));
    sluice_profiles *profiles = &matrix->profiles;
    profiles->columns = shape[1];
    SLUICE_TRY(choose_weighting(matrix));
    const char *form = profiles->upper    ? "sparse, upper triangle"
                       : profiles->indptr ? "sparse"
                                          : NULL;
    job_summarise_input(run, "matrix",
                        &(file_content){file, path, 2, shape, matrix->data.stored_type, form});
    SLUICE_TRY(read_rows(run, input, shape[0], matrix));
    return read_columns(run, input, matrix);
}

static sluice_status compare_matrices(const voxel_matrix *matrix, const voxel_matrix *first) {
    const sluice_profiles *own = &matrix->profiles, *other = &first->profiles;
    SLUICE_TRY(sluice_space_check_rows(matrix->space, own->name, first->space, other->name));
    if (strcmp(measure_of(matrix), measure_of(first)) != 0)
        return REFUSAL("the measure is %.40s in %s, but %.40s in %s; give matrices of one kind",
                       measure_of(matrix), own->name, measure_of(first), other->name);
    if (matrix->has_target_grid || first->has_target_grid)
        SLUICE_TRY(
            explain("the columns", sluice_space_check_grid(matrix->column_space, own->name,
                                                           first->column_space, other->name)));
    if (own->column_voxels ? other->column_voxels != NULL
                           : !other->column_voxels && own->columns == other->columns)
        return SLUICE_OK;
    return REFUSAL("the %" PRId64 " columns of %s cannot be matched with the %" PRId64
                   " of %s; list the voxels of both in /target_voxels",
                   own->columns, own->name, other->columns, other->name);
}

sluice_status read_voxel_matrix(job *run, const char *name, const voxel_matrix *first,
                                voxel_matrix *matrix) {
    matrix->profiles.name = name;
    SLUICE_TRY(job_defer(run, close_matrix, matrix));
    sluice_input *input = NULL;
    SLUICE_TRY(sluice_input_open(name, &job_options(run)->input, &input));
    sluice_status status = read_parts(run, input, matrix);
    sluice_input_close(input);
    SLUICE_TRY(status);
    return compare_matrices(matrix, first);
}

static sluice_status open_array(job *run, const sluice_dataset_info *info, sluice_type type,
                                sluice_array **array) {
    SLUICE_TRY(sluice_dataset_open(job_context(run), info, type, array));
    return job_own_array(run, *array);
}

sluice_status open_voxel_matrix(job *run, voxel_matrix *matrix) {
    sluice_profiles *profiles = &matrix->profiles;
    if (profiles->indptr)
        SLUICE_TRY(open_array(run, &matrix->indices, SLUICE_I32, &profiles->indices));
    bool is_i32 = strcmp(matrix->data.stored_type, "i32") == 0 && !matrix->data.note[0];
    return open_array(run, &matrix->data, is_i32 ? SLUICE_I32 : SLUICE_F32, &profiles->data);
}
