/* A slab is as many rows as fit. The rows of an upper triangle also need the entries above them:
 * those are summed for a panel of rows, and each panel reads the matrix from its start. */
#include "sketching.h"

#include "kernels.h"

#include <connectome/regions/holdings.h>
#include <connectome/regions/passes.h>
#include <inttypes.h>
#include <philox.h>
#include <sizes.h>

enum {
    SUMS_BYTES = BUCKETS * sizeof(int64_t),
    ROW_BYTES = SUMS_BYTES + SKETCH_BYTES + sizeof(int64_t) + 1,
    SLABS_IN_FLIGHT = 4,
    PADDING = BUCKETS * 256 /* of a panel's lines, and of the other tiles */
};
static const int64_t best_slab_bytes = 32 * MIB;

typedef struct {
    sketch_parameters given;
    bool is_sparse, has_entries, is_upper;
} slab_arguments;

/* Takes the operands that both operations start with, and returns the next. */
static const sluice_tile *read_matrix(const sluice_call *call, sketch_parameters *given) {
    const slab_arguments *slab = call->arguments;
    const sluice_tile *next = call->tiles;
    *given = slab->given;
    given->codes = next++->data;
    given->indptr = slab->is_sparse ? next++->data : NULL;
    if (slab->has_entries) {
        given->indices = slab->is_sparse ? next++->data : NULL;
        given->row_stride = next->strides[0];
        given->column_stride = next->strides[1];
        given->data = next++->data;
    }
    if (slab->is_upper) {
        given->panel_pitch = next->strides[0];
        given->mirrored = next++->data;
    }
    return next;
}

static sluice_status mirror_entries(executor where) {
    sketch_parameters given;
    read_matrix(where.call, &given);
    return run_teams(where, &mirror_bucket_kernel, &given, BUCKETS, given.panel_rows + given.rows);
}
OPERATION_OF(mirror_entries);

static sluice_status sketch_rows(executor where) {
    sketch_parameters given;
    const sluice_tile *results = read_matrix(where.call, &given);
    given.sketches = results[0].data;
    given.states = results[1].data;
    given.sums = where.call->workspace;
    return run_teams(where, &sketch_row_kernel, &given, given.rows, given.columns + BUCKETS);
}
OPERATION_OF(sketch_rows);

typedef struct {
    const sluice_profiles *matrix;
    int64_t rows;
    slab_arguments slab;
    crew members;
    int64_t slab_bytes, most_slab_rows, turn;
    sluice_sequence *sequence;
    sluice_array *codes, *indptr, *mirrored, *sketches, *states;
} sketching;

static int64_t values_in(const sluice_profiles *matrix, int64_t first, int64_t end) {
    return matrix->indptr ? matrix->indptr[end] - matrix->indptr[first]
                          : (end - first) * matrix->columns;
}

/* A dense value counts double, as an entry does, which allows for padded tiles. */
static int64_t bytes_of(const sluice_profiles *matrix, int64_t first, int64_t end) {
    return 8 * values_in(matrix, first, end) + ROW_BYTES * (end - first);
}

static int64_t fixed_bytes(const sluice_profiles *matrix) {
    return (int64_t)sizeof(int32_t) * matrix->columns + PADDING;
}

/* For the longest row, and as much again for a panel. */
static int64_t least_room(const void *self, int device) {
    (void)device;
    const sketching *job = self;
    int64_t longest = 0;
    for (int64_t row = 0; row < job->rows; row++)
        longest = most(longest, bytes_of(job->matrix, row, row + 1));
    return fixed_bytes(job->matrix) + 2 * longest;
}

static sluice_status plan(sluice_context *context, sketching *job, int64_t *panel_rows) {
    const sluice_profiles *matrix = job->matrix;
    int64_t values = values_in(matrix, 0, job->rows);
    whole_call call = {
        .name = subject_name(matrix),
        .operation = &sketch_rows_operation,
        .cost = {.flops = (double)values, .bytes = (double)bytes_of(matrix, 0, job->rows)},
        .cells = values + BUCKETS * job->rows,
        .task_count = 1,
        .in = matrix->data,
        .least_room = least_room,
        .self = job};
    SLUICE_TRY(choose_crew(context, &call, &job->members));
    int64_t room = job->members.info.tile_room - fixed_bytes(matrix);
    *panel_rows = matrix->upper ? evened(job->rows, room / 2 / SUMS_BYTES) : job->rows;
    job->slab_bytes = least(best_slab_bytes, room / 2 / SLABS_IN_FLIGHT);
    int64_t tile = sluice_context_settings(context)->tile;
    job->most_slab_rows = tile == SLUICE_AUTO ? job->rows : tile;
    return SLUICE_OK;
}

static int64_t end_of_slab(const sketching *job, int64_t first, int64_t limit) {
    int64_t end = first + 1;
    limit = least(limit, first + job->most_slab_rows);
    while (end < limit && bytes_of(job->matrix, first, end + 1) <= job->slab_bytes)
        end++;
    return end;
}

static sluice_operand packed(sluice_array *line, int64_t from, int64_t to, sluice_access access) {
    sluice_operand part = planes_of(line, from, to, access);
    part.dense = part.array && sluice_array_extent(line)->rank == 1;
    return part;
}

static sluice_status drop_input(sluice_sequence *sequence, const sluice_operand *part) {
    return part->array ? sluice_evict(sequence, part->array, &part->box) : SLUICE_OK;
}

static sluice_status submit_slab(sketching *job, int64_t first, int64_t end) {
    const sluice_profiles *matrix = job->matrix;
    slab_arguments *slab = &job->slab;
    int64_t from = slab->is_sparse ? matrix->indptr[first] : first;
    int64_t to = slab->is_sparse ? matrix->indptr[end] : end;
    slab->given.first = first;
    slab->given.rows = end - first;
    slab->has_entries = from < to;
    const sluice_operand codes = all_of(job->codes, SLUICE_READ),
                         indptr = planes_of(job->indptr, first, end + 1, SLUICE_READ),
                         indices = packed(matrix->indices, from, to, SLUICE_READ),
                         data = packed(matrix->data, from, to, SLUICE_READ);
    task_size size = {.bytes = (double)bytes_of(matrix, first, end)};
    /* A panel stays on one device. */
    sluice_group_begin(job->sequence, crew_turn(&job->members, matrix->upper ? 0 : job->turn++));
    if (matrix->upper)
        SLUICE_TRY(SUBMIT(job->sequence, mirror_entries, slab, size, codes, indptr, indices, data,
                          all_of(job->mirrored, first == 0 ? SLUICE_WRITE : SLUICE_READ_WRITE)));
    if (first >= slab->given.panel_first) {
        const sluice_operand sketches =
            planes_of(job->sketches, first * SKETCH_BYTES, end * SKETCH_BYTES,
                      slab->given.subject == 0 ? SLUICE_WRITE : SLUICE_READ_WRITE);
        const sluice_operand states = planes_of(job->states, first, end, SLUICE_WRITE);
        size.flops = (double)values_in(matrix, first, end);
        size.workspace = (end - first) * SUMS_BYTES;
        SLUICE_TRY(SUBMIT(job->sequence, sketch_rows, slab, size, codes, indptr, indices, data,
                          all_of(job->mirrored, SLUICE_READ), sketches, states));
        SLUICE_TRY(sluice_spill(job->sequence, job->sketches, &sketches.box));
        SLUICE_TRY(sluice_evict(job->sequence, job->states, &states.box));
    }
    SLUICE_TRY(drop_input(job->sequence, &indices));
    return drop_input(job->sequence, &data);
}

static sluice_status submit_panels(sketching *job, int64_t panel_rows) {
    for (int64_t panel = 0; panel < job->rows; panel += panel_rows) {
        int64_t panel_end = least(job->rows, panel + panel_rows);
        job->slab.given.panel_first = panel;
        job->slab.given.panel_rows = panel_end - panel;
        for (int64_t first = 0, end = 0; first < panel_end; first = end) {
            end = end_of_slab(job, first, first < panel ? panel : panel_end);
            SLUICE_TRY(submit_slab(job, first, end));
        }
    }
    return SLUICE_OK;
}

/* Columns that are near each other tend to occur together, so those of a block never share a
 * bucket: 256 in a row, or 8 x 8 x 4 voxels. */
static int32_t code_of(const sluice_profiles *matrix, int64_t column) {
    uint64_t block = column / BUCKETS, place = column % BUCKETS;
    if (matrix->column_voxels) {
        const uint32_t *voxel = (const uint32_t *)matrix->column_voxels + 3 * column;
        block = (uint64_t)(voxel[0] / 8) << 42 ^ (uint64_t)(voxel[1] / 8) << 21 ^ voxel[2] / 4;
        place = voxel[0] % 8 * 32 + voxel[1] % 8 * 4 + voxel[2] % 4;
    }
    uint32_t shuffle[PHILOX_WORDS], sign[PHILOX_WORDS];
    philox(0, block, 0, shuffle);
    philox(1, block, place, sign);
    return (int32_t)((place ^ shuffle[0]) % BUCKETS * 2 + sign[0] % 2);
}

static sluice_status sketch_subject(holdings *held, sketching *job, uint8_t *states) {
    const sluice_profiles *matrix = job->matrix;
    int64_t panel_rows = 0;
    SLUICE_TRY(plan(held->context, job, &panel_rows));
    int32_t *codes = hold_zeros(held, matrix->columns, sizeof *codes);
    SLUICE_TRY(held->status);
    for (int64_t column = 0; column < matrix->columns; column++)
        codes[column] = code_of(matrix, column);
    job->codes = hold_wrap(held, vector_extent(SLUICE_I32, matrix->columns), codes, SLUICE_READ);
    job->states = hold_wrap(held, vector_extent(SLUICE_U8, job->rows), states, SLUICE_READ_WRITE);
    if (matrix->indptr)
        job->indptr =
            hold_wrap(held, vector_extent(SLUICE_I64, job->rows + 1), matrix->indptr, SLUICE_READ);
    if (matrix->upper)
        job->mirrored = hold_scratch(held, matrix_extent(SLUICE_I64, BUCKETS, panel_rows));
    SLUICE_TRY(held->status);
    SLUICE_TRY(sluice_sequence_create(held->context, &job->sequence));
    sluice_sequence_use_streams(job->sequence, 1);
    sluice_sequence_report(job->sequence, submit_panels(job, panel_rows));
    return sluice_sequence_destroy(job->sequence);
}

static sluice_status check_states(const sluice_profiles *matrix, const uint8_t *states,
                                  int64_t rows) {
    for (int64_t row = 0; row < rows; row++) {
        if (states[row] == ROW_BAD_INDEX)
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "%s: the indices of row %" PRId64 " must rise within %" PRId64
                               " to %" PRId64 "; SciPy's sum_duplicates() puts them in order",
                               subject_name(matrix), row, matrix->upper ? row + 1 : 0,
                               matrix->columns - 1);
        if (states[row] == ROW_BAD_VALUE)
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "%s: row %" PRId64 " has a value that is not finite or is beyond "
                               "%s; replace it with 0, or scale the matrix",
                               subject_name(matrix), row,
                               matrix->weighting == SLUICE_WEIGH_ROOTS ? "1e12" : "1e6");
    }
    return SLUICE_OK;
}

sluice_status sketch_profiles(sluice_context *context, const sluice_parcellation *asked,
                              sluice_array *sketches, uint8_t *states) {
    for (int64_t subject = 0; subject < asked->subject_count; subject++) {
        const sluice_profiles *matrix = &asked->subjects[subject];
        const sketch_parameters given = {
            .columns = matrix->columns,
            .is_integer = matrix->data && sluice_array_extent(matrix->data)->type == SLUICE_I32,
            .takes_roots = matrix->weighting == SLUICE_WEIGH_ROOTS,
            .subject = subject,
            .subject_count = asked->subject_count};
        sketching job = {
            .matrix = matrix,
            .rows = asked->rows,
            .slab = {.given = given, .is_sparse = matrix->indptr, .is_upper = matrix->upper},
            .sketches = sketches};
        holdings held = {.context = context};
        SLUICE_TRY(release_holdings(&held, sketch_subject(&held, &job, states)));
        SLUICE_TRY(check_states(matrix, states, asked->rows));
    }
    return SLUICE_OK;
}
