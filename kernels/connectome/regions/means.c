/* The mean series of each region, in one pass over the rows. */
#include "holdings.h"
#include "kernels.h"
#include "passes.h"

#include <order.h>
#include <sizes.h>
#include <sluice/regions.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int64_t member_count;
    bool is_first, is_last;
} slab_members;

static sluice_status region_means(executor where) {
    const slab_members *slab = where.call->arguments;
    const sluice_tile *in = where.call->tiles, *members = in + 1, *sums = in + 2, *counts = in + 3;
    means_parameters given = {.in = rows_of(in, 0, 0),
                              .sums = rows_of(sums, 0, 0),
                              .rows = in->shape[0],
                              .frames = in->shape[1],
                              .regions = sums->shape[0],
                              .members = members->data,
                              .member_count = slab->member_count,
                              .is_finite = where.call->workspace,
                              .counts = counts->data,
                              .is_first = slab->is_first};
    SLUICE_TRY(run_teams(where, &check_finite_row_kernel, &given, given.rows, given.frames));
    SLUICE_TRY(run_teams(where, &add_members_kernel, &given,
                         given.regions * divide_up(given.frames, SHORT_STRETCH),
                         SHORT_STRETCH * divide_up(given.member_count, given.regions)));
    return run_teams(where, &divide_region_kernel, &given, slab->is_last ? given.regions : 0,
                     given.frames);
}
OPERATION_OF(region_means);

/* Puts the members of the slab that starts at `first` at the start of its part of `members`. */
static int64_t list_members(const int32_t *region_of, int64_t first, int64_t end,
                            int64_t *members) {
    int64_t count = 0;
    for (int64_t row = first; row < end; row++)
        if (region_of[row] >= 0)
            members[first + count++] = region_of[row] * (end - first) + row - first;
    qsort(members + first, count, sizeof *members, by_rising_integer);
    return count;
}

static sluice_status add_slabs(holdings *held, slab_pass *pass, sluice_array *bold,
                               const int32_t *region_of, sluice_array *means, int64_t *counts) {
    int64_t rows = pass->rows, length = pass->slab_rows;
    const int64_t *shape = sluice_array_extent(means)->shape;
    int64_t *members = hold_zeros(held, rows, sizeof *members);
    int64_t *member_counts = hold_zeros(held, divide_up(rows, length), sizeof *member_counts);
    SLUICE_TRY(held->status);
    for (int64_t first = 0; first < rows; first += length)
        member_counts[first / length] =
            list_members(region_of, first, least(rows, first + length), members);
    memset(counts, 0, shape[0] * sizeof *counts);
    sluice_array *listed = hold_wrap(held, vector_extent(SLUICE_I64, rows), members, SLUICE_READ);
    sluice_array *counted =
        hold_wrap(held, vector_extent(SLUICE_I64, shape[0]), counts, SLUICE_READ_WRITE);
    SLUICE_TRY(held->status);
    while (slab_pass_next(pass)) {
        slab_members slab = {member_counts[pass->first / length], pass->first == 0,
                             pass->end == rows};
        if (slab.member_count == 0 && !slab.is_first && !slab.is_last)
            continue;
        task_size size = {.bytes = (double)DOUBLES((pass->end - pass->first + shape[0]) * shape[1]),
                          .workspace = pass->end - pass->first};
        SLUICE_TRY(SUBMIT(pass->sequence, region_means, &slab, size,
                          slab_of(pass, bold, SLUICE_READ), slab_of(pass, listed, SLUICE_READ),
                          all_of(means, slab.is_first ? SLUICE_WRITE : SLUICE_READ_WRITE),
                          all_of(counted, SLUICE_READ_WRITE)));
    }
    return sluice_flush(pass->sequence, means, NULL);
}

static sluice_status check(const sluice_array *bold, const int32_t *region_of,
                           const sluice_array *means) {
    if (!bold || !region_of || !means)
        return sluice_fail(SLUICE_ERROR_INPUT, "bold, region_of or means is NULL");
    const sluice_extent *in = sluice_array_extent(bold);
    int64_t regions = sluice_array_extent(means)->shape[0];
    if (in->rank != 2 || in->type > SLUICE_F64 || array_bytes(bold) == 0 || regions == 0)
        return sluice_fail(SLUICE_ERROR_INPUT, "means need an f32 or f64 array of rows x frames, "
                                               "and at least one row, frame and region");
    SLUICE_TRY(check_result("means", means, matrix_extent(SLUICE_F64, regions, in->shape[1])));
    for (int64_t row = 0; row < in->shape[0]; row++)
        if (region_of[row] < -1 || region_of[row] >= regions)
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "row %lld has region %d: give it one from 0 to %lld, or -1 for none",
                               (long long)row, region_of[row], (long long)regions - 1);
    return SLUICE_OK;
}

sluice_status sluice_region_means(sluice_context *context, sluice_array *bold,
                                  const int32_t *region_of, sluice_array *means, int64_t *counts) {
    SLUICE_TRY(check(bold, region_of, means));
    int64_t regions = sluice_array_extent(means)->shape[0];
    slab_demand demand = {.in = bold,
                          .row_bytes =
                              array_bytes(bold) / sluice_array_extent(bold)->shape[0] + DOUBLES(2),
                          .fixed_bytes = array_bytes(means) + DOUBLES(regions)};
    slab_pass pass;
    SLUICE_TRY(chain_begin(context, demand, 0, &pass));
    holdings held = {.context = context};
    counts = counts ? counts : hold_zeros(&held, regions, sizeof *counts);
    sluice_status status = add_slabs(&held, &pass, bold, region_of, means, counts);
    return release_holdings(&held, chain_end(&pass, status));
}
