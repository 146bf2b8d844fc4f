/* A solver on the asynchronous API: block conjugate gradients for A X = B, where A is symmetric and
 * positive definite. A goes to the card once, the blocks of vectors never leave it, and the host
 * sees only the residuals' norms. */
#include "example.h"

#include <math.h>

enum { MOST_ITERATIONS = 500 };
static const double tolerance = 1e-10;
static const sluice_scalar one = {1, 0}, minus_one = {-1, 0}, zero = {0, 0};

typedef struct {
    sluice_sequence *sequence;
    sluice_array *a, *b, *x;
    sluice_array *r, *p, *q; /* residuals, search directions, and A P */
    sluice_array *curvature; /* the Cholesky factor of P' A P */
    sluice_array *step;
    sluice_array *gram; /* R' R */
    sluice_array *info;
} solver;

static sluice_array *wrap(sluice_context *context, const double *values, int64_t rows,
                          int64_t columns, sluice_access access) {
    sluice_array *array = NULL;
    check(sluice_array_wrap(context, &(sluice_extent){SLUICE_F64, 2, {rows, columns}}, values, NULL,
                            access, &array));
    return array;
}

static sluice_array *scratch(sluice_context *context, sluice_extent extent) {
    sluice_array *array = NULL;
    check(sluice_array_scratch(context, &extent, &array));
    return array;
}

/* C = alpha A B + beta C. A call that fails fails its sequence, so it is checked later. */
static void multiply(solver *s, sluice_scalar alpha, sluice_array *a, sluice_array *b,
                     sluice_scalar beta, sluice_array *c) {
    sluice_gemm_async(s->sequence, SLUICE_NO_TRANS, SLUICE_NO_TRANS, alpha, a, b, beta, c);
}

/* C = A' B */
static void inner_products(solver *s, sluice_array *a, sluice_array *b, sluice_array *c) {
    sluice_gemm_async(s->sequence, SLUICE_TRANS, SLUICE_NO_TRANS, one, a, b, zero, c);
}

/* step = inverse(P' A P) V' R */
static void find_step(solver *s, sluice_array *v) {
    inner_products(s, v, s->r, s->step);
    sluice_potrs_async(s->sequence, SLUICE_LOWER, s->curvature, s->step);
}

static void submit_iteration(solver *s, bool first) {
    multiply(s, one, s->a, s->p, zero, s->q);
    inner_products(s, s->p, s->q, s->curvature);
    sluice_potrf_async(s->sequence, SLUICE_LOWER, s->curvature, s->info);

    find_step(s, s->p);
    multiply(s, one, s->p, s->step, first ? zero : one, s->x);
    multiply(s, minus_one, s->q, s->step, one, s->r);
    inner_products(s, s->r, s->r, s->gram);

    /* The next directions are R made conjugate to P. They take the place of Q. */
    find_step(s, s->q);
    sluice_array *next = s->q;
    sluice_copy_async(s->sequence, SLUICE_NO_TRANS, s->r, next);
    multiply(s, minus_one, s->p, s->step, one, next);
    s->q = s->p;
    s->p = next;
}

/* Waits only for the tasks that write the array. */
static sluice_hold *acquire(solver *s, sluice_array *array, sluice_tile *tile) {
    sluice_hold *hold = NULL;
    check(sluice_sequence_report(s->sequence, SLUICE_OK)); /* the status so far */
    check(sluice_array_acquire(array, NULL, SLUICE_READ, tile, &hold));
    return hold;
}

/* The Frobenius norm of R. */
static double residual_norm(solver *s) {
    sluice_tile tile;
    sluice_hold *hold = acquire(s, s->gram, &tile);
    double trace = 0;
    for (int64_t i = 0; i < tile.shape[0]; i++)
        trace += ((const double *)tile.data)[i * (tile.strides[0] + tile.strides[1])];
    sluice_array_release(hold);
    return sqrt(trace);
}

static void check_factor(solver *s) {
    sluice_tile tile;
    sluice_hold *hold = acquire(s, s->info, &tile);
    int64_t info = *(const int64_t *)tile.data;
    sluice_array_release(hold);
    if (info != 0)
        check(sluice_fail(SLUICE_ERROR_SINGULAR,
                          "the search directions became dependent: use fewer columns"));
}

/* The matrices are row-major. Returns the number of iterations. */
static int solve(sluice_context *context, int64_t n, int64_t columns, const double *a,
                 const double *b, double *x) {
    sluice_extent tall = {SLUICE_F64, 2, {n, columns}}, small = {SLUICE_F64, 2, {columns, columns}};
    solver s = {.a = wrap(context, a, n, n, SLUICE_READ),
                .b = wrap(context, b, n, columns, SLUICE_READ),
                .x = wrap(context, x, n, columns, SLUICE_READ_WRITE),
                .r = scratch(context, tall),
                .p = scratch(context, tall),
                .q = scratch(context, tall),
                .curvature = scratch(context, small),
                .step = scratch(context, small),
                .gram = scratch(context, small),
                .info = scratch(context, (sluice_extent){SLUICE_I64, 1, {1}})};
    check(sluice_sequence_create(context, &s.sequence));

    sluice_copy_async(s.sequence, SLUICE_NO_TRANS, s.b, s.r);
    sluice_copy_async(s.sequence, SLUICE_NO_TRANS, s.r, s.p);
    inner_products(&s, s.r, s.r, s.gram);
    double goal = tolerance * residual_norm(&s);
    int iterations = 0;
    do {
        submit_iteration(&s, iterations++ == 0);
        check_factor(&s);
    } while (residual_norm(&s) > goal && iterations < MOST_ITERATIONS);

    sluice_flush(s.sequence, s.x, NULL);
    check(sluice_sequence_destroy(s.sequence));
    sluice_array *arrays[] = {s.a, s.b, s.x, s.r, s.p, s.q, s.curvature, s.step, s.gram, s.info};
    for (size_t i = 0; i < sizeof arrays / sizeof(sluice_array *); i++)
        check(sluice_array_destroy(arrays[i]));
    return iterations;
}

/* |B - A X| / |B| by plain loops, since the iteration's own residual can drift from it. */
static double true_residual(int64_t n, int64_t columns, const double *a, const double *b,
                            const double *x) {
    double *row = zeroed(columns, sizeof *row);
    double residual = 0, scale = 0;
    for (int64_t i = 0; i < n; i++) {
        for (int64_t j = 0; j < columns; j++) {
            row[j] = b[i * columns + j];
            scale += row[j] * row[j];
        }
        for (int64_t k = 0; k < n; k++)
            for (int64_t j = 0; j < columns; j++)
                row[j] -= a[i * n + k] * x[k * columns + j];
        for (int64_t j = 0; j < columns; j++)
            residual += row[j] * row[j];
    }
    free(row);
    return sqrt(residual / scale);
}

int main(int argc, char **argv) {
    const char usage[] = "block_cg [ORDER [COLUMNS]]";
    int64_t n = size_argument(argc, argv, 1, 4096, usage);
    int64_t columns = size_argument(argc, argv, 2, 16, usage);
    double *a = zeroed(n * n, sizeof *a);
    double *b = zeroed(n * columns, sizeof *b);
    double *x = zeroed(n * columns, sizeof *x);
    for (int64_t i = 0; i < n; i++) /* a covariance that decays slowly with distance */
        for (int64_t j = 0; j < n; j++)
            a[i * n + j] = 1 / (double)(1 + llabs(i - j));
    uint64_t seed = 1;
    for (int64_t i = 0; i < n * columns; i++)
        b[i] = uniform(&seed) - 0.5;

    sluice_context *context = NULL;
    check(sluice_context_create(NULL, &context));
    sluice_context_open_cards(context); /* no single call is long enough for "auto" to do so */
    double start = sluice_seconds();
    int iterations = solve(context, n, columns, a, b, x);
    double seconds = sluice_seconds() - start;
    double residual = true_residual(n, columns, a, b, x);
    printf("%d iterations in %.3f s, true residual %.1e\n", iterations, seconds, residual);
    printf("A has %lld bytes\n", (long long)sizeof *a * n * n);
    print_traffic(context);

    check(sluice_context_destroy(context));
    free(a);
    free(b);
    free(x);
    return residual <= 2 * tolerance ? EXIT_SUCCESS : EXIT_FAILURE;
}
