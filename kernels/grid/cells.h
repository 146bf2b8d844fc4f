/* For the headers that hold element arithmetic, which is written once for the CPU and the card and
 * for both precisions. Such a header defines
 *
 *     ELEMENTAL tally NAME(const frame *tiles, const PARAMETERS *given, spot at)
 *
 * and then says CELL_KERNEL(NAME, PARAMETERS, WALK). A folder's on_host.c includes host_loop.h and
 * those headers, its on_card.cu includes card_loop.h and the same, and they give NAME_kernel. */
#ifndef GRID_CELLS_H
#define GRID_CELLS_H

#include "frame.h"

#include <math.h>

#if REAL_BITS == 32
typedef float real;
#define IN_THIS_PRECISION(name) name##_f32
#else
typedef double real;
#define IN_THIS_PRECISION(name) name##_f64
#endif

/* READ_ONLY loads what no cell of this task writes, which lets a card load it early. PREFETCH
 * starts a card on what a later cell of the column will load.
 *
 * A kernel with a loop of its own in each cell cannot be vectorised along the row from outside. It
 * takes LANES cells at a time, from each that is a multiple of LANES, and has FOR_LANES innermost.
 */
#ifdef __CUDACC__
#define READ_ONLY(pointer) __ldg(pointer)
#define PREFETCH(pointer) asm volatile("prefetch.global.L2 [%0];" : : "l"(pointer))
enum { LANES = 1 };
#else
#define READ_ONLY(pointer) (*(pointer))
#define PREFETCH(pointer) (void)(pointer)
enum { LANES = 64 };
#endif
// NOLINTNEXTLINE(bugprone-macro-parentheses): the first argument is a name to declare
#define FOR_LANES(lane, count) for (int lane = 0; lane < (LANES == 1 ? 1 : (count)); lane++)

ELEMENTAL tally tally_of(double first, double second, double third, double fourth) {
    tally made = {first, second, third, fourth};
    return made;
}

ELEMENTAL tally no_tally(void) {
    return tally_of(0, 0, 0, 0);
}

/* For a view whose cells are adjacent along X. */
ELEMENTAL real *row_of(const view *tile, int64_t z, int64_t y) {
    return (real *)tile->data + offset_in(tile, z, y, 0);
}

ELEMENTAL real *cell_of(const view *tile, spot at) {
    return row_of(tile, at.z, at.y) + at.x;
}

/* Of a normal number, to an ulp or two. A card's division has a branch that no load can pass. */
ELEMENTAL double reciprocal(double value) {
#ifdef __CUDACC__
    double guess;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(value));
    double error = fma(-value, guess, 1.0);
    return fma(fma(error, error, error), guess, guess);
#else
    return 1 / value;
#endif
}

ELEMENTAL real real_reciprocal(real value) {
#if REAL_BITS == 64
    return reciprocal(value);
#elif defined(__CUDACC__)
    return __fdividef(1, value);
#else
    return 1 / value;
#endif
}

ELEMENTAL void add_atomically(double *sum, double term) {
#ifdef __CUDACC__
    atomicAdd(sum, term);
#else
#pragma omp atomic
    *sum += term;
#endif
}

#endif
