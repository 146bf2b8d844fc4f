/* Ranks pass each other the rows that they have cleaned. In each round, every rank gives its next
 * few rows and gets those of all the others. */
#include "series.h"

#include <array_parts.h>
#include <crew.h>
#include <sizes.h>
#include <sluice/monitor.h>
#include <string.h>

static const int64_t best_round_bytes = 256 * MIB;

typedef struct {
    sluice_series *series;
    sluice_ranks *ranks;
    int64_t row_bytes;
    int64_t step;  /* rows of one rank in a round */
    char *parcels; /* one from each rank, and then the one to send */
} sharing;

sluice_portion series_part_of(const sluice_series *series, const sluice_ranks *ranks, int index) {
    return sluice_portion_of(series->info.rows, 1, sluice_ranks_count(ranks), index);
}

static char *parcel_at(const sharing *work, int index) {
    return work->parcels + index * work->step * work->row_bytes;
}

/* Reads a round's rows of rank `index` into `parcel`, or writes them from it. */
static sluice_status move_rows(const sharing *work, int index, int64_t done, sluice_access access,
                               char *parcel) {
    sluice_portion part = series_part_of(work->series, work->ranks, index);
    sluice_operand rows = planes_of(work->series->values, part.first + done,
                                    part.first + least(part.count, done + work->step), access);
    if (!rows.array)
        return SLUICE_OK;
    sluice_tile tile;
    sluice_hold *hold = NULL;
    SLUICE_TRY(sluice_array_acquire(rows.array, &rows.box, access, &tile, &hold));
    for (int64_t i = 0; i < tile.shape[0]; i++, parcel += work->row_bytes) {
        char *row = (char *)tile.data + i * tile.strides[0] * sluice_type_size(tile.type);
        memcpy(access == SLUICE_READ ? parcel : row, access == SLUICE_READ ? row : parcel,
               work->row_bytes);
    }
    sluice_array_release(hold);
    return SLUICE_OK;
}

static sluice_status unpack_round(const sharing *work, int64_t done) {
    for (int i = 0; i < sluice_ranks_count(work->ranks); i++)
        if (i != sluice_ranks_index(work->ranks))
            SLUICE_TRY(move_rows(work, i, done, SLUICE_WRITE, parcel_at(work, i)));
    return SLUICE_OK;
}

static sluice_status run_rounds(const sharing *work, int64_t longest_part) {
    sluice_ranks *ranks = work->ranks;
    char *own = parcel_at(work, sluice_ranks_count(ranks));
    for (int64_t done = 0; done < longest_part; done += work->step) {
        SLUICE_TRY(sluice_ranks_agree(
            ranks, move_rows(work, sluice_ranks_index(ranks), done, SLUICE_READ, own)));
        SLUICE_TRY(sluice_ranks_gather(ranks, own, work->step * work->row_bytes, work->parcels));
        SLUICE_TRY(sluice_ranks_agree(ranks, unpack_round(work, done)));
    }
    return SLUICE_OK;
}

/* A row from each rank, one to send, and a row of the series on either side of those. */
static sluice_status check_room(const sharing *work, const crew *host) {
    int64_t needed = (sluice_ranks_count(work->ranks) + 3) * round_up(work->row_bytes, 4 * KIB);
    return needed <= host->info.tile_room
               ? SLUICE_OK
               : crew_refuse(work->series->context, host, "a time series from each rank", needed);
}

sluice_status series_share(sluice_series *series, sluice_ranks *ranks) {
    int64_t count = sluice_ranks_count(ranks), rows = series->info.rows;
    if (count == 1)
        return SLUICE_OK;
    /* Those of the other ranks' rows are still 0. */
    SLUICE_TRY(sluice_ranks_reduce(ranks, SLUICE_SUM, SLUICE_F64, series->spreads, rows));

    sharing work = {series, ranks,
                    .row_bytes = series->info.frames * sluice_type_size(series_type(series))};
    const crew host = {.count = 1, .info = sluice_device_describe(series->context, 0)};
    SLUICE_TRY(sluice_ranks_agree(ranks, check_room(&work, &host)));
    int64_t room = least(best_round_bytes, host.info.tile_room / 4);
    int64_t longest_part = divide_up(rows, count);
    work.step = most(1, least(longest_part, room / (count + 1) / work.row_bytes));
    SLUICE_TRY(sluice_ranks_reduce(ranks, SLUICE_LEAST, SLUICE_I64, &work.step, 1));

    /* As scratch, the parcels count against the host's budget. */
    const sluice_extent bytes = {SLUICE_U8, 1, {(count + 1) * work.step * work.row_bytes}};
    sluice_array *parcels = NULL;
    sluice_tile tile = {0};
    sluice_hold *hold = NULL;
    sluice_status status = sluice_array_scratch(series->context, &bytes, &parcels);
    if (status == SLUICE_OK)
        status = sluice_array_acquire(parcels, NULL, SLUICE_WRITE, &tile, &hold);
    work.parcels = tile.data;
    status = sluice_ranks_agree(ranks, status);
    if (status == SLUICE_OK)
        status = run_rounds(&work, longest_part);
    if (hold)
        sluice_array_release(hold);
    sluice_array_destroy(parcels);
    return status;
}
