#include "scores.h"

#include <connectome/regions/cells.h>
#include <connectome/teams/fisher.h>

ELEMENTAL double team_dot(const double *first, const double *second, int64_t count) {
    double sum = 0;
    SUMMING(sum)
    FOR_SHARE (i, count)
        sum += first[i] * second[i];
    return team_sum(sum);
}

/* Here and below, zero times a value is NaN unless that is finite. */
ELEMENTAL void gather_items(const fitting_parameters *given, int64_t test, double *y) {
    FOR_SHARE (item, given->items) {
        double sum = 0;
        for (int64_t i = item * given->item_scans; i < (item + 1) * given->item_scans; i++) {
            double value = cell_at(given->values, test, given->members[i]);
            sum += given->takes_fisher_z    ? fisher_z(value) + 0 * value
                   : given->takes_logarithm ? log1p(value)
                                            : value;
        }
        y[item] = sum / (double)given->item_scans;
    }
}

ELEMENTAL void remove_nuisance(const fitting_parameters *given, double *y) {
    team_meet();
    FOR_SHARE (block, given->blocks) {
        int32_t first = given->starts[block], end = given->starts[block + 1];
        double mean = 0;
        for (int32_t item = first; item < end; item++)
            mean += y[item];
        mean /= end - first;
        for (int32_t item = first; item < end; item++)
            y[item] -= mean;
    }
    team_meet();
    for (int64_t column = 1; column < given->columns; column++) {
        const double *x = given->basis + column * given->items;
        double along = team_dot(x, y, given->items);
        FOR_SHARE (item, given->items)
            y[item] -= along * x[item];
    }
}

ELEMENTAL void fit_test(const fitting_parameters *given, int64_t test) {
    const double rounding = 1e-11; /* of the values' length */
    double *y = given->residuals + test * given->items, length = 0;
    if (test < given->tests) {
        gather_items(given, test, y);
        double whole = sqrt(team_dot(y, y, given->items));
        remove_nuisance(given, y);
        length = sqrt(team_dot(y, y, given->items)) + 0 * whole;
        length = length <= rounding * whole ? 0 : length;
    }
    FOR_SHARE (item, given->items)
        y[item] = length > 0 ? y[item] / length : 0;
    double along = team_dot(given->basis, y, given->items);
    if (lane() != 0)
        return;
    given->bars[test] = key_of(&given->rule, score_of(along, 1)) - TIE;
    if (test < given->tests && given->is_first_batch) {
        test_tally fresh = {along, length, 0};
        given->tallies[test] = fresh;
    }
}
TEAM_KERNEL(fit_test, fitting_parameters);

/* For one lane at a time: its scores are those of the tests from `first` on, LANES apart. */
ELEMENTAL void note_scores(const block_parameters *given, int64_t permutation, int64_t first,
                           const double *scores) {
    const scoring *rule = &given->rule;
    null_draw *draw = given->draws + permutation;
    UNROLLED_ON_CARD
    for (int64_t i = 0; i < RUN; i++) {
        double key = key_of(rule, scores[i]);
        if (key > draw->key)
            draw->key = key;
        if (key <= rule->threshold)
            continue;
        int32_t extent =
            join_test(given->forests + (2 * permutation + (scores[i] < 0)) * rule->node_count,
                      given->nodes + (first + i * LANES) * rule->test_nodes, rule->test_nodes);
        if (extent > draw->extent)
            draw->extent = extent;
    }
}

/* Few keys are a new largest or above the threshold, and the lanes take turns with those. */
ELEMENTAL void score_permutation(const block_parameters *given, int64_t permutation) {
    const scoring rule = given->rule;
    double *dots = given->dots + permutation * given->columns * given->pitch;
    FOR_SHARE (node, given->is_first ? 2 * rule.node_count : 0)
        given->forests[2 * permutation * rule.node_count + node] = 0;
    team_meet();
    for (int64_t first = lane(); first < given->pitch; first += (int64_t)RUN * LANES) {
        double largest = given->draws[permutation].key, scores[RUN];
        double usual = largest < rule.threshold ? largest : rule.threshold;
        UNROLLED_ON_CARD
        for (int64_t i = 0; i < RUN; i++)
            scores[i] = 1;
        for (int64_t column = 1; column < given->columns; column++) {
            const double *taken = dots + column * given->pitch + first;
            UNROLLED_ON_CARD
            for (int64_t i = 0; i < RUN; i++)
                scores[i] -= taken[i * LANES] * taken[i * LANES];
        }
        int64_t notable = 0;
        SUMMING(notable)
        UNROLLED_ON_CARD
        for (int64_t i = 0; i < RUN; i++) {
            scores[i] = score_of(dots[first + i * LANES], scores[i]);
            double key = dots[first + i * LANES] = key_of(&rule, scores[i]);
            notable += key > usual;
        }
        for (int turn = team_any(notable > 0) ? 0 : LANES; turn < LANES; turn++) {
            if (turn == lane() && notable > 0)
                note_scores(given, permutation, first, scores);
            team_meet();
        }
    }
}
TEAM_KERNEL(score_permutation, block_parameters);

ELEMENTAL void count_stretch(const block_parameters *given, int64_t unit) {
    enum { OWN = TEST_STRETCH / LANES };
    int64_t stretches = given->pitch / TEST_STRETCH, from = unit / stretches * COUNTED_TOGETHER;
    int64_t first = unit % stretches * TEST_STRETCH + lane(), reached[OWN] = {0};
    const double *bars = given->bars + first;
    for (int64_t p = from; p < from + COUNTED_TOGETHER && p < given->permutations; p++) {
        const double *keys = given->dots + p * given->columns * given->pitch + first;
        UNROLLED_ON_CARD
        for (int64_t i = 0; i < OWN; i++)
            reached[i] += keys[i * LANES] >= bars[i * LANES];
    }
    UNROLLED_ON_CARD
    for (int64_t i = 0; i < OWN; i++)
        if (first + i * LANES < given->tests)
            add_shared(&given->tallies[first + i * LANES].reached, reached[i]);
}
TEAM_KERNEL(count_stretch, block_parameters);
