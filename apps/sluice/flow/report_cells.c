#include "report_film.h"

#include <math.h>

static int64_t vertices_in(const sluice_suspension *cells) {
    return cells->count * cells->mesh.vertex_count;
}

double longest_side(const sluice_flow_setup *setup) {
    return fmax(side_of(setup, AXIS_Z), fmax(side_of(setup, AXIS_Y), side_of(setup, AXIS_X)));
}

static int16_t place_code(const sluice_flow_setup *setup, double place) {
    return (int16_t)lrint(SIDE_CODE * fmax(fmin(place / longest_side(setup), 2), -2));
}

/* The whole periods by which the cell's centre lies outside the box. */
static void find_shift(const flow_study *study, int64_t cell, double shift[AXES]) {
    for (int axis = 0; axis < AXES; axis++) {
        double side = side_of(&study->setup, axis);
        shift[axis] = side * floor(study->cells.measures[cell].centre[axis] / side);
    }
}

/* A piece starts on the edge that rises through the plane, so that pieces join end to start. */
static bool cut_triangle(const sluice_flow_setup *setup, const flow_view *view, double plane,
                         const double *shift, const double *cell, const int32_t *corners,
                         int16_t piece[4]) {
    bool is_cut = false;
    for (int edge = 0; edge < 3; edge++) {
        const double *from = cell + (int64_t)AXES * corners[edge];
        const double *to = cell + (int64_t)AXES * corners[(edge + 1) % 3];
        bool falls = from[view->fixed] > plane;
        if (falls == (to[view->fixed] > plane))
            continue;
        const double *low = falls ? to : from, *high = falls ? from : to;
        double share = (plane - low[view->fixed]) / (high[view->fixed] - low[view->fixed]);
        for (int i = 0; i < 2; i++) {
            int axis = i ? view->up : view->across;
            piece[2 * falls + i] =
                place_code(setup, low[axis] + share * (high[axis] - low[axis]) - shift[axis]);
        }
        is_cut = true;
    }
    return is_cut;
}

/* Returns the number of pieces, which are those of whole cells. */
static int64_t cut_cells(flow_report *report, const flow_view *view) {
    const sluice_flow_setup *setup = &report->study->setup;
    const sluice_mesh *mesh = &setup->cells->mesh;
    double plane = place_of(setup, view->sample.first[view->fixed]);
    int64_t count = 0;
    for (int64_t i = 0; i < setup->cells->count; i++) {
        const double *cell = report->study->cells.positions + i * AXES * mesh->vertex_count;
        int64_t before = count;
        double shift[AXES];
        find_shift(report->study, i, shift);
        const sluice_cell_measures *size = &report->study->cells.measures[i];
        for (int period = -1; period <= 1; period++) {
            double image = plane + shift[view->fixed] + period * side_of(setup, view->fixed);
            bool is_near = fabs(image - size->centre[view->fixed]) <= size->extent[view->fixed];
            for (int64_t triangle = 0; is_near && triangle < mesh->triangle_count; triangle++) {
                if (count == MAX_OUTLINE_PIECES) {
                    report->lacks_outlines = true;
                    return before;
                }
                count += cut_triangle(setup, view, image, shift, cell,
                                      mesh->triangles + 3 * triangle, report->places + 4 * count);
            }
        }
    }
    return count;
}

sluice_status film_cells(flow_report *report, flow_frame *frame) {
    const sluice_flow_setup *setup = &report->study->setup;
    const sluice_suspension *cells = setup->cells;
    int16_t *places = report->places;
    double *positions = report->study->cells.positions;
    SLUICE_TRY(sluice_flow_read_cells(report->study->flow, positions, NULL,
                                      report->study->cells.measures));
    for (int i = 0; i < report->view_count; i++)
        SLUICE_TRY(reel_pack(&report->pace, places,
                             4 * sizeof *places * cut_cells(report, &report->views[i]),
                             &frame->outlines[i]));
    if (vertices_in(cells) > MAX_WHOLE_VERTICES)
        return SLUICE_OK;
    for (int64_t cell = 0, at = 0; cell < cells->count; cell++) {
        double shift[AXES];
        find_shift(report->study, cell, shift);
        for (; at < (cell + 1) * AXES * cells->mesh.vertex_count; at++)
            places[at] = place_code(setup, positions[at] - shift[at % AXES]);
    }
    return reel_pack(&report->pace, places, AXES * sizeof *places * vertices_in(cells),
                     &frame->vertices);
}
