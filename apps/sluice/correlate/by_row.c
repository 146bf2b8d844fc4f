#include "by_row.h"

#include "demands.h"
#include "job/sparse_result.h"
#include "maps.h"

#include <inttypes.h>

sluice_pairs pairs_of(const analysis *study, sluice_series *series) {
    const correlate_arguments *asked = study->asked;
    return (sluice_pairs){.rows = series,
                          .fisher_z = is_given(asked, ONLY(FISHER_Z)),
                          .variability =
                              is_given(asked, ONLY(VARIABILITY)) ? &asked->windows : NULL,
                          .ranks = job_ranks(study->run)};
}

static sluice_portion own_rows(const analysis *study) {
    const sluice_ranks *ranks = job_ranks(study->run);
    return sluice_correlate_portion(
        study->rows, is_given(study->asked, SELECTIONS) ? &study->asked->selection : NULL,
        sluice_ranks_count(ranks), sluice_ranks_index(ranks));
}

static sluice_status write_dense(const analysis *study, const sluice_pairs *pairs,
                                 const char *path) {
    const sluice_extent square = {SLUICE_F32, 2, {study->rows, study->rows}};
    const sluice_portion own = own_rows(study);
    sluice_array *matrix = NULL, *block = NULL;
    SLUICE_TRY(
        sluice_output_add(job_output(study->run), job_context(study->run), path, &square, &matrix));
    sluice_status status =
        own.count > 0 ? view_rows(matrix, own.first, own.first + own.count, &block) : SLUICE_OK;
    if (status == SLUICE_OK)
        status = sluice_correlate_dense(pairs, block);
    return destroy_after(destroy_after(status, block), matrix);
}

typedef struct {
    const sluice_pairs *pairs;
    const sluice_selection *selection;
    sluice_edges *edges;
} selecting;

static sluice_status select_into(const sluice_sparse_sink *sink, void *data) {
    const selecting *work = data;
    work->edges->sink = sink;
    sluice_status status = sluice_correlate(work->pairs, work->selection, work->edges);
    work->edges->sink = NULL;
    return status;
}

static sluice_status write_sparse(const analysis *study, const sluice_pairs *pairs,
                                  const char *path, sluice_edges *edges) {
    const sluice_selection *selection = &study->asked->selection;
    const sluice_csr_form form = {study->rows, study->rows, SLUICE_F32,
                                  selection->rule != SLUICE_TOP_K};
    const int64_t rows = own_rows(study).count;
    return job_write_sparse(study->run, path, &form, &rows, edges->indptr, select_into,
                            &(selecting){pairs, selection, edges});
}

/* The matrix goes to `path` if it is stored, and degree and strength to `edges`. */
static sluice_status correlate_pairs(const analysis *study, sluice_series *series, const char *path,
                                     sluice_edges *edges) {
    const sluice_pairs pairs = pairs_of(study, series);
    if (!stores_row_matrix(study))
        return sluice_correlate(&pairs, &study->asked->selection, edges);
    SLUICE_TRY(is_given(study->asked, ONLY(DENSE)) ? write_dense(study, &pairs, path)
                                                   : write_sparse(study, &pairs, path, edges));
    return describe_values(study, path);
}

static void summarise_matrices(const analysis *study, const char *path, int rank) {
    const int64_t shape[] = {study->window_count, study->rows, study->rows};
    if (stores_row_matrix(study))
        job_summarise_result(study->run, path, rank, shape + COUNT_OF(shape) - rank,
                             is_given(study->asked, ONLY(DENSE)) ? "f32" : "sparse f32");
}

static void summarise_edges(const analysis *study, const sluice_edges *edges) {
    const correlate_arguments *asked = study->asked;
    const sluice_series_info *info = sluice_series_describe(study->row_series);
    summary *said = job_summary(study->run);
    double live = (double)(info->rows - info->constant_rows - info->non_finite_rows);
    double pairs = live * (live - 1) / (is_given(asked, ONLY(TOP_K)) ? 1 : 2);
    summary_line(said, "edges", "%" PRId64 ", %.3g%% of the pairs", edges->count,
                 pairs > 0 ? 100 * (double)edges->count / pairs : 0);
    summary_field(said, "edges", json_integer(edges->count));
    if (!is_given(asked, ONLY(DENSITY)))
        return;
    if (edges->count > 0)
        summary_line(said, "cut", "%.6g is the least %s kept", edges->cut,
                     asked->selection.absolute ? "magnitude" : "value");
    summary_field(said, "cut", edges->count > 0 ? json_number_or_null(edges->cut) : json_null());
}

static sluice_status correlate_whole(const analysis *study, sluice_edges *edges,
                                     const row_maps *maps) {
    const char *path =
        is_given(study->asked, ONLY(VARIABILITY)) && !study->by_region ? "/variability" : "/matrix";
    if (correlates_all_pairs(study))
        SLUICE_TRY(correlate_pairs(study, study->row_series, path, edges));
    if (is_given(study->asked, SELECTIONS))
        summarise_edges(study, edges);
    summarise_matrices(study, path, 2);
    return is_first_rank(study) ? maps_write_whole(maps, edges) : SLUICE_OK;
}

static bool has_window_pairs(const analysis *study) {
    return correlates_all_pairs(study) && !is_given(study->asked, ONLY(VARIABILITY));
}

static sluice_status correlate_window(const analysis *study, int64_t number, sluice_edges *edges,
                                      const row_maps *maps) {
    char path[64];
    snprintf(path, sizeof path, "/windows/matrices/%06" PRId64, number);
    sluice_series *part = NULL;
    SLUICE_TRY(sluice_series_window(study->row_series, &study->asked->windows,
                                    &study->windows[number], &part));
    sluice_status status =
        has_window_pairs(study) ? correlate_pairs(study, part, path, edges) : SLUICE_OK;
    if (status == SLUICE_OK && is_first_rank(study))
        status = maps_add_window(maps, number, part, edges);
    sluice_series_destroy(part);
    return status;
}

static sluice_status correlate_windows(const analysis *study, sluice_edges *edges,
                                       const row_maps *maps) {
    bool makes_maps = is_first_rank(study) && is_given(study->asked, SEEDS | ONLY(CENTRALITY));
    if (!has_window_pairs(study) && !makes_maps)
        return SLUICE_OK;
    int64_t total = 0;
    for (int64_t i = 0; i < study->window_count; i++) {
        SLUICE_TRY(correlate_window(study, i, edges, maps));
        total += edges->count;
    }
    if (has_window_pairs(study))
        summarise_matrices(study, "/windows/matrices", 3);
    if (has_window_pairs(study) && is_given(study->asked, SELECTIONS)) {
        summary_line(job_summary(study->run), "edges", "%" PRId64 " in all windows", total);
        summary_field(job_summary(study->run), "window_edges", json_integer(total));
    }
    return is_first_rank(study) ? maps_write_windows(maps) : SLUICE_OK;
}

sluice_status correlate_by_row(const analysis *study) {
    job *run = study->run;
    sluice_edges edges = {0};
    if (stores_row_matrix(study))
        JOB_ALLOCATE(run, edges.indptr, own_rows(study).count + 1);
    if (is_given(study->asked, ONLY(DEGREE))) {
        JOB_ALLOCATE(run, edges.degree, study->rows);
        JOB_ALLOCATE(run, edges.strength, study->rows);
    }
    row_maps *maps = NULL;
    SLUICE_TRY(maps_create(study, &maps));
    SLUICE_TRY(check_disk(study));
    SLUICE_TRY(job_show_progress(run, PROGRESS_FLOPS, expected_flops(study)));
    SLUICE_TRY(correlate_whole(study, &edges, maps));
    return study->window_count > 0 ? correlate_windows(study, &edges, maps) : SLUICE_OK;
}
