/* The kernels of a product on INT8 units, and what they hand on. Both gcc and nvcc compile this. */
#ifndef SLUICE_INT8_STEPS_H
#define SLUICE_INT8_STEPS_H

#include "moduli.h"

#include <teams/teams.h>

/* The rows of a panel of A, or the columns of one of B. */
typedef struct {
    const double *data;
    int64_t count, depth;
    int64_t line_step, depth_step;
} panel_lines;

enum {
    BUNDLE = 32, /* of what a unit of work has that many */
    SAMPLED_LINES = BUNDLE,
    PARTNERS = 8, /* of each sampled line, in the other panel */
    TRIAL_PAIRS = SAMPLED_LINES * PARTNERS,
    WIDEST_EXPONENT = 898, /* of a norm, either way: against a line of zeros, units stay normal */
    DEPTH_GROUP = 128,     /* residues are padded to this, and permuted within it */
    LINE_GROUP = 16,       /* and their lines to this */
    CONVERTED_LINES = 4,   /* by a unit */
    REBUILT_ROWS = 256
};

/* Of a panel, each is the largest over the lines that are not all zero. Logarithms are to base 2.
 */
enum {
    SPREAD,    /* log norm - log largest + SHORTFALL / depth */
    SHORTFALL, /* the sum of log largest - log element, over the elements that are not zero */
    ZEROS,
    HEIGHT,  /* log norm; infinite with Inf, NaN or a subnormal, or beyond WIDEST_EXPONENT */
    LOWNESS, /* -log norm */
    TRAITS
};

enum { FIRST_NORM_UNIT = PARTNERS + 2 * TRAITS }; /* of conclude_trial */

/* Of some elements of a line. Magnitudes are the high words of the doubles. */
typedef struct {
    double squares; /* relative to the exponent of `largest` */
    int64_t magnitudes;
    int32_t largest, smallest, nonzeros;
} line_tally;

typedef struct {
    panel_lines lines;
    int64_t parts;       /* that each line is tallied in */
    line_tally *tallies; /* by part and line */
    double *norms;       /* 1 for a line of zeros */
    double *traits;      /* of each bundle of lines */
    double *samples;     /* by depth and sampled line, with norms from 1 to 2 */
    double *sample_norms;
} panel_survey;

/* Of a stretch of one sampled pair's dot product. */
typedef struct {
    double total, absolute;
    double steps, sums, squared_sums; /* over the partial sums that are rounded */
    double errors[MODULI_CHOICES];    /* from converting the lines */
} stretch;

typedef struct {
    double norms[2];
    double absolute;     /* the pair's entry of |A||B| */
    double squared_sums; /* of all that a native product would round */
    double errors[MODULI_CHOICES];
} tried_pair;

/* What the guard decides on. */
typedef struct {
    double traits[2][TRAITS];
    tried_pair pairs[TRIAL_PAIRS];
} evidence;

typedef struct {
    panel_survey panels[2];
    double longest_lines[MODULI_CHOICES];
    int64_t stretch_length, stretch_count;
    bool sums_apart;    /* the native product may sum each stretch from zero */
    stretch *stretches; /* by stretch and pair */
    evidence *found;
    double *norms; /* of both panels' lines, in turn */
} trial;

/* A plane for each modulus, in which each line is `pitch` bytes. */
typedef struct {
    int8_t *data;
    int64_t pitch, plane;
} residues;

typedef struct {
    moduli set;
    panel_lines lines;
    const double *norms;
    residues out;
    int64_t line_units, depth_units;
} conversion;

/* For each modulus, the dot products of some lines of a, which are adjacent, with some of b. */
typedef struct {
    int32_t *data;
    int64_t rows, columns, pitch;
} residue_sums;

typedef struct {
    moduli set;
    residue_sums sums;
    const double *row_norms, *column_norms;
    double alpha, beta;
    double *c;
    int64_t row_step, column_step;
    int64_t row_units;
} rebuilding;

extern const team_kernel tally_parts_kernel, sum_up_lines_kernel, take_samples_kernel,
    try_stretches_kernel, conclude_trial_kernel, forgo_trial_kernel, convert_lines_kernel,
    rebuild_entries_kernel;

#endif
