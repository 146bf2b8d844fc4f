/* The kernels of the direct solver: their views and parameters. */
#ifndef POISSON_DIRECT_KERNELS_H
#define POISSON_DIRECT_KERNELS_H

#include <grid/kernel.h>

/* Every pair of boundaries is served by a real FFT of the cells in another order.
 *
 *   pp      as they are
 *   nn      the even cells and then the odd ones backwards, which gives a cosine transform
 *   dd      the same with every other sign changed
 *   nd, dn  as nn, after the axis is doubled by an odd mirror at its Dirichlet wall */
typedef struct {
    int64_t length, period; /* of the axis, and of its FFT */
    bool periodic, alternates, is_mirrored, is_reversed;
    int64_t twiddles; /* in MODE_TABLES, in bytes: f64 cosine and sine of each frequency */
} basis;

typedef struct {
    basis y, x;
} plane_basis;

enum { SPECTRUM, MODE_TABLES, CELLS, SIGNAL, FREQUENCIES };

/* Of the elimination along Z. A state is kept for each block of planes: the first of a slab is an
 * ENTRY and the others are CHECKPOINTS. */
enum { ENTRY = CELLS, CHECKPOINTS, EXIT, RUNNING, MEAN_LINE };
enum { BLOCK_PLANES = 16 };

/* The layers of a plane of states, and the planes of RUNNING. Those after the first two are for a
 * periodic Z only. */
enum { STATE_GROUND, STATE_LOAD, STATE_BORDER };
enum { RUNNING_NEXT, RUNNING_ENERGY, RUNNING_GROUND, RUNNING_LOAD };

/* The columns are f64, and start at these bytes of MODE_TABLES. */
typedef struct {
    int64_t y_eigenvalues, x_eigenvalues;
    int64_t widths, links, walls; /* along Z; a link leads to the next plane */
    int64_t plane_count;
    double border; /* the link from the last plane to the first */
    double shift, scale;
    bool singular;
} lines;

C_LINKAGE const kernel gather_kernel, scatter_kernel, separate_kernel, combine_kernel,
    eliminate_kernel, substitute_kernel, energy_kernel, mean_line_kernel;

#endif
