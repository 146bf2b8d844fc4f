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
    const int64_t *starts = run->edges->indptr + (edges->layout.first_row - run->work.own.first);
    return wrap_list(run->work.context, SLUICE_I64, starts, edges->rows, SLUICE_READ,
                     &run->offsets);
}

sluice_status outlet_take(selecting *run, const piece *edges, edge_cut cut) {
    sluice_edges *result = run->edges;
    int64_t first = edges->layout.first_row, before = result->count;
    for (int64_t row = first; row < first + edges->rows; row++) {
        result->count += run->counts[2 * row];
        if (result->indptr)
            result->indptr[row - run->work.own.first + 1] = result->count;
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

static sluice_status finish_maps(selecting *run) {
    sluice_edges *result = run->edges;
    int64_t rows = run->work.rows->info.rows, *sums = run->sums[0], ends = 0;
    for (int member = 1; member < run->work.members.count; member++)
        for (int64_t i = 0; i < 2 * rows; i++)
            sums[i] += run->sums[member][i];
    SLUICE_TRY(meet_and_reduce(&run->among, SLUICE_SUM, SLUICE_I64, sums, 2 * rows));
    for (int64_t row = 0; row < rows; row++) {
        ends += result->degree[row] = sums[2 * row];
        result->strength[row] = ldexp((double)sums[2 * row + 1], -STRENGTH_BITS);
    }
    result->count = ends / 2;
    return SLUICE_OK;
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
    if (status == SLUICE_OK)
        status = run->edges->degree
                     ? finish_maps(run)
                     : meet_and_reduce(&run->among, SLUICE_SUM, SLUICE_I64, &run->edges->count, 1);
    for (int i = 0; i < run->work.members.count; i++)
        free(run->sums[i]);
    return status;
}
