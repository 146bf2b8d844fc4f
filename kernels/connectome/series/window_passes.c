/* What goes through a series once for its windows. */
#include "slabs.h"

#include <array_parts.h>
#include <math.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <sluice/matrix.h>
#include <stdlib.h>

static bool stretch_covers(const sluice_series *series, const window_span *span) {
    return series->stretch && span->first >= series->stretch_first &&
           span->first + span->frames <=
               series->stretch_first + sluice_array_extent(series->stretch)->shape[1];
}

static void drop_stretch(sluice_series *series) {
    sluice_array_destroy(series->stretch);
    series->stretch = NULL;
}

/* A series that does not fit would be fetched whole for each window, so some windows share a copy
 * of their frames. This lead makes the least of reading that copy and of renewing it. */
static sluice_status renew_stretch(sluice_series *series, const window_span *span, int64_t step,
                                   const slab_pass *pass) {
    int64_t rows = series->info.rows, frames = series->info.frames;
    int64_t lead = (int64_t)sqrt((double)frames * (double)step);
    drop_stretch(series);
    if (2 * array_bytes(series->values) <= pass->members.info.tile_room ||
        span->frames + 2 * lead >= frames)
        return SLUICE_OK;
    const sluice_box box = {{0, span->first},
                            {rows, least(frames, span->first + span->frames + lead)}};
    sluice_array *part = NULL;
    SLUICE_TRY(sluice_array_view(series->values, &box, NULL, &part));
    series->stretch_first = span->first;
    sluice_status status =
        sluice_array_scratch(series->context, sluice_array_extent(part), &series->stretch);
    if (status == SLUICE_OK)
        status = sluice_copy_async(pass->sequence, SLUICE_NO_TRANS, part, series->stretch);
    sluice_array_destroy(part);
    return status;
}

static sluice_status cut_window(sluice_series *series, const window_table *table, int64_t step,
                                sluice_series *part, sluice_array *spreads) {
    slab_pass pass;
    slab_demand demand = {.in = series->values,
                          .row_bytes = 8 * (series->info.frames + table->length) +
                                       standardise_workspace(1, table->length, table->ranked),
                          .fixed_bytes = array_bytes(table->taper) + array_bytes(table->times)};
    SLUICE_TRY(slab_pass_begin(series->context, &demand, &pass));
    if (!stretch_covers(series, table->spans))
        sluice_sequence_report(pass.sequence, renew_stretch(series, table->spans, step, &pass));
    sluice_array *from = series->stretch ? series->stretch : series->values;
    while (slab_pass_next(&pass))
        submit_standardising(
            pass.sequence,
            &(standardising){.in = slab_of(&pass, from, SLUICE_READ),
                             .first_frame = series->stretch ? series->stretch_first : 0,
                             .out = slab_of(&pass, part->values, SLUICE_WRITE),
                             .spreads = slab_of(&pass, spreads, SLUICE_WRITE),
                             .window = table,
                             .ranked = table->ranked});
    sluice_flush(pass.sequence, spreads, NULL);
    sluice_status status = slab_pass_end(&pass);
    if (status != SLUICE_OK)
        drop_stretch(series);
    return status;
}

static sluice_status make_window(sluice_series *series, const window_table *table, int64_t step,
                                 sluice_series **made) {
    const window_span *span = table->spans;
    const sluice_extent extent = {SLUICE_F32, 2, {series->info.rows, span->frames}};
    SLUICE_TRY(series_new(series->context, series->measure, &extent, 1, made));
    sluice_series *part = *made;
    part->runs[0] = (run_span){0, span->frames, table->length};
    for (int64_t t = 0; t < span->frames; t++)
        part->times[t] = series->times[span->first + t] - span->weights.start;

    sluice_array *spreads = NULL;
    SLUICE_TRY(wrap_list(series->context, SLUICE_F64, part->spreads, extent.shape[0],
                         SLUICE_READ_WRITE, &spreads));
    sluice_status status = cut_window(series, table, step, part, spreads);
    sluice_array_destroy(spreads);
    /* The rows had been divided by their norms. */
    for (int64_t row = 0; row < extent.shape[0]; row++)
        part->spreads[row] *= series->spreads[row] * sqrt((double)(series->info.frames - 1));
    series_count_dead_rows(part);
    return status;
}

sluice_status sluice_series_window(sluice_series *series, const sluice_windows *windows,
                                   const sluice_window *window, sluice_series **part) {
    window_table table;
    sluice_series *made = NULL;
    sluice_status status = window_table_create(series, windows, window, &table);
    if (status == SLUICE_OK)
        status = make_window(series, &table, windows->step, &made);
    window_table_destroy(&table);
    return series_hand_over(made, status, part);
}

static sluice_status flat_windows(executor where) {
    const sluice_tile *tiles = where.call->tiles;
    const flat_windows_parameters given = {rows_of(&tiles[0], 0, 0), tiles[1].data,
                                           tiles[1].shape[0] / 2, tiles[2].data};
    return run_teams(where, &flat_windows_kernel, &given, tiles[0].shape[0], given.window_count);
}
OPERATION_OF(flat_windows);

static sluice_status count_in_rows(sluice_series *series, sluice_array *spans,
                                   sluice_array *counts) {
    slab_pass pass;
    slab_demand demand = {.in = series->values,
                          .row_bytes = 8 * (series->info.frames + 1),
                          .fixed_bytes = array_bytes(spans)};
    SLUICE_TRY(slab_pass_begin(series->context, &demand, &pass));
    while (slab_pass_next(&pass)) {
        const sluice_operand operands[] = {slab_of(&pass, series->values, SLUICE_READ),
                                           all_of(spans, SLUICE_READ),
                                           slab_of(&pass, counts, SLUICE_WRITE)};
        sluice_submit(pass.sequence, &(sluice_task){.operation = &flat_windows_operation,
                                                    .operands = operands,
                                                    .operand_count = 3});
    }
    sluice_flush(pass.sequence, counts, NULL);
    return slab_pass_end(&pass);
}

static sluice_status count_flat(sluice_series *series, const window_table *table, int64_t *count) {
    int64_t rows = series->info.rows;
    int64_t *in_rows = calloc(rows + 2 * table->count, sizeof *in_rows);
    if (!in_rows)
        return out_of_memory();
    int64_t *bounds = in_rows + rows;
    for (int64_t w = 0; w < table->count; w++) {
        bounds[2 * w] = table->spans[w].first;
        bounds[2 * w + 1] = table->spans[w].frames;
    }
    sluice_array *spans = NULL, *counts = NULL;
    sluice_status status =
        wrap_list(series->context, SLUICE_I64, bounds, 2 * table->count, SLUICE_READ, &spans);
    if (status == SLUICE_OK)
        status = wrap_list(series->context, SLUICE_I64, in_rows, rows, SLUICE_READ_WRITE, &counts);
    if (status == SLUICE_OK)
        status = count_in_rows(series, spans, counts);
    sluice_array_destroy(spans);
    sluice_array_destroy(counts);
    for (int64_t row = 0; row < rows; row++)
        *count += series->spreads[row] > 0 ? in_rows[row] : 0;
    free(in_rows);
    return status;
}

sluice_status sluice_series_count_flat_windows(sluice_series *series, const sluice_windows *windows,
                                               int64_t *count) {
    *count = 0;
    window_table table;
    sluice_status status = window_table_create(series, windows, NULL, &table);
    if (status == SLUICE_OK)
        status = count_flat(series, &table, count);
    window_table_destroy(&table);
    return status;
}
