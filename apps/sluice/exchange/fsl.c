#include "fsl.h"

#include "image_input.h"
#include "job/beside.h"
#include "text.h"

#include <inttypes.h>

static sluice_status close_bedpostx(void *results) {
    sluice_bedpostx_close(results);
    return SLUICE_OK;
}

sluice_status import_bedpostx(job *run, const char *folder) {
    sluice_bedpostx *results = NULL;
    JOB_ALLOCATE(run, results, 1);
    SLUICE_TRY(job_defer(run, close_bedpostx, results));
    SLUICE_TRY(sluice_bedpostx_open(folder, results));
    for (int i = 0; i < results->image_count; i++)
        SLUICE_TRY(job_note_image(run, i ? "bedpostx" : "mask", results->images[i]));
    SLUICE_TRY(job_start(run, 0));
    SLUICE_TRY(sluice_bedpostx_import(job_context(run), results, job_output(run)));
    const int64_t *grid = sluice_image_describe(results->images[0])->shape;
    job_summarise_result(run, "/directions", 5,
                         (int64_t[]){grid[0], grid[1], grid[2], SLUICE_FIBRE_SLOTS, 3},
                         type_name(SLUICE_F32));
    summary *said = job_summary(run);
    summary_line(said, "fibres", "up to %d in each of %" PRId64 " voxels", results->fibre_count,
                 results->voxels);
    if (results->left_out)
        summary_line(said, "left out", "%" PRId64 " fibres with a NaN or with no direction",
                     results->left_out);
    summary_field(said, "voxels", json_integer(results->voxels));
    summary_field(said, "left_out", json_integer(results->left_out));
    return SLUICE_OK;
}

static sluice_status close_dot(void *matrix) {
    sluice_dot_close(matrix);
    return SLUICE_OK;
}

static void summarise_entries(job *run, const char *dataset, const sluice_csr_form *form,
                              int64_t entries) {
    job_summarise_result(run, dataset, 2, (int64_t[]){form->rows, form->columns},
                         type_name(form->type));
    summary_line(job_summary(run), "entries", "%" PRId64, entries);
    summary_field(job_summary(run), "entries", json_integer(entries));
}

sluice_status import_dot(job *run, const char *path, const char *reference) {
    const sluice_image *grid = NULL;
    if (reference)
        SLUICE_TRY(job_open_image(run, "reference", reference, SLUICE_IMAGE_OVERLAY, &grid));
    sluice_dot *matrix = NULL;
    JOB_ALLOCATE(run, matrix, 1);
    SLUICE_TRY(job_defer(run, close_dot, matrix));
    SLUICE_TRY(sluice_dot_open(path, grid, matrix));
    const int64_t shape[] = {matrix->form.rows, matrix->form.columns};
    job_summarise_input(run, "matrix", &(file_content){path, NULL, 2, shape, "text", NULL});
    SLUICE_TRY(sluice_dot_visit_files(matrix, job_spare_visited, run));
    SLUICE_TRY(job_start(run, 0));
    SLUICE_TRY(job_show_progress(run, PROGRESS_BYTES_WRITTEN, 0));
    SLUICE_TRY(sluice_dot_import(job_context(run), matrix, job_output(run)));
    summarise_entries(run, "/matrix", &matrix->form, matrix->entries);
    return SLUICE_OK;
}

sluice_status export_dot(job *run, const sluice_csr *matrix, const sluice_space *seeds,
                         const sluice_space *targets, sluice_new_file *file) {
    static const char *const roles[] = {[SLUICE_DOT_SEEDS] = "seeds",
                                        [SLUICE_DOT_TARGETS] = "targets",
                                        [SLUICE_DOT_LOOKUP] = "lookup"};
    summarise_entries(run, NULL, &matrix->form, matrix->indptr[matrix->form.rows]);
    sluice_dot_files to = {.files = {file}, .paths = {job_options(run)->output}};
    for (int part = SLUICE_DOT_SEEDS; part < SLUICE_DOT_PARTS; part++) {
        char *path = NULL;
        SLUICE_TRY(sluice_dot_path(to.paths[SLUICE_DOT_ENTRIES], part, &path));
        SLUICE_TRY(job_own_memory(run, path));
        SLUICE_TRY(job_add_file(run, roles[part], path, &to.files[part]));
        to.paths[part] = path;
        summary_line(job_summary(run), roles[part], "%s", path);
        summary_field(job_summary(run), roles[part], json_text(path));
    }
    SLUICE_TRY(job_show_progress(run, PROGRESS_BYTES_WRITTEN, 0));
    return sluice_dot_write(job_context(run), matrix, seeds, targets, &to);
}
