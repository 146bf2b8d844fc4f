#include "cleaning.h"

#include "windows.h"

#include <inttypes.h>
#include <string.h>

static sluice_status read_confounds(analysis *study, const char *path, scan *one) {
    sluice_confounds *confounds = &one->confounds;
    SLUICE_TRY(sluice_confounds_read(path, one->frames, &study->asked->confound_choice, confounds));
    if (confounds->count == 0 && !is_given(study->asked, ONLY(FD_LIMIT) | ONLY(DROP_NON_STEADY)))
        return REFUSAL("--regress takes no column of %s, and nothing is censored; name some "
                       "columns, or leave out --confounds",
                       path);
    const int64_t shape[] = {one->frames, confounds->count};
    job_summarise_input(study->run, "confounds",
                        &(file_content){path, NULL, 2, shape, "text", NULL});
    one->cleaning.confounds = confounds->values;
    one->cleaning.confound_count = confounds->count;
    one->cleaning.censored = confounds->censored;
    return job_spare_file(study->run, path);
}

static sluice_status check_filter(const correlate_arguments *asked, const char *name,
                                  const scan *one) {
    const sluice_cleaning *cleaning = &one->cleaning;
    if (!is_given(asked, FILTERS))
        return SLUICE_OK;
    const char *option = option_name(asked->given & FILTERS);
    if (cleaning->repetition_time == 0)
        return REFUSAL("--%s needs the time between frames, which %s does not give for certain; "
                       "add --tr SECONDS",
                       option, name);
    double lowest = 1 / ((double)one->frames * cleaning->repetition_time);
    if (cleaning->low_pass == 0 && cleaning->high_pass <= lowest)
        return REFUSAL("--high-pass %g would remove nothing, since the slowest wave in %s is at %g "
                       "Hz; raise it, or give --detrend in its place",
                       cleaning->high_pass, name, lowest);
    double highest = 0.5 / cleaning->repetition_time;
    double edge = cleaning->low_pass > 0 ? cleaning->low_pass : cleaning->high_pass;
    if (edge >= highest)
        return REFUSAL("the filter's edge is at %g Hz, but with a TR of %g s, %s has nothing above "
                       "%g Hz; give a lower one, or correct the TR with --tr",
                       edge, cleaning->repetition_time, name, highest);
    return SLUICE_OK;
}

static sluice_status plan_scan(analysis *study, int number) {
    const correlate_arguments *asked = study->asked;
    scan *one = &study->scans[number];
    one->cleaning = asked->cleaning;
    if (one->image && !is_given(asked, ONLY(TR)))
        one->cleaning.repetition_time = sluice_image_describe(one->image)->repetition_time;
    SLUICE_TRY(check_filter(asked, asked->runs[number], one));
    if (asked->windows.length > one->frames)
        return REFUSAL("--window is %" PRId64 " frames, but %s has only %" PRId64
                       "; give a shorter one",
                       asked->windows.length, asked->runs[number], one->frames);
    return asked->confound_count ? read_confounds(study, asked->confounds[number], one) : SLUICE_OK;
}

sluice_status plan_cleaning(analysis *study) {
    const correlate_arguments *asked = study->asked;
    for (int i = 0; i < asked->run_count; i++)
        SLUICE_TRY(plan_scan(study, i));
    double first = study->repetition_time = study->scans[0].cleaning.repetition_time;
    for (int i = 1; i < asked->run_count; i++) {
        double own = study->scans[i].cleaning.repetition_time;
        if (are_same_times(own, first))
            continue;
        study->repetition_time = 0;
        if (is_given(asked, ONLY(WINDOW)) && own > 0 && first > 0)
            return REFUSAL("the TR is %g s in %s and %g s in %s, so their windows would differ; "
                           "correlate them apart, or give --tr if a header is wrong",
                           first, asked->runs[0], own, asked->runs[i]);
    }
    return SLUICE_OK;
}

/* Of several runs, the library names one by its number from 1. */
static sluice_status name_run(const correlate_arguments *asked, sluice_status status) {
    for (int i = 0; status != SLUICE_OK && i < asked->run_count; i++) {
        char prefix[32];
        int length = snprintf(prefix, sizeof prefix, "run %d:", i + 1);
        if (asked->run_count == 1 || strncmp(sluice_last_error(), prefix, length) == 0)
            return explain(asked->runs[i], status);
    }
    return status;
}

static sluice_status clean(const analysis *study, sluice_array *const *raw, bool in_double,
                           sluice_ranks *ranks, sluice_series **series) {
    const correlate_arguments *asked = study->asked;
    sluice_run *runs = NULL;
    JOB_ALLOCATE(study->run, runs, asked->run_count);
    for (int i = 0; i < asked->run_count; i++)
        runs[i] = (sluice_run){raw[i], study->scans[i].cleaning};
    const sluice_series_source source = {
        .runs = runs,
        .run_count = asked->run_count,
        .measure = asked->measure == MEASURE_PARTIAL ? SLUICE_PEARSON : asked->measure,
        .in_double = in_double,
        .ranks = ranks};
    return name_run(asked, sluice_series_create(job_context(study->run), &source, series));
}

sluice_status clean_rows(analysis *study) {
    return clean(study, study->bold, study->asked->windows.length > 0, job_ranks(study->run),
                 &study->row_series);
}

sluice_status clean_series(const analysis *study, sluice_array *const *raw,
                           sluice_series **series) {
    return clean(study, raw, true, NULL, series);
}

sluice_status create_means(const analysis *study, int64_t rows, sluice_array ***means) {
    JOB_ALLOCATE(study->run, *means, study->asked->run_count);
    for (int i = 0; i < study->asked->run_count; i++) {
        const sluice_extent extent = {SLUICE_F64, 2, {rows, study->scans[i].frames}};
        SLUICE_TRY(sluice_array_scratch(job_context(study->run), &extent, &(*means)[i]));
        SLUICE_TRY(job_own_array(study->run, (*means)[i]));
    }
    return SLUICE_OK;
}
