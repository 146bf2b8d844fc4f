/* The kernels of a check, and what they hand on. Both gcc and nvcc compile this.
 *
 * A patch is BAND x BAND entries of a block. With a random vector w, its sum w' C w must equal
 * (w' A) (B w). Each factor of that belongs to one panel, and so serves many blocks. */
#ifndef SLUICE_VERIFY_STEPS_H
#define SLUICE_VERIFY_STEPS_H

#include <teams/teams.h>

enum {
    BAND = 32,         /* lines that are summed into one */
    LEAST_WEIGHT = 256 /* weights are whole, so that subnormals stay exact, and below twice this */
};

/* The rows of a tile, or its columns. Steps are in elements. */
typedef struct {
    const void *data;
    sluice_type type;
    int64_t count, length;
    int64_t line_step, step;
} tile_lines;

/* A panel's sketch has a row for each band of lines: the weighted sums of their magnitudes, then
 * those of their real parts, and then those of any imaginary parts. */
typedef struct {
    tile_lines lines;
    int64_t bands, stretches; /* of BAND lines, and of BAND places along them */
    double *sketch;
} sketching;

/* What the sketches' rows give, as dot products: row-major, with those of a as the rows. */
typedef struct {
    const double *magnitudes, *parts;
    int64_t bands[2];
    double imaginary_signs[2]; /* -1 for a conjugated factor */
} expectation;

typedef struct {
    tile_lines lines; /* of the product, each with adjacent elements unless there is only one */
    bool lines_are_columns;
    expectation expected;
    sluice_scalar alpha;
    /* Rounding can put a patch off by possible * magnitude + absolute, and seldom does by more than
     * likely * magnitude + absolute. From a magnitude of `ceiling`, it may overflow. */
    double possible, likely, absolute, ceiling;
    int64_t *verdict;
} judging;

/* What a patch adds to a verdict. */
static const int64_t suspect_patch = 1, wrong_patch = INT64_C(1) << 32;

/* to = beta to + from */
typedef struct {
    tile_lines from;
    void *to;
    int64_t line_step, step;
    int64_t pieces; /* of a line */
    sluice_scalar beta;
} adding;

enum { ADDED_AT_ONCE = 512 };

extern const team_kernel sketch_panel_kernel, judge_patches_kernel, add_product_kernel;

#endif
