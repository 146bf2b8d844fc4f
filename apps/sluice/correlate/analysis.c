#include "analysis.h"

#include <stdlib.h>

sluice_status analysis_close_scans(sluice_status status, analysis *study) {
    for (int i = 0; i < study->asked->run_count; i++) {
        status = destroy_after(status, study->bold[i]);
        study->bold[i] = NULL;
    }
    return status;
}

static sluice_status release_analysis(void *object) {
    analysis *study = object;
    sluice_series_destroy(study->row_series);
    sluice_series_destroy(study->seed_series);
    sluice_series_destroy(study->region_series);
    sluice_status status = analysis_close_scans(SLUICE_OK, study);
    for (int i = 0; i < study->asked->run_count; i++) {
        sluice_region_table_free(&study->scans[i].table);
        sluice_confounds_free(&study->scans[i].confounds);
    }
    sluice_atlas_free(&study->atlas);
    sluice_space_destroy(study->space);
    free(study->windows);
    return status;
}

sluice_status analysis_create(job *run, const correlate_arguments *asked, analysis **study) {
    analysis *made = NULL;
    JOB_ALLOCATE(run, made, 1);
    *made = (analysis){.run = run, .asked = asked};
    JOB_ALLOCATE(run, made->scans, asked->run_count);
    JOB_ALLOCATE(run, made->bold, asked->run_count);
    JOB_ALLOCATE(run, made->seed_masks, asked->seed_count);
    *study = made;
    return job_defer(run, release_analysis, made);
}

sluice_status analysis_save_places(const analysis *study) {
    sluice_output *output = job_output(study->run);
    if (study->space && (study->by_row || study->rows_are_regions))
        SLUICE_TRY(sluice_space_save(study->space, output));
    return study->regions.count > 0 ? regions_save(&study->regions, output) : SLUICE_OK;
}

sluice_status view_rows(sluice_array *matrix, int64_t first, int64_t end, sluice_array **view) {
    const sluice_box box = {{first, 0}, {end, sluice_array_extent(matrix)->shape[1]}};
    return sluice_array_view(matrix, &box, NULL, view);
}

sluice_status copy_turned(const analysis *study, sluice_array *from, sluice_array *to) {
    sluice_array *turned = NULL;
    SLUICE_TRY(sluice_array_view(from, NULL, (const int[]){1, 0}, &turned));
    return destroy_after(sluice_dataset_copy(job_context(study->run), turned, to), turned);
}

sluice_status describe_time(const analysis *study, const char *path) {
    double time = study->repetition_time;
    return time > 0 ? sluice_output_set_real(job_output(study->run), path, "repetition_time", time)
                    : SLUICE_OK;
}

sluice_status describe_values(const analysis *study, const char *path) {
    sluice_output *output = job_output(study->run);
    const correlate_arguments *asked = study->asked;
    SLUICE_TRY(sluice_output_set_text(output, path, "measure", measure_names[asked->measure]));
    return sluice_output_set_integer(output, path, "fisher_z", is_given(asked, ONLY(FISHER_Z)));
}
