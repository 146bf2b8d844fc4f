#include "report.h"

#include "report/connectivity.h"
#include "report/time_course.h"
#include "slabs/cursor.h"

#include <inttypes.h>
#include <math.h>
#include <sizes.h>

enum { SHOWN_SEEDS = 6, POINTS = 200 };

static const double microsecond = 1e-6;

/* Shares fall by equal factors down to that of one frame, so that the tail has most points. */
static void draw_distribution(const replay *play, FILE *page) {
    curve_point points[POINTS];
    for (int i = 0; i < POINTS; i++) {
        double slower = pow((double)play->latencies.answered, -i / (POINTS - 1.0));
        double share = 1 - slower + 0.5 / (double)play->latencies.answered;
        points[i] =
            (curve_point){sluice_latencies_quantile(&play->latencies, share) / microsecond, slower};
    }
    curve_plot(page, &(curve){.label = "Distribution of latencies",
                              .caption = "The share of the answered frames that took at least so "
                                         "long, from when they were due.",
                              .along = "microseconds",
                              .points = points,
                              .count = POINTS,
                              .logarithmic = true});
}

static void draw_course(const replay *play, FILE *page) {
    double slowest[LATENCY_SPANS];
    for (int span = 0; span < LATENCY_SPANS; span++)
        slowest[span] = play->slowest[span] / microsecond;
    time_course_plot(page, &(time_course){.title = "Longest latency",
                                          .unit = "microseconds",
                                          .time_unit = "frame",
                                          .is_large = true,
                                          .last_time = (double)frames_of(play) - 1,
                                          .count = span_count(play),
                                          .stride = 1,
                                          .lines = {{.values = slowest}},
                                          .line_count = 1});
}

static sluice_status draw_map(const replay *play, FILE *page, int seed, int64_t window,
                              double *values) {
    const analysis *study = play->study;
    cursor maps = cursor_on_rows(play->maps[seed].gathered, SLUICE_READ, 0);
    void *map = NULL;
    SLUICE_TRY(cursor_row(&maps, window, &map));
    for (int64_t row = 0; row < study->rows; row++)
        values[row] = ((const float *)map)[row];
    cursor_end(&maps, SLUICE_OK);
    const sluice_space_info *space = study->space ? sluice_space_describe(study->space) : NULL;
    voxel_list rows = {0};
    if (space && space->voxels)
        rows = (voxel_list){space->rows, space->voxels, space->has_affine ? *space->affine : NULL};
    const char *title = NULL;
    SLUICE_TRY(job_format(study->run, &title, "%s, at frame %" PRId64, play->seed_names[seed],
                          window + study->asked->windows.length - 1));
    return map_plot(page, job_context(study->run), title, &rows, values, study->rows);
}

sluice_status report_replay(const replay *play) {
    const analysis *study = play->study;
    FILE *page = NULL;
    SLUICE_TRY(job_open_sections(study->run, &page));
    if (!page)
        return SLUICE_OK;
    fputs("<h2>Latency</h2>\n<div class='beside'>\n", page);
    draw_distribution(play, page);
    draw_course(play, page);
    fputs("</div>\n", page);
    if (play->map_count == 0)
        return SLUICE_OK;
    fputs("<h2>First and last maps</h2>\n", page);
    double *values = NULL;
    JOB_ALLOCATE(study->run, values, study->rows);
    for (int seed = 0; seed < least(study->asked->seed_count, SHOWN_SEEDS); seed++) {
        if (play->map_count > 1)
            SLUICE_TRY(draw_map(play, page, seed, play->first_map, values));
        SLUICE_TRY(draw_map(play, page, seed, play->last_map, values));
    }
    return SLUICE_OK;
}
