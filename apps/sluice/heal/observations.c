#include "observations.h"

#include "job/tables.h"
#include "names.h"
#include "program.h"
#include "state.h"

#include <inttypes.h>
#include <math.h>
#include <plain_text.h>

#define TICKS_AN_HOUR (1 / HOURS_A_TICK)

enum { MAX_OBSERVED_COLUMNS = 1000, MAX_OBSERVED_CELLS = 100000 };

/* What a column of the table holds. With none of these it is passed over. */
typedef struct {
    double hours_each; /* of a time, or 0 */
    int series;        /* of values, or -1 */
    int64_t spread;    /* the column of those values' standard deviations, or -1 */
} role;

typedef struct {
    const char *path;
    const sluice_table *table;
    role *roles;
    int64_t last_tick;
} reading;

static double hours_each(const char *heading) {
    bare_name unit = bare_name_of(heading);
    drop_word(&unit, (const char *const[]){"timein", "timepoint", "time", NULL});
    if (is_among(&unit, (const char *const[]){"h", "hr", "hrs", "hour", "hours", NULL}))
        return 1;
    if (is_among(&unit, (const char *const[]){"d", "day", "days", NULL}))
        return 24;
    return is_among(&unit, (const char *const[]){"tick", "ticks", NULL}) ? HOURS_A_TICK : 0;
}

/* "SD" alone is of the column before it. Else it is of the nearest one of its series, to the left
 * if there is one. */
static sluice_status assign_spread(const reading *from, int64_t column) {
    const char *heading = from->table->names[column];
    bare_name rest = bare_name_of(heading);
    drop_word(&rest, (const char *const[]){"pgml", NULL});
    if (!drop_word(&rest, (const char *const[]){"standarddeviation", "stddev", "stdev", "std", "sd",
                                                NULL}))
        return explain(from->path, refuse_heading(heading, SLUICE_SERIES_COUNT));
    int series = series_in(rest.text, SLUICE_SERIES_COUNT);
    if (*rest.text && series < 0)
        return explain(from->path, refuse_heading(heading, SLUICE_SERIES_COUNT));
    int64_t owner = *rest.text ? -1 : column - 1;
    for (int64_t other = 0; *rest.text && other < from->table->columns; other++)
        if (from->roles[other].series == series && (owner < 0 || other < column))
            owner = other;
    if (owner < 0 || from->roles[owner].series < 0 || from->roles[owner].spread >= 0)
        return REFUSAL("%s: the standard deviations '%.80s' have no column of values to "
                       "themselves; give pairs of columns, such as tnf and tnf_sd",
                       from->path, heading);
    from->roles[owner].spread = column;
    return SLUICE_OK;
}

static sluice_status assign_roles(const reading *from) {
    const sluice_table *table = from->table;
    bool has_time = false;
    for (int64_t column = 0; column < table->columns; column++) {
        const char *heading = table->names[column];
        from->roles[column] =
            (role){hours_each(heading), series_in(heading, SLUICE_SERIES_COUNT), -1};
        has_time |= from->roles[column].hours_each > 0;
    }
    if (!has_time)
        return REFUSAL("%s has no column of times with a unit, and starts with '%.80s'; head one "
                       "with hours, days or ticks",
                       from->path, table->names[0]);
    for (int64_t column = 0; column < table->columns; column++)
        if (from->roles[column].hours_each == 0 && from->roles[column].series < 0 &&
            !is_label_heading(table->names[column]))
            SLUICE_TRY(assign_spread(from, column));
    return SLUICE_OK;
}

static sluice_status read_hour(const reading *from, int64_t row, double *hour) {
    int line = sluice_table_line(from->table, row);
    *hour = NAN;
    for (int64_t column = 0; column < from->table->columns; column++) {
        if (from->roles[column].hours_each == 0)
            continue;
        double time;
        SLUICE_TRY(sluice_table_number(from->table, row, column, &time));
        time *= from->roles[column].hours_each;
        if (isnan(*hour))
            *hour = time;
        if (fabs(time - *hour) * TICKS_AN_HOUR >= 0.5)
            return REFUSAL(
                "%s, line %d: its times are hour %g and hour %g; keep one column of times",
                from->path, line, *hour, time);
    }
    if (*hour < 0)
        return REFUSAL("%s, line %d: hour %g is before the injury; count from 0, and give earlier "
                       "levels with --baseline",
                       from->path, line, *hour);
    if (*hour * TICKS_AN_HOUR > (double)from->last_tick)
        return REFUSAL("%s, line %d: hour %g is after the last tick, %" PRId64
                       "; give --ticks %.15g or more, or remove the row",
                       from->path, line, *hour, from->last_tick, ceil(*hour * TICKS_AN_HOUR));
    return SLUICE_OK;
}

static bool has_value(const reading *from, int64_t row, int64_t column) {
    return column >= 0 && sluice_table_require(from->table, row, column) == SLUICE_OK;
}

/* A scale of 0 is left for later. */
static sluice_status read_point(const reading *from, int64_t row, int64_t column,
                                observed_point *point, double *scale) {
    const role *held = &from->roles[column];
    point->column = held->series;
    SLUICE_TRY(read_hour(from, row, &point->hour));
    SLUICE_TRY(sluice_table_number(from->table, row, column, &point->value));
    if (!has_value(from, row, held->spread))
        return SLUICE_OK;
    SLUICE_TRY(sluice_table_number(from->table, row, held->spread, scale));
    if (*scale > 0)
        return SLUICE_OK;
    return REFUSAL("%s, line %d: %.80s is %s; give a standard deviation above 0, or leave it empty",
                   from->path, sluice_table_line(from->table, row),
                   from->table->names[held->spread], exact_number(*scale).text);
}

static void fill_scales(const observations *seen) {
    double norms[SLUICE_SERIES_COUNT] = {0}, counts[SLUICE_SERIES_COUNT] = {0};
    for (const observed_point *point = seen->points; point < seen->points + seen->count; point++) {
        norms[point->column] = hypot(norms[point->column], point->value);
        counts[point->column]++;
    }
    for (int64_t i = 0; i < seen->count; i++) {
        int series = seen->points[i].column;
        if (seen->scales[i] == 0)
            seen->scales[i] = norms[series] > 0 ? norms[series] / sqrt(counts[series]) : 1;
    }
}

sluice_status read_observations(job *run, const char *path, int64_t last_tick, observations *seen) {
    reading from = {.path = path, .last_tick = last_tick};
    SLUICE_TRY(job_read_table(run, "observations", path, SLUICE_HEADER_YES, &from.table));
    int64_t rows = from.table->rows, columns = from.table->columns;
    if (rows * columns > MAX_OBSERVED_CELLS || columns > MAX_OBSERVED_COLUMNS)
        return REFUSAL("%s has %" PRId64 " rows of %" PRId64
                       " columns; give at most %d columns and %d cells",
                       path, rows, columns, MAX_OBSERVED_COLUMNS, MAX_OBSERVED_CELLS);
    *seen = (observations){0};
    JOB_ALLOCATE(run, from.roles, columns);
    JOB_ALLOCATE(run, seen->points, rows * columns);
    JOB_ALLOCATE(run, seen->scales, rows * columns);
    SLUICE_TRY(assign_roles(&from));
    for (int64_t row = 0; row < rows; row++)
        for (int64_t column = 0; column < columns; column++)
            if (from.roles[column].series >= 0 && has_value(&from, row, column)) {
                int64_t next = seen->count++;
                SLUICE_TRY(
                    read_point(&from, row, column, &seen->points[next], &seen->scales[next]));
            }
    if (seen->count == 0)
        return REFUSAL("%s has no observed value; add a column such as tnf", path);
    fill_scales(seen);
    return SLUICE_OK;
}

double misfit_of(const observations *seen, const double *rows) {
    double norm = 0;
    for (int64_t i = 0; i < seen->count; i++) {
        const observed_point *point = &seen->points[i];
        double tick, share = modf(point->hour * TICKS_AN_HOUR, &tick);
        const double *before = rows + (int64_t)tick * SLUICE_SERIES_COUNT + point->column;
        double model =
            share > 0 ? *before + share * (before[SLUICE_SERIES_COUNT] - *before) : *before;
        norm = hypot(norm, (model - point->value) / seen->scales[i]);
    }
    return norm / sqrt((double)seen->count);
}

sluice_status save_observations(job *run, const observations *seen) {
    const char **names = NULL;
    double *hours = NULL, *values = NULL;
    JOB_ALLOCATE(run, names, seen->count);
    JOB_ALLOCATE(run, hours, seen->count);
    JOB_ALLOCATE(run, values, seen->count);
    for (int64_t i = 0; i < seen->count; i++) {
        names[i] = sluice_tissue_series_name(seen->points[i].column);
        hours[i] = seen->points[i].hour;
        values[i] = seen->points[i].value;
    }
    sluice_output *to = job_output(run);
    SLUICE_TRY(sluice_output_write_strings(to, "/observations/series", names, seen->count));
    SLUICE_TRY(sluice_output_write_list(to, "/observations/hour", SLUICE_F64, seen->count, hours));
    SLUICE_TRY(
        sluice_output_write_list(to, "/observations/value", SLUICE_F64, seen->count, values));
    return sluice_output_write_list(to, "/observations/scale", SLUICE_F64, seen->count,
                                    seen->scales);
}

sluice_status judge_world(job *run, const observations *seen, const double *rows) {
    if (seen->count == 0)
        return SLUICE_OK;
    double misfit = misfit_of(seen, rows);
    summary_field(job_summary(run), "misfit", json_number_or_null(misfit));
    summary_line(job_summary(run), "misfit", "%.4g, over %" PRId64 " observations", misfit,
                 seen->count);
    SLUICE_TRY(save_observations(run, seen));
    return sluice_output_set_real(job_output(run), "/observations", "misfit", misfit);
}
