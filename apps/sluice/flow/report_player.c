#include "report_film.h"

#include "report/player.h"

#include <inttypes.h>
#include <math.h>

enum { PAGE_WIDTH = 1000, GAP = 40, MOST_HEIGHT = 460, LEAST_SIDE = 24 }; /* pixels */

static const char script[] = {
#include "report_scenes.inc"
    0};

/* Pixels for each unit of length. The views stand side by side unless they gain much by not. */
static double zoom_of(const flow_report *report) {
    const sluice_flow_setup *setup = &report->study->setup;
    double widths = 0, widest = 0, highest = 0;
    for (int i = 0; i < report->view_count; i++) {
        widths += side_of(setup, report->views[i].across);
        widest = fmax(widest, side_of(setup, report->views[i].across));
        highest = fmax(highest, side_of(setup, report->views[i].up));
    }
    double beside = (PAGE_WIDTH - GAP) / widths;
    return fmin(beside * highest < 0.4 * MOST_HEIGHT ? PAGE_WIDTH / widest : beside,
                MOST_HEIGHT / highest);
}

static void write_view(FILE *page, const flow_report *report, const flow_view *view) {
    const sluice_flow_setup *setup = &report->study->setup;
    const char *unit = unit_in(report, " um"), *names = "zyx";
    double width = side_of(setup, view->across), height = side_of(setup, view->up);
    double columns = fmax(zoom_of(report) * width, LEAST_SIDE);
    double rows = fmax(zoom_of(report) * height, LEAST_SIDE);
    fprintf(page,
            "<figure style='width:%.0fpx;min-width:15em'><canvas class='scene' role='img' "
            "aria-label='A slice' width='%.0f' height='%.0f' style='width:%.0fpx;max-width:100%%'>"
            "</canvas>\n<figcaption>",
            columns, 2 * round(columns), 2 * round(rows), columns);
    if (report->view_count > 1)
        fprintf(page, "<strong>At %c = %.3g%s</strong>: ", names[view->fixed],
                place_of(setup, view->sample.first[view->fixed]), unit);
    fprintf(page, "%.3g%s wide (%c), %.3g%s high (%c)", width, unit, names[view->across], height,
            unit, names[view->up]);
    if (view->sample.step[view->up] > 1)
        fprintf(page, ", one grid cell in %" PRId64 " each way", view->sample.step[view->up]);
    fputs(".</figcaption></figure>\n", page);
}

static void write_explanation(FILE *page, const flow_report *report) {
    fputs("<p>Arrows are the flow within a slice, scaled to each frame's top speed. Vorticity is "
          "positive where the fluid turns anticlockwise. Walls are grey, and any other side is "
          "periodic.",
          page);
    if (report->frames->vertices)
        fputs(" Whole cells are seen through the box's depth, in front of the slice.", page);
    if (report->lacks_outlines)
        fputs(" <strong>The slices cut too many cells for all to be drawn.</strong>", page);
    fputs("</p>\n", page);
}

static json_t *describe_axis(const sluice_flow_setup *setup, const flow_view *view, int axis) {
    return json_pack("{s:i, s:f, s:b, s:I, s:f, s:I}", "axis", axis, "side", side_of(setup, axis),
                     "hasWalls", setup->walls[axis].present, "count", (json_int_t)view->shape[axis],
                     "first", place_of(setup, view->sample.first[axis]), "firstArrow",
                     (json_int_t)first_sample(view->shape[axis], view->arrow_step));
}

static json_t *describe_view(const sluice_flow_setup *setup, const flow_view *view) {
    return json_pack(
        "{s:o, s:o, s:o, s:f, s:I, s:s*}", "across", describe_axis(setup, view, view->across), "up",
        describe_axis(setup, view, view->up), "depth", describe_axis(setup, view, view->fixed),
        "step", setup->spacing * (double)view->sample.step[view->up], "arrowStep",
        (json_int_t)view->arrow_step, "wall", view->wall);
}

static json_t *describe_frame(const flow_frame *frame) {
    return json_pack("{s:f, s:[f, f], s:s, s:[s*, s*], s:s*}", "time", frame->time, "tops",
                     frame->tops[SPEED], frame->tops[VORTICITY], "codes", frame->codes, "outlines",
                     frame->outlines[0], frame->outlines[1], "vertices", frame->vertices);
}

static json_t *describe_film(const flow_report *report, const char *triangles) {
    const sluice_flow_setup *setup = &report->study->setup;
    json_t *views = json_array(), *frames = json_array();
    for (int i = 0; i < report->view_count; i++)
        json_array_append_new(views, describe_view(setup, &report->views[i]));
    for (int i = 0; i < report->frame_count; i++)
        json_array_append_new(frames, describe_frame(&report->frames[i]));
    return json_pack("{s:i, s:f, s:s, s:[s, s], s:I, s:s*, s:o, s:o}", "topLevel", TOP_LEVEL,
                     "placeUnit", longest_side(setup) / SIDE_CODE, "timeUnit",
                     unit_in(report, "ms"), "units", unit_in(report, "mm/s"),
                     unit_in(report, "per ms"), "cellVertices",
                     (json_int_t)(triangles ? setup->cells->mesh.vertex_count : 0), "triangles",
                     triangles, "views", views, "frames", frames);
}

sluice_status write_player(FILE *page, flow_report *report) {
    const sluice_suspension *cells = report->study->setup.cells;
    char *triangles = NULL;
    fprintf(page, "<h2>%s</h2>\n", cells ? "The cells in the flow" : "The flow");
    player_begin_controls(page, report->frame_count, report->frame_count - 1);
    fputs("<option>Speed</option>\n<option>Vorticity</option>\n</select></label>\n", page);
    if (cells && report->frames->vertices) {
        fputs("<label><input id='whole' type='checkbox' checked> Whole cells</label>\n", page);
        SLUICE_TRY(reel_pack(&report->pace, cells->mesh.triangles,
                             3 * sizeof(int32_t) * cells->mesh.triangle_count, &triangles));
    }
    fputs("</div>\n<div class='beside'>\n", page);
    for (int i = 0; i < report->view_count; i++)
        write_view(page, report, &report->views[i]);
    fputs("</div>\n<div style='max-width:460px;margin-top:10px'>", page);
    player_write_scale(page);
    fputs("</div>\n", page);
    write_explanation(page, report);
    return player_write_scripts(page, describe_film(report, triangles), script);
}
