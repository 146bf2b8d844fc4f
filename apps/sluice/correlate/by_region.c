#include "by_region.h"

#include "account.h"
#include "cleaning.h"
#include "states.h"

#include <sizes.h>

sluice_status prepare_regions(analysis *study) {
    if (!study->asked->atlas)
        return clean_series(study, study->bold, &study->region_series);
    const sluice_atlas *atlas = &study->atlas;
    sluice_array **means = NULL;
    int64_t *counts = NULL;
    JOB_ALLOCATE(study->run, counts, atlas->count);
    SLUICE_TRY(create_means(study, atlas->count, &means));
    study->averaged_rows = study->rows;
    for (int i = 0; i < study->asked->run_count; i++) {
        SLUICE_TRY(sluice_region_means(job_context(study->run), study->bold[i], atlas->regions,
                                       means[i], counts));
        int64_t averaged = 0;
        for (int64_t region = 0; region < atlas->count; region++)
            averaged += counts[region];
        study->averaged_rows = least(study->averaged_rows, averaged);
    }
    return clean_series(study, means, &study->region_series);
}

static sluice_status add_values(const analysis *study, const char *path,
                                const sluice_extent *extent, sluice_array **array) {
    SLUICE_TRY(job_add_result(study->run, path, extent, array));
    return describe_values(study, path);
}

static sluice_status correlate_windows(const analysis *study, const sluice_region_options *options,
                                       sluice_window_matrices *results) {
    const correlate_arguments *asked = study->asked;
    SLUICE_TRY(explain("in the windows", sluice_region_windows(study->region_series,
                                                               &asked->windows, options, results)));
    summarise_flat_windows(job_summary(study->run), "regions", results->flat_count);
    if (asked->state_count == 0)
        return SLUICE_OK;
    const sluice_subject subject = {results->matrices, study->windows, asked->windows.step};
    const named_cohort alone = {.cohort = {.subjects = &subject,
                                           .subject_count = 1,
                                           .state_count = asked->state_count,
                                           .seed = asked->seed},
                                .names = asked->runs,
                                .repetition_time = study->repetition_time};
    SLUICE_TRY(find_states(study->run, &alone));
    return describe_values(study, "/states/centroids");
}

sluice_status correlate_by_region(const analysis *study) {
    const correlate_arguments *asked = study->asked;
    const sluice_series_info *info = sluice_series_describe(study->region_series);
    const sluice_extent square = {SLUICE_F64, 2, {info->rows, info->rows}};
    const sluice_extent stack = {SLUICE_F32, 3, {study->window_count, info->rows, info->rows}};
    sluice_array *matrix = NULL, *series = NULL;
    sluice_window_matrices windows = {0};
    SLUICE_TRY(add_values(study, "/matrix", &square, &matrix));
    SLUICE_TRY(job_add_result(study->run, "/series",
                              &(sluice_extent){SLUICE_F64, 2, {info->rows, info->frames}},
                              &series));
    if (info->frames == study->scans[0].frames && asked->run_count == 1) /* with no gap or join */
        SLUICE_TRY(describe_time(study, "/series"));
    if (study->window_count > 0) {
        SLUICE_TRY(add_values(study, "/windows/matrix", &stack, &windows.matrices));
        SLUICE_TRY(add_values(study, "/variability", &square, &windows.variability));
    }

    sluice_region_options options = {.fisher_z = is_given(asked, ONLY(FISHER_Z)),
                                     .partial = asked->measure == MEASURE_PARTIAL,
                                     .shrinkage = asked->shrinkage};
    double shrinkage = 0;
    SLUICE_TRY(sluice_region_series(study->region_series, series));
    SLUICE_TRY(sluice_region_matrix(study->region_series, &options, matrix, &shrinkage));
    if (options.partial) {
        options.shrinkage = shrinkage;
        summary_line(job_summary(study->run), "shrinkage", "%.4g", shrinkage);
        summary_field(job_summary(study->run), "shrinkage", json_real(shrinkage));
    }
    return study->window_count > 0 ? correlate_windows(study, &options, &windows) : SLUICE_OK;
}
