/* The matrices of sliding windows, a batch to a task. */
#include "kernels.h"
#include "matrix.h"
#include "passes.h"
#include "pieces.h"

#include <math.h>
#include <sizes.h>

/* The CPU makes a triangle from strips of rows, and has a window in hand for each core. */
enum { STRIP_ROWS = 96, WINDOWS_FOR_THE_CORES = 32 };

typedef struct {
    const window_table *table;
    sluice_region_options options;
    bool is_covariance, has_matrices, has_moments;
} window_job;

typedef struct {
    const window_job *job;
    const sluice_tile *values, *table_tiles;
    window_batch batch;
    int64_t piece_windows;
    double *unit_rows; /* for each piece, with the workspace that makes them */
} batch_in_hand;

static int64_t unit_row_bytes(const window_table *table, int64_t size) {
    return DOUBLES(size * table->length) +
           standardise_workspace(size, table->length, table->ranked);
}

static sluice_status correlate_window(executor where, const batch_in_hand *hand,
                                      const window_batch *part, int64_t window, double *rows) {
    const window_table *table = hand->job->table;
    int64_t size = part->size, strip = where.on_card ? size : STRIP_ROWS;
    standardise_parameters given =
        window_parameters(table, part->earlier + window, hand->table_tiles, hand->values, 0);
    given.out = (row_set){rows, true, given.frames, 1};
    given.spreads = part->scales + window * size;
    given.workspace = rows + size * table->length;
    SLUICE_TRY(run_teams(where, &standardise_kernel, &given, size, given.frames));
    for (int64_t first = 0; first < size; first += strip) {
        sluice_dots dots = {.type = SLUICE_F64,
                            .rows = least(strip, size - first),
                            .columns = size - first,
                            .depth = given.frames,
                            .scale = 1 - hand->job->options.shrinkage,
                            .a = rows + first * given.frames,
                            .b = rows + first * given.frames,
                            .out = part->raw + (window * size + first) * size + first,
                            .a_pitch = given.frames,
                            .b_pitch = given.frames,
                            .out_pitch = size};
        SLUICE_TRY(make_dots(where, &dots));
    }
    return SLUICE_OK;
}

static sluice_status make_piece(executor where, const void *self, int64_t piece) {
    const batch_in_hand *hand = self;
    window_batch part = hand->batch;
    int64_t size = part.size, first = piece * hand->piece_windows;
    part.count = hand->piece_windows;
    part.earlier += first;
    part.raw += first * size * size;
    part.scales += first * size;
    if (part.pivots)
        part.pivots += first * size;
    if (part.out.data)
        part.out.data = (char *)part.out.data +
                        first * part.window_stride *
                            sluice_type_size(part.out.is_double ? SLUICE_F64 : SLUICE_F32);
    double *rows = hand->unit_rows + piece * unit_row_bytes(hand->job->table, size) / DOUBLES(1);
    for (int64_t window = 0; window < part.count; window++)
        SLUICE_TRY(correlate_window(where, hand, &part, window, rows));
    for (part.pivot = 0; part.pivots && part.pivot < size; part.pivot++) {
        SLUICE_TRY(run_teams(where, &copy_pivot_kernel, &part, part.count, size));
        SLUICE_TRY(run_teams(where, &eliminate_row_kernel, &part, part.count * size, size / 2));
    }
    SLUICE_TRY(run_teams(where, &scale_window_kernel, &part, part.count, size));
    return run_teams(where, &write_window_row_kernel, &part, part.count * size, size);
}

static sluice_status region_windows(executor where) {
    const window_job *job = where.call->arguments;
    const sluice_tile *values = where.call->tiles, *scales = values + 3, *next = values + 4;
    int64_t count = scales->shape[0], size = values->shape[0];
    double *raw = where.call->workspace, *pivots = raw + count * size * size;
    window_batch batch = {.raw = raw,
                          .scales = scales->data,
                          .pivots = job->options.partial ? pivots : NULL,
                          .count = count,
                          .size = size,
                          .form = {job->is_covariance, job->options.fisher_z},
                          .earlier = scales->origin[0]};
    batch.units = job->is_covariance ? next++->data : NULL;
    batch.singular_count = job->options.partial ? next++->data : NULL;
    if (job->has_matrices) {
        batch.out =
            (row_set){next->data, next->type == SLUICE_F64, next->strides[1], next->strides[2]};
        batch.window_stride = next++->strides[0];
    }
    if (job->has_moments)
        batch.moments = rows_of(next++, 0, 0);
    if (next < values + where.call->tile_count)
        batch.variability = rows_of(next, 0, 0);
    batch_in_hand hand = {
        job, values, values + 1, batch, where.on_card ? count : 1, pivots + count * size};
    SLUICE_TRY(run_pieces(where, make_piece, &hand, count / hand.piece_windows,
                          size * (size + job->table->length)));
    return run_teams(where, &add_moments_kernel, &batch, job->has_moments ? size : 0, count * size);
}
OPERATION_WITH_PIECES(region_windows);

static sluice_status run_batches(holdings *held, const sluice_series *series, const window_job *job,
                                 const sluice_window_matrices *results, int64_t *singular_count) {
    const window_table *table = job->table;
    int64_t size = series->info.rows;
    sluice_array *scales = hold_scratch(held, matrix_extent(SLUICE_F64, table->count, size));
    sluice_array *units = NULL, *singular = NULL, *moments = NULL;
    if (job->is_covariance)
        units = hold_row_scales(held, series, sqrt((double)series->info.frames - 1));
    if (job->options.partial)
        singular = hold_wrap(held, vector_extent(SLUICE_I64, 1), singular_count, SLUICE_READ_WRITE);
    if (job->has_moments)
        moments = hold_scratch(held, matrix_extent(SLUICE_F64, 2 * size, size));
    SLUICE_TRY(held->status);

    int64_t workspace = DOUBLES(size * size + size) + unit_row_bytes(table, size);
    int64_t depth = table->length + (job->options.partial ? 4 * size : 0);
    slab_demand demand = {.in = scales,
                          .row_bytes = workspace + DOUBLES(size) +
                                       array_bytes(results->matrices) / table->count,
                          .fixed_bytes = array_bytes(series->values) + array_bytes(table->taper) +
                                         array_bytes(table->times) + array_bytes(units) +
                                         3 * array_bytes(results->variability),
                          .row_flops = 2 * (double)(size * size) * (double)depth};
    slab_pass pass;
    SLUICE_TRY(chain_begin(held->context, demand, WINDOWS_FOR_THE_CORES, &pass));
    while (slab_pass_next(&pass)) {
        int64_t count = pass.end - pass.first;
        task_size cost = {(double)count * demand.row_flops, (double)(count * demand.row_bytes),
                          count * workspace};
        sluice_operand own_scales = slab_of(&pass, scales, SLUICE_WRITE);
        own_scales.dense = true;
        SUBMIT(pass.sequence, region_windows, job, cost, all_of(series->values, SLUICE_READ),
               all_of(table->taper, SLUICE_READ), all_of(table->times, SLUICE_READ), own_scales,
               all_of(units, SLUICE_READ), all_of(singular, SLUICE_READ_WRITE),
               slab_of(&pass, results->matrices, SLUICE_WRITE),
               all_of(moments, pass.first == 0 ? SLUICE_WRITE : SLUICE_READ_WRITE),
               all_of(pass.end == pass.rows ? results->variability : NULL, SLUICE_WRITE));
        sluice_discard(pass.sequence, scales, &own_scales.box);
        if (results->matrices)
            send_slab(&pass, results->matrices);
    }
    if (results->variability)
        sluice_flush(pass.sequence, results->variability, NULL);
    return slab_pass_end(&pass);
}

static sluice_status check_results(const sluice_window_matrices *results, int64_t count,
                                   int64_t size) {
    if (results->matrices) {
        bool is_single = sluice_array_extent(results->matrices)->type == SLUICE_F32;
        sluice_extent wanted = {is_single ? SLUICE_F32 : SLUICE_F64, 3, {count, size, size}};
        SLUICE_TRY(check_result("the windows' matrices", results->matrices, wanted));
    }
    return results->variability ? check_result("the variability", results->variability,
                                               matrix_extent(SLUICE_F64, size, size))
                                : SLUICE_OK;
}

static sluice_status make_matrices(const sluice_series *series, const window_table *table,
                                   const sluice_region_options *options,
                                   const sluice_window_matrices *results) {
    SLUICE_TRY(check_results(results, table->count, series->info.rows));
    SLUICE_TRY(check_freedom_to_invert(series, options, table->length - 1));
    window_job job = {table, *options, series->measure == SLUICE_COVARIANCE,
                      results->matrices != NULL, results->variability != NULL};
    holdings held = {.context = series->context};
    int64_t singular_count = 0;
    SLUICE_TRY(release_holdings(&held, run_batches(&held, series, &job, results, &singular_count)));
    if (singular_count == 0)
        return SLUICE_OK;
    return sluice_fail(
        SLUICE_ERROR_INPUT,
        "the correlation matrix is singular in %lld of %lld windows with a shrinkage "
        "of %g: use more shrinkage, or longer windows",
        (long long)singular_count, (long long)table->count, options->shrinkage);
}

sluice_status sluice_region_windows(sluice_series *series, const sluice_windows *windows,
                                    const sluice_region_options *options,
                                    sluice_window_matrices *results) {
    SLUICE_TRY(check_region_options(series, options));
    if (!windows || !results)
        return sluice_fail(SLUICE_ERROR_INPUT, "the windows or the results are NULL");
    if (options->shrinkage == SLUICE_LEDOIT_WOLF)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "windows compare only if they have one shrinkage: give it as a number");
    window_table table;
    sluice_status status = window_table_create(series, windows, NULL, &table);
    if (status == SLUICE_OK)
        status = make_matrices(series, &table, options, results);
    window_table_destroy(&table);
    SLUICE_TRY(status);
    return sluice_series_count_flat_windows(series, windows, &results->flat_count);
}
