/* From tallies to p-values. This visits each test twice, on the host: once to find the components
 * and the spread of the uncorrected p, and once to write. */
#include "comparing.h"
#include "scores.h"

#include <array_parts.h>
#include <math.h>
#include <order.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <stdlib.h>

typedef struct {
    const comparing *work;
    sluice_comparison *found;
    int32_t *forests;
    int32_t *numbers; /* of the component at each root of the forests */
    double *adjusted; /* by how many permutations reached a test: how many tests, then their q */
    double *sorted_keys, *sorted_extents;
    int32_t *nodes; /* of the current test */
} judging;

/* A perfect fit has a t that is large but finite. */
static double t_of(const comparing *work, double score) {
    double square = fabs(score) / fmax(1 - fabs(score), TIE);
    return copysign(sqrt((double)work->model->info.degrees * square), score);
}

static double share_reaching(const double *sorted, int64_t count, double bar) {
    int64_t low = 0, high = count;
    while (low < high)
        if (sorted[(low + high) / 2] < bar)
            low = (low + high) / 2 + 1;
        else
            high = (low + high) / 2;
    return (double)(count - low) / (double)count;
}

/* The offset of the test's forest, or -1 if it is in no component. */
static int64_t forest_of(const scoring *rule, double score) {
    return key_of(rule, score) > rule->threshold ? (score < 0) * rule->node_count : -1;
}

static void survey_test(const judging *court, const test_tally *tally) {
    const scoring *rule = &court->work->rule;
    court->found->constant += tally->length == 0;
    court->found->not_finite += isnan(tally->length) != 0;
    court->adjusted[tally->reached] += tally->length > 0;
    int64_t forest = forest_of(rule, score_of(tally->along, 1));
    if (forest >= 0)
        join_test(court->forests + forest, court->nodes, rule->test_nodes);
}

static void judge_test(const judging *court, const test_tally *tally, double *out, int64_t stride) {
    const comparing *work = court->work;
    double score = score_of(tally->along, 1), bar = key_of(&work->rule, score) - TIE;
    int64_t forest = forest_of(&work->rule, score);
    int32_t number =
        forest < 0 ? 0 : court->numbers[forest + root_of(court->forests + forest, *court->nodes)];
    bool is_tested = tally->length > 0;
    const double statistics[SLUICE_STATISTICS] = {
        [SLUICE_EFFECT] =
            is_tested ? tally->along * tally->length / work->model->contrast_length : 0,
        [SLUICE_T] = t_of(work, score),
        [SLUICE_P] = (double)tally->reached / (double)work->permutations,
        [SLUICE_P_FWE] = share_reaching(court->sorted_keys, work->permutations, bar),
        [SLUICE_P_FDR] = is_tested ? court->adjusted[tally->reached] : 1,
        [SLUICE_COMPONENT] = number,
        [SLUICE_P_COMPONENT] = number > 0 ? court->found->components[number - 1].p : 1};
    for (int i = 0; i < SLUICE_STATISTICS; i++)
        out[i * stride] = statistics[i];
}

/* Surveys the tests if there are no `statistics`, and else judges them. */
static sluice_status visit_slab(const judging *court, sluice_array *statistics, int64_t first,
                                int64_t end) {
    enum { TALLIES, NODES, OUT, PARTS };
    const comparing *work = court->work;
    const sluice_operand parts[PARTS] = {
        planes_of(work->tallies, TALLY_WORDS * first, TALLY_WORDS * end, SLUICE_READ),
        planes_of(work->tests->nodes, first, end, SLUICE_READ),
        {statistics, {{0, first}, {SLUICE_STATISTICS, end}}, .access = SLUICE_WRITE}};
    sluice_tile tiles[PARTS] = {0};
    sluice_hold *holds[PARTS] = {0};
    sluice_status status = SLUICE_OK;
    for (int i = 0; i < PARTS && status == SLUICE_OK; i++)
        if (i == TALLIES || parts[i].array)
            status = sluice_array_acquire(parts[i].array, &parts[i].box, parts[i].access, &tiles[i],
                                          &holds[i]);
    const sluice_tile *nodes = &tiles[NODES], *out = &tiles[OUT];
    for (int64_t test = 0; test < end - first && status == SLUICE_OK; test++) {
        const test_tally *tally = (const test_tally *)tiles[TALLIES].data + test;
        for (int64_t i = 0; i < nodes->shape[1]; i++)
            court->nodes[i] =
                ((const int32_t *)nodes->data)[test * nodes->strides[0] + i * nodes->strides[1]];
        if (statistics)
            judge_test(court, tally, (double *)out->data + test * out->strides[1], out->strides[0]);
        else
            survey_test(court, tally);
    }
    for (int i = 0; i < PARTS; i++)
        if (holds[i])
            sluice_array_release(holds[i]);
    return status;
}

static sluice_status visit_tests(const judging *court, sluice_array *statistics) {
    int64_t count = court->work->test_count, step = host_slab_tests(court->work);
    for (int64_t first = 0; first < count; first += step)
        SLUICE_TRY(visit_slab(court, statistics, first, least(first + step, count)));
    return SLUICE_OK;
}

/* Tests with the same p share the highest of their ranks. */
static void adjust_for_discoveries(const judging *court) {
    int64_t permutations = court->work->permutations;
    double tested =
        (double)(court->work->test_count - court->found->constant - court->found->not_finite);
    double rank = tested, lowest = 1;
    for (int64_t reached = permutations; reached > 0 && rank > 0; reached--) {
        lowest = fmin(lowest, (double)reached * tested / ((double)permutations * rank));
        rank -= court->adjusted[reached];
        court->adjusted[reached] = lowest;
    }
}

static sluice_status describe_null(const judging *court) {
    const comparing *work = court->work;
    sluice_comparison *found = court->found;
    found->largest_t = calloc(work->permutations, sizeof *found->largest_t);
    found->largest_extent = calloc(work->permutations, sizeof *found->largest_extent);
    if (!found->largest_t || !found->largest_extent)
        return out_of_memory();
    for (int64_t i = 0; i < work->permutations; i++) {
        court->sorted_keys[i] = work->draws[i].key;
        court->sorted_extents[i] = (double)work->draws[i].extent;
        found->largest_t[i] = t_of(work, work->draws[i].key);
        found->largest_extent[i] = work->draws[i].extent;
    }
    qsort(court->sorted_keys, work->permutations, sizeof(double), by_rising_real);
    qsort(court->sorted_extents, work->permutations, sizeof(double), by_rising_real);
    return SLUICE_OK;
}

static int by_falling_extent(const void *first, const void *second, void *forests) {
    int32_t a = *(const int32_t *)first, b = *(const int32_t *)second;
    int32_t order = ((const int32_t *)forests)[a] - ((const int32_t *)forests)[b];
    return order ? order : a - b;
}

static sluice_status list_components(const judging *court, int32_t *roots) {
    const comparing *work = court->work;
    int64_t nodes = work->rule.node_count, count = 0;
    for (int32_t root = 0; root < 2 * nodes; root++)
        if (court->forests[root] < 0)
            roots[count++] = root;
    qsort_r(roots, count, sizeof *roots, by_falling_extent, court->forests);
    sluice_component *list = court->found->components = calloc(count + 1, sizeof *list);
    if (!list)
        return out_of_memory();
    court->found->component_count = count;
    for (int32_t i = 0; i < count; i++) {
        int32_t extent = -court->forests[roots[i]];
        court->numbers[roots[i]] = i + 1;
        list[i] =
            (sluice_component){extent, roots[i] < nodes ? 1 : -1,
                               share_reaching(court->sorted_extents, work->permutations, extent)};
    }
    return SLUICE_OK;
}

sluice_status give_verdicts(comparing *work, sluice_array *statistics, sluice_comparison *found) {
    holdings *held = &work->held;
    int64_t roots = 2 * work->rule.node_count, permutations = work->permutations;
    int32_t *integers = hold_zeros(held, 3 * roots + work->rule.test_nodes, sizeof *integers);
    double *reals = hold_zeros(held, 3 * permutations + 1, sizeof *reals);
    SLUICE_TRY(held->status);
    const judging court = {.work = work,
                           .found = found,
                           .forests = integers,
                           .numbers = integers + roots,
                           .nodes = integers + 3 * roots,
                           .sorted_keys = reals,
                           .sorted_extents = reals + permutations,
                           .adjusted = reals + 2 * permutations};
    found->permutations = permutations;
    SLUICE_TRY(describe_null(&court));
    SLUICE_TRY(visit_tests(&court, NULL));
    adjust_for_discoveries(&court);
    SLUICE_TRY(list_components(&court, integers + 2 * roots));
    return visit_tests(&court, statistics);
}
