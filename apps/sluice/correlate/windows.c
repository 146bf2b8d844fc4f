#include "windows.h"

#include <inttypes.h>

static sluice_status save_places(const analysis *study) {
    static const char *const paths[] = {"/windows/run", "/windows/start", "/windows/frames"};
    const sluice_extent line = {SLUICE_I64, 1, {study->window_count}};
    int64_t *values = NULL;
    JOB_ALLOCATE(study->run, values, study->window_count);
    for (size_t part = 0; part < COUNT_OF(paths); part++) {
        for (int64_t i = 0; i < study->window_count; i++) {
            const sluice_window *window = &study->windows[i];
            values[i] = (const int64_t[]){window->run, window->start, window->frames}[part];
        }
        SLUICE_TRY(sluice_output_write(job_output(study->run), paths[part], &line, values));
    }
    return SLUICE_OK;
}

static void summarise_windows(const analysis *study) {
    const sluice_windows *windows = &study->asked->windows;
    summary *said = job_summary(study->run);
    int64_t lost = -study->window_count;
    for (int i = 0; i < study->asked->run_count; i++)
        lost += (study->scans[i].frames - windows->length) / windows->step + 1;
    summary_line(said, "windows",
                 "%" PRId64 ", of %" PRId64 " frames each, step %" PRId64 ", taper %s",
                 study->window_count, windows->length, windows->step, taper_names[windows->taper]);
    if (lost > 0)
        summary_line(said, "", "%" PRId64 " more are left out for their censored frames", lost);
    summary_field(said, "windows", json_integer(study->window_count));
    summary_field(said, "censored_windows", json_integer(lost));
}

sluice_status list_windows(analysis *study) {
    if (!is_given(study->asked, ONLY(WINDOW)))
        return SLUICE_OK;
    const sluice_windows *windows = &study->asked->windows;
    sluice_output *output = job_output(study->run);
    SLUICE_TRY(sluice_series_list_windows(study->by_row ? study->row_series : study->region_series,
                                          windows, &study->windows, &study->window_count));
    summarise_windows(study);
    SLUICE_TRY(save_places(study));
    SLUICE_TRY(sluice_output_set_integer(output, "/windows", "length", windows->length));
    SLUICE_TRY(sluice_output_set_integer(output, "/windows", "step", windows->step));
    SLUICE_TRY(describe_time(study, "/windows"));
    return sluice_output_set_text(output, "/windows", "taper", taper_names[windows->taper]);
}
