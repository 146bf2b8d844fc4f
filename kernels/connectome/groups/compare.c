#include "comparing.h"

#include <array_parts.h>
#include <inttypes.h>
#include <math.h>
#include <sizes.h>
#include <stdlib.h>

enum { MOST_NODES = 1 << 29 };

static sluice_status check_nodes(const sluice_tests *tests, int64_t test_count) {
    const sluice_extent *nodes = sluice_array_extent(tests->nodes);
    if (nodes->type != SLUICE_I32 || nodes->rank != 2 || nodes->shape[0] != test_count ||
        nodes->shape[1] < 1 || (nodes->shape[1] > 1 && sluice_array_inner_axis(tests->nodes) != 1))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "nodes must be a row-major i32 array with a row for each test");
    if (test_count > INT32_MAX || tests->node_count < 1 || tests->node_count > MOST_NODES)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "components take fewer than 2^31 tests and 1 to 2^29 nodes, not %" PRId64
                           " and %" PRId64,
                           test_count, tests->node_count);
    if (!(tests->threshold > 0 && tests->threshold < 1e100))
        return sluice_fail(SLUICE_ERROR_INPUT, "the threshold is %g; give a t above 0",
                           tests->threshold);
    return SLUICE_OK;
}

static sluice_status check(const sluice_model *model, const sluice_tests *tests,
                           const sluice_array *statistics) {
    if (!model || !tests || !tests->values)
        return sluice_fail(SLUICE_ERROR_INPUT, "the model, the tests or their values are NULL");
    const sluice_extent *values = sluice_array_extent(tests->values);
    if (values->rank != 2 || values->type > SLUICE_F64 || values->shape[0] < 1 ||
        values->shape[1] != model->info.scans)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the values must be an f32 or f64 array of tests x %" PRId64 " scans",
                           model->info.scans);
    if (tests->permutations < 1 || tests->permutations > SLUICE_MAX_PERMUTATIONS)
        return sluice_fail(SLUICE_ERROR_INPUT, "give 1 to %d permutations, not %" PRId64,
                           SLUICE_MAX_PERMUTATIONS, tests->permutations);
    if ((unsigned)tests->tail > SLUICE_TAIL_LESS ||
        (unsigned)tests->transform > SLUICE_AS_LOGARITHM)
        return sluice_fail(SLUICE_ERROR_INPUT, "the tail or the transform is none of those named");
    if (tests->nodes)
        SLUICE_TRY(check_nodes(tests, values->shape[0]));
    return check_result("the statistics", statistics,
                        matrix_extent(SLUICE_F64, SLUICE_STATISTICS, values->shape[0]));
}

/* A stray node would be written outside its forest. */
static sluice_status check_node_values(const comparing *work) {
    for (int64_t first = 0, end; first < work->test_count; first = end) {
        end = least(first + host_slab_tests(work), work->test_count);
        sluice_box box = planes_of(work->tests->nodes, first, end, SLUICE_READ).box;
        sluice_tile tile;
        sluice_hold *hold = NULL;
        SLUICE_TRY(sluice_array_acquire(work->tests->nodes, &box, SLUICE_READ, &tile, &hold));
        bool strays = false;
        for (int64_t test = 0; test < tile.shape[0]; test++)
            for (int64_t i = 0; i < tile.shape[1]; i++)
                strays |= ((const uint32_t *)tile.data)[test * tile.strides[0] + i] >=
                          work->rule.node_count;
        sluice_array_release(hold);
        if (strays)
            return sluice_fail(SLUICE_ERROR_INPUT, "a node is not from 0 to %" PRId64,
                               work->rule.node_count - 1);
    }
    return SLUICE_OK;
}

static scoring rule_of(const sluice_model *model, const sluice_tests *tests) {
    scoring rule = {.if_positive = tests->tail == SLUICE_TAIL_LESS ? -1 : 1,
                    .if_negative = tests->tail == SLUICE_TAIL_GREATER ? 1 : -1,
                    .threshold = INFINITY};
    if (tests->nodes) {
        double square = tests->threshold * tests->threshold;
        rule.threshold = square / (square + (double)model->info.degrees) + TIE;
        rule.test_nodes = sluice_array_extent(tests->nodes)->shape[1];
        rule.node_count = tests->node_count;
    }
    return rule;
}

static sluice_status send_home(sluice_context *context, sluice_array *array) {
    sluice_sequence *sequence = NULL;
    SLUICE_TRY(sluice_sequence_create(context, &sequence));
    sluice_flush(sequence, array, NULL);
    return sluice_sequence_destroy(sequence);
}

static sluice_status compare(comparing *work, sluice_array *statistics, sluice_comparison *found) {
    SLUICE_TRY(plan_comparing(work));
    if (work->tests->nodes)
        SLUICE_TRY(check_node_values(work));
    work->tallies =
        hold_scratch(&work->held, vector_extent(SLUICE_I64, TALLY_WORDS * work->test_count));
    work->draws = hold_zeros(&work->held, work->permutations, sizeof *work->draws);
    SLUICE_TRY(work->held.status);
    SLUICE_TRY(permute_tests(work));
    SLUICE_TRY(give_verdicts(work, statistics, found));
    return send_home(work->held.context, statistics);
}

static int64_t count_permutations(const sluice_model *model, const sluice_tests *tests) {
    int64_t arrangements = model->info.arrangements;
    return arrangements > 0 ? least(arrangements, tests->permutations) : tests->permutations;
}

double sluice_compare_flops(const sluice_model *model, const sluice_tests *tests) {
    return permuting_flops(model, sluice_array_extent(tests->values)->shape[0],
                           count_permutations(model, tests));
}

sluice_status sluice_compare(sluice_context *context, const sluice_model *model,
                             const sluice_tests *tests, sluice_array *statistics,
                             sluice_comparison *found) {
    *found = (sluice_comparison){0};
    SLUICE_TRY(check(model, tests, statistics));
    comparing work = {.held = {.context = context},
                      .model = model,
                      .tests = tests,
                      .test_count = sluice_array_extent(tests->values)->shape[0],
                      .permutations = count_permutations(model, tests),
                      .rule = rule_of(model, tests)};
    return release_holdings(&work.held, compare(&work, statistics, found));
}

void sluice_comparison_free(sluice_comparison *found) {
    free(found->largest_t);
    free(found->largest_extent);
    free(found->components);
    *found = (sluice_comparison){0};
}
