/* div(k grad u) - S u = f at the cell centres of a 2-D or 3-D grid, with the second-order stencil.
 * Plan once and solve many times. Link with libsluice_grids. */
#ifndef SLUICE_POISSON_H
#define SLUICE_POISSON_H

#include <sluice/ranks.h>

typedef enum {
    SLUICE_POISSON_AUTO, /* direct, unless there is a coefficient or a mask */
    SLUICE_POISSON_FFT,
    SLUICE_POISSON_MULTIGRID
} sluice_poisson_method;

/* What is zero or NULL takes its default. Lists and messages follow the order of the grid's axes.
 * The library keeps no pointer or array from here, but the ranks. */
typedef struct {
    sluice_extent grid; /* f32 or f64, with 2 or 3 axes */
    /* The first axis is the fastest in memory, as in Fortran, and not the last. An array that is
     * laid out otherwise still works, through a copy. */
    bool first_axis_fastest;
    /* Two letters an axis, low face then high, such as "pp,dn,nn": p is periodic, d Dirichlet and
     * n Neumann. Required. */
    const char *boundaries;
    double spacing[3];    /* 1 by default */
    const double *widths; /* of each cell along the slowest axis, in place of its spacing */
    double shift;         /* S, which is not negative */
    /* k, of the grid's extent, and positive. A face takes the harmonic mean of its two cells. */
    sluice_array *coefficient;
    /* Of the grid's shape and any real type. Cells where it is 0 lie behind no-flux walls: their f
     * and k are ignored, and their u is 0. */
    sluice_array *mask;
    sluice_poisson_method method;
    /* With ranks, which must outlive the plan, creating and solving are collective, and only the
     * direct solver runs on more than one. Every rank gives the same problem and options, for the
     * whole grid, but its own `slab`: planes across the slowest axis. The slabs follow each other
     * in the order of the ranks, and may be uneven or empty. f, u and the values on the other axes'
     * faces then have the slab's shape, and an empty slab's are ignored, as are the values on a
     * face that the slab does not touch. All get the same status and outcome. */
    sluice_ranks *ranks;
    sluice_portion slab;
} sluice_poisson_problem;

/* On a Dirichlet face, u there. On a Neumann face, the derivative of u along the outward normal. */
typedef struct {
    double constant;
    sluice_array *values; /* in its place: the grid's type and shape, less the face's own axis */
} sluice_face_value;

/* All zeros, or a NULL pointer, is the default. */
typedef struct {
    sluice_face_value faces[3][2]; /* for each axis, low then high */
    /* On the 2-norm of the residual over that of f; missing it is SLUICE_ERROR_CONVERGENCE. By
     * default, iteration stops at 1e-10 or at what rounding allows, once u has settled. */
    double tolerance;
    int64_t max_cycles; /* 2000 by default */
    /* Where u is only defined up to a constant, f must balance the boundary's flux. Without this,
     * an imbalance beyond rounding is refused. */
    bool remove_mean;
    bool has_guess;         /* multigrid starts from u */
    bool measures_residual; /* also for the direct solver, as a tolerance does */
    /* Called on the solving thread with each relative residual of multigrid; cycle 0 is the start.
     */
    void (*on_cycle)(void *data, int64_t cycle, double residual);
    void *data;
} sluice_poisson_options;

typedef struct {
    sluice_poisson_method method; /* FFT or multigrid */
    bool conjugate_gradients;     /* ran around the cycles */
    bool stopped_at_rounding;     /* and not at the tolerance */
    int64_t cycles;
    double residual;        /* of u as it is returned, relative to f; NaN if it was not measured */
    int64_t singular_parts; /* connected parts on which u was given a zero mean */
    double removed_mean;    /* from f: the largest in magnitude over those parts */
} sluice_poisson_outcome;

/* One thread uses a plan at a time. Its work arrays count against the context's budgets. */
typedef struct sluice_poisson sluice_poisson;

SLUICE_API sluice_status sluice_poisson_create(sluice_context *context,
                                               const sluice_poisson_problem *problem,
                                               sluice_poisson **plan);

/* Before its context. NULL is fine. */
SLUICE_API void sluice_poisson_destroy(sluice_poisson *plan);

/* f and u are in host or card memory, and do not overlap. Each points to its first cell, and its
 * strides, in elements, step over any ghost cells, which are not touched. NULL strides mean dense
 * in the plan's order. `outcome` may be NULL; it is also filled when the iteration does not
 * converge, and u is then the last iterate. After any other failure u is unspecified. */
SLUICE_API sluice_status sluice_poisson_solve(sluice_poisson *plan, const void *f,
                                              const int64_t *f_strides, void *u,
                                              const int64_t *u_strides,
                                              const sluice_poisson_options *options,
                                              sluice_poisson_outcome *outcome);

/* The same on arrays of the grid's extent, such as files. Returns once u has been flushed. */
SLUICE_API sluice_status sluice_poisson_solve_arrays(sluice_poisson *plan, sluice_array *f,
                                                     sluice_array *u,
                                                     const sluice_poisson_options *options,
                                                     sluice_poisson_outcome *outcome);

#endif
