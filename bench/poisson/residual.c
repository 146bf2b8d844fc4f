#include "residual.h"

#include <math.h>
#include <stddef.h>

/* What lies beyond one face of each of some cells. */
typedef struct {
    int64_t offset; /* in memory */
    double sign;    /* a ghost is the cell itself, or minus that */
} neighbour;

typedef struct {
    const double *u, *k; /* k is NULL where it is 1 */
    double residual[RUN];
    double conductance[RUN]; /* summed over the faces, if there is a k */
    bool is_fixed;           /* by a Dirichlet face */
} run_balance;

static neighbour find_neighbour(const poisson_claim *claim, int axis, int side, int64_t index) {
    const sluice_extent *grid = &claim->u->extent;
    int64_t last = extent_edge(grid, axis) - 1, step = side ? 1 : -1;
    for (int faster = axis + 1; faster < AXIS_COUNT; faster++)
        step *= extent_edge(grid, faster);
    if (index != (side ? last : 0))
        return (neighbour){step, 1};
    char letter = claim->boundaries[3 * extent_axis(grid, axis) + side];
    return (neighbour){letter == 'p' ? -step * last : 0, letter == 'd' ? -1 : 1};
}

/* For `cells` cells of the run from `from` on, which all have the same kind of neighbour. */
static void add_fluxes(const poisson_claim *claim, const grid_run *run, int64_t from, int64_t cells,
                       neighbour other, run_balance *sums) {
    double spare_u[RUN], spare_k[RUN];
    int64_t first = run->first + from + other.offset;
    const double *u = sums->u + from, *other_u = field_read(claim->u, first, cells, spare_u);
    double *residual = sums->residual + from;
    if (!sums->k) {
        for (int64_t i = 0; i < cells; i++)
            residual[i] -= other.sign * other_u[i] - u[i];
        sums->is_fixed |= other.sign < 0;
        return;
    }
    const double *k = sums->k + from, *other_k = field_read(claim->medium, first, cells, spare_k);
    for (int64_t i = 0; i < cells; i++)
        if (k[i] != 0) {
            double face = 2 * k[i] * other_k[i] / (k[i] + other_k[i]);
            residual[i] -= face * (other.sign * other_u[i] - u[i]);
            sums->conductance[from + i] += face;
            sums->is_fixed |= other.sign < 0;
        }
}

static void add_all_fluxes(const poisson_claim *claim, const grid_run *run, run_balance *sums) {
    for (int side = 0; side < 2; side++) {
        for (int axis = SLOW; axis < FAST; axis++)
            if (extent_axis(&claim->u->extent, axis) >= 0)
                add_fluxes(claim, run, 0, run->cells,
                           find_neighbour(claim, axis, side, run->at[axis]), sums);
        /* Along the run, only its end can be at a wall. */
        int64_t end = side ? run->cells - 1 : 0;
        add_fluxes(claim, run, !side, run->cells - 1, (neighbour){side ? 1 : -1, 1}, sums);
        add_fluxes(claim, run, end, 1, find_neighbour(claim, FAST, side, run->at[FAST] + end),
                   sums);
    }
}

sluice_status residual_check(const poisson_claim *claim, double *residual) {
    const sluice_extent *grid = &claim->u->extent;
    double r2 = 0, f2 = 0, u2 = 0, scaled_u2 = 0, u_sum = 0;
    int64_t runs = extent_run_count(grid), strays = 0;
    bool is_fixed = false;
#pragma omp parallel for schedule(static) reduction(+ : r2, f2, u2, scaled_u2, u_sum, strays) reduction(|| : is_fixed)
    for (int64_t index = 0; index < runs; index++) {
        const grid_run run = extent_run(grid, index);
        double spare_f[RUN], spare_u[RUN], spare_k[RUN];
        const double *f = field_read(claim->f, run.first, run.cells, spare_f);
        run_balance sums;
        sums.u = field_read(claim->u, run.first, run.cells, spare_u);
        sums.k = claim->medium->extent.rank
                     ? field_read(claim->medium, run.first, run.cells, spare_k)
                     : NULL;
        sums.is_fixed = false;
        for (int64_t i = 0; i < run.cells; i++) {
            sums.residual[i] = f[i];
            sums.conductance[i] = sums.k ? 0 : 2 * grid->rank;
        }
        add_all_fluxes(claim, &run, &sums);
#pragma omp simd reduction(+ : r2, f2, u2, scaled_u2, u_sum)
        for (int64_t i = 0; i < run.cells; i++) {
            double u = sums.u[i], scaled_u = 2 * sums.conductance[i] * u;
            r2 += sums.residual[i] * sums.residual[i];
            f2 += f[i] * f[i];
            u2 += u * u;
            scaled_u2 += scaled_u * scaled_u;
            u_sum += u;
        }
        for (int64_t i = 0; sums.k && i < run.cells; i++)
            strays += sums.k[i] == 0 && sums.u[i] != 0;
        is_fixed = is_fixed || sums.is_fixed;
    }
    double epsilon = extent_epsilon(grid);
    double limit = claim->tolerance * sqrt(f2) + claim->roundings * epsilon * sqrt(scaled_u2);
    *residual = sqrt(r2 / f2);
    if (strays > 0)
        return sluice_fail(SLUICE_ERROR_DEVICE,
                           "wrong result: u is not 0 in %lld cells outside the mask",
                           (long long)strays);
    if (!(sqrt(r2) <= limit) || !isfinite(limit))
        return sluice_fail(SLUICE_ERROR_DEVICE,
                           "wrong result: the residual is %.1e, and may be %.1e", *residual,
                           limit / sqrt(f2));
    double relative_mean = u_sum / sqrt(u2 * (double)extent_cells(grid));
    if (!is_fixed && fabs(relative_mean) > sqrt(epsilon))
        return sluice_fail(SLUICE_ERROR_DEVICE,
                           "wrong result: the mean of u is %.1e of its size, and not 0",
                           relative_mean);
    return SLUICE_OK;
}
