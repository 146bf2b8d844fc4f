/* Sorts a .dot file's entries into rows: one pass counts them, and each further one collects a run
 * of rows. */
#include "boxes.h"
#include "budget.h"
#include "dot.h"
#include "fill.h"
#include "images/values.h"

#include <inttypes.h>
#include <sluice/monitor.h>
#include <stdatomic.h>

/* The entries take half of the room, and leave the rest to the text and the output. */
enum { MAX_PASSES = 64, ENTRY_SHARE = 2, TEXT_SHARE = 8, MAX_TEXT_BYTES = 8 << 20 };

typedef struct {
    int32_t column;
    union {
        int32_t whole;
        float real;
    };
} entry;

typedef struct {
    sluice_context *context;
    sluice_dot *matrix;
    dot_scanner scanner;
    host_room text_room, entry_room;
    int64_t *indptr;
    _Atomic int64_t *counts; /* of each row, in this pass */
    atomic_bool has_real;
    int64_t first_row, end_row;
    entry *entries; /* of those rows */
    sluice_csr_writer *writer;
} sorting;

static void count_entry(int32_t row, int32_t column, double value, void *data) {
    (void)column;
    sorting *state = data;
    atomic_fetch_add_explicit(&state->counts[row], 1, memory_order_relaxed);
    if (!state->has_real && (fabs(value) > INT32_MAX || value != (int32_t)value))
        state->has_real = true;
}

static void collect_entry(int32_t row, int32_t column, double value, void *data) {
    sorting *state = data;
    if (row < state->first_row || row >= state->end_row)
        return;
    int64_t at = state->indptr[row] +
                 atomic_fetch_add_explicit(&state->counts[row], 1, memory_order_relaxed);
    if (at < state->indptr[row + 1]) /* unless the file has changed */
        state->entries[at - state->indptr[state->first_row]] =
            state->has_real ? (entry){.column = column, .real = (float)value}
                            : (entry){.column = column, .whole = (int32_t)value};
}

static int compare_columns(const void *first, const void *second) {
    return ((const entry *)first)->column - ((const entry *)second)->column;
}

/* The first entry that is not beyond the one before it, or `count`. */
static int64_t find_disorder(const entry *entries, int64_t count) {
    int64_t at = least(1, count);
    while (at < count && entries[at - 1].column < entries[at].column)
        at++;
    return at;
}

static entry *entries_of(const sorting *state, int64_t row) {
    return state->entries + state->indptr[row] - state->indptr[state->first_row];
}

/* As the file has it. */
static int64_t number_of(const dot_side *side, int64_t rank) {
    int64_t line = 0;
    while (side->ranks[line] != rank)
        line++;
    return line + 1;
}

static sluice_status sort_rows(const sorting *state) {
    const struct sluice_dot_source *source = state->matrix->source;
    const char *path = source->paths[SLUICE_DOT_ENTRIES];
    for (int64_t row = state->first_row; row < state->end_row; row++)
        if (state->counts[row] != state->indptr[row + 1] - state->indptr[row])
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "%s changed while it was read; wait until it is complete", path);
    int64_t wrong = state->end_row;
#pragma omp parallel for schedule(dynamic, 16) num_threads(state->scanner.threads)                 \
    reduction(min                                                                                  \
              : wrong)
    for (int64_t row = state->first_row; row < state->end_row; row++) {
        entry *entries = entries_of(state, row);
        int64_t count = state->counts[row];
        if (find_disorder(entries, count) < count)
            qsort(entries, count, sizeof *entries, compare_columns);
        if (find_disorder(entries, count) < count)
            wrong = least(wrong, row);
    }
    if (wrong == state->end_row)
        return SLUICE_OK;
    const entry *entries = entries_of(state, wrong);
    int32_t column = entries[find_disorder(entries, state->counts[wrong])].column;
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "%s has row %" PRId64 ", column %" PRId64
                       " twice; add up its values, or remove one",
                       path, number_of(&source->seeds, wrong), number_of(&source->targets, column));
}

/* Both members of an entry are words of four bytes. */
static sluice_status copy_members(const sluice_call *call) {
    const int32_t *first = *(const int32_t *const *)call->arguments;
    const sluice_tile *tile = &call->tiles[0];
    sluice_copy_strided(&(sluice_extent){SLUICE_I32, 1, {tile->shape[0]}}, tile->data,
                        tile->strides, first + 2 * tile->origin[0], (int64_t[]){2});
    return SLUICE_OK;
}

static sluice_status write_rows(const sorting *state, int64_t count) {
    static const sluice_operation copy = {.name = "write entries", .cpu = copy_members};
    const int32_t *members[] = {&state->entries->column, &state->entries->whole};
    sluice_array *arrays[2];
    sluice_status status =
        sluice_csr_writer_extend(state->writer, state->context, count, &arrays[0], &arrays[1]);
    for (int i = 0; i < 2; i++) {
        if (status == SLUICE_OK)
            status =
                fill_array(state->context, arrays[i],
                           &(filling){&copy, (const void *)&members[i], sizeof *members, NULL});
        array_drop(arrays[i]);
    }
    return status;
}

static sluice_status count_rows(sorting *state, int64_t room, int64_t *capacity) {
    sluice_dot *matrix = state->matrix;
    SLUICE_TRY(dot_scan(matrix, &state->scanner, count_entry, state));
    int64_t longest = 1;
    for (int64_t row = 0; row < matrix->form.rows; row++) {
        state->indptr[row + 1] = state->indptr[row] + state->counts[row];
        longest = most(longest, atomic_exchange(&state->counts[row], 0));
    }
    matrix->entries = state->indptr[matrix->form.rows];
    matrix->form.type = state->has_real ? SLUICE_F32 : SLUICE_I32;
    int64_t needed = most(longest, matrix->entries / MAX_PASSES) * (int64_t)sizeof(entry);
    *capacity = least(most(matrix->entries, 1), room / ENTRY_SHARE / (int64_t)sizeof(entry));
    return needed <= room / ENTRY_SHARE
               ? SLUICE_OK
               : refuse_budget(state->context, ENTRY_SHARE * needed, "entries",
                               matrix->source->paths[SLUICE_DOT_ENTRIES]);
}

static sluice_status import(sorting *state, sluice_output *output) {
    const sluice_dot *matrix = state->matrix;
    const sluice_device_info host = sluice_device_describe(state->context, CPU);
    int64_t text_bytes = least(host.tile_room / TEXT_SHARE, MAX_TEXT_BYTES), capacity = 0;
    SLUICE_TRY(host_room_take(state->context, text_bytes, &state->text_room));
    state->scanner = (dot_scanner){(char *)state->text_room.data, text_bytes, host.cores};
    SLUICE_TRY(count_rows(state, host.tile_room, &capacity));
    SLUICE_TRY(sluice_output_check_room(output, matrix->entries * (int64_t)sizeof(entry)));
    SLUICE_TRY(
        host_room_take(state->context, capacity * (int64_t)sizeof(entry), &state->entry_room));
    state->entries = (entry *)state->entry_room.data;
    const sluice_space *seeds = matrix->source->seeds.space;
    SLUICE_TRY(sluice_space_save(seeds, output));
    SLUICE_TRY(sluice_space_save_targets(seeds, matrix->source->targets.space, output));
    SLUICE_TRY(sluice_csr_writer_create(output, "/matrix", &matrix->form, &state->writer));
    const int64_t *indptr = state->indptr;
    while (indptr[state->end_row] < matrix->entries) {
        state->first_row = state->end_row;
        state->end_row = rows_that_fit(indptr, state->first_row, matrix->form.rows, capacity);
        SLUICE_TRY(dot_scan(matrix, &state->scanner, collect_entry, state));
        SLUICE_TRY(sort_rows(state));
        SLUICE_TRY(write_rows(state, indptr[state->end_row] - indptr[state->first_row]));
    }
    sluice_csr_writer *complete = state->writer;
    state->writer = NULL;
    SLUICE_TRY(sluice_csr_writer_finish(complete, indptr));
    return sluice_output_set_text(output, "/matrix", "measure", "streamlines");
}

sluice_status sluice_dot_import(sluice_context *context, sluice_dot *matrix,
                                sluice_output *output) {
    sorting state = {.context = context,
                     .matrix = matrix,
                     .indptr = calloc(matrix->form.rows + 1, sizeof *state.indptr),
                     .counts = calloc(matrix->form.rows, sizeof *state.counts)};
    sluice_status status = state.indptr && state.counts ? import(&state, output) : out_of_memory();
    sluice_csr_writer_abandon(state.writer);
    host_room_give_back(&state.entry_room);
    host_room_give_back(&state.text_room);
    free(state.indptr);
    free((void *)state.counts);
    return status;
}
