#include "dots.h"

WITH_WIDE_VECTORS static void dot_rows(const int8_t *rows, int64_t pitch, int64_t count,
                                       const int8_t *column, int64_t depth, int32_t *out) {
    for (int64_t row = 0; row < count; row++) {
        int32_t sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int64_t at = 0; at < depth; at++)
            sum += (int16_t)rows[row * pitch + at] * (int16_t)column[at];
        out[row] = sum;
    }
}

void host_residue_dots(const residue_dots *dots) {
    const residue_sums *out = &dots->out;
    for (int64_t m = 0; m < dots->count; m++)
        for (int64_t column = 0; column < out->columns; column++)
            dot_rows(dots->a.data + m * dots->a.plane, dots->a.pitch, out->rows,
                     dots->b.data + m * dots->b.plane + column * dots->b.pitch, dots->depth,
                     out->data + (m * out->columns + column) * out->pitch);
}
