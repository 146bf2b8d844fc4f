#include "commands.h"
#include "correlate/account.h"
#include "correlate/by_region.h"
#include "correlate/by_row.h"
#include "correlate/cleaning.h"
#include "correlate/demands.h"
#include "correlate/inputs.h"
#include "correlate/seeds.h"
#include "correlate/windows.h"
#include "job/cards.h"
#include "report/connectivity.h"

/* As when a whole frame is NaN. The result would be zeros alone. */
static sluice_status check_finite(const analysis *study) {
    const sluice_series_info *info =
        sluice_series_describe(study->by_row ? study->row_series : study->region_series);
    if (info->non_finite_rows < info->rows && (!study->asked->atlas || study->averaged_rows > 0))
        return SLUICE_OK;
    return REFUSAL("in %s%s, every series%s has a NaN or an infinity; if whole frames do, take "
                   "them out of the file",
                   study->asked->runs[0], study->asked->run_count > 1 ? " or a later run" : "",
                   study->asked->atlas ? " within the atlas" : "");
}

/* The raw values go as soon as they can: an inflated image is as large as its series. */
static sluice_status prepare_series(analysis *study) {
    if (is_first_rank(study))
        SLUICE_TRY(prepare_seeds(study));
    if (study->by_region)
        SLUICE_TRY(prepare_regions(study));
    if (study->by_row)
        SLUICE_TRY(clean_rows(study));
    SLUICE_TRY(check_finite(study));
    return analysis_close_scans(SLUICE_OK, study);
}

static sluice_status count_flat_windows(const analysis *study) {
    int64_t count = 0;
    SLUICE_TRY(sluice_series_count_flat_windows(study->row_series, &study->asked->windows, &count));
    summarise_flat_windows(job_summary(study->run), study->rows_are_regions ? "regions" : "voxels",
                           count);
    return SLUICE_OK;
}

static double flops_of_a_rank(const analysis *study) {
    return expected_flops(study) / sluice_ranks_count(job_ranks(study->run));
}

static sluice_status prepare(analysis *study) {
    job *run = study->run;
    SLUICE_TRY(describe_inputs(study));
    SLUICE_TRY(plan_cleaning(study));
    if (!correlates_all_pairs(study))
        job_keep_to_first_rank(run, study->by_region ? "a correlation by region"
                                                     : "a map with no matrix");
    SLUICE_TRY(job_start(run, study->asked->seed));
    job_draw_with(run, connectivity_plot);
    SLUICE_TRY(job_show_progress(run, PROGRESS_FLOPS, 0));
    SLUICE_TRY(apply_mask(study));
    SLUICE_TRY(open_cards_meanwhile(run, flops_of_a_rank(study)));
    SLUICE_TRY(read_inputs(study));
    await_cards_for_products(run, flops_of_a_rank(study));
    SLUICE_TRY(prepare_series(study));
    summarise_series(study);
    SLUICE_TRY(list_windows(study));
    bool regions_count_them = study->rows_are_regions && study->by_region;
    if (study->window_count > 0 && study->by_row && !regions_count_them && is_first_rank(study))
        SLUICE_TRY(count_flat_windows(study));
    return analysis_save_places(study);
}

static sluice_status work(job *run, const void *arguments) {
    analysis *study = NULL;
    SLUICE_TRY(analysis_create(run, arguments, &study));
    SLUICE_TRY(prepare(study));
    job_end_phase(run, "prepare");
    if (study->by_region)
        SLUICE_TRY(correlate_by_region(study));
    if (study->by_row)
        SLUICE_TRY(correlate_by_row(study));
    job_end_phase(run, "correlate");
    return SLUICE_OK;
}

sluice_status run_correlate(int argc, char **argv) {
    static const job_kind kind = {&correlate_argp, READS_FILES | WRITES_FILE | SPREADS, work};
    return correlate_main(&kind, &(correlate_arguments){0}, argc, argv);
}
