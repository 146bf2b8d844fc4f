#include "fibre_planes.h"

#include "job/tidying.h"

#include <inttypes.h>
#include <math.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <sluice/results.h>
#include <stdlib.h>

enum { FA, PRINCIPAL, DIRECTIONS, FRACTIONS, VOLUMES };
enum { SAGITTAL, CORONAL, AXIAL };
enum { MAP_PIXELS = 312, MAP_SAMPLES = 128, GLYPH_PIXELS = 1000, GLYPH_VOXELS = 64 };

typedef struct {
    FILE *page;
    sluice_array *volumes[VOLUMES];
    double *affine;   /* 4 x 4 */
    int64_t focus[3]; /* along each axis, the plane with the most crossings */
} fibre_file;

/* A part of a plane of the grid, as it looks along one of the world's axes. */
typedef struct {
    int fixed, sides[2]; /* axes of the grid */
    int right, up;       /* of the world */
    double steps[2][2];  /* on the page, in millimetres, for a voxel along each side */
    int64_t lengths[2];
    sluice_tile tiles[VOLUMES];
} plane;

typedef void plane_drawing(FILE *page, const plane *shown);

static double spacing_of(const double *affine, int axis) {
    return hypot(affine[axis], hypot(affine[4 + axis], affine[8 + axis]));
}

static plane plane_for(const double *affine, int view) {
    plane shown = {.right = view == SAGITTAL ? 1 : 0, .up = view == AXIAL ? 1 : 2};
    for (int axis = 1; axis < 3; axis++)
        if (fabs(affine[4 * view + axis]) / spacing_of(affine, axis) >
            fabs(affine[4 * view + shown.fixed]) / spacing_of(affine, shown.fixed))
            shown.fixed = axis;
    for (int side = 0; side < 2; side++) {
        int axis = shown.sides[side] = (shown.fixed + 1 + side) % 3;
        shown.steps[side][0] = affine[4 * shown.right + axis];
        shown.steps[side][1] = -affine[4 * shown.up + axis];
    }
    return shown;
}

static const float *voxel_of(const plane *shown, int volume, int64_t u, int64_t v) {
    const sluice_tile *tile = &shown->tiles[volume];
    return (const float *)tile->data + u * tile->strides[shown->sides[0]] +
           v * tile->strides[shown->sides[1]];
}

/* Red is left to right, green back to front, and blue bottom to top, as three hexadecimal digits.
 */
static unsigned colour_of(const float *direction, int64_t stride, double brightness) {
    unsigned colour = 0;
    for (int d = 0; d < 3; d++)
        colour =
            colour << 4 | (unsigned)lround(15 * fmin(1, brightness * fabsf(direction[d * stride])));
    return colour;
}

/* In voxels, under the plane's transform. */
static void draw_colour_fa(FILE *page, const plane *shown, double gain) {
    int64_t step = divide_up(most(shown->lengths[0], shown->lengths[1]), MAP_SAMPLES);
    fprintf(page,
            "<g transform='matrix(%g %g %g %g 0 0) translate(-0.5 %g)' stroke-width='%" PRId64
            "' shape-rendering='crispEdges'>\n",
            shown->steps[0][0], shown->steps[0][1], shown->steps[1][0], shown->steps[1][1],
            (double)(step - 1) / 2, step);
    for (int64_t u = 0; u < shown->lengths[0]; u += step)
        for (int64_t v = 0; v < shown->lengths[1]; v += step) {
            unsigned colour =
                colour_of(voxel_of(shown, PRINCIPAL, u, v), shown->tiles[PRINCIPAL].strides[3],
                          gain * *voxel_of(shown, FA, u, v));
            if (colour != 0)
                fprintf(page, "<path stroke='#%03x' d='M%" PRId64 " %" PRId64 "h%" PRId64 "'/>",
                        colour, u, v, step);
        }
    fputs("</g>\n", page);
}

static void draw_map(FILE *page, const plane *shown) {
    draw_colour_fa(page, shown, 1.25);
}

static void draw_glyphs(FILE *page, const plane *shown) {
    const double(*steps)[2] = shown->steps;
    const int64_t *strides = shown->tiles[DIRECTIONS].strides;
    double voxel = fmin(hypot(steps[0][0], steps[0][1]), hypot(steps[1][0], steps[1][1]));
    draw_colour_fa(page, shown, 0.3);
    fprintf(page, "<g stroke-width='%g' stroke-linecap='round'>\n", voxel / 8);
    for (int64_t u = 0; u < shown->lengths[0]; u++)
        for (int64_t v = 0; v < shown->lengths[1]; v++)
            for (int64_t k = 0; k < shown->tiles[FRACTIONS].shape[3]; k++) {
                double fraction =
                    voxel_of(shown, FRACTIONS, u, v)[k * shown->tiles[FRACTIONS].strides[3]];
                if (fraction < 0.05)
                    continue;
                const float *axis = voxel_of(shown, DIRECTIONS, u, v) + k * strides[3];
                double length = voxel * fmin(0.9, 1.25 * sqrt(fraction));
                double x = length * axis[shown->right * strides[4]];
                double y = -length * axis[shown->up * strides[4]];
                fprintf(page, "<path stroke='#%03x' d='M%.5g %.5gl%.3g %.3g'/>",
                        colour_of(axis, strides[4], 1) | 0x333,
                        (double)u * steps[0][0] + (double)v * steps[1][0] - x / 2,
                        (double)u * steps[0][1] + (double)v * steps[1][1] - y / 2, x, y);
            }
    fputs("</g>\n", page);
}

typedef struct {
    const char *title, *legend;
    plane_drawing *draw;
    int volume_count, pixels;
    int64_t most_voxels; /* along a side */
} figure_kind;

static void draw_figure(const fibre_file *file, const figure_kind *kind, int view,
                        const plane *shown) {
    static const char *const views[] = {"sagittal, front at the right",
                                        "coronal, right at the right", "axial, right at the right"};
    double low[2] = {0}, size[2] = {0};
    for (int d = 0; d < 2; d++)
        for (int side = 0; side < 2; side++) {
            double step = shown->steps[side][d], span = step * (double)shown->lengths[side];
            low[d] += fmin(0, span) - step / 2;
            size[d] += fabs(span);
        }
    double width = kind->pixels * fmin(1, size[0] / size[1]);
    fprintf(file->page,
            "<figure style='width:%.0fpx'>\n<svg viewBox='%g %g %g %g' role='img' aria-label='%s' "
            "style='background:#000;width:%.0fpx'>\n",
            fmax(width, MAP_PIXELS), low[0], low[1], size[0], size[1], kind->title, width);
    kind->draw(file->page, shown);
    fprintf(
        file->page, "</svg>\n<figcaption>%s at %c = %" PRId64 ": %s.%s</figcaption>\n</figure>\n",
        kind->title, "ijk"[shown->fixed], file -> focus[shown->fixed], views[view], kind -> legend);
}

static sluice_status plot_plane(const fibre_file *file, const figure_kind *kind, int view) {
    plane shown = plane_for(file->affine, view);
    sluice_hold *holds[VOLUMES];
    sluice_status status = SLUICE_OK;
    int held = 0;
    while (status == SLUICE_OK && held < kind->volume_count) {
        const int64_t *shape = sluice_array_extent(file->volumes[held])->shape;
        sluice_box box = {.hi = {[3] = shape[3], shape[4]}};
        for (int d = 0; d < 3; d++) {
            int64_t length = d == shown.fixed ? 1 : least(shape[d], kind->most_voxels);
            box.lo[d] = most(0, least(file->focus[d] - length / 2, shape[d] - length));
            box.hi[d] = box.lo[d] + length;
        }
        status = sluice_array_acquire(file->volumes[held], &box, SLUICE_READ, &shown.tiles[held],
                                      &holds[held]);
        held += status == SLUICE_OK;
    }
    for (int side = 0; side < 2; side++)
        shown.lengths[side] = shown.tiles[FA].shape[shown.sides[side]];
    if (status == SLUICE_OK)
        draw_figure(file, kind, view, &shown);
    while (held > 0)
        sluice_array_release(holds[--held]);
    return status;
}

/* `scores` has one for each plane along each axis, one axis after another. */
static sluice_status score_planes(sluice_array *fractions, double *scores) {
    const int64_t *shape = sluice_array_extent(fractions)->shape;
    for (int64_t i = 0; i < shape[0]; i++) {
        sluice_tile tile;
        sluice_hold *hold = NULL;
        SLUICE_TRY(sluice_array_acquire(fractions,
                                        &(sluice_box){{i}, {i + 1, shape[1], shape[2], shape[3]}},
                                        SLUICE_READ, &tile, &hold));
        for (int64_t j = 0; j < shape[1]; j++)
            for (int64_t k = 0; k < shape[2]; k++) {
                const float *voxel = (float *)tile.data + j * tile.strides[1] + k * tile.strides[2];
                double score = voxel[0] / 4 + voxel[tile.strides[3]];
                scores[i] += score;
                scores[shape[0] + j] += score;
                scores[shape[0] + shape[1] + k] += score;
            }
        sluice_array_release(hold);
    }
    return SLUICE_OK;
}

static sluice_status find_focus(fibre_file *file) {
    const int64_t *shape = sluice_array_extent(file->volumes[FRACTIONS])->shape;
    double *scores = calloc(shape[0] + shape[1] + shape[2], sizeof *scores);
    if (!scores)
        return out_of_memory();
    sluice_status status = score_planes(file->volumes[FRACTIONS], scores);
    const double *along = scores;
    for (int d = 0; d < 3; along += shape[d++])
        for (int64_t index = 1; index < shape[d]; index++)
            if (along[index] > along[file->focus[d]])
                file->focus[d] = index;
    free(scores);
    return status;
}

static sluice_status plot_file(sluice_context *context, sluice_input *input, fibre_file *file) {
    static const char *const paths[] = {"/fa", "/principal", "/directions", "/fractions"};
    static const figure_kind map = {"Colour FA",   "",         draw_map,
                                    PRINCIPAL + 1, MAP_PIXELS, INT32_MAX};
    static const figure_kind glyphs = {
        "Fibres",     " A line for each whose fraction is 0.05 or more; the stronger, the longer.",
        draw_glyphs,  VOLUMES,
        GLYPH_PIXELS, GLYPH_VOXELS};
    sluice_extent extent;
    SLUICE_TRY(sluice_input_read(input, "/affine", 2, SLUICE_F64, &extent, (void **)&file->affine));
    for (int volume = 0; volume < VOLUMES; volume++) {
        sluice_dataset_info info;
        SLUICE_TRY(sluice_input_describe(input, paths[volume], SLUICE_ANY_RANK, &info));
        sluice_status status =
            sluice_dataset_open(context, &info, SLUICE_F32, &file->volumes[volume]);
        sluice_dataset_info_free(&info);
        SLUICE_TRY(status);
    }
    SLUICE_TRY(find_focus(file));
    fputs("<h2>Colour FA</h2>\n<p>Red runs from left to right, green from back to front, and blue "
          "from bottom to top. An FA of 0.8 is the brightest.</p>\n<div class='beside'>\n",
          file->page);
    for (int view = SAGITTAL; view <= AXIAL; view++)
        SLUICE_TRY(plot_plane(file, &map, view));
    fputs("</div>\n<h2>Fibres</h2>\n", file->page);
    return plot_plane(file, &glyphs, AXIAL);
}

sluice_status fibre_planes_plot(FILE *page, sluice_context *context, const char *file) {
    fibre_file opened = {.page = page};
    sluice_input *input = NULL;
    SLUICE_TRY(sluice_input_open(file, NULL, &input));
    sluice_status status = plot_file(context, input, &opened);
    for (int volume = 0; volume < VOLUMES; volume++)
        status = destroy_after(status, opened.volumes[volume]);
    free(opened.affine);
    sluice_input_close(input);
    return status;
}
