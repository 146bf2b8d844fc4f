/* A Poisson problem as plain numbers. Fields are dense and row-major, whatever a solver is given.
 */
#ifndef TESTS_POISSON_EQUATION_H
#define TESTS_POISSON_EQUATION_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t shape[3]; /* with two lengths in 2-D */
    char boundaries[16];
    double spacing[3], shift;
    double constants[3][2];
    /* Each may be NULL, and is freed with the equation. */
    double *widths, *coefficient, *mask, *face_values[3][2];
    bool first_axis_fastest;
    /* equation_start() sets these. */
    int rank;
    double *f;
    int64_t cells;
    uint64_t seed;
} equation;

typedef struct {
    int64_t at[3];
} position;

enum { LETTER_PAIRS = 5 };

/* Completes an outline, with white noise for f. */
equation equation_start(equation outline);
void equation_free(equation *problem);

/* Seeded numbers between the bounds that f32 holds exactly. */
double *equation_noise(equation *problem, int64_t count, double low, double high);

/* The digits of `choice` in base LETTER_PAIRS pick each axis's letters. */
void equation_choose_boundaries(equation *problem, int choice);
/* Over LETTER_PAIRS turns, each axis has each pair of letters. */
void equation_rotate_boundaries(equation *problem, int turn);

/* These add noise. Constants go on every face that is not periodic, and datasets on those of them
 * whose bit 2 axis + side is set. */
void equation_add_face_values(equation *problem, unsigned datasets);
void equation_add_widths(equation *problem);
void equation_add_coefficient(equation *problem);

/* Puts NaN in f and the coefficient outside, since a solver must ignore them there. */
void equation_add_mask(equation *problem, bool (*is_inside)(position));

bool equation_has_cell(const equation *problem, int64_t cell);
char equation_letter(const equation *problem, int axis, int side);
int equation_slowest_axis(const equation *problem);
double equation_width(const equation *problem, int axis, int64_t index);
position equation_position(const equation *problem, int64_t cell);
int64_t equation_cell(const equation *problem, position place);
/* The place's index in a dataset on either face of `axis`. */
int64_t equation_face_cell(const equation *problem, int axis, position place);

#endif
