/* A row of measures for each tick: in memory, as /series, and as a table. */
#ifndef APPS_SIMULATION_SERIES_H
#define APPS_SIMULATION_SERIES_H

#include "job/job.h"

#include <sluice/results.h>

typedef struct {
    int columns;
    const char *(*name)(int column);
    const char *(*unit)(int column);
    bool (*is_count)(int column);
    const char *time_name; /* such as "hours"; NULL if the time is the model's column 0 */
    double tick_time;      /* in that unit */
    const bool *is_absent; /* for each column: it is in no file; or NULL */
} series_form;

typedef struct {
    const series_form *form;
    double *rows; /* from tick 0 */
    void *column; /* room to gather one */
} time_series;

/* After the start: takes room up to `last_tick` from the host's budget, until the commit. */
sluice_status series_create(job *run, const series_form *form, int64_t last_tick,
                            time_series *series);

static inline double *series_row(const time_series *series, int64_t tick) {
    return series->rows + tick * series->form->columns;
}

double series_time(const time_series *series, int64_t tick);

/* How many columns a file has. */
int series_width(const series_form *form);

/* Of /series up to that tick, which is also about what a table takes. */
int64_t series_bytes(const series_form *form, int64_t last_tick);

sluice_status series_save(const time_series *series, int64_t last_tick, sluice_output *output);
sluice_status series_load(const time_series *series, int64_t last_tick, sluice_input *input);
sluice_status series_write_table(const time_series *series, int64_t last_tick,
                                 sluice_new_file *file, const char *path);

/* Only the ticks and the times. */
sluice_status series_save_times(const time_series *series, int64_t last_tick,
                                sluice_output *output);

/* Collective. Adds to `group` a dataset for each column, of shape[0] runs of shape[1] ticks.
 * `series` has the rows of the `own` runs in turn, or only its form if there is none. Means of
 * counts are not kept as counts. */
sluice_status series_save_runs(job *run, const time_series *series, const char *group,
                               const int64_t *shape, sluice_portion own, bool keeps_counts);

#endif
