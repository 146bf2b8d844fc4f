#include "bins.h"

#include <out_of_memory.h>
#include <sizes.h>
#include <stdlib.h>

enum { DENSE_SAMPLE_EDGE = 8, SPARSE_SAMPLE_ROWS = 32, SAMPLE_ENTRIES = 1 << 16 };

void lay_out_bins(picture *image, int64_t rows, int64_t columns) {
    *image = (picture){.fixed_axis = -1, .shape = {rows, columns}};
    for (int side = 0; side < 2; side++)
        image->samples[side] = (int)least(image->shape[side], PICTURE_EDGE);
}

static int64_t bin_start(const picture *image, int side, int64_t bin) {
    return divide_up(bin * image->shape[side], image->samples[side]);
}

static int64_t bin_length(const picture *image, int side, int64_t bin) {
    return bin_start(image, side, bin + 1) - bin_start(image, side, bin);
}

static int64_t sample_end(const picture *image, int side, int64_t bin) {
    return bin_start(image, side, bin) + least(bin_length(image, side, bin), DENSE_SAMPLE_EDGE);
}

static double mean_of_columns(const sluice_tile *strip, int64_t first, int64_t end) {
    int64_t rows = strip->shape[strip->rank - 2], origin = strip->origin[strip->rank - 1];
    const int64_t *strides = strip->strides + strip->rank - 2;
    double sum = 0;
    for (int64_t row = 0; row < rows; row++)
        for (int64_t column = first; column < end; column++)
            sum += strip_value(strip, row * strides[0] + (column - origin) * strides[1]);
    return sum / (double)(rows * (end - first));
}

/* Takes the bins of a row from `*bin` on that one strip holds, and moves `*bin` past them. */
static sluice_status average_strip(sluice_array *array, sluice_box box, picture *image, int row,
                                   int *bin) {
    int axis = sluice_array_extent(array)->rank - 1, end = *bin + 1;
    box.lo[axis - 1] = bin_start(image, 0, row);
    box.hi[axis - 1] = sample_end(image, 0, row);
    box.lo[axis] = bin_start(image, 1, *bin);
    while (end < image->samples[1] &&
           sample_end(image, 1, end) - box.lo[axis] <= LONGEST_STRIP / DENSE_SAMPLE_EDGE)
        end++;
    box.hi[axis] = sample_end(image, 1, end - 1);
    sluice_tile strip;
    sluice_hold *hold = NULL;
    SLUICE_TRY(sluice_array_acquire(array, &box, SLUICE_READ, &strip, &hold));
    for (; *bin < end; ++*bin)
        image->values[row][*bin] =
            mean_of_columns(&strip, bin_start(image, 1, *bin), sample_end(image, 1, *bin));
    sluice_array_release(hold);
    return SLUICE_OK;
}

sluice_status bin_dense(sluice_array *array, int64_t layer, picture *image) {
    const sluice_extent *extent = sluice_array_extent(array);
    lay_out_bins(image, extent->shape[extent->rank - 2], extent->shape[extent->rank - 1]);
    for (int row = 0; row < image->samples[0]; row++)
        for (int bin = 0; bin < image->samples[1];)
            SLUICE_TRY(average_strip(array, (sluice_box){{layer}, {layer + 1}}, image, row, &bin));
    return SLUICE_OK;
}

typedef struct {
    const sluice_csr *matrix;
    int32_t *indices; /* room for one row */
    double *data;
} row_reader;

/* Evenly spaced rows, and fewer where they are long. */
static sluice_status average_band(const row_reader *reader, picture *image, int bin) {
    const int64_t *indptr = reader->matrix->indptr;
    int64_t first = bin_start(image, 0, bin), length = bin_length(image, 0, bin);
    int64_t entries = most(indptr[first + length] - indptr[first], 1);
    int64_t rows = least(least(length, SPARSE_SAMPLE_ROWS), SAMPLE_ENTRIES * length / entries + 1);
    double *means = image->values[bin];
    for (int64_t i = 0; i < rows; i++) {
        int64_t row = first + length * (2 * i + 1) / (2 * rows);
        SLUICE_TRY(sluice_csr_read(reader->matrix, row, row + 1, reader->indices, SLUICE_F64,
                                   reader->data));
        for (int64_t at = 0; at < indptr[row + 1] - indptr[row]; at++)
            means[bin_of(image, 1, reader->indices[at])] += reader->data[at];
    }
    for (int column = 0; column < image->samples[1]; column++)
        means[column] /= (double)(rows * bin_length(image, 1, column));
    return SLUICE_OK;
}

sluice_status bin_sparse(const sluice_csr *matrix, picture *image) {
    int64_t columns = matrix->form.columns;
    lay_out_bins(image, matrix->form.rows, columns);
    const row_reader reader = {matrix, calloc(columns, sizeof(int32_t)),
                               calloc(columns, sizeof(double))};
    sluice_status status = reader.indices && reader.data ? SLUICE_OK : out_of_memory();
    for (int bin = 0; status == SLUICE_OK && bin < image->samples[0]; bin++)
        status = average_band(&reader, image, bin);
    free(reader.indices);
    free(reader.data);
    for (int row = 0; matrix->form.upper && row < image->samples[0]; row++)
        for (int column = 0; column <= row; column++)
            image->values[row][column] += image->values[column][row];
    return status;
}
