#include "pairing.h"

#include <array_parts.h>
#include <crew_choice.h>
#include <math.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <stdlib.h>
#include <string.h>

static bool have_same_frames(const sluice_series *a, const sluice_series *b) {
    return a->info.frames == b->info.frames && a->run_count == b->run_count &&
           memcmp(a->runs, b->runs, a->run_count * sizeof *a->runs) == 0 &&
           memcmp(a->times, b->times, a->info.frames * sizeof *a->times) == 0;
}

static bool has_spreads_for_f32(const sluice_series *series) {
    for (int64_t row = 0; row < series->info.rows; row++)
        if (series->spreads[row] > 1e18 ||
            (series->spreads[row] > 0 && series->spreads[row] < 1e-18))
            return false;
    return true;
}

sluice_status check_pairs(const sluice_pairs *pairs) {
    const sluice_series *rows = pairs->rows, *columns = pairs->columns ? pairs->columns : rows;
    const char *fault = NULL;
    if (!rows)
        fault = "the pairs have no rows";
    else if (rows->context != columns->context || rows->measure != columns->measure ||
             !have_same_frames(rows, columns))
        fault = "the rows and the columns need the same context, measure, runs and kept frames";
    else if (most(rows->info.rows, columns->info.rows) > INT32_MAX - MOST_SEGMENT)
        fault = "a series for correlations has at most 2^31 - 4097 rows";
    else if (rows->info.frames > 100000) /* beyond which f32 sums cannot promise 1e-5 */
        fault = "a series for correlations by blocks has at most 100,000 frames";
    else if (rows->measure == SLUICE_COVARIANCE && pairs->fisher_z)
        fault = "Fisher's z is of a correlation, not of a covariance";
    else if (rows->measure == SLUICE_COVARIANCE &&
             !(has_spreads_for_f32(rows) && has_spreads_for_f32(columns)))
        fault = "a row's standard deviation is outside 1e-18 to 1e18, so f32 cannot hold its "
                "covariances: change the units";
    else if (pairs->variability && series_type(columns) != SLUICE_F64)
        fault = "variability needs series that were created with in_double";
    else if (rows->measure == SLUICE_COVARIANCE && pairs->variability)
        fault = "variability by blocks is of a correlation, not of a covariance";
    if (!fault)
        return SLUICE_OK;
    sluice_fail(SLUICE_ERROR_INPUT, "%s", fault);
    return SLUICE_ERROR_INPUT;
}

static sluice_status list_factors(const sluice_series *series, factor_list *factors) {
    int64_t count = round_up(series->info.rows, COLUMN_UNIT);
    if (!(factors->values = calloc(count, sizeof *factors->values)))
        return out_of_memory();
    for (int64_t i = 0; i < count; i++) {
        double spread = i < series->info.rows ? series->spreads[i] : 0;
        factors->values[i] = !(spread > 0)                          ? NAN
                             : series->measure == SLUICE_COVARIANCE ? (float)spread
                                                                    : 1;
    }
    return wrap_list(series->context, SLUICE_F32, factors->values, count, SLUICE_READ,
                     &factors->array);
}

sluice_status pairing_begin(const sluice_pairs *pairs, const pair_demand *demand, pairing *work) {
    *work = (pairing){.context = pairs->rows->context,
                      .rows = pairs->rows,
                      .columns = pairs->columns ? pairs->columns : pairs->rows,
                      .own = demand->own,
                      .fisher_z = pairs->fisher_z,
                      .is_upper = demand->is_upper};
    if (pairs->variability) {
        SLUICE_TRY(window_table_create(work->rows, pairs->variability, NULL, &work->windows));
    } else {
        SLUICE_TRY(series_in_single(work->rows, &work->rows));
        SLUICE_TRY(series_in_single(work->columns, &work->columns));
    }
    SLUICE_TRY(list_factors(work->rows, &work->row_factors));
    if (work->columns != work->rows)
        SLUICE_TRY(list_factors(work->columns, &work->column_factors));
    SLUICE_TRY(plan_pairing(work, demand));
    SLUICE_TRY(sluice_sequence_create(work->context, &work->sequence));
    sluice_sequence_use_streams(work->sequence, 1);
    return SLUICE_OK;
}

sluice_status pairing_end(pairing *work, sluice_status status) {
    if (work->sequence) {
        sluice_sequence_report(work->sequence, status);
        status = sluice_sequence_destroy(work->sequence);
    }
    window_table_destroy(&work->windows);
    sluice_array_destroy(work->row_factors.array);
    sluice_array_destroy(work->column_factors.array);
    free(work->row_factors.values);
    free(work->column_factors.values);
    return status;
}

float dot_limit(const pairing *work) {
    return work->windows.count > 0 ? 16 : 1;
}

sluice_cost cost_of_pairs(const pairing *work, double pairs) {
    int64_t windows = work->windows.count;
    double frames = (double)(windows ? windows * work->windows.length : work->rows->info.frames);
    return (sluice_cost){.flops = 2 * pairs * frames,
                         .bytes = pairs * (8 + 12 * (double)windows) / 4,
                         .single_precision = true};
}

sluice_status submit_span(const block_use *use, const sluice_box *part,
                          const sluice_operand operands[MOST_USE_OPERANDS]) {
    enum { OWN_OPERANDS = 6, ALL_OPERANDS = OWN_OPERANDS + MOST_USE_OPERANDS };
    const pairing *work = use->work;
    sluice_operand present[ALL_OPERANDS],
        all[ALL_OPERANDS] = {
            planes_of(work->rows->values, part->lo[0], part->hi[0], SLUICE_READ),
            planes_of(work->columns->values, part->lo[1], part->hi[1], SLUICE_READ),
            all_of(work->row_factors.array, SLUICE_READ),
            all_of(work->column_factors.array, SLUICE_READ),
            all_of(work->windows.taper, SLUICE_READ),
            all_of(work->windows.times, SLUICE_READ)};
    memcpy(all + OWN_OPERANDS, operands, MOST_USE_OPERANDS * sizeof *operands);
    double pairs = 0;
    for (int64_t row = part->lo[0]; row < part->hi[0]; row += COLUMN_UNIT)
        pairs += (double)least(COLUMN_UNIT, part->hi[0] - row) *
                 (double)most(0, part->hi[1] - most(part->lo[1], work->is_upper ? row : 0));
    sluice_task task = {.operation = &span_operation,
                        .operands = present,
                        .operand_count = keep_present(all, ALL_OPERANDS, present),
                        .arguments = use,
                        .argument_bytes = sizeof *use,
                        .cost = cost_of_pairs(work, pairs)};
    task.cost.cpu_workspace = work->tiles.threads * span_workspace(work, &work->tiles, false);
    task.cost.cuda_workspace = span_workspace(work, &work->tiles, true);
    return sluice_submit(work->sequence, &task);
}

bool submit_spans(panel *part, int64_t count) {
    const pairing *work = part->use.work;
    int64_t columns = work->columns->info.rows, width = work->tiles.span_columns;
    int64_t from = most(part->next_column, work->is_upper ? part->first_row / width * width : 0);
    if (from >= columns)
        return false;
    sluice_group_begin(work->sequence, crew_turn(&work->members, part->turn));
    for (; from < columns && count > 0; from += width, count--) {
        sluice_box box = {{part->first_row, from},
                          {part->first_row + part->rows, least(columns, from + width)}};
        submit_span(&part->use, &box, part->operands);
        for (int i = 0; i < MOST_USE_OPERANDS; i++)
            part->operands[i].access = SLUICE_READ_WRITE;
    }
    sluice_group_end(work->sequence);
    part->next_column = from;
    return from >= columns;
}
