/* The kernels of the direct solver: their views and parameters. */
#ifndef POISSON_DIRECT_KERNELS_H
#define POISSON_DIRECT_KERNELS_H

#include <grid/kernel.h>

/* Every pair of boundaries is served by a real FFT of a signal: the cells in another order. */
typedef struct {
    int64_t length, period; /* of the axis, and of the signal */
    /* Where these columns start in MODE_TABLES, in bytes. */
    int64_t cells_of_samples, samples_of_cells; /* signed_index */
    int64_t frequencies;                        /* up to half of the period */
} basis;

typedef struct {
    int32_t index;
    float sign;
} signed_index;

/* Times its twiddle, it holds a mode and, negated in its imaginary part, a partner. */
typedef struct {
    double twiddle_re, twiddle_im;
    int32_t mode, partner;
    int32_t opposite; /* the negative frequency; if that is itself, there is no partner */
    float weight, partner_weight; /* 0 where that part is always 0, and else 1 */
} frequency;

typedef struct {
    basis y, x;
} plane_basis;

enum { SPECTRUM, MODE_TABLES, CELLS, SIGNAL, FREQUENCIES };

ELEMENTAL const void *mode_column(const frame *tiles, int64_t offset) {
    return (const char *)tiles->at[MODE_TABLES].data + offset;
}

/* Of the elimination along Z. A state is kept for each block of planes: the first of a slab is an
 * ENTRY and the others are CHECKPOINTS. */
enum { ENTRY = CELLS, CHECKPOINTS, EXIT, RUNNING, MEAN_LINE, PORTS };
enum { BLOCK_PLANES = 16 };

/* The layers of a plane of states, and the planes of RUNNING. Those after the first two are for a
 * Z with a border only. */
enum { STATE_GROUND, STATE_LOAD, STATE_BORDER };
enum { RUNNING_NEXT, RUNNING_ENERGY, RUNNING_GROUND, RUNNING_LOAD };

/* The columns are f64, and start at these bytes of MODE_TABLES. */
typedef struct {
    int64_t y_eigenvalues, x_eigenvalues;
    int64_t widths, links, walls; /* along Z; a link leads to the next plane */
    int64_t plane_count;
    double border; /* the link to the first plane: from the last, or from a slab's low face */
    double shift, scale;
    bool singular;
} lines;

/* A rank's slab, for one mode, once its planes are removed: a link between its two faces, and what
 * it leaves at each. PORTS holds one for each mode, and later their values. */
typedef struct {
    double ground, load;
} port;

typedef struct {
    port low, high;
    double link;
} two_port;

typedef struct {
    double low, high; /* u on the faces */
} port_values;

C_LINKAGE const kernel gather_kernel, scatter_kernel, separate_kernel, combine_kernel,
    eliminate_kernel, substitute_kernel, energy_kernel, mean_line_kernel, offer_ports_kernel,
    accept_ports_kernel;

#endif
