#include "windows.h"

#include "slabs.h"

#include <array_parts.h>
#include <inttypes.h>
#include <math.h>
#include <order.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <stdlib.h>

enum { LEAST_WINDOW_FRAMES = 3 };

/* Among the series' frames, the first that a run has at or after `time`. */
static int64_t frame_at(const sluice_series *series, const run_span *run, int64_t time) {
    return run->first + count_below(series->times + run->first, run->count, time);
}

static sluice_status check_windows(const sluice_series *series, const sluice_windows *windows) {
    int64_t longest = 0;
    for (int64_t i = 0; i < series->run_count; i++)
        longest = most(longest, series->runs[i].recorded);
    if (windows->length < LEAST_WINDOW_FRAMES || windows->length > longest)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "a window has from %d frames to the longest run's %" PRId64
                           ", not %" PRId64,
                           LEAST_WINDOW_FRAMES, longest, windows->length);
    if (windows->step < 1)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the step between windows is at least 1, not %" PRId64, windows->step);
    if ((unsigned)windows->taper > SLUICE_TAPER_GAUSSIAN)
        return sluice_fail(SLUICE_ERROR_INPUT, "%d is not a taper", (int)windows->taper);
    return SLUICE_OK;
}

static int64_t frames_from(const sluice_series *series, const run_span *run, int64_t start,
                           int64_t length) {
    int64_t frames = frame_at(series, run, start + length) - frame_at(series, run, start);
    return frames >= LEAST_WINDOW_FRAMES && 2 * frames >= length ? frames : 0;
}

sluice_status sluice_series_list_windows(const sluice_series *series, const sluice_windows *windows,
                                         sluice_window **list, int64_t *count) {
    *list = NULL;
    *count = 0;
    SLUICE_TRY(check_windows(series, windows));
    int64_t room = 1;
    for (int64_t i = 0; i < series->run_count; i++)
        room += series->runs[i].recorded / windows->step + 1;
    sluice_window *found = calloc(room, sizeof *found);
    if (!found)
        return out_of_memory();
    for (int64_t i = 0; i < series->run_count; i++) {
        const run_span *run = &series->runs[i];
        for (int64_t start = 0; start + windows->length <= run->recorded;
             start += least(windows->step, run->recorded)) {
            int64_t frames = frames_from(series, run, start, windows->length);
            if (frames > 0)
                found[(*count)++] = (sluice_window){i, start, frames};
        }
    }
    if (*count > 0) {
        *list = found;
        return SLUICE_OK;
    }
    free(found);
    sluice_fail(SLUICE_ERROR_INPUT,
                "censoring leaves no window of %" PRId64 " frames with half of them, and 3",
                windows->length);
    return SLUICE_ERROR_INPUT;
}

static double taper_at(const sluice_windows *windows, int64_t frame) {
    double t = (double)frame, length = (double)windows->length;
    double from_middle = (t - (length - 1) / 2) / (length / 6);
    switch (windows->taper) {
    case SLUICE_TAPER_HAMMING:
        return 0.54 - 0.46 * cos(2 * M_PI * t / (length - 1));
    case SLUICE_TAPER_HANN:
        return 0.5 - 0.5 * cos(2 * M_PI * (t + 1) / (length + 1));
    case SLUICE_TAPER_GAUSSIAN:
        return exp(-from_middle * from_middle / 2);
    default:
        return 1;
    }
}

static window_span span_of(const sluice_series *series, const sluice_window *window,
                           const double *taper) {
    window_span span = {.first = frame_at(series, &series->runs[window->run], window->start),
                        .frames = window->frames,
                        .weights.start = window->start};
    for (int64_t t = span.first; t < span.first + span.frames; t++) {
        double weight = taper[series->times[t] - window->start];
        span.weights.sum += weight;
        span.weights.sum_of_squares += weight * weight;
    }
    return span;
}

static sluice_status fill_table(const sluice_series *series, const sluice_windows *windows,
                                const sluice_window *list, window_table *table) {
    table->spans = calloc(table->count, sizeof *table->spans);
    table->taper_values = calloc(table->length, sizeof *table->taper_values);
    if (!table->spans || !table->taper_values)
        return out_of_memory();
    for (int64_t t = 0; t < table->length; t++)
        table->taper_values[t] = taper_at(windows, t);
    for (int64_t w = 0; w < table->count; w++)
        table->spans[w] = span_of(series, &list[w], table->taper_values);
    SLUICE_TRY(wrap_list(series->context, SLUICE_F64, table->taper_values, table->length,
                         SLUICE_READ, &table->taper));
    return wrap_list(series->context, SLUICE_I64, series->times, series->info.frames, SLUICE_READ,
                     &table->times);
}

static bool is_window_of(const sluice_series *series, int64_t length, const sluice_window *window) {
    if (window->run < 0 || window->run >= series->run_count)
        return false;
    const run_span *run = &series->runs[window->run];
    return window->start >= 0 && window->start <= run->recorded - length && window->frames > 0 &&
           window->frames == frames_from(series, run, window->start, length);
}

sluice_status window_table_create(const sluice_series *series, const sluice_windows *windows,
                                  const sluice_window *only, window_table *table) {
    *table = (window_table){.count = 1,
                            .length = windows->length,
                            .ranked = series->measure == SLUICE_SPEARMAN,
                            .tapered = windows->taper != SLUICE_TAPER_NONE};
    if (series_type(series) != SLUICE_F64)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "windows need a series that was created with in_double");
    if (only) {
        SLUICE_TRY(check_windows(series, windows));
        if (!is_window_of(series, windows->length, only))
            return sluice_fail(SLUICE_ERROR_INPUT, "that window is not in this series' list");
        return fill_table(series, windows, only, table);
    }
    sluice_window *list = NULL;
    SLUICE_TRY(sluice_series_list_windows(series, windows, &list, &table->count));
    sluice_status status = fill_table(series, windows, list, table);
    free(list);
    return status;
}

void window_table_destroy(window_table *table) {
    sluice_array_destroy(table->taper);
    sluice_array_destroy(table->times);
    free(table->spans);
    free(table->taper_values);
}

standardise_parameters window_parameters(const window_table *table, int64_t window,
                                         const sluice_tile *tiles, const sluice_tile *values,
                                         int64_t first_row) {
    const window_span *span = &table->spans[window];
    standardise_parameters given = {.in = rows_of(values, first_row, span->first),
                                    .frames = span->frames,
                                    .weights = span->weights,
                                    .ranked = table->ranked,
                                    .scaling = UNIT_NORM};
    given.weights.taper = table->tapered ? tiles[0].data : NULL;
    given.weights.times = (const int64_t *)tiles[1].data + span->first;
    return given;
}
