/* Where selected edges go: the caller's sink and maps. */
#include "selection.h"

#include <array_parts.h>
#include <math.h>
#include <out_of_memory.h>
#include <stdlib.h>

static sluice_status two_for_each_row(const pairing *work, int64_t **numbers,
                                      sluice_array **array) {
    int64_t rows = work->rows->info.rows;
    if (!(*numbers = calloc(2 * rows, sizeof **numbers)))
        return out_of_memory();
    return sluice_array_wrap(work->context, &(sluice_extent){SLUICE_I64, 2, {rows, 2}}, *numbers,
                             NULL, SLUICE_READ_WRITE, array);
}

sluice_status outlet_open(selecting *run) {
    run->leaving = (outflow){run->work.sequence, run->edges->sink, SLUICE_F32, NULL, NULL};
    for (int i = 0; run->edges->degree && i < run->work.members.count; i++)
        SLUICE_TRY(two_for_each_row(&run->work, &run->sums[i], &run->sum_arrays[i]));
    return two_for_each_row(&run->work, &run->counts, &run->count_array);
}

static sluice_status extend_sink(selecting *run, const piece *edges, int64_t count) {
    SLUICE_TRY(outflow_extend(&run->leaving, count));
    sluice_array_destroy(run->offsets);
    return wrap_list(run->work.context, SLUICE_I64, run->edges->indptr + edges->layout.first_row,
                     edges->rows, SLUICE_READ, &run->offsets);
}

sluice_status outlet_take(selecting *run, const piece *edges, edge_cut cut) {
    sluice_edges *result = run->edges;
    int64_t first = edges->layout.first_row, before = result->count;
    for (int64_t row = first; row < first + edges->rows; row++) {
        result->count += run->counts[2 * row];
        if (result->indptr)
            result->indptr[row + 1] = result->count;
    }
    if (result->count == before)
        return SLUICE_OK;
    if (result->sink)
        SLUICE_TRY(extend_sink(run, edges, result->count - before));
    submit_gather(&run->work, edges,
                  &(gathering){cut, run->rule, run->offsets, run->leaving.indices,
                               run->leaving.data, sums_for(run, edges->turn)});
    return result->sink ? outflow_send(&run->leaving) : SLUICE_OK;
}

static void finish_maps(const selecting *run) {
    sluice_edges *result = run->edges;
    int64_t ends = 0;
    for (int64_t row = 0; row < run->work.rows->info.rows; row++) {
        int64_t degree = 0, strength = 0;
        for (int i = 0; i < run->work.members.count; i++) {
            degree += run->sums[i][2 * row];
            strength += run->sums[i][2 * row + 1];
        }
        result->degree[row] = degree;
        result->strength[row] = ldexp((double)strength, -STRENGTH_BITS);
        ends += degree;
    }
    result->count = ends / 2;
}

sluice_status outlet_close(selecting *run, sluice_status status) {
    sluice_sequence *sequence = run->work.sequence;
    sluice_sequence_report(sequence, status);
    sluice_sequence_wait(sequence);
    outflow_wait(&run->leaving);
    sluice_array_destroy(run->offsets);
    sluice_array_destroy(run->count_array);
    free(run->counts);
    for (int i = 0; i < run->work.members.count; i++)
        status = sluice_sequence_report(sequence, sluice_array_destroy(run->sum_arrays[i]));
    if (status == SLUICE_OK && run->edges->degree)
        finish_maps(run);
    for (int i = 0; i < run->work.members.count; i++)
        free(run->sums[i]);
    return status;
}
