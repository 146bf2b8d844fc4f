/* In every plot this run is the line or the dot, and the reference is the rings. */
#include "report_film.h"

#include "domain.h"
#include "references.h"
#include "state.h"

#include <math.h>

enum { RINGS = 11 }; /* along a curve that is known everywhere */

static void plot_against(FILE *page, time_course plot, const curve_point *rings,
                         const double *margins, int count) {
    plot.is_large = true;
    plot.observed = rings;
    plot.margins = margins;
    plot.observed_count = count;
    time_course_plot(page, &plot);
}

/* The column's last value, as a dot at `place` on an axis of something else. */
static time_course last_value(const flow_report *report, flow_column column, const double *place,
                              double farthest, const char *along) {
    time_course plot = course_of_column(report, column);
    plot.lines->values = series_row(report->series, report->pace.last_tick) + column;
    plot.count = 1;
    plot.times = place;
    plot.last_time = farthest;
    plot.time_unit = along;
    return plot;
}

static const double *parameter_at(const flow_report *report, flow_parameter key) {
    return sluice_parameters_values(report->study->parameters) + key;
}

static sluice_status plot_profile(FILE *page, const flow_report *report, int axis,
                                  const curve_point *rings, int count) {
    const flow_study *study = report->study;
    int64_t cells = study->setup.shape[axis];
    double *values = NULL;
    JOB_ALLOCATE(study->run, values, 2 * cells);
    SLUICE_TRY(read_profile(study, axis, values));
    for (int64_t i = 0; i < cells; i++)
        values[cells + i] = place_of(&study->setup, i);
    const char *height = *unit_in(report, "um") ? "z (um)" : "z";
    plot_against(page,
                 (time_course){.title = axis == AXIS_Z ? "Velocity along x, up the centre line"
                                                       : "Velocity along z, across the centre line",
                               .unit = unit_in(report, "mm/s"),
                               .time_unit = axis == AXIS_Z ? height : "x",
                               .last_time = side_of(&study->setup, axis),
                               .count = cells,
                               .stride = 1,
                               .times = values + cells,
                               .lines = {{.values = values}},
                               .line_count = 1},
                 rings, NULL, count);
    return SLUICE_OK;
}

static sluice_status plot_decay(FILE *page, const flow_report *report) {
    const sluice_flow_setup *setup = &report->study->setup;
    time_course plot = course_of_column(report, COLUMN_ENERGY);
    curve_point rings[RINGS];
    for (int i = 0; i < RINGS; i++) {
        double time = plot.last_time * ((double)i / (RINGS - 1));
        rings[i] = (curve_point){time, decayed_energy(setup->viscosity / setup->density, time)};
    }
    plot_against(page, plot, rings, NULL, RINGS);
    return SLUICE_OK;
}

static sluice_status plot_peak(FILE *page, const flow_report *report) {
    plot_against(page, course_of_column(report, COLUMN_DISSIPATION),
                 &(curve_point){taylor_green_peak.time, taylor_green_peak.dissipation}, NULL, 1);
    return SLUICE_OK;
}

static sluice_status plot_centre_line(FILE *page, const flow_report *report, int axis,
                                      const cavity_point *points, int count) {
    curve_point rings[CAVITY_U_POINTS + CAVITY_W_POINTS];
    for (int i = 0; i < count; i++)
        rings[i] = (curve_point){points[i].position, points[i].ghia};
    return plot_profile(page, report, axis, rings, count);
}

static sluice_status plot_cavity(FILE *page, const flow_report *report) {
    SLUICE_TRY(plot_centre_line(page, report, AXIS_Z, cavity_u, CAVITY_U_POINTS));
    return plot_centre_line(page, report, AXIS_X, cavity_w, CAVITY_W_POINTS);
}

static sluice_status plot_parabola(FILE *page, const flow_report *report) {
    const flow_study *study = report->study;
    const sluice_flow_setup *setup = &study->setup;
    bool is_tube = value_of(study, FLOW_GEOMETRY) == TUBE;
    double width = is_tube ? value_of(study, FLOW_DIAMETER) : side_of(setup, AXIS_Z);
    curve_point rings[RINGS];
    for (int i = 0; i < RINGS; i++) {
        double z = (side_of(setup, AXIS_Z) - width) / 2 + width * ((double)i / (RINGS - 1));
        double off_axis = off_tube_axis(study, z, place_of(setup, setup->shape[AXIS_Y] / 2));
        double depth = is_tube ? fmax(tube_distance(tube_section_at(study, 0), off_axis), 0) : z;
        rings[i] = (curve_point){z, setup->drop[AXIS_X] * depth * (width - depth) /
                                        ((is_tube ? 4 : 2) * setup->viscosity)};
    }
    return plot_profile(page, report, AXIS_Z, rings, RINGS);
}

static sluice_status plot_capsule(FILE *page, const flow_report *report) {
    const double between_codes = 0.09, farthest = 0.25;
    curve_point rings[CAPSULE_POINTS];
    double margins[CAPSULE_POINTS];
    for (int i = 0; i < CAPSULE_POINTS; i++) {
        rings[i] =
            (curve_point){capsule_deformations[i].capillary, capsule_deformations[i].deformation};
        margins[i] = between_codes * rings[i].y;
    }
    plot_against(page,
                 last_value(report, COLUMN_DEFORMATION, parameter_at(report, FLOW_CAPILLARY),
                            farthest, "capillary number"),
                 rings, margins, CAPSULE_POINTS);
    return SLUICE_OK;
}

static void plot_diameter(FILE *page, const flow_report *report, flow_column column) {
    const double farthest = 200;
    curve_point rings[TWEEZERS_POINTS];
    double margins[TWEEZERS_POINTS];
    for (int i = 0; i < TWEEZERS_POINTS; i++) {
        const tweezers_point *point = &tweezers_ranges[i];
        const double *range = column == COLUMN_AXIAL_DIAMETER ? point->axial : point->transverse;
        rings[i] = (curve_point){point->force, (range[0] + range[1]) / 2};
        margins[i] = (range[1] - range[0]) / 2;
    }
    plot_against(
        page, last_value(report, column, parameter_at(report, FLOW_FORCE), farthest, "force (pN)"),
        rings, margins, TWEEZERS_POINTS);
}

static sluice_status plot_tweezers(FILE *page, const flow_report *report) {
    plot_diameter(page, report, COLUMN_AXIAL_DIAMETER);
    plot_diameter(page, report, COLUMN_TRANSVERSE_DIAMETER);
    return SLUICE_OK;
}

/* From half of this tube's diameter on, but not below the narrowest that a red cell passes. */
static sluice_status plot_blood(FILE *page, const flow_report *report) {
    const double *own = parameter_at(report, FLOW_DIAMETER), narrowest = 4;
    curve_point rings[RINGS];
    for (int i = 0; i < RINGS; i++) {
        double diameter = fmax(*own * (i + 2) / 4, narrowest);
        rings[i] = (curve_point){
            diameter, report->study->setup.viscosity *
                          blood_viscosity_ratio(diameter, haematocrit_of(report->gauge))};
    }
    plot_against(page,
                 last_value(report, COLUMN_APPARENT_VISCOSITY, own, rings[RINGS - 1].x,
                            "diameter of the tube (um)"),
                 rings, NULL, RINGS);
    return SLUICE_OK;
}

static const struct {
    sluice_status (*plot)(FILE *page, const flow_report *report);
    const char *legend;
} references[CASE_CUSTOM] = {
    {plot_decay, "The line is this run. The rings are the exact solution, whose velocity decays as "
                 "exp(&minus;2&nu;t)."},
    {plot_peak, "The line is this run. The ring is the peak of a spectral run on 512<sup>3</sup> "
                "points at Re 1600, as shipped with PetIBM."},
    {plot_cavity, "The lines are the end of this run. The rings are from Ghia, Ghia and Shin "
                  "(1982) at Re 100, and are good to 0.01."},
    {plot_parabola, "The line is the end of this run. The rings are Poiseuille's exact parabola."},
    {plot_capsule, "The dot is the end of this run. The rings are from Ramanujan and Pozrikidis "
                   "(1998), as tabulated with Basilisk, and the bars are the 9% by which published "
                   "codes differ."},
    {plot_tweezers,
     "The dots are the end of this run. The bars are the ranges of experiments with "
     "optical tweezers, as tabulated with HemoCell, and the rings are their middles."},
    {plot_blood, "The dot is the end of this run. The rings are the fit of Pries, Neuhaus and "
                 "Gaehtgens (1992) to blood in glass tubes, at this haematocrit."}};

sluice_status write_references(FILE *page, const flow_report *report) {
    flow_case which = report->study->which;
    fprintf(page, "<h2>Against the reference</h2>\n<p>%s</p>\n<div class='panels'>\n",
            references[which].legend);
    SLUICE_TRY(references[which].plot(page, report));
    fputs("</div>\n", page);
    return SLUICE_OK;
}
