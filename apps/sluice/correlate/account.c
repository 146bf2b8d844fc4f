#include "account.h"

#include "text.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const char *key, *words;
    int64_t count;
} loss;

static void add_count(summary *said, const char *before, const char *after, int64_t count) {
    char key[64];
    snprintf(key, sizeof key, "%s_%s", before, after);
    summary_field(said, key, json_integer(count));
}

/* Such as "voxels  96 of 100 kept; 4 constant", with the fields voxels, voxels_kept and
 * constant_voxels. */
static void summarise_kept(summary *said, const char *things, int64_t total, const loss *losses,
                           size_t count) {
    char reasons[256] = "";
    int64_t kept = total;
    for (size_t i = 0; i < count; i++) {
        size_t used = strlen(reasons);
        if (losses[i].count > 0)
            snprintf(reasons + used, sizeof reasons - used, "%s %" PRId64 " %s", used ? "," : ";",
                     losses[i].count, losses[i].words);
        add_count(said, losses[i].key, things, losses[i].count);
        kept -= losses[i].count;
    }
    summary_line(said, things, "%" PRId64 " of %" PRId64 " kept%s", kept, total, reasons);
    summary_field(said, things, json_integer(total));
    add_count(said, things, "kept", kept);
}

static void summarise_frames(const analysis *study, const sluice_series_info *info) {
    summary *said = job_summary(study->run);
    int64_t recorded = 0, moved = 0, unsteady = 0;
    for (int i = 0; i < study->asked->run_count; i++) {
        recorded += study->scans[i].frames;
        moved += study->scans[i].confounds.moved_frames;
        unsteady += study->scans[i].confounds.unsteady_frames;
    }
    summarise_kept(said, "frames", recorded,
                   &(loss){"censored", "censored", recorded - info->frames}, 1);
    if (is_given(study->asked, ONLY(FD_LIMIT) | ONLY(DROP_NON_STEADY)))
        summary_line(said, "", "%" PRId64 " for motion, %" PRId64 " as not in a steady state",
                     moved, unsteady);
    add_count(said, "moved", "frames", moved);
    add_count(said, "non_steady", "frames", unsteady);
    double time = study->repetition_time;
    if (time > 0)
        summary_line(said, "TR", "%g s", time);
    summary_field(said, "repetition_time", time > 0 ? json_real(time) : json_null());
}

static void summarise_cleaning(const analysis *study, const sluice_series_info *info) {
    summary *said = job_summary(study->run);
    json_t *confounds = json_array();
    for (int i = 0; i < study->asked->run_count; i++) {
        const sluice_confounds *own = &study->scans[i].confounds;
        json_t *names = json_array();
        for (int64_t column = 0; column < own->count; column++)
            json_array_append_new(names, json_text(own->names[column]));
        json_array_append_new(confounds, names);
    }
    summary_field(said, "confounds", confounds);
    summary_field(said, "regressors", json_integer(info->regressors));
    if (info->regressors > study->asked->run_count)
        summary_line(said, "regressors",
                     "%" PRId64 ", with each run's mean; %" PRId64 " degrees of freedom are left",
                     info->regressors, info->frames - info->regressors);
}

static void summarise_voxels(const analysis *study) {
    summary *said = job_summary(study->run);
    int64_t background = sluice_space_describe(study->space)->background;
    if (study->by_row) {
        const sluice_series_info *info = sluice_series_describe(study->row_series);
        const loss losses[] = {{"constant", "constant", info->constant_rows + background},
                               {"non_finite", "not finite", info->non_finite_rows}};
        summarise_kept(said, "voxels", study->rows + background, losses, COUNT_OF(losses));
    } else {
        int64_t labelled = 0;
        for (int64_t row = 0; row < study->rows; row++)
            labelled += study->atlas.regions[row] >= 0;
        const loss losses[] = {{"constant", "constant", background},
                               {"unlabelled", "with no label", study->rows - labelled},
                               {"non_finite", "not finite", labelled - study->averaged_rows}};
        summarise_kept(said, "voxels", study->rows + background, losses, COUNT_OF(losses));
    }
    if (background > 0)
        summary_line(said, "", "%" PRId64 " of the constant ones are background, and have no row",
                     background);
    add_count(said, "background", "voxels", background);
}

static void summarise_regions(const analysis *study, const sluice_series_info *info) {
    int64_t empty = study->atlas.empty; /* their means are zeros */
    const loss losses[] = {{"empty", "empty", empty},
                           {"constant", "constant", info->constant_rows - empty},
                           {"non_finite", "not finite", info->non_finite_rows}};
    summarise_kept(job_summary(study->run), "regions", info->rows, losses, COUNT_OF(losses));
}

void summarise_series(const analysis *study) {
    const correlate_arguments *asked = study->asked;
    summary *said = job_summary(study->run);
    const sluice_series_info *info =
        sluice_series_describe(study->by_region ? study->region_series : study->row_series);
    bool fisher_z = is_given(asked, ONLY(FISHER_Z));
    summary_line(said, "measure", "%s%s", measure_names[asked->measure],
                 fisher_z ? ", as Fisher z" : "");
    summary_field(said, "measure", json_string(measure_names[asked->measure]));
    summary_field(said, "fisher_z", json_boolean(fisher_z));
    summarise_frames(study, info);
    summarise_cleaning(study, info);
    if (!study->rows_are_regions)
        summarise_voxels(study);
    if (study->regions.count > 0)
        summarise_regions(study, info);
}

void summarise_flat_windows(summary *said, const char *rows, int64_t count) {
    if (count > 0)
        summary_line(said, "constant", "%s within a window, %" PRId64 " time%s; there they are 0",
                     rows, count, count == 1 ? "" : "s");
    add_count(said, rows, "constant_in_windows", count);
}
