#include "generated.h"

#include "random.h"
#include "runner.h"

#include <math.h>
#include <sizes.h>

enum { BAND = 8192 };

int64_t generated_bytes(const generated *matrix) {
    return line_count(matrix) * matrix->leading * sluice_type_size(matrix->type);
}

int64_t generated_touched_bytes(const generated *matrix) {
    int64_t corner = matrix->triangle ? most(matrix->rows - BAND, 0) : 0;
    return generated_bytes(matrix) - corner * corner / 2 * sluice_type_size(matrix->type);
}

/* Places count real numbers. */
static void fill_places(const generated *matrix, int64_t first, int64_t end, double centre,
                        double spread) {
    uint64_t start = random_start(matrix->seed);
    float *singles = matrix->data;
    double *doubles = matrix->data;
    if (is_single(matrix->type))
        for (int64_t i = first; i < end; i++)
            singles[i] = (float)(centre + spread * random_real(start + i));
    else
        for (int64_t i = first; i < end; i++)
            doubles[i] = centre + spread * random_real(start + i);
}

void generated_fill(const generated *matrix) {
    int64_t parts = is_complex(matrix->type) ? 2 : 1;
    int64_t lines = line_count(matrix), length = line_length(matrix);
    double spread = matrix->dominant ? 0.25 / sqrt((double)matrix->leading) : 1;
    bool skips_start = matrix->triangle && starts_at_diagonal(matrix, matrix->triangle);
    bool skips_end = matrix->triangle && !skips_start;
#pragma omp parallel for schedule(dynamic, 32) if (is_worth_threads(matrix))
    for (int64_t line = 0; line < lines; line++) {
        int64_t start = line * matrix->leading;
        int64_t first = skips_start ? most(line - BAND, 0) : 0;
        int64_t end = skips_end ? least(line + BAND, length) : length;
        fill_places(matrix, parts * (start + first), parts * (start + end), 0, spread);
        if (matrix->dominant) {
            int64_t diagonal = parts * (start + line);
            fill_places(matrix, diagonal, diagonal + 1, 1.5, 0.5);
            fill_places(matrix, diagonal + 1, diagonal + parts, 0, 0);
        }
    }
}
