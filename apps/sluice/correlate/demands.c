#include "demands.h"

#include "by_row.h"

#include <math.h>
#include <sizes.h>

enum { EDGE_BYTES = sizeof(int32_t) + sizeof(float), SAMPLED_WINDOWS = 3 };

/* Over the whole series and all windows. */
static double frames_to_correlate(const analysis *study) {
    const sluice_windows *windows = &study->asked->windows;
    double whole = 0, in_windows = 0;
    for (int i = 0; i < study->asked->run_count; i++) {
        int64_t frames = study->scans[i].frames;
        int64_t count = windows->length ? (frames - windows->length) / windows->step + 1 : 0;
        whole += (double)frames;
        in_windows += (double)count * (double)windows->length;
    }
    if (study->row_series) {
        whole = (double)sluice_series_describe(study->row_series)->frames;
        in_windows = 0;
        for (int64_t i = 0; i < study->window_count; i++)
            in_windows += (double)study->windows[i].frames;
    }
    return in_windows + (is_given(study->asked, ONLY(VARIABILITY)) ? 0 : whole);
}

double expected_flops(const analysis *study) {
    const correlate_arguments *asked = study->asked;
    if (!correlates_all_pairs(study))
        return 0;
    double rows = (double)study->rows;
    double pairs = is_given(asked, ONLY(THRESHOLD) | ONLY(DENSITY)) ? rows * rows / 2 : rows * rows;
    return 2 * pairs * frames_to_correlate(study);
}

static int64_t stored_windows(const analysis *study) {
    return is_given(study->asked, ONLY(VARIABILITY)) ? 0 : study->window_count;
}

static int64_t as_bytes(double bytes) {
    return (int64_t)fmin(bytes, 0x1p62);
}

static int64_t bytes_of_edges(const analysis *study, double edges) {
    double row_starts = (double)(1 + stored_windows(study)) * (double)(study->rows + 1);
    return as_bytes(edges * EDGE_BYTES + row_starts * sizeof(int64_t));
}

static sluice_status add_edges(const analysis *study, sluice_series *series, double times,
                               double *edges) {
    const sluice_pairs pairs = pairs_of(study, series);
    int64_t count = 0;
    SLUICE_TRY(sluice_correlate_estimate(&pairs, &study->asked->selection, &count));
    *edges += times * (double)count;
    return SLUICE_OK;
}

/* Short windows pass a threshold far more often than the whole series does. */
static sluice_status add_edges_of_windows(const analysis *study, double *edges) {
    int64_t count = stored_windows(study);
    for (int64_t i = 0; count > 0 && i < SAMPLED_WINDOWS; i++) {
        sluice_series *part = NULL;
        SLUICE_TRY(sluice_series_window(study->row_series, &study->asked->windows,
                                        &study->windows[(count - 1) * i / (SAMPLED_WINDOWS - 1)],
                                        &part));
        sluice_status status = add_edges(study, part, (double)count / SAMPLED_WINDOWS, edges);
        sluice_series_destroy(part);
        SLUICE_TRY(status);
    }
    return SLUICE_OK;
}

/* The ranks' edges wait on the same disk until their matrix is whole. */
static sluice_status check_room_for_edges(const analysis *study, double edges) {
    double waiting = job_ranks(study->run) ? edges / (double)(1 + stored_windows(study)) : 0;
    return sluice_output_check_room(job_output(study->run), bytes_of_edges(study, edges + waiting));
}

sluice_status check_disk(const analysis *study) {
    if (!stores_row_matrix(study) || !is_first_rank(study))
        return SLUICE_OK;
    const sluice_output *output = job_output(study->run);
    double matrices = (double)(1 + stored_windows(study)), edges = 0;
    double cells = matrices * (double)study->rows * (double)study->rows;
    if (is_given(study->asked, ONLY(DENSE)))
        return explain("the dense result",
                       sluice_output_check_room(output, as_bytes(cells * sizeof(float))));
    bool is_estimate = is_given(study->asked, ONLY(THRESHOLD));
    if (is_estimate && bytes_of_edges(study, cells / 2) < 4 * GIB &&
        check_room_for_edges(study, cells / 2) == SLUICE_OK)
        return SLUICE_OK;
    SLUICE_TRY(add_edges(study, study->row_series, is_estimate ? 1 : matrices, &edges));
    if (is_estimate)
        SLUICE_TRY(add_edges_of_windows(study, &edges));
    sluice_status status = check_room_for_edges(study, edges);
    if (status == SLUICE_OK)
        status = sluice_output_reserve(output, bytes_of_edges(study, edges));
    if (status == SLUICE_OK)
        return status;
    return sluice_fail(status, "--%s would keep %s%.0f edges: %s, or keep fewer",
                       option_name(study->asked->given & SELECTIONS), is_estimate ? "about " : "",
                       edges, sluice_last_error());
}
