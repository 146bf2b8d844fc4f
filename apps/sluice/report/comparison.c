#include "comparison.h"

#include "bins.h"
#include "brain_planes.h"
#include "compare/entries.h"
#include "curve.h"
#include "heat_map.h"
#include "program.h"

#include <inttypes.h>
#include <math.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <stdlib.h>

enum { VIEWS = 4, NULL_BINS = 40 };

static const struct {
    const char *path, *title, *absence;
} views[VIEWS] = {{"/t", "t of every test", "Nothing varies."},
                  {"/t_fwe", "t where significant by FWE", "Nothing is significant by FWE."},
                  {"/t_fdr", "t where significant by FDR", "Nothing is significant by FDR."},
                  {"/t_component", "t in significant components", "No component is significant."}};

typedef struct {
    FILE *page;
    sluice_context *context;
    scan results[VIEWS];
    int count;
} drawing;

/* Means would hide a lone edge. */
static sluice_status bin_peaks(const drawing *report, const scan *result, picture *image) {
    const scan_form *form = &result->form;
    bool is_vector = form->columns == 1;
    lay_out_bins(image, is_vector ? 1 : form->rows, is_vector ? form->rows : form->columns);
    entries at;
    for (entries_begin(report->context, result, &at); at.place != PAST_ALL_PLACES;
         entries_next(&at)) {
        int64_t row = is_vector ? 0 : bin_of(image, 0, at.row);
        int64_t column = bin_of(image, 1, is_vector ? at.row : at.column);
        if (fabs(at.value) > fabs(image->values[row][column]))
            image->values[row][column] = at.value;
        if (form->is_symmetric)
            image->values[column][row] = image->values[row][column];
    }
    return entries_end(&at, SLUICE_OK);
}

static bool is_blank(const picture *image) {
    for (int row = 0; row < image->samples[0]; row++)
        for (int column = 0; column < image->samples[1]; column++)
            if (image->values[row][column] != 0)
                return false;
    return true;
}

static heat_map matrix_view(const scan_form *form, int view, const picture *image) {
    heat_map map = {.image = image, .is_signed = true};
    if (view == 0 && form->columns > 1) {
        const sluice_space_info *rows = sluice_space_describe(form->space);
        map.is_large = true;
        map.row_names = rows->names;
        map.row_labels = rows->labels;
    }
    snprintf(map.caption, sizeof map.caption, "%s: %s%s.", views[view].path, views[view].title,
             most(form->rows, form->columns) > PICTURE_EDGE ? ", the strongest of each block" : "");
    return map;
}

static sluice_status draw_matrices(const drawing *report) {
    picture *images = calloc(VIEWS, sizeof *images);
    heat_map maps[VIEWS];
    sluice_status status = images ? SLUICE_OK : out_of_memory();
    int shown = 0;
    fputs("<p>Red is a positive effect, and blue a negative one.", report->page);
    for (int view = 0; view < report->count && status == SLUICE_OK; view++) {
        status = bin_peaks(report, &report->results[view], &images[view]);
        if (is_blank(&images[view]))
            fprintf(report->page, " %s", views[view].absence);
        else
            maps[shown++] = matrix_view(&report->results->form, view, &images[view]);
    }
    fputs("</p>\n", report->page);
    if (status == SLUICE_OK && shown > 0)
        heat_maps_plot(report->page, maps, shown);
    free(images);
    return status;
}

/* The voxels are those with a t, so the others show the outline. A view of zeros is left out. */
static sluice_status draw_volume(const drawing *report, int view, int32_t *voxels, double *values) {
    const sluice_space *space = report->results->form.space;
    const sluice_space_info *where = sluice_space_describe(space);
    voxel_list rows = {.voxels = voxels, .affine = where->has_affine ? *where->affine : NULL};
    entries all, shown;
    entries_begin(report->context, &report->results[view], &shown);
    bool has_values = shown.place != PAST_ALL_PLACES;
    for (entries_begin(report->context, report->results, &all); all.place != PAST_ALL_PLACES;
         entries_next(&all)) {
        voxel_of_row(space, all.row, voxels + 3 * rows.count);
        values[rows.count++] = shown.place == all.place ? shown.value : 0;
        if (shown.place == all.place)
            entries_next(&shown);
    }
    SLUICE_TRY(entries_end(&all, entries_end(&shown, SLUICE_OK)));
    if (has_values)
        signed_planes_plot(report->page, views[view].title, &rows, values);
    else
        fprintf(report->page, "<p>%s</p>\n", views[view].absence);
    return SLUICE_OK;
}

static sluice_status draw_volumes(const drawing *report) {
    int32_t *voxels = calloc(report->results->form.rows, 3 * sizeof *voxels);
    double *values = calloc(report->results->form.rows, sizeof *values);
    sluice_status status = voxels && values ? SLUICE_OK : out_of_memory();
    fputs("<p>Slices pass through each map's peak. Black was not tested.</p>\n", report->page);
    for (int view = 0; view < report->count && status == SLUICE_OK; view++)
        status = draw_volume(report, view, voxels, values);
    free(voxels);
    free(values);
    return status;
}

static int descending(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a < b) - (a > b);
}

/* A histogram's outline. The few largest draws, such as the unpermuted, may lie far outside. */
static void draw_histogram(FILE *page, const char *what, double *draws, int64_t count, double alpha,
                           double least_width) {
    double observed = draws[0];
    qsort(draws, count, sizeof *draws, descending);
    double low = floor(draws[count - 1]), high = draws[least(count - 1, 2 + count / 1000)];
    double width = fmax(round_step(fmax(high - low, 1) / (NULL_BINS - 1)), least_width);
    int64_t bins = (int64_t)((high - low) / width) + 1;
    curve_point points[2 * NULL_BINS + 2] = {0};
    for (int64_t i = 0; i < 2 * bins + 2; i++)
        points[i].x = low + width * (double)(i >> 1);
    for (int64_t i = 0; i < count; i++)
        if (draws[i] <= high) {
            curve_point *top = points + 2 * (int64_t)((draws[i] - low) / width) + 1;
            top[1].y = ++top[0].y;
        }
    char caption[256];
    snprintf(caption, sizeof caption,
             "How often each %s came up in %" PRId64 " permutations. Above %.3g it is significant "
             "at %g; the data's own is %.3g.",
             what, count, draws[(int64_t)(alpha * (double)count)], alpha, observed);
    curve_plot(page, &(curve){"A null distribution", caption, what, points, 2 * bins + 2, false});
}

static sluice_status draw_null(const drawing *report, const char *path, const char *what,
                               double least_width) {
    sluice_input *file = report->results->input;
    double alpha = 0;
    sluice_extent extent;
    void *draws = NULL;
    SLUICE_TRY(sluice_input_get_reals(file, "/null", "alpha", &alpha, 1));
    SLUICE_TRY(sluice_input_read(file, path, 1, SLUICE_F64, &extent, &draws));
    draw_histogram(report->page, what, draws, extent.shape[0], alpha, least_width);
    free(draws);
    return SLUICE_OK;
}

static sluice_status draw_sections(drawing *report, const char *file) {
    for (; report->count < VIEWS; report->count++) {
        const char *path = views[report->count].path;
        if (report->count > 0 &&
            sluice_input_find(report->results->input, path) == SLUICE_OBJECT_NONE)
            break;
        SLUICE_TRY(scan_open(file, path, NULL, &report->results[report->count]));
    }
    const scan_form *form = &report->results->form;
    fputs("<h2>Differences</h2>\n", report->page);
    SLUICE_TRY(is_volume(form) ? draw_volumes(report) : draw_matrices(report));
    fputs("<h2>Null distributions</h2>\n<div class='beside'>\n", report->page);
    SLUICE_TRY(draw_null(report, "/null/t", "largest t", 0));
    if (report->count == VIEWS)
        SLUICE_TRY(draw_null(report, "/null/extent", "largest extent", 1));
    fputs("</div>\n", report->page);
    return SLUICE_OK;
}

sluice_status comparison_plot(FILE *page, sluice_context *context, const char *file) {
    drawing report = {.page = page, .context = context};
    sluice_status status = draw_sections(&report, file);
    for (int i = 0; i < VIEWS; i++)
        scan_close(&report.results[i]);
    return status;
}
