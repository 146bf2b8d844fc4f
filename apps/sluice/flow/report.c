#include "report_film.h"

#include "parameters/listing.h"
#include "program.h"

/* In the order of the page. */
static const struct {
    flow_column column;
    const char *title;
} panels[] = {{COLUMN_DEFORMATION, "Taylor deformation"},
              {COLUMN_INCLINATION, "Inclination"},
              {COLUMN_AXIAL_DIAMETER, "Axial diameter"},
              {COLUMN_TRANSVERSE_DIAMETER, "Transverse diameter"},
              {COLUMN_FLOW_RATE, "Flow rate"},
              {COLUMN_APPARENT_VISCOSITY, "Apparent viscosity"},
              {COLUMN_CELL_FREE_LAYER, "Cell-free layer"},
              {COLUMN_WALL_SHEAR_STRESS, "Wall shear stress"},
              {COLUMN_ENERGY, "Kinetic energy"},
              {COLUMN_DISSIPATION, "Dissipation"},
              {COLUMN_AREA_ERROR, "Largest change of area"},
              {COLUMN_VOLUME_ERROR, "Largest change of volume"},
              {COLUMN_DIVERGENCE, "Divergence"}};

/* A fluid at rest has no apparent viscosity, so that starts at the second row. */
time_course course_of_column(const flow_report *report, flow_column column) {
    int64_t last = report->pace.last_tick, first = column == COLUMN_APPARENT_VISCOSITY;
    const double *rows = series_row(report->series, first);
    size_t panel = 0;
    while (panels[panel].column != column)
        panel++;
    return (time_course){.title = panels[panel].title,
                         .unit = report->gauge->form.unit((int)column),
                         .time_unit = *unit_in(report, "ms") ? "ms" : "time",
                         .last_time = series_row(report->series, last)[COLUMN_TIME],
                         .count = last + 1 - first,
                         .stride = FLOW_COLUMNS,
                         .times = rows + COLUMN_TIME,
                         .lines = {{.values = rows + column}},
                         .line_count = 1};
}

static void write_series(FILE *page, const flow_report *report) {
    fputs("<h2>Series</h2>\n<div class='panels'>\n", page);
    for (size_t i = 0; i < COUNT_OF(panels); i++) {
        time_course plot = course_of_column(report, panels[i].column);
        if (!report->gauge->is_absent[panels[i].column])
            time_course_plot(page, &plot);
    }
    fputs("</div>\n", page);
}

sluice_status flow_report_visit(flow_report *report, int64_t tick) {
    if (!report || tick < report->pace.next_tick)
        return SLUICE_OK;
    flow_frame *frame = &report->frames[report->frame_count++];
    frame->time = sluice_flow_now(report->study->flow).time;
    SLUICE_TRY(film_fluid(report, frame));
    SLUICE_TRY(report->study->setup.cells ? film_cells(report, frame) : SLUICE_OK);
    reel_move_on(&report->pace, tick);
    return SLUICE_OK;
}

sluice_status flow_report_start(const flow_gauge *gauge, const time_series *series,
                                flow_report **report) {
    const flow_study *study = gauge->study;
    *report = NULL;
    if (!job_options(study->run)->report)
        return SLUICE_OK;
    JOB_ALLOCATE(study->run, *report, 1);
    **report =
        (flow_report){study, gauge, series,
                      .pace = reel_start(study->run, study->stamp.tick, study->stamp.last_tick, 1)};
    SLUICE_TRY(choose_views(*report));
    if (study->setup.cells)
        JOB_ALLOCATE(study->run, (*report)->places, MAX_PLACES);
    return flow_report_visit(*report, study->stamp.tick);
}

sluice_status flow_report_write(flow_report *report) {
    if (!report)
        return SLUICE_OK;
    FILE *page = NULL;
    SLUICE_TRY(job_open_sections(report->study->run, &page));
    SLUICE_TRY(write_player(page, report));
    if (json_array_size(json_object_get(job_summary(report->study->run)->fields, "reference")) > 0)
        SLUICE_TRY(write_references(page, report));
    write_series(page, report);
    fputs("<h2>Parameters that differ from the case's own</h2>\n", page);
    tabulate_changes(page, report->study->parameters);
    return SLUICE_OK;
}
