/* This folder's team kernels. Both gcc and nvcc compile this.
 *
 * They work with a test's score: its squared partial correlation with the tested column, with the
 * sign of t. That rises with t and needs no root. A key is a score counted towards the tail. */
#ifndef CONNECTOME_GROUP_KERNELS_H
#define CONNECTOME_GROUP_KERNELS_H

#include <connectome/series/standardise.h>

/* Residuals are padded with zeros to a multiple of the first. */
enum { TEST_STRETCH = 128, COUNTED_TOGETHER = 256 };

/* Keys that are closer are equal. Counts give many true ties, which rounding must not split. */
#define TIE 1e-11

typedef struct {
    double along;    /* the unit residual's dot product with the tested column */
    double length;   /* of the residual; 0 or NaN if the test is left out */
    int64_t reached; /* permutations whose key is at least the observed one */
} test_tally;

/* The largest of a permutation. */
typedef struct {
    double key;
    int64_t extent;
} null_draw;

typedef struct {
    double if_positive, if_negative; /* what a score is multiplied by */
    double threshold;                /* a key above it is in a component */
    int64_t test_nodes, node_count;
} scoring;

/* A unit is a test. */
typedef struct {
    row_set values;
    bool takes_fisher_z, takes_logarithm;
    int64_t tests, items, item_scans, blocks, columns;
    const int32_t *members, *starts;
    const double *basis;
    scoring rule;
    bool is_first_batch;
    double *residuals; /* tests x items, each of length 1 or 0 */
    double *bars;      /* the keys to reach */
    test_tally *tallies;
} fitting_parameters;

/* The dot products of some permutations' bases with some tests' residuals. The keys replace those
 * of the tested column. */
typedef struct {
    double *dots; /* permutations x columns x pitch */
    int64_t permutations, columns, tests, pitch;
    scoring rule;
    const int32_t *nodes;
    const double *bars;
    test_tally *tallies;
    null_draw *draws;
    int32_t *forests; /* for each permutation and sign */
    bool is_first;    /* the forests are not yet cleared */
} block_parameters;

/* The units of the second are permutations. Those of the third are COUNTED_TOGETHER permutations of
 * a stretch of tests. */
extern const team_kernel fit_test_kernel, score_permutation_kernel, count_stretch_kernel;

#endif
