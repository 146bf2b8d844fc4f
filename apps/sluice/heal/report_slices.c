#include "report_film.h"

#include "program.h"
#include "report/player.h"
#include "report_courses.h"

#include <inttypes.h>
#include <math.h>
#include <sizes.h>

enum { WIDTH = 500, MOST_HEIGHT = 440, LEAST_SIDE = 24 }; /* pixels */

static const char script[] = {
#include "report_slices.inc"
    0};

/* By their codes. The cells have Okabe-Ito colours, on a quiet ground. */
static const struct {
    const char *name, *colour;
} occupants[ACTIVE_FIBROBLAST + 1] = {
    {"lamina propria", "#faf8f4"}, {"epithelium", "#b9bec7"},          {"capillary", "#f0d3d3"},
    {"platelet", "#d55e00"},       {"neutrophil", "#009e73"},          {"macrophage", "#7b2d8e"},
    {"fibroblast", "#8ecbf0"},     {"activated fibroblast", "#004c8c"}};

static int column_of(int layer) {
    return layer == DAMAGE_LAYER ? SLUICE_DAMAGE : layer;
}

static void write_controls(FILE *page, const film *frames) {
    player_begin_controls(page, frames->frame_count, 0);
    for (int layer = 0; layer < CELL_LAYER; layer++)
        fprintf(page, "<option%s>%s</option>\n", layer == DAMAGE_LAYER ? " selected" : "",
                series_title(column_of(layer)));
    fputs("</select></label>\n</div>\n", page);
}

static void write_legends(FILE *page) {
    fputs("<div class='legend'>\n", page);
    for (size_t code = 0; code < COUNT_OF(occupants); code++)
        fprintf(page, "<span><i style='background:%s'></i>%s</span>\n", occupants[code].colour,
                occupants[code].name);
    fputs("</div>\n", page);
    player_write_scale(page);
}

static void write_view(FILE *page, const film *frames, const film_view *view, double patch_size) {
    int down = 1 - view->fixed_axis;
    double rows = (double)frames->shape[down], columns = (double)frames->shape[2];
    double zoom =
        fmin(WIDTH / columns, MOST_HEIGHT / (double)most(frames->shape[0], frames->shape[1]));
    double width = fmax(zoom * columns, LEAST_SIDE), height = fmax(zoom * rows, LEAST_SIDE);
    for (int is_field = 0; is_field < 2; is_field++) {
        fprintf(page,
                "<figure><canvas class='%s' role='img' aria-label='A slice' width='%" PRId64
                "' height='%" PRId64 "' style='width:%.0fpx;aspect-ratio:%.0f/%.0f'></canvas>\n",
                is_field ? "field" : "cells", view->shape[2], view->shape[down], width, width,
                height);
        fprintf(page, "<figcaption><strong>%s</strong> %s, at %c = %" PRId64,
                is_field ? "" : "Cells", down == 0 ? "in depth" : "along the surface",
                "zy"[view->fixed_axis], view -> sample.first[view->fixed_axis]);
        if (!is_field)
            fprintf(page, ": %.3g mm wide (x), %.3g mm high (%c)", 1e-3 * patch_size * columns,
                    1e-3 * patch_size * rows, "zy"[down]);
        if (!is_field && view->sample.step[2] > 1)
            fprintf(page, ", one patch in %" PRId64 " each way", view->sample.step[2]);
        fputs(".</figcaption></figure>\n", page);
    }
}

static json_t *describe_film(const film *frames) {
    json_t *layers = json_array(), *colours = json_array(), *list = json_array();
    for (int layer = 0; layer < CELL_LAYER; layer++)
        json_array_append_new(layers, json_pack("{s:s, s:s}", "name",
                                                sluice_tissue_series_name(column_of(layer)), "unit",
                                                sluice_tissue_series_unit(column_of(layer))));
    for (size_t code = 0; code < COUNT_OF(occupants); code++)
        json_array_append_new(colours, json_string(occupants[code].colour));
    for (int i = 0; i < frames->frame_count; i++) {
        const film_frame *frame = &frames->frames[i];
        json_t *tops = json_array();
        for (int layer = 0; layer < CELL_LAYER; layer++)
            json_array_append_new(tops, json_real(frame->tops[layer]));
        json_array_append_new(list, json_pack("{s:I, s:o, s:s}", "tick", (json_int_t)frame->tick,
                                              "tops", tops, "codes", frame->codes));
    }
    return json_pack("{s:i, s:i, s:o, s:o, s:o}", "ticksADay", SLUICE_TICKS_A_DAY, "topCode",
                     TOP_CODE, "layers", layers, "colours", colours, "frames", list);
}

sluice_status write_slices(FILE *page, const film *frames, double patch_size) {
    fputs("<h2>Slices through the wound</h2>\n", page);
    write_controls(page, frames);
    fputs("<div class='slices'>\n", page);
    write_legends(page);
    for (int view = 0; view < VIEW_COUNT; view++)
        write_view(page, frames, &frames->views[view], patch_size);
    fputs("</div>\n", page);
    return player_write_scripts(page, describe_film(frames), script);
}
