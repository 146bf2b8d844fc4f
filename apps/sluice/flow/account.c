#include "account.h"

#include "program.h"

#include <inttypes.h>
#include <math.h>

void summarise_flow_study(const flow_study *study) {
    summary *said = job_summary(study->run);
    const int64_t *shape = study->setup.shape;
    const sluice_suspension *cells = &study->cells.suspension;
    summary_field(said, "case", json_string(flow_case_names[study->which]));
    summary_field(said, "size", json_shape(AXES, shape));
    summary_field(said, "spacing", json_real(study->setup.spacing));
    summary_field(said, "seed", json_integer(study->stamp.seed));
    summary_field(said, "cells", json_integer(cells->count));
    summary_line(said, "case", "%s", flow_case_names[study->which]);
    summary_line(said, "grid",
                 "z %" PRId64 ", y %" PRId64 ", x %" PRId64 ", with a spacing of %g%s",
                 shape[AXIS_Z], shape[AXIS_Y], shape[AXIS_X], study->setup.spacing,
                 value_of(study, FLOW_UNITS) == PLAIN_UNITS ? "" : " um");
    if (cells->count > 0)
        summary_line(said, "cells", "%" PRId64 " of %" PRId64 " vertices; seed %" PRId64,
                     cells->count, cells->mesh.vertex_count, study->stamp.seed);
}

static void summarise_steps(const flow_ticks *ticks, sluice_flow_clock now, double seconds) {
    const flow_study *study = ticks->study;
    summary *said = job_summary(study->run);
    const sluice_flow_clock first = study->setup.resumes;
    const char *unit = time_unit_of(study);
    double rate = grid_cells(study) * (double)(now.step - first.step) / seconds;
    double time_an_hour = (now.time - first.time) / seconds * 3600;
    summary_field(said, "first_step", json_integer(first.step));
    summary_field(said, "steps", json_integer(now.step));
    summary_field(said, "ticks", json_integer(study->stamp.last_tick));
    summary_field(said, "time_step", json_real(now.time_step));
    summary_field(said, "time_step_limit", json_string(step_limit_of(ticks)));
    summary_field(said, "implicit", json_boolean(now.implicit));
    summary_field(said, "cell_steps_per_second", json_number_or_null(rate));
    summary_field(said, "simulated_time_per_hour", json_number_or_null(time_an_hour));
    summary_line(said, "steps", "%" PRId64 " to %" PRId64 ", which is time %g%s", first.step,
                 now.step, now.time, unit);
    summary_line(said, "time step", "%.3g%s at last, set by %s; viscosity is %s", now.time_step,
                 unit, step_limit_of(ticks), now.implicit ? "implicit" : "explicit");
    if (now.step > first.step)
        summary_line(said, "pace", "%s; %.3g%s simulated in an hour",
                     progress_rate(PROGRESS_CELL_STEPS, rate).text, time_an_hour, unit);
}

static void warn_of_drift(const flow_study *study, int column, double largest) {
    const double tolerance = 0.01;
    const sluice_membrane *membrane = &study->cells.suspension.membrane;
    if (column == COLUMN_AREA_ERROR && membrane->keeps_area && largest > tolerance)
        print_message("warning: a cell's area was off by %.2g%%; raise membrane.area_modulus",
                      100 * largest);
    if (column == COLUMN_VOLUME_ERROR && membrane->keeps_volume && largest > tolerance)
        print_message("warning: a cell's volume was off by %.2g%%; raise the resolution and "
                      "cell.vertices",
                      100 * largest);
}

static void summarise_columns(const flow_gauge *gauge, const time_series *series) {
    summary *said = job_summary(gauge->study->run);
    int64_t last = gauge->study->stamp.last_tick;
    json_t *final = json_object(), *worst = json_object();
    for (int column = 0; column < FLOW_COLUMNS; column++) {
        if (gauge->is_absent[column])
            continue;
        const char *name = gauge->form.name(column), *unit = gauge->form.unit(column);
        double value = series_row(series, last)[column], largest = 0;
        json_object_set_new(final, name, json_number_or_null(value));
        for (int64_t tick = 0; tick <= last; tick++)
            largest = fmax(largest, series_row(series, tick)[column]);
        if (column == COLUMN_DIVERGENCE || column >= COLUMN_AREA_ERROR) {
            json_object_set_new(worst, name, json_number_or_null(largest));
            summary_line(said, name, "%.2g at most", largest);
            warn_of_drift(gauge->study, column, largest);
        } else if (column >= COLUMN_ENERGY) {
            summary_line(said, name, "%.5g%s%s", value, *unit ? " " : "", unit);
        }
    }
    summary_field(said, "final", final);
    summary_field(said, "worst", worst);
}

void summarise_flow(const flow_gauge *gauge, const flow_ticks *ticks, const time_series *series,
                    double seconds) {
    const flow_study *study = gauge->study;
    summary *said = job_summary(study->run);
    const sluice_flow_plan plan = sluice_flow_describe(study->flow);
    summary_field(said, "haematocrit", json_number_or_null(haematocrit_of(gauge)));
    if (study->cells.suspension.count > 1)
        summary_line(said, "haematocrit", "%.3f", haematocrit_of(gauge));
    summarise_steps(ticks, gauge->then, seconds);
    summary_field(said, "state_bytes", json_integer(plan.bytes));
    summary_field(said, "streamed", json_boolean(plan.streams));
    summary_line(said, "state", "%s%s", format_bytes(plan.bytes).text,
                 plan.streams ? ", streamed" : "");
    summarise_columns(gauge, series);
}
