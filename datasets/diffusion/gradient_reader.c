/* Reads FSL's and MRtrix's gradient tables. Messages count volumes from 0, as those programs do. */
#include "fsl_axes.h"
#include "gradients.h"
#include "images/image.h"
#include "tables/cells.h"

#include <inttypes.h>

/* Two decimals leave a unit vector's length within half of this. */
static const double length_tolerance = 0.02;

/* A table with `width` numbers for each volume, in a row or in a column. */
typedef struct {
    const char *path;
    int width;
    sluice_table table;
    int64_t first_row; /* below a header */
    bool by_rows;
} listing;

/* Names such as "x" or "Gx", in that order. Any other first row counts as a volume's. */
static bool is_heading(const listing *list, int64_t column) {
    static const char *const axes[] = {"xX", "yY", "zZ"};
    const char *cell = list->table.cells[column];
    return cell_read(cell, &(double){0}) == CELL_TEXT &&
           (list->table.columns < 3 || column >= 3 || strpbrk(cell, axes[column]));
}

static sluice_status read_listing(listing *list) {
    SLUICE_TRY(sluice_table_read(list->path, SLUICE_HEADER_NO, &list->table));
    bool has_header = list->table.rows > 1;
    for (int64_t column = 0; column < list->table.columns; column++)
        has_header &= is_heading(list, column);
    list->first_row = has_header;
    return SLUICE_OK;
}

/* 0 if it has no such shape. Of a square, MRtrix means the rows and FSL the columns. */
static int64_t count_volumes(const listing *list, int width, bool *by_rows) {
    int64_t rows = list->table.rows - list->first_row, columns = list->table.columns;
    *by_rows = columns == width && (rows != width || width == 4);
    return *by_rows ? rows : rows == width ? columns : 0;
}

static bool has_width(const listing *list, int width) {
    return count_volumes(list, width, &(bool){false}) > 0;
}

static sluice_status check_shape(listing *list, const sluice_image *image) {
    static const char *const forms[] = {[1] = "FSL's bvals are one row or one column",
                                        [3] = "FSL's bvecs are 3 rows or 3 columns",
                                        [4] = "an MRtrix table has rows of x, y, z and b"};
    int64_t count = count_volumes(list, list->width, &list->by_rows);
    if (count == 0)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s has %" PRId64 " x %" PRId64 " values, but %s; give such a file",
                           list->path, list->table.rows - list->first_row, list->table.columns,
                           forms[list->width]);
    if (count != image->info.frames)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s describes %" PRId64 " volumes, but %s has %" PRId64
                           "; give the table of this very image",
                           list->path, count, image->name, image->info.frames);
    return SLUICE_OK;
}

static sluice_status read_number(const listing *list, int64_t volume, int place, bool may_lack,
                                 double *value) {
    int64_t row = list->first_row + (list->by_rows ? volume : place);
    int64_t column = list->by_rows ? place : volume;
    const char *cell = list->table.cells[row * list->table.columns + column];
    if (may_lack && cell_read(cell, value) == CELL_MISSING)
        return SLUICE_OK;
    return sluice_table_number(&list->table, row, column, value);
}

/* They are the last number of each volume. */
static sluice_status read_b_values(const listing *list, sluice_gradients *gradients) {
    double largest = 0, largest_unweighted = 0, smallest = INFINITY;
    for (int64_t volume = 0; volume < gradients->count; volume++) {
        double b = 0;
        SLUICE_TRY(read_number(list, volume, list->width - 1, false, &b));
        if (b < 0 || b > MAX_B)
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "%s has b = %g for volume %" PRId64 " (from 0); give b-values in "
                               "s/mm^2%s",
                               list->path, b, volume,
                               b < 0 ? ", from 0 up" : ": divide s/m^2 by a million");
        largest = fmax(largest, b);
        smallest = fmin(smallest, b);
        if (b > SLUICE_UNWEIGHTED_B) {
            gradients->b_values[volume] = b;
            continue;
        }
        gradients->unweighted++;
        largest_unweighted = fmax(largest_unweighted, b);
    }
    if (gradients->unweighted == gradients->count)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s has no b-value above %g, so no volume is weighted; give b-values in "
                           "s/mm^2: multiply ms/um^2 by 1000",
                           list->path, largest);
    if (gradients->unweighted == 0)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s has no unweighted volume: its least b-value is %g, and only those "
                           "up to %d stand for 0; add the scan's b = 0 volume",
                           list->path, smallest, SLUICE_UNWEIGHTED_B);
    if (largest_unweighted > 0)
        APPEND(gradients->note, "b-values up to %g stand for 0", largest_unweighted);
    return SLUICE_OK;
}

static sluice_status read_directions(const listing *list, const nifti_dmat33 *axes,
                                     sluice_gradients *gradients) {
    for (int64_t volume = 0; volume < gradients->count; volume++) {
        double direction[3], b = gradients->b_values[volume];
        for (int d = 0; d < 3; d++)
            SLUICE_TRY(read_number(list, volume, d, true, &direction[d]));
        if (b == 0)
            continue;
        double length = length_of(direction);
        if (!(fabs(length - 1) <= length_tolerance))
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "%s gives volume %" PRId64 " (from 0), with b = %g, the direction "
                               "(%g, %g, %g) of length %.3g; %s",
                               list->path, volume, b, direction[0], direction[1], direction[2],
                               length,
                               length > 0 ? "make it a unit vector, and if its length stands for a "
                                            "weaker gradient, multiply b by the square of that"
                                          : "fill it in, or remove the volume if it is a trace or "
                                            "another derived image");
        turn_direction(axes, direction);
        memcpy(gradients->directions + 3 * volume, direction, sizeof direction);
    }
    return SLUICE_OK;
}

static sluice_status read_gradients(listing *weights, listing *vectors, const nifti_dmat33 *axes,
                                    const sluice_image *image, sluice_gradients *gradients) {
    SLUICE_TRY(read_listing(weights));
    if (vectors != weights)
        SLUICE_TRY(read_listing(vectors));
    if (!has_width(weights, 1) && has_width(weights, 3) && has_width(vectors, 1))
        return sluice_fail(
            SLUICE_ERROR_INPUT,
            "the bvals %s hold directions, and the bvecs %s hold b-values; swap them",
            weights->path, vectors->path);
    SLUICE_TRY(check_shape(weights, image));
    SLUICE_TRY(check_shape(vectors, image));
    SLUICE_TRY(gradients_allocate(image->info.frames, gradients));
    SLUICE_TRY(read_b_values(weights, gradients));
    return read_directions(vectors, axes, gradients);
}

static sluice_status read_and_free(listing *weights, listing *vectors, nifti_dmat33 axes,
                                   const sluice_image *image, sluice_gradients *gradients) {
    *gradients = (sluice_gradients){0};
    sluice_status status = read_gradients(weights, vectors, &axes, image, gradients);
    sluice_table_free(&weights->table);
    sluice_table_free(&vectors->table);
    if (status != SLUICE_OK)
        sluice_gradients_free(gradients);
    return status;
}

sluice_status sluice_gradients_read_fsl(const char *bvals, const char *bvecs,
                                        const sluice_image *image, sluice_gradients *gradients) {
    return read_and_free(&(listing){.path = bvals, .width = 1},
                         &(listing){.path = bvecs, .width = 3}, fsl_axes_of_grid(image->space),
                         image, gradients);
}

sluice_status sluice_gradients_read_mrtrix(const char *path, const sluice_image *image,
                                           sluice_gradients *gradients) {
    listing both = {.path = path, .width = 4};
    return read_and_free(&both, &both, (nifti_dmat33){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, image,
                         gradients);
}
