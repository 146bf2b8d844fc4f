/* What the frames of a flow's film hold. */
#ifndef APPS_FLOW_REPORT_FILM_H
#define APPS_FLOW_REPORT_FILM_H

#include "domain.h"
#include "report.h"
#include "report/reel.h"
#include "report/time_course.h"

enum { MAX_VIEWS = 2, MAX_VIEW_SAMPLES = 160 * 160, MAX_VIEW_EDGE = 512 };
enum { SPEED, VORTICITY, FLOW_LAYERS };

/* A level is top x code / TOP_LEVEL. A place is the box's longest side x code / SIDE_CODE. */
enum { TOP_LEVEL = 127, SIDE_CODE = 16000 };

/* Beyond these, cells are only outlined, and some not even that. */
enum { MAX_WHOLE_VERTICES = 32768, MAX_PLACES = AXES * MAX_WHOLE_VERTICES };
enum { MAX_OUTLINE_PIECES = MAX_PLACES / 4 };

/* Its rows rise along `up`, and its columns along `across`. */
typedef struct {
    int fixed, up, across;
    sluice_flow_sample sample;
    int64_t shape[AXES];
    int64_t arrow_step; /* in samples, from first_sample() on */
    char *wall;         /* packed, or NULL: a level for each sample, which is negative in a solid */
} flow_view;

/* The texts are packed by a reel. */
typedef struct {
    double time, tops[FLOW_LAYERS];
    /* For each view, the levels of each layer, and then each arrow's across and up, as speeds. */
    char *codes;
    /* Places, as int16: both ends of each piece (across, up); or for each cell and vertex (z, y,
     * x).
     */
    char *outlines[MAX_VIEWS], *vertices;
} flow_frame;

struct flow_report {
    const flow_study *study;
    const flow_gauge *gauge;
    const time_series *series;
    reel pace;
    flow_view views[MAX_VIEWS];
    int view_count;
    flow_frame frames[MAX_FRAMES];
    int frame_count;
    bool lacks_outlines; /* there were too many */
    int16_t *places;
    struct slice_buffers *buffers;
};

static inline double side_of(const sluice_flow_setup *setup, int axis) {
    return setup->spacing * (double)setup->shape[axis];
}

double longest_side(const sluice_flow_setup *setup);

/* "" in plain units. */
static inline const char *unit_in(const flow_report *report, const char *unit) {
    return value_of(report->study, FLOW_UNITS) == PLAIN_UNITS ? "" : unit;
}

time_course course_of_column(const flow_report *report, flow_column column);

/* The first is called once, and the others for each frame. */
sluice_status choose_views(flow_report *report);
sluice_status film_fluid(flow_report *report, flow_frame *frame);
sluice_status film_cells(flow_report *report, flow_frame *frame);

/* Sections of the page. */
sluice_status write_player(FILE *page, flow_report *report);
sluice_status write_references(FILE *page, const flow_report *report);

#endif
