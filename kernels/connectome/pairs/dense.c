#include "pairing.h"

#include <crew_choice.h>
#include <inttypes.h>
#include <sizes.h>

static sluice_status store_block(executor where, const block *of, const block_use *use,
                                 const sluice_tile *out) {
    int64_t row = of->first_row - use->work->own.first;
    const store_parameters given = {
        .of = *of,
        .fisher_z = reports_z(use->work),
        .has_diagonal = use->work->rows == use->work->columns,
        .out = rows_of(out, row - out->origin[0], of->first_column - out->origin[1]).data,
        .row_stride = out->strides[0],
        .column_stride = out->strides[1]};
    return run_teams(where, &store_kernel, &given, of->rows, of->columns);
}

static void submit_all(const pairing *work, sluice_array *matrix) {
    const block_use use = {.take = store_block, .work = work};
    const int64_t shape[] = {work->own.count, work->columns->info.rows};
    const pair_tiles *tiles = &work->tiles;
    for (int64_t row = 0; row < shape[0]; row += tiles->panel_rows) {
        sluice_group_begin(work->sequence, crew_turn(&work->members, row / tiles->panel_rows));
        for (int64_t column = 0; column < shape[1]; column += tiles->span_columns) {
            const sluice_box part = {{row, column},
                                     {least(shape[0], row + tiles->panel_rows),
                                      least(shape[1], column + tiles->span_columns)}};
            const sluice_operand out[MOST_USE_OPERANDS] = {
                {.array = matrix, .box = part, .access = SLUICE_WRITE}};
            sluice_box in_whole = part;
            in_whole.lo[0] += work->own.first;
            in_whole.hi[0] += work->own.first;
            if (submit_span(&use, &in_whole, out) != SLUICE_OK)
                return;
            sluice_evict(work->sequence, matrix, &part);
        }
    }
}

static sluice_status fill_own_rows(const sluice_pairs *pairs, sluice_array *matrix) {
    SLUICE_TRY(check_pairs(pairs));
    /* One tile is filled while two go home. */
    const pair_demand demand = {.own = own_rows(pairs, NULL), .pair_bytes = 3 * 4L};
    int64_t rows = demand.own.count;
    int64_t columns = (pairs->columns ? pairs->columns : pairs->rows)->info.rows;
    if (rows == 0)
        return SLUICE_OK;
    const sluice_extent *extent = matrix ? sluice_array_extent(matrix) : NULL;
    if (!extent || extent->type != SLUICE_F32 || extent->rank != 2 || extent->shape[0] != rows ||
        extent->shape[1] != columns)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the matrix must be an f32 array of %" PRId64 " x %" PRId64, rows,
                           columns);
    pairing work;
    sluice_status status = pairing_begin(pairs, &demand, &work);
    if (status == SLUICE_OK)
        submit_all(&work, matrix);
    return pairing_end(&work, status);
}

sluice_status sluice_correlate_dense(const sluice_pairs *pairs, sluice_array *matrix) {
    return sluice_ranks_agree(pairs->ranks, fill_own_rows(pairs, matrix));
}
