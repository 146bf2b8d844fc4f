#include "commands.h"
#include "exchange/choice.h"
#include "exchange/csv.h"
#include "exchange/fsl.h"
#include "exchange/image_input.h"
#include "exchange/state_table.h"
#include "parse.h"
#include "program.h"

#include <out_of_memory.h>
#include <string.h>

typedef struct {
    const char *name;
    double repetition_time;
} export_arguments;

enum { OPTION_TR = FIRST_OPTION };

static error_t parse_option(int key, char *text, struct argp_state *state) {
    export_arguments *asked = state->input;
    switch (key) {
    case OPTION_TR:
        require_argument(state, parse_positive("--tr", text, "seconds above 0, such as 0.72",
                                               &asked->repetition_time));
        return 0;
    case ARGP_KEY_ARG:
        take_only_input(state, text, &asked->name);
        return 0;
    case ARGP_KEY_END:
        if (!asked->name)
            REFUSE_ARGUMENTS(state, "give what to export, as FILE or FILE:/dataset");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

typedef struct {
    job *run;
    const export_kind *kind;
    sluice_input *input;
    const char *path;
    sluice_image_layout layout;
    sluice_new_file *file;
    sluice_table_writer *table; /* if it is one */
} exporting;

static sluice_status close_matrix(void *matrix) {
    sluice_csr_close(matrix);
    return SLUICE_OK;
}

static sluice_status finish_table(void *table) {
    return sluice_table_writer_finish(table);
}

static bool is_cifti(const export_kind *kind) {
    return !kind->is_table && !kind->is_dot && kind->format != SLUICE_NIFTI &&
           kind->format != SLUICE_NIFTI_GZIP;
}

static sluice_status start(exporting *to) {
    bool by_region =
        is_cifti(to->kind) && sluice_space_describe(to->layout.space)->kind == SLUICE_SPACE_REGIONS;
    if (is_cifti(to->kind) && to->kind->of_parcels != by_region)
        return sluice_fail(SLUICE_ERROR_INPUT, "%s:%s is %s", sluice_input_file(to->input),
                           to->path,
                           by_region ? "by region; write a .csv file, or .pconn.nii, .pscalar.nii "
                                       "or .ptseries.nii if it came from CIFTI parcels"
                                     : "not by region; write .dconn.nii, .dscalar.nii or "
                                       ".dtseries.nii");
    SLUICE_TRY(job_start_file(to->run, &to->file));
    if (!to->kind->is_table)
        return SLUICE_OK;
    SLUICE_TRY(sluice_table_writer_create(to->file, to->layout.path, &to->table));
    return job_defer(to->run, finish_table, to->table);
}

static sluice_status load_space(exporting *to, int64_t rows, const sluice_space **space) {
    sluice_space *loaded = NULL;
    SLUICE_TRY(sluice_space_load(to->input, rows, &loaded));
    *space = loaded;
    return job_defer(to->run, destroy_space, loaded);
}

static sluice_status export_sparse(exporting *to) {
    job *run = to->run;
    sluice_csr *matrix = NULL;
    JOB_ALLOCATE(run, matrix, 1);
    SLUICE_TRY(job_defer(run, close_matrix, matrix));
    SLUICE_TRY(sluice_csr_open(to->input, to->path, matrix));
    const sluice_csr_form *form = &matrix->form;
    const int64_t shape[] = {form->rows, form->columns};
    job_summarise_input(run, "matrix",
                        &(file_content){sluice_input_file(to->input), to->path, 2, shape,
                                        type_name(form->type),
                                        form->upper ? "sparse, upper triangle" : "sparse"});
    SLUICE_TRY(load_space(to, form->rows, &to->layout.space));
    sluice_space *own_targets = NULL;
    SLUICE_TRY(sluice_space_load_targets(to->input, to->layout.space, form->columns, &own_targets));
    SLUICE_TRY(job_defer(run, destroy_space, own_targets));
    if (own_targets && is_cifti(to->kind))
        return REFUSAL("%s:%s has other places as columns than as rows; write a .dot or .csv file",
                       sluice_input_file(to->input), to->path);
    const sluice_space *targets = own_targets ? own_targets : to->layout.space;
    SLUICE_TRY(start(to));
    if (to->kind->is_dot)
        return export_dot(run, matrix, to->layout.space, targets, to->file);
    if (to->table) {
        job_summarise_result(run, NULL, 1, &matrix->indptr[form->rows], "edges");
        return write_edge_table(run, to->table, to->layout.space, targets, matrix);
    }
    job_summarise_result(run, NULL, 2, shape, type_name(SLUICE_F32));
    return sluice_image_write_sparse(job_context(run), to->file, &to->layout, matrix);
}

/* Matrices by region, one for each window or state, have three axes as a volume has. */
static sluice_status find_stacked_matrices(exporting *to, const sluice_image_info *info,
                                           bool *found) {
    const sluice_space *regions = NULL;
    if (info->rank != 3 || info->shape[1] != info->shape[2] ||
        sluice_space_describe(to->layout.space)->has_affine)
        return SLUICE_OK;
    SLUICE_TRY(load_space(to, info->shape[1], &regions));
    *found = sluice_space_describe(regions)->kind == SLUICE_SPACE_REGIONS;
    if (*found)
        to->layout.space = regions;
    return SLUICE_OK;
}

static table_shape shape_of_table(const exporting *to, const sluice_image_info *info) {
    if (sluice_space_describe(to->layout.space)->kind != SLUICE_SPACE_REGIONS || info->rank == 1)
        return TABLE_OF_MAPS;
    if (strcmp(to->path, "/series") == 0)
        return TABLE_OF_SERIES;
    bool is_map = info->frame_names || strncmp(to->path, "/maps/", strlen("/maps/")) == 0;
    return info->rank == 3 || (info->shape[0] == info->frames && !is_map) ? TABLE_OF_MATRICES
                                                                          : TABLE_OF_MAPS;
}

/* A list of voxels has no use for the background. */
static sluice_status read_rows(exporting *to, const sluice_image *image, sluice_array **values) {
    sluice_space *space = NULL;
    SLUICE_TRY(sluice_space_create(image, &space));
    SLUICE_TRY(job_defer(to->run, destroy_space, space));
    to->layout.space = space;
    return sluice_image_read_rows(job_context(to->run), &image, 1, space, values);
}

/* Labels and counts stay integers in a volume. */
static sluice_status read_whole(exporting *to, const sluice_image *image, sluice_array **values) {
    const sluice_image_info *info = sluice_image_describe(image);
    if (to->table || is_cifti(to->kind) || strcmp(info->stored_type, "i32") != 0 || info->note[0])
        return sluice_image_read(job_context(to->run), image, values);
    sluice_dataset_info dataset;
    SLUICE_TRY(sluice_input_describe(to->input, to->path, SLUICE_ANY_RANK, &dataset));
    sluice_status status = sluice_dataset_open(job_context(to->run), &dataset, SLUICE_I32, values);
    sluice_dataset_info_free(&dataset);
    return status;
}

static sluice_status export_dense(exporting *to) {
    job *run = to->run;
    if (to->kind->is_dot)
        return REFUSAL("%s:%s is no sparse matrix, which a .dot file holds; write a .csv file",
                       sluice_input_file(to->input), to->path);
    char *name = NULL;
    if (asprintf(&name, "%s:%s", sluice_input_file(to->input), to->path) < 0)
        return out_of_memory();
    SLUICE_TRY(job_own_memory(run, name));
    const sluice_image *image = NULL;
    SLUICE_TRY(job_open_image(run, "values", name, SLUICE_IMAGE_SERIES, &image));
    const sluice_image_info *info = sluice_image_describe(image);
    to->layout.space = sluice_image_space(image);
    to->layout.frame_names = info->frame_names;
    if (to->layout.repetition_time == 0)
        to->layout.repetition_time = info->repetition_time;
    bool stacked = false;
    SLUICE_TRY(find_stacked_matrices(to, info, &stacked));
    if (stacked && !to->kind->is_table)
        return sluice_fail(SLUICE_ERROR_INPUT, "%s is a stack of matrices; write a .csv file",
                           name);
    SLUICE_TRY(start(to));

    sluice_array *values = NULL;
    bool as_rows = info->rank >= 3 && !stacked && (to->table || is_cifti(to->kind));
    SLUICE_TRY(as_rows ? read_rows(to, image, &values) : read_whole(to, image, &values));
    SLUICE_TRY(job_own_array(run, values));
    const sluice_extent *extent = sluice_array_extent(values);
    job_summarise_result(run, NULL, extent->rank, extent->shape, type_name(extent->type));
    if (to->table)
        return write_dense_table(to->table, &to->layout, shape_of_table(to, info), job_context(run),
                                 values);
    if (is_cifti(to->kind))
        SLUICE_TRY(job_show_progress(run, PROGRESS_BYTES_WRITTEN, extent_bytes(extent)));
    return sluice_image_write(job_context(run), to->file, &to->layout, values);
}

static sluice_status export(job *run, const void *arguments) {
    const export_arguments *asked = arguments;
    const common_options *options = job_options(run);
    exporting to = {.run = run};
    SLUICE_TRY(choose_kind(options->output, &to.kind));
    SLUICE_TRY(job_open_file(run, asked->name, &to.input));
    SLUICE_TRY(job_spare_file(run, sluice_input_file(to.input)));
    SLUICE_TRY(choose_part(run, to.input, asked->name, to.kind, &to.path));
    to.layout = (sluice_image_layout){.format = to.kind->format,
                                      .path = options->output,
                                      .title = basename(to.path),
                                      .repetition_time = asked->repetition_time};
    if (to.kind->is_table && is_by_subject(to.input, to.path)) {
        SLUICE_TRY(start(&to));
        return write_state_table(run, to.table, to.input, to.path);
    }
    return is_sparse_matrix(to.input, to.path) ? export_sparse(&to) : export_dense(&to);
}

sluice_status run_export(int argc, char **argv) {
    static const struct argp_option options[] = {
        {"tr", OPTION_TR, "SECONDS", 0, "The time between frames, in place of the dataset's", 0},
        {0}};
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .args_doc = "FILE[:/dataset] -o OUT",
        .doc = "Write a map, a series or a matrix in the format that OUT ends in: .nii or .nii.gz "
               "with the input's geometry; CIFTI's .dscalar.nii, .dtseries.nii and .dconn.nii, or "
               "their kin for parcels; .csv or .tsv; or FSL's .dot, with its tables of voxels "
               "beside it.\v"
               "Example:\n"
               "  sluice generate bold --shape 12,12,8 -o bold.h5\n"
               "  sluice correlate bold.h5 --atlas bold.h5:/atlas --centrality -o result.h5\n"
               "  sluice export result.h5:/maps/centrality -o centrality.nii.gz\n"
               "  sluice export result.h5 -o matrix.csv"};
    static const job_kind kind = {&parser, READS_FILES | WRITES_FILE, export};
    export_arguments asked = {0};
    return job_main(&kind, &asked, argc, argv);
}
