#include <sluice/correlate.h>

int main(void) {
    static const float values[2][4] = {{1, 2, 3, 4}, {1, 3, 2, 4}};
    float r[2][2] = {{0}};
    sluice_context *context = 0;
    sluice_run run = {0};
    sluice_array *matrix = 0;
    sluice_pairs pairs = {0};
    bool failed =
        sluice_context_create(0, &context) ||
        sluice_array_wrap(context, &(sluice_extent){SLUICE_F32, 2, {2, 4}}, values, 0, SLUICE_READ,
                          &run.bold) ||
        sluice_array_wrap(context, &(sluice_extent){SLUICE_F32, 2, {2, 2}}, r, 0, SLUICE_READ_WRITE,
                          &matrix) ||
        sluice_series_create(context, &(sluice_series_source){.runs = &run, .run_count = 1},
                             &pairs.rows) ||
        sluice_correlate_dense(&pairs, matrix) || sluice_array_destroy(matrix);
    return failed || r[0][1] < 0.79999f || r[0][1] > 0.80001f;
}
