/* The kernels that work on cells: their views and parameters. */
#ifndef POISSON_STENCIL_KERNELS_H
#define POISSON_STENCIL_KERNELS_H

#include <grid/kernel.h>

enum {
    FIELD,
    BELOW,
    ABOVE,
    SOURCE,
    RESULT,
    FACES,
    TABLES,
    COARSE,
    OTHER,
    PARTS,
    /* Kernels that have no use for COARSE and OTHER have these in their place. */
    LABELS = COARSE,
    PART_OF_LABEL = OTHER,
    FACE_VALUES = COARSE /* six of them */
};

/* Where an axis's columns start in TABLES, in bytes. A cell's link is one over its width and the
 * distance to the next centre or to a Dirichlet wall; it is 0 at a Neumann wall. */
typedef struct {
    int64_t length;
    int64_t low_links, high_links, widths; /* real; widths are relative to the mean */
    int64_t parents, first_children;       /* int32_t: to the next coarser level, and from it */
} axis_table;

typedef struct {
    axis_table axes[GRID_AXES];
    bool periodic[GRID_AXES];
    double shift;
    double factor, next_factor; /* such as the weights of one or two smoothing steps */
    double mean;                /* to take off SOURCE */
} stencil;

/* A plane of FACES stacks these, each with a row for each of the grid's and one more column. They
 * hold k, which is 0 behind a mask's wall, and the share of a cell that is inside the mask. The
 * last has one more row. */
enum { LOW_Z_FACES, HIGH_Z_FACES, VOLUMES, X_FACES, Y_FACES, FACE_LAYERS };

typedef enum { NOT_FINITE, NOT_POSITIVE, NOT_A_NUMBER, TOO_SMALL } fault;

#define LEAST_TO_SQUARE 1e-120

/* Of arrays as the caller gave them: FIELD, and the mask in OTHER. */
typedef struct {
    sluice_type field_type, mask_type;
    fault sought;
    double limit; /* cells from this one on, in the frame's order, are passed over */
} inspection;

typedef struct {
    sluice_type from, to; /* f32 or f64 */
} copying;

typedef struct {
    sluice_type type; /* of f and of the faces' values */
    double offset;    /* to take off f */
    int64_t plane_count;
    double constants[GRID_AXES][2];
    double factors[GRID_AXES][2]; /* of a face's value, in the cell beside it */
    bool is_flat;                 /* a 2-D grid, whose faces are 1-D */
} boundary_terms;

/* A row of PARTS. The sum has two terms, each on a fixed grid, so that its order does not matter.
 */
enum { SUM_HIGH, SUM_LOW, SUM_OF_SQUARES, PART_COLUMNS, PART_MEAN = SUM_HIGH };

typedef struct {
    int64_t widths;       /* of Z, in TABLES */
    double high_rounding; /* adding and taking away these rounds to the grids */
    double low_rounding;
} part_summing;

/* What residuals add up: the squares of these. */
typedef struct {
    double residual, scaled_field /* the diagonal times u */, field, source;
} residual_sums;

static inline residual_sums residual_sums_of(tally sums) {
    residual_sums named = {sums.first, sums.second, sums.third, sums.fourth};
    return named;
}

/* Pairs are for uniform k and for FACES. */
#define DECLARE_PAIR(name) C_LINKAGE const kernel name##_uniform_kernel, name##_varying_kernel
DECLARE_PAIR(start);
DECLARE_PAIR(smooth);
DECLARE_PAIR(restrict);
DECLARE_PAIR(measure_and_restrict);
DECLARE_PAIR(residual);
DECLARE_PAIR(multiply);
C_LINKAGE const kernel prolong_kernel, measure_and_prolong_kernel, advance_kernel, square_kernel,
    copy_kernel, conductivity_kernel, faces_kernel, coarse_faces_kernel, boundary_kernel,
    sum_parts_kernel, centre_kernel, locate_kernel;

/* Two smoothing steps with uniform k on a whole level, from 0 if there is no FIELD. */
C_LINKAGE card_launch smooth_twice_on_card_f64, smooth_twice_on_card_f32;

#endif
