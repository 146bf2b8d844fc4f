#include "report_film.h"

#include "program.h"

#include <math.h>
#include <sizes.h>

typedef struct {
    double velocity[AXES][MAX_VIEW_SAMPLES];
    double levels[FLOW_LAYERS][MAX_VIEW_SAMPLES];
    double wall[MAX_VIEW_SAMPLES]; /* the distance from it, in cells */
} slice_values;

typedef struct slice_buffers {
    slice_values views[MAX_VIEWS];
    int8_t codes[MAX_VIEWS * (FLOW_LAYERS + 2) * MAX_VIEW_SAMPLES];
} slice_buffers;

static int64_t samples_of(const flow_view *view) {
    return view->shape[view->up] * view->shape[view->across];
}

static int8_t code_of(double share) {
    return (int8_t)(isfinite(share) ? lrint(TOP_LEVEL * fmax(fmin(share, 1), -1)) : 0);
}

static sluice_status read_wall(const flow_study *study, const flow_view *view, double *distances) {
    const sluice_flow_setup *setup = &study->setup;
    const int64_t *first = view->sample.first, step = view->sample.step[view->up];
    for (int64_t row = 0; row < view->shape[view->up]; row++) {
        sluice_box line = {0};
        line.lo[view->fixed] = first[view->fixed];
        line.lo[view->up] = first[view->up] + row * step;
        for (int axis = 0; axis < AXES; axis++)
            line.hi[axis] = axis == view->across ? setup->shape[axis] : line.lo[axis] + 1;
        sluice_tile tile;
        sluice_hold *hold = NULL;
        SLUICE_TRY(sluice_array_acquire(study->vessel, &line, SLUICE_READ, &tile, &hold));
        for (int64_t at = first[view->across]; at < setup->shape[view->across]; at += step) {
            double value = ((const double *)tile.data)[at * tile.strides[view->across]];
            *distances++ = setup->mask ? (value != 0) - 0.5 : value / setup->spacing;
        }
        sluice_array_release(hold);
    }
    return SLUICE_OK;
}

/* Moves the view to the plane with the most fluid among a few, of which the middle comes first. */
static sluice_status find_vessel(flow_report *report, flow_view *view, double *distances) {
    static const int eighths[] = {4, 3, 5, 2, 6, 1, 7};
    const sluice_flow_setup *setup = &report->study->setup;
    int64_t *plane = &view->sample.first[view->fixed], best = *plane, most_fluid = 0;
    for (size_t i = 0; i < COUNT_OF(eighths); i++) {
        *plane = setup->shape[view->fixed] * eighths[i] / 8;
        SLUICE_TRY(read_wall(report->study, view, distances));
        int64_t fluid = 0;
        for (int64_t at = 0; at < samples_of(view); at++)
            fluid += distances[at] > 0;
        best = fluid > most_fluid ? *plane : best;
        most_fluid = most(most_fluid, fluid);
    }
    *plane = best;
    SLUICE_TRY(read_wall(report->study, view, distances));
    for (int64_t at = 0; at < samples_of(view); at++)
        report->buffers->codes[at] =
            code_of(distances[at] / (double)(2 * view->sample.step[view->up]));
    return reel_pack(&report->pace, report->buffers->codes, samples_of(view), &view->wall);
}

static flow_view view_across(const int64_t *shape, int fixed) {
    const int64_t arrows_along = 24, arrows_across = 4;
    flow_view view = {.fixed = fixed,
                      .up = fixed == AXIS_Z ? AXIS_Y : AXIS_Z,
                      .across = fixed == AXIS_X ? AXIS_Y : AXIS_X,
                      .sample.for_viewing = true};
    int64_t step = sample_step(shape[view.up], shape[view.across], MAX_VIEW_EDGE, MAX_VIEW_SAMPLES);
    for (int axis = 0; axis < AXES; axis++) {
        view.sample.first[axis] = axis == fixed ? shape[axis] / 2 : first_sample(shape[axis], step);
        view.sample.step[axis] = step;
        view.shape[axis] = axis == fixed ? 1 : divide_up(shape[axis], step);
    }
    int64_t rows = view.shape[view.up], columns = view.shape[view.across];
    view.arrow_step = most(
        least(most(rows, columns) / arrows_along + 1, least(rows, columns) / arrows_across + 1),
        divide_up(most(rows, columns), 4 * arrows_along));
    return view;
}

/* One view is along a driven flow, and the other across it. */
sluice_status choose_views(flow_report *report) {
    const sluice_flow_setup *setup = &report->study->setup;
    JOB_ALLOCATE(report->study->run, report->buffers, 1);
    report->views[0] = view_across(setup->shape, AXIS_Y);
    report->views[1] = view_across(
        setup->shape, setup->drop[AXIS_X] != 0 || setup->pulse[AXIS_X] != 0 ? AXIS_X : AXIS_Z);
    report->view_count = setup->shape[AXIS_Y] > 1 ? 2 : 1;
    for (int i = 0; i < report->view_count && report->study->vessel; i++)
        SLUICE_TRY(find_vessel(report, &report->views[i], report->buffers->views[i].wall));
    return SLUICE_OK;
}

static sluice_status sample_velocity(const flow_study *study, const flow_view *view,
                                     slice_values *slice) {
    const int64_t *shape = view->shape;
    sluice_array *arrays[SLUICE_FLOW_FIELD_COUNT] = {0};
    const sluice_extent extent = {SLUICE_F64, AXES, {shape[AXIS_Z], shape[AXIS_Y], shape[AXIS_X]}};
    sluice_status status = SLUICE_OK;
    for (int axis = 0; axis < AXES && status == SLUICE_OK; axis++)
        status = sluice_array_wrap(job_context(study->run), &extent, slice->velocity[axis], NULL,
                                   SLUICE_READ_WRITE, &arrays[SLUICE_VELOCITY_Z + axis]);
    if (status == SLUICE_OK)
        status = sluice_flow_export(study->flow, &view->sample, arrays);
    for (int axis = 0; axis < AXES; axis++)
        status = destroy_after(status, arrays[SLUICE_VELOCITY_Z + axis]);
    return status;
}

/* For each sample, from its neighbours in the fluid. */
static double slope_at(const slice_values *slice, int component, int64_t at, int64_t stride,
                       int64_t count) {
    int64_t place = at / stride % count;
    int64_t before = place > 0 && slice->wall[at - stride] >= 0;
    int64_t after = place + 1 < count && slice->wall[at + stride] >= 0;
    const double *values = slice->velocity[component] + at;
    return (values[after * stride] - values[-before * stride]) / (double)most(before + after, 1);
}

static sluice_status read_view(const flow_report *report, int index, double *tops) {
    const flow_view *view = &report->views[index];
    slice_values *slice = &report->buffers->views[index];
    SLUICE_TRY(sample_velocity(report->study, view, slice));
    int64_t rows = view->shape[view->up], columns = view->shape[view->across];
    double distance = report->study->setup.spacing * (double)view->sample.step[view->up];
    for (int64_t at = 0; at < rows * columns; at++) {
        double turn = slope_at(slice, view->up, at, 1, columns) -
                      slope_at(slice, view->across, at, columns, rows);
        slice->levels[SPEED][at] =
            hypot(hypot(slice->velocity[AXIS_Z][at], slice->velocity[AXIS_Y][at]),
                  slice->velocity[AXIS_X][at]);
        slice->levels[VORTICITY][at] = slice->wall[at] < 0 ? 0 : turn / distance;
        for (int layer = 0; layer < FLOW_LAYERS; layer++)
            tops[layer] = fmax(tops[layer], fabs(slice->levels[layer][at]));
    }
    return SLUICE_OK;
}

static int8_t *encode_view(const flow_view *view, const slice_values *slice, const double *tops,
                           int8_t *codes) {
    for (int layer = 0; layer < FLOW_LAYERS; layer++)
        for (int64_t at = 0; at < samples_of(view); at++)
            *codes++ = code_of(slice->levels[layer][at] / tops[layer]);
    int64_t rows = view->shape[view->up], columns = view->shape[view->across];
    int64_t step = view->arrow_step;
    for (int64_t row = first_sample(rows, step); row < rows; row += step)
        for (int64_t column = first_sample(columns, step); column < columns; column += step) {
            *codes++ = code_of(slice->velocity[view->across][row * columns + column] / tops[SPEED]);
            *codes++ = code_of(slice->velocity[view->up][row * columns + column] / tops[SPEED]);
        }
    return codes;
}

sluice_status film_fluid(flow_report *report, flow_frame *frame) {
    slice_buffers *buffers = report->buffers;
    for (int i = 0; i < report->view_count; i++)
        SLUICE_TRY(read_view(report, i, frame->tops));
    int8_t *end = buffers->codes;
    for (int i = 0; i < report->view_count; i++)
        end = encode_view(&report->views[i], &buffers->views[i], frame->tops, end);
    return reel_pack(&report->pace, buffers->codes, end - buffers->codes, &frame->codes);
}
