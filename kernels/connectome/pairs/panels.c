/* A panel's edges are appended to lists of a fixed capacity. If they overflow, the counts are still
 * right, and tell how many of its rows to take again. */
#include "selection.h"

#include <array_parts.h>
#include <connectome/teams/clear.h>
#include <crew_choice.h>
#include <math.h>
#include <sizes.h>

enum {
    LISTS_IN_FLIGHT = 3, /* two are filled in turn, and one goes home */
    EDGE_BYTES = 8,
    MOST_CAPACITY = 1 << 27,
    LEAD_SPANS = 3,
    PROBE_ROWS = 2048
};
static const double expected_fill = 0.8;

typedef struct {
    piece edges;
    panel spans;
    sluice_array *state; /* the cursor, or each row's floor */
} slot;

typedef struct {
    selecting *run;
    int64_t capacity, segment_count;
    slot slots[SLUICE_MAX_DEVICES + 1];
    int slot_count;
} panel_lists;

static int64_t room_of_row(int64_t rows, int64_t k) {
    return k > 0 ? least(2 * k + STEP_ROOM / 2, rows) + STEP_ROOM : rows;
}

int64_t least_list_bytes(int64_t rows, int64_t k) {
    return room_of_row(rows, k) * LISTS_IN_FLIGHT * EDGE_BYTES;
}

static sluice_status keep_above(executor where, const block *of, const block_use *use,
                                const sluice_tile *tiles) {
    const keep_above_parameters given = {*of, use->rule, lists_in(use->lists, tiles, true),
                                         tiles[3].data, tiles[1].shape[0]};
    int64_t width = use->lists.segment_columns;
    return run_teams(where, &keep_above_kernel, &given,
                     of->rows * divide_up(of->first_column % width + of->columns, width), width);
}

static sluice_status keep_best(executor where, const block *of, const block_use *use,
                               const sluice_tile *tiles) {
    const keep_best_parameters given = {*of,
                                        use->rule,
                                        lists_in(use->lists, tiles, true),
                                        tiles[3].data,
                                        use->k,
                                        use->room,
                                        of->first_column + of->columns ==
                                            use->work->columns->info.rows};
    return run_teams(where, &keep_best_kernel, &given, of->rows, of->columns);
}

static sluice_status clear_cursor(executor where) {
    return clear_tile(where, where.call->tiles);
}
OPERATION_OF(clear_cursor);

static void start_panel(panel_lists *lists, int64_t turn, int64_t first, int64_t rows) {
    selecting *run = lists->run;
    const pairing *work = &run->work;
    slot *used = &lists->slots[turn % lists->slot_count];
    piece *edges = &used->edges;
    int64_t all = work->rows->info.rows, room = room_of_row(all, run->k);
    edges->layout = (edge_lists){.bounds_pitch = 2 * lists->segment_count,
                                 .segment_count = lists->segment_count,
                                 .segment_columns = work->tiles.segment_columns,
                                 .first_row = first,
                                 .is_upper = work->is_upper};
    edges->rows = rows;
    edges->turn = turn;
    edges->bounds.box.hi[0] = rows * edges->layout.bounds_pitch;
    edges->indices.box.hi[0] = edges->data.box.hi[0] =
        least(lists->capacity, rows * (run->k ? room : all - first));

    used->spans = (panel){
        {run->k ? keep_best : keep_above, run->k > 0, work, run->rule, edges->layout, run->k, room},
        {edges->bounds, edges->indices, edges->data,
         planes_of(used->state, 0, run->k ? rows : 1, SLUICE_WRITE)},
        first,
        rows,
        turn,
        0};
    sluice_operand *operands = used->spans.operands;
    operands[0].access = operands[1].access = operands[2].access = SLUICE_WRITE;
    if (!run->k) {
        sluice_group_begin(work->sequence, crew_turn(&work->members, turn));
        sluice_submit(work->sequence, &(sluice_task){.operation = &clear_cursor_operation,
                                                     .operands = &operands[3],
                                                     .operand_count = 1});
        operands[3].access = SLUICE_READ_WRITE;
    }
}

static void continue_panel(panel_lists *lists, int64_t turn, int64_t spans) {
    slot *used = &lists->slots[turn % lists->slot_count];
    if (submit_spans(&used->spans, spans))
        submit_count(&lists->run->work, &used->edges, 0, false, lists->run->count_array);
}

/* Where there is room to spare, the next panel takes the same memory over. */
static void free_slot(const panel_lists *lists, int64_t turn) {
    const slot *over = &lists->slots[turn % lists->slot_count];
    if (lists->capacity >= MOST_CAPACITY)
        return;
    discard_piece(&lists->run->work, &over->edges);
    sluice_discard(lists->run->work.sequence, over->state, NULL);
}

static sluice_status open_slots(panel_lists *lists) {
    const selecting *run = lists->run;
    const pairing *work = &run->work;
    int64_t rows = work->rows->info.rows, height = work->tiles.panel_rows;
    lists->capacity = room_of_row(rows, run->k) +
                      least(MOST_CAPACITY, work->spare_room / LISTS_IN_FLIGHT / EDGE_BYTES);
    lists->segment_count = run->k ? 1 : divide_up(rows, work->tiles.segment_columns);
    lists->slot_count = work->members.count + 1;
    for (slot *each = lists->slots; each < lists->slots + lists->slot_count; each++) {
        piece *edges = &each->edges;
        edges->indices = edges->data = edges->bounds = (sluice_operand){.access = SLUICE_READ};
        const sluice_extent extents[] = {{SLUICE_I32, 1, {lists->capacity}},
                                         {SLUICE_F32, 1, {lists->capacity}},
                                         {SLUICE_I64, 1, {2 * height * lists->segment_count}},
                                         {run->k ? SLUICE_F32 : SLUICE_I64, 1, {height}}};
        sluice_array **arrays[] = {&edges->indices.array, &edges->data.array, &edges->bounds.array,
                                   &each->state};
        for (int i = 0; i < 4; i++)
            SLUICE_TRY(sluice_array_scratch(work->context, &extents[i], arrays[i]));
    }
    return SLUICE_OK;
}

static void close_slots(panel_lists *lists) {
    for (slot *each = lists->slots; each < lists->slots + lists->slot_count; each++) {
        sluice_array_destroy(each->edges.indices.array);
        sluice_array_destroy(each->edges.data.array);
        sluice_array_destroy(each->edges.bounds.array);
        sluice_array_destroy(each->state);
    }
}

/* `share` of the pairs were edges in the latest panel. */
static int64_t rows_that_should_fit(const panel_lists *lists, int64_t first, double share) {
    const pairing *work = &lists->run->work;
    int64_t all = work->rows->info.rows, rows = lists->capacity / room_of_row(all, lists->run->k);
    if (!lists->run->k) {
        double of_a_row = fmax(1, share * (double)(all - first));
        rows = most(rows, (int64_t)(expected_fill * (double)lists->capacity / of_a_row));
    }
    if (rows > work->tiles.block_rows)
        rows -= rows % work->tiles.block_rows;
    return least(least(rows, work->tiles.panel_rows), end_of_own_rows(work) - first);
}

/* A short first panel shows how dense the edges are. It is not worth a pass over the link. */
static int64_t rows_of_first_panel(const panel_lists *lists) {
    const pairing *work = &lists->run->work;
    bool is_streamed =
        work->members.smallest > 0 && 2 * array_bytes(work->rows->values) > work->spare_room;
    int64_t first = work->own.first, rows = rows_that_should_fit(lists, first, 0);
    bool may_overflow = !lists->run->k && rows * (work->rows->info.rows - first) > lists->capacity;
    return may_overflow && !is_streamed ? least(rows, most(PROBE_ROWS, work->tiles.block_rows))
                                        : rows;
}

/* Waits for a panel's counts. `fitting` of its rows fit in the lists together. */
static sluice_status read_counts(const panel_lists *lists, const piece *edges, int64_t *fitting,
                                 double *share) {
    const selecting *run = lists->run;
    int64_t first = edges->layout.first_row, total = 0;
    sluice_box box = planes_of(run->count_array, first, first + edges->rows, SLUICE_READ).box;
    sluice_tile tile;
    sluice_hold *hold = NULL;
    SLUICE_TRY(sluice_array_acquire(run->count_array, &box, SLUICE_READ, &tile, &hold));
    *fitting = 0;
    for (int64_t row = first; row < first + edges->rows; row++)
        *fitting += (total += run->counts[2 * row]) <= lists->capacity;
    sluice_array_release(hold);
    double columns = (double)(run->work.rows->info.rows - first) - (double)edges->rows / 2;
    *share = (double)total / ((double)edges->rows * columns);
    return SLUICE_OK;
}

static sluice_status run_panels(panel_lists *lists, piece_taker *take, void *self) {
    const pairing *work = &lists->run->work;
    int64_t end = end_of_own_rows(work), started = 0, finished = 0, next_row = work->own.first;
    int64_t known_rows = rows_of_first_panel(lists); /* of a panel that runs alone; or 0 */
    double share = 0;
    while (next_row < end || finished < started) {
        while (next_row < end && started - finished < (known_rows ? 1 : lists->slot_count)) {
            int64_t rows = known_rows ? known_rows : rows_that_should_fit(lists, next_row, share);
            if (started > finished)
                continue_panel(lists, started - 1, ALL_SPANS);
            start_panel(lists, started++, next_row, rows);
            next_row += rows;
        }
        /* Enough to keep the device busy, and so few that the oldest lists are not evicted. */
        continue_panel(lists, started - 1, started - 1 > finished ? LEAD_SPANS : ALL_SPANS);
        const piece *oldest = &lists->slots[finished % lists->slot_count].edges;
        int64_t fitting = 0;
        SLUICE_TRY(read_counts(lists, oldest, &fitting, &share));
        known_rows = fitting < oldest->rows ? fitting : 0;
        if (known_rows)
            next_row = oldest->layout.first_row;
        else
            SLUICE_TRY(take(self, oldest));
        do
            free_slot(lists, finished++);
        while (known_rows && finished < started);
    }
    return SLUICE_OK;
}

sluice_status select_by_panels(selecting *run, piece_taker *take, void *self) {
    panel_lists lists = {.run = run};
    sluice_status status = open_slots(&lists);
    if (status == SLUICE_OK)
        status = run_panels(&lists, take, self);
    sluice_sequence_report(run->work.sequence, status);
    status = sluice_sequence_wait(run->work.sequence);
    close_slots(&lists);
    return status;
}

static sluice_status tally(executor where, const block *of, const block_use *use,
                           const sluice_tile *sums) {
    const tally_parameters given = {*of, use->rule, sums->data};
    return run_teams(where, &tally_kernel, &given,
                     divide_up(of->rows, TALLY_ROWS) * divide_up(of->columns, STEP_ROOM),
                     (int64_t)TALLY_ROWS * STEP_ROOM);
}

void tally_by_panels(selecting *run) {
    const pairing *work = &run->work;
    const block_use use = {.take = tally, .work = work, .rule = run->rule};
    int64_t end = end_of_own_rows(work), rows = work->tiles.panel_rows;
    for (int64_t turn = 0, first = work->own.first; first < end; turn++, first += rows) {
        panel part = {.use = use,
                      .operands = {all_of(sums_for(run, turn), SLUICE_READ_WRITE)},
                      .first_row = first,
                      .rows = least(rows, end - first),
                      .turn = turn};
        submit_spans(&part, ALL_SPANS);
    }
}
