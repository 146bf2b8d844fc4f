/* How the tasks of a product on INT8 units use their memory. `shape` is by ROWS, COLUMNS and DEPTH.
 */
#ifndef SLUICE_INT8_LAYOUT_H
#define SLUICE_INT8_LAYOUT_H

#include "../matrix.h"
#include "steps.h"

#include <math.h>

enum {
    DEEPEST_PANEL = (1 << 17) - DEPTH_GROUP, /* whose sums of residues fit in 32 bits */
    SUMS_EDGE = 4096,
    EVIDENCE_WORDS = sizeof(evidence) / sizeof(double)
};

/* A survey's memo has the samples, their norms, all norms, and the traits. */
static inline int64_t survey_bytes(int64_t lines, int64_t depth) {
    return (int64_t)sizeof(double) *
           ((depth + 1) * SAMPLED_LINES + lines + divide_up(lines, BUNDLE) * TRAITS);
}

static inline int64_t survey_parts(int64_t depth) {
    const int64_t most_parts = 64;
    return least(most_parts, divide_up(depth, 64));
}

static inline panel_survey survey_in(double *memo, panel_lines lines, void *workspace) {
    double *sample_norms = memo + lines.depth * SAMPLED_LINES;
    return (panel_survey){.lines = lines,
                          .parts = survey_parts(lines.depth),
                          .tallies = workspace,
                          .samples = memo,
                          .sample_norms = sample_norms,
                          .norms = sample_norms + SAMPLED_LINES,
                          .traits = sample_norms + SAMPLED_LINES + lines.count};
}

/* Of all ways to split a sum of random signs in two levels, this loses the least. */
static inline int64_t stretch_length(int64_t depth) {
    return (int64_t)ceil(sqrt((double)depth));
}

/* For one panel's tallies at a time, and then for the stretches. */
static inline int64_t trial_workspace(const int64_t *shape) {
    int64_t depth = shape[DEPTH];
    return most(most(shape[ROWS], shape[COLUMNS]) * survey_parts(depth) *
                    (int64_t)sizeof(line_tally),
                divide_up(depth, stretch_length(depth)) * TRIAL_PAIRS * (int64_t)sizeof(stretch));
}

/* The pitch is an odd number of groups, so that lines spread over the cache. */
static inline residues residues_in(void *memo, int64_t lines, int64_t depth) {
    int64_t pitch = round_up(depth, DEPTH_GROUP) | DEPTH_GROUP;
    return (residues){.data = memo, .pitch = pitch, .plane = pitch * round_up(lines, LINE_GROUP)};
}

static inline int64_t residue_bytes(int64_t lines, int64_t depth) {
    return MOST_MODULI * residues_in(NULL, lines, depth).plane;
}

/* The sums of a block are made and used up in parts, of which this is the length along `axis`. */
static inline int64_t sums_length(const int64_t *shape, int axis) {
    const int64_t kernel_tile = 256;
    int64_t across = round_up(least(shape[!axis], SUMS_EDGE), LINE_GROUP);
    int64_t edge = SUMS_EDGE * (SUMS_EDGE / across);
    return shape[axis] <= edge ? shape[axis] : round_up(evened(shape[axis], edge), kernel_tile);
}

static inline int64_t sums_bytes(const int64_t *shape) {
    return MOST_MODULI * (int64_t)sizeof(int32_t) * round_up(sums_length(shape, ROWS), LINE_GROUP) *
           sums_length(shape, COLUMNS);
}

#endif
