#include "client.h"

#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define REQUIRE(condition) require(condition, #condition, __LINE__)

typedef struct {
    integer m, n, k;
} sizes;

static void require(bool holds, const char *text, int line) {
    if (holds)
        return;
    fprintf(stderr, "client.c:%d: wrong: %s\n", line, text);
    exit(EXIT_FAILURE);
}

/* Small integers, so that every product is exact. No two calls give the same. */
static void fill(double *values, int64_t count) {
    static _Atomic uint64_t fills;
    uint64_t state = ++fills;
    for (int64_t i = 0; i < count; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        values[i] = (double)(state >> 60) - 8;
    }
}

static double *new_matrix(int64_t rows, int64_t columns) {
    double *values = calloc((size_t)(rows * columns + 1), sizeof *values);
    REQUIRE(values);
    fill(values, rows * columns);
    return values;
}

/* sum += scale A x */
static void add_image(double *sum, double scale, const double *a, int64_t rows, int64_t columns,
                      int64_t leading, const double *x) {
    for (int64_t j = 0; j < columns; j++)
        for (int64_t i = 0; i < rows; i++)
            sum[i] += scale * a[i + j * leading] * x[j];
}

/* Both sides are multiplied by a vector with no zero in it. */
static void multiply_into(sizes size, double beta, double *c, integer ldc, bool by_cblas) {
    const double alpha = 2;
    double *a = new_matrix(size.m, size.k);
    double *b = new_matrix(size.k, size.n);
    double *x = new_matrix(size.n, 1);
    double *bx = calloc((size_t)size.k + size.m, sizeof *bx);
    double *defect = bx + size.k;
    for (integer j = 0; j < size.n; j++)
        x[j] += 9;
    add_image(bx, 1, b, size.k, size.n, size.k, x);
    add_image(defect, alpha, a, size.m, size.k, size.m, bx);
    if (beta != 0)
        add_image(defect, beta, c, size.m, size.n, ldc, x);
    integer ldb = size.k > 0 ? size.k : 1;
    feclearexcept(FE_ALL_EXCEPT);
    if (by_cblas)
        cblas_dgemm(ROW_MAJOR, NO_TRANS, NO_TRANS, size.n, size.m, size.k, alpha, b, ldb, a, size.m,
                    beta, c, ldc);
    else
        dgemm_("n", "N", &size.m, &size.n, &size.k, &alpha, a, &size.m, b, &ldb, &beta, c, &ldc);
    REQUIRE(!fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW));
    add_image(defect, -1, c, size.m, size.n, ldc, x);
    for (integer i = 0; i < size.m; i++)
        REQUIRE(defect[i] == 0);
    free(a), free(b), free(x), free(bx);
}

static void multiply(sizes size, double beta, bool by_cblas) {
    double *c = new_matrix(size.m, size.n);
    for (int64_t i = 0; beta == 0 && i < (int64_t)size.m * size.n; i++)
        c[i] = NAN;
    multiply_into(size, beta, c, size.m, by_cblas);
    free(c);
}

static void gemm(sizes size) {
    multiply(size, 3, false);
}

static void cblas(sizes size) {
    multiply(size, 3, true);
}

static void overwrite(sizes size) {
    multiply(size, 0, false);
}

static void scale(sizes size) {
    const double a[] = {NAN, NAN, NAN, NAN};
    double c[] = {1, 2, 3, 4};
    (void)size;
    cblas_dgemm(COLUMN_MAJOR, NO_TRANS, NO_TRANS, 2, 2, 2, 0, a, 2, a, 2, 3, c, 2);
    REQUIRE(c[0] == 3 && c[1] == 6 && c[2] == 9 && c[3] == 12);
}

/* Only the first page of each column of C may be touched. */
static void far(sizes size) {
    const integer ldc = 1 << 20;
    size_t bytes = (size_t)size.n * ldc * sizeof(double);
    double *c = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    REQUIRE(c != MAP_FAILED);
    for (int64_t j = 0; j < size.n; j++) {
        REQUIRE(mprotect(c + j * ldc, size.m * sizeof *c, PROT_READ | PROT_WRITE) == 0);
        fill(c + j * ldc, size.m);
    }
    multiply_into(size, 1, c, ldc, false);
    munmap(c, bytes);
}

/* Not allowed by the standard, yet programs do it, and OpenBLAS gets this one right. */
static void overlap(sizes size) {
    const double zero = 0;
    double c[] = {1, 2, 3, 4};
    (void)size;
    cblas_dgemm(COLUMN_MAJOR, NO_TRANS, NO_TRANS, 4, 1, 1, 1, c, 4, &zero, 1, 1, c, 4);
    REQUIRE(c[0] == 1 && c[1] == 2 && c[2] == 3 && c[3] == 4);
}

static void extension(sizes size) {
    const double a = 3;
    double c = 0;
    (void)size;
    cblas_dgemm(COLUMN_MAJOR, CONJ_NO_TRANS, NO_TRANS, 1, 1, 1, 1, &a, 1, &a, 1, 0, &c, 1);
    REQUIRE(c == 9);
}

/* Column k, counted from 1, is zero, unless k is 0. */
static void lu(sizes size) {
    integer m = size.m, n = size.n, steps = m < n ? m : n, info = -1;
    double *a = new_matrix(m, n);
    double *factors = new_matrix(m, n);
    integer *pivots = calloc((size_t)steps + 1, sizeof *pivots);
    if (size.k > 0)
        memset(a + (int64_t)(size.k - 1) * m, 0, m * sizeof *a);
    memcpy(factors, a, (size_t)m * n * sizeof *a);
    dgetrf_(&m, &n, factors, &m, pivots, &info);
    REQUIRE(info == size.k && pivots[steps] == 0);
    for (int64_t j = 0; j < n; j++) {
        double *column = a + j * m;
        for (integer i = 0; i < steps; i++) {
            REQUIRE(pivots[i] > i && pivots[i] <= m);
            double swapped = column[pivots[i] - 1];
            column[pivots[i] - 1] = column[i];
            column[i] = swapped;
        }
        for (int64_t l = 0; l <= j && l < steps; l++)
            for (int64_t i = l; i < m; i++)
                column[i] -= (i == l ? 1 : factors[i + l * m]) * factors[l + j * m];
        for (integer i = 0; i < m; i++)
            REQUIRE(fabs(column[i]) < 1e-10);
    }
    free(a), free(factors), free(pivots);
}

/* The factor of min(i, j) + 1 is all ones. Minor k is made indefinite, unless k is 0. */
static void cholesky(sizes size) {
    integer n = size.n, info = -1;
    double *a = new_matrix(n, n);
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = 0; i < n; i++)
            a[i + j * n] = i < j || (i == j && i + 1 == size.k) ? -7 : (double)j + 1;
    dpotrf_("L", &n, a, &n, &info);
    REQUIRE(info == size.k);
    int64_t factored = size.k > 0 ? size.k - 1 : n;
    for (int64_t j = 0; j < factored; j++)
        for (int64_t i = 0; i < factored; i++)
            REQUIRE(a[i + j * n] == (i < j ? -7 : 1));
    free(a);
}

static void bad(sizes size) {
    const integer two = 2, one = 1;
    double c[] = {1, 2, 3, 4};
    integer info = 0;
    (void)size;
    dgemm_("N", "N", &two, &two, &two, c, c, &two, c, &two, c, c, &one);
    cblas_dgemm(COLUMN_MAJOR, NO_TRANS, NO_TRANS, 2, 2, -1, 1, c, 2, c, 2, 0, c, 2);
    dpotrf_("U", &two, c, &one, &info);
    REQUIRE(info == -4 && c[0] == 1 && c[3] == 4);
}

static void *multiply_often(void *size) {
    for (int i = 0; i < 10; i++)
        multiply(*(sizes *)size, 3, i % 2);
    return NULL;
}

static void threads(sizes size) {
    pthread_t each[8];
    for (int i = 0; i < 8; i++)
        REQUIRE(pthread_create(&each[i], NULL, multiply_often, &size) == 0);
    for (int i = 0; i < 8; i++)
        pthread_join(each[i], NULL);
}

typedef struct {
    const char *uplo;
    integer n;
    const double *a;
    double *c;
} half;

enum { UPDATES = 20 };

static void *update_often(void *argument) {
    const half *own = argument;
    const integer depth = 1, ldc = own->n + 1;
    const double one = 1;
    for (int i = 0; i < UPDATES; i++)
        dsyrk_(own->uplo, "N", &own->n, &depth, &one, own->a, &own->n, &one, own->c, &ldc);
    return NULL;
}

/* Two threads update triangles that fill one rectangle between them. */
static void halves(sizes size) {
    integer n = size.n;
    double *a = new_matrix(n, 1);
    double *c = calloc((size_t)n * (n + 1), sizeof *c);
    pthread_t other;
    REQUIRE(pthread_create(&other, NULL, update_often, &(half){"L", n, a, c + 1}) == 0);
    update_often(&(half){"U", n, a, c});
    pthread_join(other, NULL);
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = 0; i <= n; i++)
            REQUIRE(c[i + j * (n + 1)] == UPDATES * a[i <= j ? i : i - 1] * a[j]);
    free(a), free(c);
}

static void child(sizes size) {
    pid_t process = fork();
    if (process == 0) {
        gemm(size);
        exit(EXIT_SUCCESS);
    }
    int status = -1;
    REQUIRE(waitpid(process, &status, 0) == process && status == 0);
}

static struct {
    sizes size;
    pthread_t thread;
    pid_t process;
    _Atomic bool is_stopped;
} busy;

static void *multiply_until_stopped(void *unused) {
    while (!busy.is_stopped)
        gemm(busy.size);
    return unused;
}

static void stop_background(void) {
    busy.is_stopped = true;
    if (getpid() == busy.process)
        pthread_join(busy.thread, NULL);
}

/* Leaves a thread multiplying during the later steps and the drop-in's exit handler. It stops
 * before OpenBLAS's destructor, which hangs on a call in progress. */
static void background(sizes size) {
    busy.size = size;
    busy.process = getpid();
    atexit(stop_background);
    REQUIRE(pthread_create(&busy.thread, NULL, multiply_until_stopped, NULL) == 0);
}

static void wait_for_signal(sizes size) {
    (void)size;
    pause();
}

void client_step(const char *step) {
    static const struct {
        const char *name;
        void (*run)(sizes);
    } steps[] = {{"gemm", gemm},
                 {"cblas", cblas},
                 {"overwrite", overwrite},
                 {"scale", scale},
                 {"far", far},
                 {"overlap", overlap},
                 {"extension", extension},
                 {"lu", lu},
                 {"cholesky", cholesky},
                 {"bad", bad},
                 {"threads", threads},
                 {"halves", halves},
                 {"child", child},
                 {"background", background},
                 {"wait", wait_for_signal}};
    size_t length = strcspn(step, ":");
    char *rest = (char *)step + length;
    integer given[3] = {0};
    for (int i = 0; i < 3 && *rest; i++)
        given[i] = (integer)strtol(rest + 1, &rest, 10);
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++)
        if (strlen(steps[i].name) == length && strncmp(step, steps[i].name, length) == 0) {
            steps[i].run((sizes){given[0], given[1], given[2]});
            return;
        }
    REQUIRE(!"a known step");
}

__attribute__((constructor)) static void step_while_loading(void) {
    const char *step = getenv("STEP_WHILE_LOADING");
    if (step)
        client_step(step);
}
