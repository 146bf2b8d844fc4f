/* u is noise that any rank can compute anywhere, and f is its Laplacian. So a slab is made and
 * checked with no word from its neighbours. */
#include "counted.h"
#include "kind.h"
#include "random.h"

#include <float.h>
#include <out_of_memory.h>
#include <sluice/poisson.h>
#include <stdlib.h>

enum { NUMBERS_A_MODE = 7 };

static double own_bytes(problem_size size, int count) {
    return 2 * sizeof(double) * product_of_edges(size) / count;
}

/* No slab moves. For each mode of a plane, ranks trade a few numbers that join their slabs. */
static traffic moved(problem_size size, int count) {
    double grid = sizeof(double) * product_of_edges(size);
    if (count == 1)
        return (traffic){.up = grid, .down = grid};
    double plane = grid / (double)size.edges[0], line = sizeof(double) * (double)size.edges[0];
    double sent = NUMBERS_A_MODE * plane * (count - 1) + line * count;
    return (traffic){.sent = sent,
                     .up = grid + 2 * plane * count,
                     .down = grid + (NUMBERS_A_MODE - 2) * plane * count,
                     .received = sent / count,
                     .messages = 2.0 * (count - 1)};
}

typedef struct {
    const int64_t *edges;
    sluice_portion slab;
    double *f, *u;
    sluice_poisson *plan;
} solving;

/* One cell past a wall it is the ghost: Dirichlet on the slowest axis, and Neumann on the others.
 */
static inline double exact(const int64_t *edges, int64_t z, int64_t y, int64_t x) {
    int64_t inner_z = most(0, least(z, edges[0] - 1)), inner_y = most(0, least(y, edges[1] - 1));
    int64_t cell = (inner_z * edges[1] + inner_y) * edges[2] + most(0, least(x, edges[2] - 1));
    return z == inner_z ? random_real(cell) : -random_real(cell);
}

static void fill_source(const solving *job) {
    const int64_t *edges = job->edges;
#pragma omp parallel for schedule(static)
    for (int64_t row = 0; row < job->slab.count * edges[1]; row++) {
        int64_t z = job->slab.first + row / edges[1], y = row % edges[1];
        for (int64_t x = 0; x < edges[2]; x++)
            job->f[row * edges[2] + x] = exact(edges, z - 1, y, x) + exact(edges, z + 1, y, x) +
                                         exact(edges, z, y - 1, x) + exact(edges, z, y + 1, x) +
                                         exact(edges, z, y, x - 1) + exact(edges, z, y, x + 1) -
                                         6 * exact(edges, z, y, x);
    }
}

static sluice_status solve(void *self) {
    const solving *job = self;
    return sluice_poisson_solve(job->plan, job->f, NULL, job->u, NULL, NULL, NULL);
}

/* Also wipes u, so that no call passes on an earlier one's result. */
static sluice_status verify(void *self, double *error) {
    const solving *job = self;
    int64_t plane = job->edges[1] * job->edges[2];
    double worst = 0;
#pragma omp parallel for schedule(static) reduction(max : worst)
    for (int64_t cell = 0; cell < job->slab.count * plane; cell++) {
        double off = fabs(job->u[cell] - random_real(job->slab.first * plane + cell));
        worst = isnan(off) ? INFINITY : off > worst ? off : worst;
        job->u[cell] = NAN;
    }
    *error = fmax(*error, worst);
    double tolerance = 64 * DBL_EPSILON * (16 + pow((double)job->edges[0], 2));
    if (worst > tolerance)
        return sluice_fail(SLUICE_ERROR_DEVICE,
                           "wrong result: u is off by %.1e, and rounding explains %.1e", worst,
                           tolerance);
    return SLUICE_OK;
}

static sluice_status prepare_and_time(const trial *run, solving *job, json_t *row) {
    const int64_t *edges = job->edges;
    int64_t cells = job->slab.count * edges[1] * edges[2];
    job->f = malloc((cells + 1) * sizeof *job->f);
    job->u = malloc((cells + 1) * sizeof *job->u);
    if (!job->f || !job->u)
        return out_of_memory();
    fill_source(job);
    const sluice_poisson_problem problem = {.grid = {SLUICE_F64, 3, {edges[0], edges[1], edges[2]}},
                                            .boundaries = "dd,nn,nn",
                                            .ranks = run->ranks,
                                            .slab = job->slab};
    SLUICE_TRY(sluice_poisson_create(run->context, &problem, &job->plan));
    return time_counted(run, solve, verify, job, row);
}

static sluice_status measure(const trial *run, json_t *row) {
    solving job = {.edges = run->size.edges,
                   .slab = sluice_portion_of(run->size.edges[0], 1, sluice_ranks_count(run->ranks),
                                             sluice_ranks_index(run->ranks))};
    sluice_status status = prepare_and_time(run, &job, row);
    sluice_poisson_destroy(job.plan);
    free(job.f);
    free(job.u);
    return status;
}

const scaled_kind scaled_poisson = {.name = "poisson",
                                    .what = "the direct solver in f64, from and to the host",
                                    .unit = "cell",
                                    .with_card = {3, {512, 512, 512}},
                                    .without_card = {3, {128, 128, 128}},
                                    .grow = grow_evenly,
                                    .work = product_of_edges,
                                    .bytes = own_bytes,
                                    .traffic = moved,
                                    .measure = measure};
