/* The passes of k-means. Windows are stored in f32, and all arithmetic on them is in f64. */
#include "pieces.h"
#include "rows.h"
#include "states.h"

#include <sizes.h>

enum {
    MOST_PARTS = 32, /* that the CPU cuts the edges into, since a slab may have few windows */
    LEAST_PART = 1024,
    PIECE_WINDOWS = 256,
    WANTED_SLAB_WINDOWS = 512, /* with fewer, reading the centres takes as long as the windows */
    USUAL_PASSES = 30
};

static sluice_status pack_matrices(executor where) {
    const sluice_tile *in = where.call->tiles, *out = in + 1;
    packing_parameters given = {{in->data, in->type == SLUICE_F64, in->strides[1], in->strides[2]},
                                in->strides[0],
                                *(const int64_t *)where.call->arguments,
                                out->data,
                                out->strides[0]};
    return run_teams(where, &pack_row_kernel, &given, in->shape[0] * given.size, given.size / 2);
}
OPERATION_OF(pack_matrices);

static int64_t host_parts(int64_t edges) {
    return least(MOST_PARTS, divide_up(edges, LEAST_PART));
}

typedef struct {
    const sluice_tile *packed, *centres;
    int64_t parts, piece_windows;
    double *wide, *dots;
} slab_product;

static sluice_status multiply_piece(executor where, const void *self, int64_t piece) {
    const slab_product *job = self;
    int64_t windows = job->packed->shape[0], count = job->centres->shape[0];
    int64_t edges = job->centres->shape[1], part = piece % job->parts;
    int64_t from = part * edges / job->parts, depth = (part + 1) * edges / job->parts - from;
    int64_t first = piece / job->parts * job->piece_windows;
    int64_t rows = least(job->piece_windows, windows - first);
    double *wide = job->wide + first * edges + rows * from;
    row_scaling_parameters widening = {
        rows_of(job->packed, first, from), {wide, true, depth, 1}, depth, NULL};
    SLUICE_TRY(scale_rows_here(where, &widening, rows));
    sluice_dots dots = {.type = SLUICE_F64,
                        .rows = rows,
                        .columns = count,
                        .depth = depth,
                        .scale = 1,
                        .a = wide,
                        .b = rows_of(job->centres, 0, from).data,
                        .out = job->dots + (part * windows + first) * count,
                        .a_pitch = depth,
                        .b_pitch = most(edges, job->centres->strides[0]),
                        .out_pitch = count};
    return make_dots(where, &dots);
}

static sluice_status nearest_centres(executor where) {
    const sluice_tile *packed = where.call->tiles, *centres = packed + 1, *distances = packed + 3;
    choosing_parameters given = *(const choosing_parameters *)where.call->arguments;
    int64_t windows = packed->shape[0], edges = centres->shape[1];
    double *wide = where.call->workspace;
    slab_product job = {packed,
                        centres,
                        where.on_card ? 1 : host_parts(edges),
                        where.on_card ? windows : evened(windows, PIECE_WINDOWS),
                        wide,
                        wide + windows * edges};
    SLUICE_TRY(run_pieces(where, multiply_piece, &job,
                          job.parts * divide_up(windows, job.piece_windows),
                          job.piece_windows * edges / job.parts));
    given.dots = job.dots;
    given.squares = packed[2].data;
    given.parts = job.parts;
    given.windows = windows;
    given.distances = distances->data;
    given.distance_pitch = distances->strides[0];
    if (where.call->tile_count > 4) {
        given.current = packed[4].data;
        given.current_pitch = packed[4].strides[0];
        given.next = packed[5].data;
        given.next_pitch = packed[5].strides[0];
    }
    return run_teams(where, &choose_centres_kernel, &given, windows, job.parts * centres->shape[0]);
}
OPERATION_WITH_PIECES(nearest_centres);

static sluice_status update_states(executor where) {
    const sluice_tile *packed = where.call->tiles, *sums = packed + 1;
    const sluice_tile *current = packed + 2, *next = packed + 3;
    moving_parameters given = *(const moving_parameters *)where.call->arguments;
    given.packed = packed->data;
    given.packed_pitch = packed->strides[0];
    given.sums = sums->data;
    given.sum_pitch = sums->strides[0];
    given.current = current->data;
    given.current_pitch = current->strides[0];
    given.next = next->data;
    given.next_pitch = next->strides[0];
    given.windows = packed->shape[0];
    return run_teams(where, &move_windows_kernel, &given,
                     next->shape[0] * divide_up(given.width, SHORT_STRETCH), 8 * given.windows);
}
OPERATION_OF(update_states);

static slab_demand demand_of(const state_fit *fit, int64_t batch, int64_t restarts) {
    int64_t centres = batch * fit->states;
    int64_t measuring = DOUBLES(fit->edges + centres * (host_parts(fit->edges) + 2));
    return (slab_demand){
        .in = fit->packed,
        .row_bytes = DOUBLES(fit->width) / 2 + most(measuring, DOUBLES(fit->size * fit->size)),
        .fixed_bytes = DOUBLES(centres * (fit->edges + fit->width + 2)),
        .row_flops =
            USUAL_PASSES * 2 * (double)fit->edges * (double)fit->states * (double)restarts};
}

static void cut_slabs(state_fit *fit) {
    for (int64_t i = 0, first = 0; i < fit->cohort->subject_count; i++) {
        int64_t count = windows_of(&fit->cohort->subjects[i]);
        for (int64_t at = 0; at < count; at += evened(count, fit->pass.slab_rows))
            fit->cuts[fit->slab_count++] = first + at;
        first += count;
    }
    fit->cuts[fit->slab_count] = fit->windows;
}

sluice_status plan_fit(holdings *held, state_fit *fit, int64_t restarts) {
    fit->packed = hold_scratch(held, matrix_extent(SLUICE_F32, fit->windows, fit->width));
    SLUICE_TRY(held->status);
    slab_pass trial;
    SLUICE_TRY(chain_begin(held->context, demand_of(fit, 1, restarts), 0, &trial));
    SLUICE_TRY(slab_pass_end(&trial));
    int64_t batch = least(restarts, MOST_BATCHED_RESTARTS);
    for (; batch > 1; batch--) {
        slab_demand demand = demand_of(fit, batch, restarts);
        if (demand.fixed_bytes + demand.row_bytes <= trial.members.info.tile_room / 2)
            break;
    }
    fit->batch = (int)evened(restarts, batch);
    int64_t rows = fit->batch * fit->states;
    fit->sums = hold_scratch(held, matrix_extent(SLUICE_F64, rows, fit->width));
    fit->centres = hold_scratch(held, matrix_extent(SLUICE_F64, rows, fit->edges));
    fit->cuts = hold_zeros(held, fit->windows + 1, sizeof *fit->cuts);
    SLUICE_TRY(held->status);
    SLUICE_TRY(chain_begin(held->context, demand_of(fit, fit->batch, restarts), WANTED_SLAB_WINDOWS,
                           &fit->pass));
    cut_slabs(fit);
    return SLUICE_OK;
}

static void begin_group(const state_fit *fit) {
    sluice_group_begin(fit->pass.sequence, fit->pass.members.mask);
}

static void begin_slab(state_fit *fit, int64_t turn) {
    int64_t slab = fit->is_backwards ? fit->slab_count - 1 - turn : turn;
    fit->pass.first = fit->cuts[slab];
    fit->pass.end = fit->cuts[slab + 1];
    begin_group(fit);
}

static sluice_status end_pass(state_fit *fit, holdings *held) {
    return release_holdings(held, sluice_sequence_wait(fit->pass.sequence));
}

static sluice_operand edges_of(const state_fit *fit, sluice_array *array, int64_t from,
                               int64_t to) {
    return (sluice_operand){
        .array = array, .box = {{from, 0}, {to, fit->edges}}, .access = SLUICE_READ};
}

sluice_status pack_windows(state_fit *fit) {
    slab_pass *pass = &fit->pass;
    holdings held = {.context = sluice_sequence_context(pass->sequence)};
    sluice_array *squares =
        hold_wrap(&held, vector_extent(SLUICE_F64, fit->windows), fit->squares, SLUICE_READ_WRITE);
    const sluice_subject *subject = fit->cohort->subjects;
    for (int64_t turn = 0, start = 0; squares && turn < fit->slab_count; turn++) {
        begin_slab(fit, turn);
        while (pass->first == start + windows_of(subject))
            start += windows_of(subject++);
        sluice_operand in =
            planes_of(subject->matrices, pass->first - start, pass->end - start, SLUICE_READ);
        task_size size = {.bytes = (double)DOUBLES(2 * (pass->end - pass->first) * fit->width)};
        SUBMIT(pass->sequence, pack_matrices, &fit->size, size, in,
               slab_of(pass, fit->packed, SLUICE_WRITE));
        sluice_evict(pass->sequence, in.array, &in.box);
        submit_row_squares(pass->sequence, edges_of(fit, fit->packed, pass->first, pass->end),
                           slab_of(pass, squares, SLUICE_WRITE));
    }
    fit->is_backwards = true;
    return end_pass(fit, &held);
}

static void take_centres(const state_fit *fit, const int64_t *windows, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        begin_group(fit);
        submit_scaled_rows(fit->pass.sequence,
                           edges_of(fit, fit->packed, windows[i], windows[i] + 1),
                           (sluice_operand){0}, planes_of(fit->centres, i, i + 1, SLUICE_WRITE));
    }
}

static void average_centres(holdings *held, const state_fit *fit) {
    int64_t k = fit->states;
    sluice_array *shares =
        hold_wrap(held, vector_extent(SLUICE_F64, fit->running * k), fit->shares, SLUICE_READ);
    for (int i = 0; shares && i < fit->running; i++) {
        begin_group(fit);
        submit_scaled_rows(fit->pass.sequence,
                           edges_of(fit, fit->sums, fit->slots[i] * k, (fit->slots[i] + 1) * k),
                           planes_of(shares, i * k, (i + 1) * k, SLUICE_READ),
                           planes_of(fit->centres, i * k, (i + 1) * k, SLUICE_WRITE));
    }
}

/* What the slabs of a pass share. Labels and distances have a row for each group of centres. */
typedef struct {
    choosing_parameters choice;
    sluice_array *squares, *distances, *current, *next;
} pass_arrays;

static void square_centres(holdings *held, const state_fit *fit, pass_arrays *arrays) {
    int64_t groups = arrays->choice.groups, count = groups * arrays->choice.group_size;
    arrays->squares = hold_scratch(held, vector_extent(SLUICE_F64, count));
    arrays->distances = hold_wrap(held, matrix_extent(SLUICE_F64, groups, fit->windows),
                                  fit->distances, SLUICE_READ_WRITE);
    begin_group(fit);
    if (held->status == SLUICE_OK)
        submit_row_squares(fit->pass.sequence, edges_of(fit, fit->centres, 0, count),
                           all_of(arrays->squares, SLUICE_WRITE));
}

static sluice_operand columns_of(const slab_pass *pass, sluice_array *array, sluice_access access) {
    sluice_operand part = all_of(array, access);
    part.box.lo[1] = pass->first;
    part.box.hi[1] = pass->end;
    return part;
}

static void measure_slab(const state_fit *fit, const pass_arrays *arrays) {
    const slab_pass *pass = &fit->pass;
    int64_t rows = pass->end - pass->first;
    int64_t count = arrays->choice.groups * arrays->choice.group_size;
    task_size size = {2 * (double)(rows * fit->edges) * (double)count,
                      (double)DOUBLES((3 * rows + count) * fit->edges),
                      DOUBLES(rows * (fit->edges + count * host_parts(fit->edges)))};
    SUBMIT(pass->sequence, nearest_centres, &arrays->choice, size,
           slab_of(pass, fit->packed, SLUICE_READ), edges_of(fit, fit->centres, 0, count),
           all_of(arrays->squares, SLUICE_READ), columns_of(pass, arrays->distances, SLUICE_WRITE),
           columns_of(pass, arrays->current, SLUICE_READ),
           columns_of(pass, arrays->next, SLUICE_WRITE));
}

static void update_slab(const state_fit *fit, const pass_arrays *arrays, bool clears) {
    const slab_pass *pass = &fit->pass;
    moving_parameters given = {.width = fit->width,
                               .states = fit->states,
                               .clears = clears,
                               .is_backwards = fit->is_backwards};
    for (int i = 0; i < fit->running; i++)
        given.slots[i] = fit->slots[i];
    task_size size = {.bytes = (double)DOUBLES((pass->end - pass->first) * fit->width)};
    SUBMIT(pass->sequence, update_states, &given, size, slab_of(pass, fit->packed, SLUICE_READ),
           all_of(fit->sums, clears ? SLUICE_WRITE : SLUICE_READ_WRITE),
           columns_of(pass, arrays->current, SLUICE_READ),
           columns_of(pass, arrays->next, SLUICE_READ));
}

sluice_status measure_from_windows(state_fit *fit, const int64_t *windows, int64_t count) {
    holdings held = {.context = sluice_sequence_context(fit->pass.sequence)};
    pass_arrays arrays = {.choice = {.groups = count, .group_size = 1}};
    take_centres(fit, windows, count);
    square_centres(&held, fit, &arrays);
    for (int64_t turn = 0; held.status == SLUICE_OK && turn < fit->slab_count; turn++) {
        begin_slab(fit, turn);
        measure_slab(fit, &arrays);
    }
    fit->is_backwards = !fit->is_backwards;
    return end_pass(fit, &held);
}

sluice_status reassign(state_fit *fit, reassignment how) {
    holdings held = {.context = sluice_sequence_context(fit->pass.sequence)};
    sluice_extent labels = matrix_extent(SLUICE_I32, fit->running, fit->windows);
    pass_arrays arrays = {
        .choice = {.groups = fit->running, .group_size = fit->states, .is_frozen = how.is_frozen}};
    arrays.current = hold_wrap(&held, labels, fit->current, SLUICE_READ);
    arrays.next = hold_wrap(&held, labels, fit->next, SLUICE_READ_WRITE);
    if (how.seeds)
        take_centres(fit, how.seeds, fit->running * fit->states);
    else if (!how.is_given)
        average_centres(&held, fit);
    if (!how.is_given)
        square_centres(&held, fit, &arrays);
    for (int64_t turn = 0; held.status == SLUICE_OK && turn < fit->slab_count; turn++) {
        begin_slab(fit, turn);
        if (!how.is_given)
            measure_slab(fit, &arrays);
        update_slab(fit, &arrays, how.seeds && turn == 0);
    }
    fit->is_backwards = !fit->is_backwards;
    return end_pass(fit, &held);
}
