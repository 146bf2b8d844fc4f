/* Group comparisons: one linear model for each of many tests, such as the edges of a matrix, with
 * p-values from permutations. Link with libsluice_connectome. Calls block. Arrays may have any
 * layout and be files of any size. The permutations depend on the design and the seed alone. */
#ifndef SLUICE_GROUPS_H
#define SLUICE_GROUPS_H

#include <sluice/array.h>

#define SLUICE_MAX_SCANS 100000
#define SLUICE_MAX_DESIGN_COLUMNS 256
#define SLUICE_MAX_PERMUTATIONS 10000000

/* ---- Models ---- */

/* The first column is the one that is tested, and the others are nuisance. The model adds an
 * intercept. */
typedef struct {
    int64_t scans, columns;
    const double *values;        /* columns x scans, row-major */
    const char *const *names;    /* of the columns, for messages */
    const char *const *subjects; /* of each scan; NULL if nobody was scanned twice */
} sluice_design;

typedef enum {
    SLUICE_EXCHANGE_SCANS,
    /* The first column varies within a subject, so each subject has an intercept of its own. */
    SLUICE_EXCHANGE_WITHIN_SUBJECTS,
    /* It does not, so the model is of the subjects' means. They must have as many scans each. */
    SLUICE_EXCHANGE_SUBJECTS
} sluice_exchange;

typedef struct {
    sluice_exchange exchange;
    int64_t scans, subjects;
    int64_t degrees;      /* of freedom of t */
    int64_t arrangements; /* that differ; 0 if they are more than SLUICE_MAX_PERMUTATIONS */
} sluice_model_info;

typedef struct sluice_model sluice_model;

/* Refuses a design that cannot be tested, and names the column or the subject at fault. It does
 * not need `design` afterwards. */
SLUICE_API sluice_status sluice_model_create(const sluice_design *design, sluice_model **model);

/* NULL is fine. */
SLUICE_API void sluice_model_destroy(sluice_model *model);

SLUICE_API const sluice_model_info *sluice_model_describe(const sluice_model *model);

/* ---- Tests ---- */

typedef enum { SLUICE_TAIL_BOTH, SLUICE_TAIL_GREATER, SLUICE_TAIL_LESS } sluice_tail;

/* What is modelled: the value, its atanh (at most 8.4 in size), or log(1 + value). */
typedef enum { SLUICE_AS_GIVEN, SLUICE_AS_FISHER_Z, SLUICE_AS_LOGARITHM } sluice_transform;

typedef struct {
    sluice_array *values; /* f32 or f64, tests x scans */
    sluice_transform transform;
    /* With the unpermuted one. If the model has no more arrangements, each is taken once. */
    int64_t permutations;
    uint64_t seed;
    sluice_tail tail;
    /* For components, or NULL: row-major i32, tests x any number, each below `node_count`. Tests
     * of one sign whose t is beyond `threshold` are joined where they share a node. So an edge
     * names its two ends, and a voxel its eight corners. */
    sluice_array *nodes;
    int64_t node_count;
    double threshold;
} sluice_tests;

/* A test that leaves nothing to explain, or has a value that is not finite, is left out: its effect
 * and t are 0, each p is 1, and it does not count for the false discovery rate. */
typedef enum {
    SLUICE_EFFECT, /* the coefficient of the first column */
    SLUICE_T,
    SLUICE_P,           /* uncorrected */
    SLUICE_P_FWE,       /* by the largest statistic of each permutation */
    SLUICE_P_FDR,       /* Benjamini and Hochberg's adjustment of SLUICE_P */
    SLUICE_COMPONENT,   /* its place in `components`, from 1; 0 if it is in none */
    SLUICE_P_COMPONENT, /* that of its component, or 1 */
    SLUICE_STATISTICS
} sluice_statistic;

typedef struct {
    int64_t extent; /* in tests */
    int sign;
    double p; /* by the largest extent of each permutation */
} sluice_component;

typedef struct {
    int64_t permutations;
    int64_t constant, not_finite; /* the tests that were left out */
    /* For each permutation, the unpermuted first. A t is counted towards its tail, from 0. */
    double *largest_t;
    int64_t *largest_extent;
    sluice_component *components; /* by falling extent */
    int64_t component_count;
} sluice_comparison;

/* Permutes the residuals of the nuisance model, after Freedman and Lane. `statistics` is f64,
 * SLUICE_STATISTICS x tests. The call allocates what `found` points to. */
SLUICE_API sluice_status sluice_compare(sluice_context *context, const sluice_model *model,
                                        const sluice_tests *tests, sluice_array *statistics,
                                        sluice_comparison *found);

/* What that call adds to the context's count, for a display of progress. */
SLUICE_API double sluice_compare_flops(const sluice_model *model, const sluice_tests *tests);

/* Also fine after a failure. */
SLUICE_API void sluice_comparison_free(sluice_comparison *found);

#endif
