#include "norms.h"

#include <inttypes.h>
#include <math.h>
#include <sizes.h>
#include <sluice/monitor.h>
#include <stdlib.h>

enum { CPU = 0, PIECES_IN_ROOM = 6, MAX_PIECE_BYTES = 128 << 20, BAND_COLUMNS = 64 };

int64_t column_count(const sluice_extent *extent) {
    return extent->rank == 2 ? extent->shape[1] : 1;
}

static inline double element(const sluice_tile *tile, int64_t row, int64_t column) {
    int64_t place = row * tile->strides[0] + column * tile->strides[1];
    return tile->type == SLUICE_F32 ? ((const float *)tile->data)[place]
                                    : ((const double *)tile->data)[place];
}

typedef struct {
    sluice_array *matrix;
    const char *name;
    int threads;
    column_norms *found;
} scan;

/* Adds the columns of `tile`, or of `tile` less the transpose of `mirror`, to `sums`. */
static void add_columns(const scan *work, const sluice_box *box, const sluice_tile *tile,
                        const sluice_tile *mirror, double *sums) {
    int64_t rows = box->hi[0] - box->lo[0], columns = box->hi[1] - box->lo[1];
#pragma omp parallel for schedule(static) num_threads(work->threads) if (rows * columns > MIB)
    for (int64_t first = 0; first < columns; first += BAND_COLUMNS) {
        double band[BAND_COLUMNS] = {0};
        int64_t width = least(BAND_COLUMNS, columns - first);
        for (int64_t row = 0; row < rows; row++)
            for (int64_t i = 0; i < width; i++)
                band[i] += fabs(element(tile, row, first + i) -
                                (mirror ? element(mirror, first + i, row) : 0));
        for (int64_t i = 0; i < width; i++)
            sums[box->lo[1] + first + i] += band[i];
    }
}

static sluice_status require_finite(const scan *work, const sluice_box *box,
                                    const sluice_tile *tile) {
    for (int64_t column = box->lo[1]; column < box->hi[1]; column++) {
        if (isfinite(work->found->norms[column]))
            continue;
        for (int64_t row = box->lo[0]; row < box->hi[0]; row++) {
            double value = element(tile, row - box->lo[0], column - box->lo[1]);
            if (!isfinite(value))
                return sluice_fail(
                    SLUICE_ERROR_INPUT,
                    "%s has %s in row %" PRId64 ", column %" PRId64 " (counted from 0)", work->name,
                    isnan(value) ? "a NaN" : "an infinite value", row, column);
        }
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s has values so large that the norm of column %" PRId64 " overflows",
                           work->name, column);
    }
    return SLUICE_OK;
}

static sluice_status add_asymmetry(const scan *work, const sluice_box *box,
                                   const sluice_tile *tile) {
    const sluice_box opposite = {{box->lo[1], box->lo[0]}, {box->hi[1], box->hi[0]}};
    sluice_tile mirror;
    sluice_hold *hold = NULL;
    SLUICE_TRY(sluice_array_acquire(work->matrix, &opposite, SLUICE_READ, &mirror, &hold));
    add_columns(work, box, tile, &mirror, work->found->asymmetry);
    sluice_array_release(hold);
    return SLUICE_OK;
}

static sluice_status scan_piece(const scan *work, const sluice_box *box) {
    sluice_tile tile;
    sluice_hold *hold = NULL;
    SLUICE_TRY(sluice_array_acquire(work->matrix, box, SLUICE_READ, &tile, &hold));
    add_columns(work, box, &tile, NULL, work->found->norms);
    sluice_status status = require_finite(work, box, &tile);
    if (status == SLUICE_OK && work->found->asymmetry)
        status = add_asymmetry(work, box, &tile);
    sluice_array_release(hold);
    return status;
}

static int64_t in_granules(const sluice_array *matrix, int axis, int64_t wanted) {
    int64_t length = sluice_array_extent(matrix)->shape[axis];
    int64_t granule = sluice_array_granule(matrix, axis);
    return wanted >= length ? length : wanted > granule ? wanted / granule * granule : wanted;
}

/* Long runs of the store, or squares if each piece is read with its mirror image. */
static void choose_piece(const sluice_array *matrix, int64_t elements, bool square,
                         int64_t *piece) {
    if (sluice_array_extent(matrix)->rank == 1) {
        piece[0] = elements;
        piece[1] = 1;
        return;
    }
    int inner = sluice_array_inner_axis(matrix), outer = !inner;
    int64_t edge = (int64_t)sqrt((double)elements);
    piece[inner] = in_granules(
        matrix, inner, square ? edge : most(edge, elements / sluice_array_granule(matrix, outer)));
    piece[outer] = in_granules(matrix, outer, square ? edge : elements / piece[inner]);
}

sluice_status measure_columns(sluice_context *context, sluice_array *matrix, const char *name,
                              bool with_asymmetry, column_norms *found) {
    const sluice_extent *extent = sluice_array_extent(matrix);
    int64_t rows = extent->shape[0], columns = column_count(extent);
    *found = (column_norms){.count = columns, .norms = calloc(2 * columns, sizeof(double))};
    if (!found->norms)
        return sluice_fail(SLUICE_ERROR_MEMORY, "no memory for the norms of %s", name);
    found->asymmetry = with_asymmetry ? found->norms + columns : NULL;
    sluice_device_info host = sluice_device_describe(context, CPU);
    const scan work = {matrix, name, host.cores, found};
    int64_t bytes = least(host.tile_room / PIECES_IN_ROOM, MAX_PIECE_BYTES), piece[2];
    choose_piece(matrix, most(bytes / sluice_type_size(extent->type), 1), with_asymmetry, piece);
    for (int64_t row = 0; row < rows; row += piece[0])
        for (int64_t column = 0; column < columns; column += piece[1])
            SLUICE_TRY(scan_piece(&work, &(sluice_box){{row, column},
                                                       {least(row + piece[0], rows),
                                                        least(column + piece[1], columns)}}));
    return SLUICE_OK;
}

void column_norms_free(column_norms *found) {
    free(found->norms);
    *found = (column_norms){0};
}

double largest_norm(const column_norms *found) {
    double largest = 0;
    for (int64_t i = 0; i < found->count; i++)
        largest = fmax(largest, found->norms[i]);
    return largest;
}
