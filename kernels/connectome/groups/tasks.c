/* A task fits a slab of tests, multiplies their residuals with a batch of permuted bases, and uses
 * up each block of products at once. */
#include "comparing.h"
#include "shuffles.h"

#include <array_parts.h>
#include <connectome/regions/pieces.h>
#include <sizes.h>

enum { VALUES, MEMBERS, BASIS, SHUFFLED, TALLIES, DRAWS, NODES, FORESTS, OPERANDS };

typedef struct {
    fitting_parameters fit;
    comparing_tiles tiles;
    int64_t permutations;
    bool is_first_slab;
} slab_job;

static sluice_status score_block(executor where, const block_parameters *block) {
    int64_t cells = block->columns * block->pitch;
    SLUICE_TRY(run_teams(where, &score_permutation_kernel, block, block->permutations, cells));
    return run_teams(where, &count_stretch_kernel, block,
                     block->pitch / TEST_STRETCH * divide_up(block->permutations, COUNTED_TOGETHER),
                     TEST_STRETCH * least(block->permutations, COUNTED_TOGETHER));
}

static sluice_status permute_block(executor where, const slab_job *job, block_parameters block,
                                   int64_t permutation, int64_t test) {
    const sluice_tile *tiles = where.call->tiles;
    const fitting_parameters *fit = &job->fit;
    block.tests = least(job->tiles.block_tests, fit->tests - test);
    block.pitch = round_up(block.tests, TEST_STRETCH);
    block.bars = fit->bars + test;
    block.tallies = fit->tallies + test;
    block.draws = (null_draw *)tiles[DRAWS].data + permutation;
    if (where.call->tile_count > NODES) {
        block.nodes = (const int32_t *)tiles[NODES].data + test * block.rule.test_nodes;
        block.forests = (int32_t *)tiles[FORESTS].data + 2 * permutation * block.rule.node_count;
        block.is_first = job->is_first_slab && test == 0;
    }
    sluice_dots dots = {.type = SLUICE_F64,
                        .rows = block.permutations * block.columns,
                        .columns = block.pitch,
                        .depth = fit->items,
                        .scale = 1,
                        .a = (double *)tiles[SHUFFLED].data +
                             permutation * block.columns * fit->items,
                        .b = fit->residuals + test * fit->items,
                        .out = block.dots,
                        .a_pitch = fit->items,
                        .b_pitch = fit->items,
                        .out_pitch = block.pitch};
    SLUICE_TRY(make_dots(where, &dots));
    return score_block(where, &block);
}

static sluice_status permute_share(executor where, const void *self, int64_t worker) {
    const slab_job *job = self;
    const fitting_parameters *fit = &job->fit;
    const comparing_tiles *tiles = &job->tiles;
    int64_t from = worker * job->permutations / tiles->workers;
    int64_t to = (worker + 1) * job->permutations / tiles->workers;
    block_parameters block = {.dots = fit->bars + round_up(fit->tests, TEST_STRETCH) +
                                      worker * tiles->block_permutations * fit->columns *
                                          tiles->block_tests,
                              .columns = fit->columns,
                              .rule = fit->rule};
    for (int64_t permutation = from; permutation < to; permutation += tiles->block_permutations) {
        block.permutations = least(tiles->block_permutations, to - permutation);
        for (int64_t test = 0; test < fit->tests; test += tiles->block_tests)
            SLUICE_TRY(permute_block(where, job, block, permutation, test));
    }
    return SLUICE_OK;
}

static sluice_status permute_slab(executor where) {
    const sluice_tile *tiles = where.call->tiles;
    slab_job job = *(const slab_job *)where.call->arguments;
    fitting_parameters *fit = &job.fit;
    int64_t padded = round_up(fit->tests, TEST_STRETCH);
    fit->values = rows_of(&tiles[VALUES], 0, 0);
    fit->members = tiles[MEMBERS].data;
    fit->starts = fit->members + tiles[VALUES].shape[1];
    fit->basis = tiles[BASIS].data;
    fit->tallies = tiles[TALLIES].data;
    fit->residuals = where.call->workspace;
    fit->bars = fit->residuals + padded * fit->items;
    SLUICE_TRY(run_teams(where, &fit_test_kernel, fit, padded, fit->items * (fit->columns + 4)));
    return run_pieces(where, permute_share, &job, job.tiles.workers,
                      padded * job.permutations / job.tiles.workers);
}
OPERATION_WITH_PIECES(permute_slab);

const sluice_operation *const permuting = &permute_slab_operation;

typedef struct {
    comparing *work;
    sluice_sequence *sequence;
    shuffler shuffles;
    sluice_array *members, *basis, *shuffled, *draws, *forests;
} batching;

static sluice_status shuffle_batch(batching *run, int64_t count) {
    int64_t size = run->work->model->columns * run->work->model->items;
    sluice_tile tile;
    sluice_hold *hold = NULL;
    SLUICE_TRY(sluice_array_acquire(run->shuffled, &(sluice_box){{0}, {count * size}}, SLUICE_WRITE,
                                    &tile, &hold));
    for (int64_t i = 0; i < count; i++)
        next_shuffle(&run->shuffles, (double *)tile.data + i * size);
    sluice_array_release(hold);
    return SLUICE_OK;
}

static sluice_status submit_slab(const batching *run, int64_t from, int64_t to, int64_t first) {
    const comparing *work = run->work;
    const sluice_model *model = work->model;
    int64_t end = least(first + work->tiles.slab_tests, work->test_count);
    slab_job job = {{.takes_fisher_z = work->tests->transform == SLUICE_AS_FISHER_Z,
                     .takes_logarithm = work->tests->transform == SLUICE_AS_LOGARITHM,
                     .tests = end - first,
                     .items = model->items,
                     .item_scans = model->item_scans,
                     .blocks = model->blocks,
                     .columns = model->columns,
                     .rule = work->rule,
                     .is_first_batch = from == 0},
                    work->tiles,
                    to - from,
                    first == 0};
    sluice_operand operands[OPERANDS] = {
        [VALUES] = planes_of(work->tests->values, first, end, SLUICE_READ),
        [MEMBERS] = all_of(run->members, SLUICE_READ),
        [BASIS] = all_of(run->basis, SLUICE_READ),
        [SHUFFLED] =
            planes_of(run->shuffled, 0, (to - from) * model->columns * model->items, SLUICE_READ),
        [TALLIES] = planes_of(work->tallies, TALLY_WORDS * first, TALLY_WORDS * end,
                              from == 0 ? SLUICE_WRITE : SLUICE_READ_WRITE),
        [DRAWS] = planes_of(run->draws, DRAW_WORDS * from, DRAW_WORDS * to, SLUICE_READ_WRITE),
        [NODES] = planes_of(work->tests->nodes, first, end, SLUICE_READ),
        [FORESTS] = all_of(run->forests, first == 0 ? SLUICE_WRITE : SLUICE_READ_WRITE)};
    operands[NODES].dense = true;
    sluice_task task = {.operation = permuting,
                        .operands = operands,
                        .operand_count = run->forests ? OPERANDS : NODES,
                        .arguments = &job,
                        .argument_bytes = sizeof job,
                        .cost = permuting_cost(work, &work->tiles, end - first, to - from)};
    sluice_group_begin(run->sequence, work->device);
    return sluice_submit(run->sequence, &task);
}

static sluice_status run_batches(batching *run) {
    const comparing *work = run->work;
    sluice_sequence_use_streams(run->sequence, 1);
    for (int64_t from = 0; from < work->permutations; from += work->tiles.batch) {
        int64_t to = least(from + work->tiles.batch, work->permutations);
        SLUICE_TRY(shuffle_batch(run, to - from));
        for (int64_t first = 0; first < work->test_count; first += work->tiles.slab_tests)
            SLUICE_TRY(submit_slab(run, from, to, first));
        if (run->forests)
            sluice_discard(run->sequence, run->forests, NULL);
        sluice_discard(run->sequence, run->shuffled, NULL);
        sluice_evict(run->sequence, run->draws,
                     &(sluice_box){{DRAW_WORDS * from}, {DRAW_WORDS * to}});
        SLUICE_TRY(sluice_sequence_wait(run->sequence));
    }
    return SLUICE_OK;
}

sluice_status permute_tests(comparing *work) {
    const sluice_model *model = work->model;
    holdings held = {.context = work->held.context};
    int64_t size = model->columns * model->items, batch = work->tiles.batch;
    batching run = {.work = work,
                    .shuffles = {.model = model,
                                 .seed = work->tests->seed,
                                 .is_exhaustive = work->permutations == model->info.arrangements,
                                 .order = hold_zeros(&held, model->items, sizeof(int32_t))}};
    run.members = hold_wrap(&held, vector_extent(SLUICE_I32, model->info.scans + model->blocks + 1),
                            model->members, SLUICE_READ);
    run.basis = hold_wrap(&held, vector_extent(SLUICE_F64, size), model->basis, SLUICE_READ);
    run.shuffled = hold_scratch(&held, vector_extent(SLUICE_F64, batch * size));
    run.draws = hold_wrap(&held, vector_extent(SLUICE_I64, DRAW_WORDS * work->permutations),
                          work->draws, SLUICE_READ_WRITE);
    if (work->tests->nodes)
        run.forests =
            hold_scratch(&held, vector_extent(SLUICE_I32, 2 * batch * work->rule.node_count));
    sluice_status status = held.status;
    if (status == SLUICE_OK)
        status = sluice_sequence_create(held.context, &run.sequence);
    if (status == SLUICE_OK) {
        sluice_sequence_report(run.sequence, run_batches(&run));
        status = sluice_sequence_destroy(run.sequence);
    }
    return release_holdings(&held, status);
}
