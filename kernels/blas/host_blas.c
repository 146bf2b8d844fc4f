/* OpenBLAS is reached through its own handle, so that no other BLAS in the program answers for it,
 * and is loaded on first use, so that a run on cards starts none of its threads. */
#include "matrix_call.h"

#include <cblas.h>
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <sizes.h>

static struct {
    __typeof__(cblas_dgemm) *dgemm;
    __typeof__(cblas_sgemm) *sgemm;
    __typeof__(openblas_get_num_threads) *get_threads;
    __typeof__(openblas_set_num_threads) *set_threads;
} openblas;

/* Its thread count is global, and a fork in the middle of a call would hang. */
static pthread_mutex_t one_call = PTHREAD_MUTEX_INITIALIZER;

static void lock_calls(void) {
    pthread_mutex_lock(&one_call);
}

static void unlock_calls(void) {
    pthread_mutex_unlock(&one_call);
}

static pthread_once_t load_once = PTHREAD_ONCE_INIT;
static const char library_name[] = "libopenblas.so.0";

static void load(void) {
    void *library = dlopen(library_name, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return;
    *(void **)&openblas.dgemm = dlsym(library, "cblas_dgemm");
    *(void **)&openblas.sgemm = dlsym(library, "cblas_sgemm");
    *(void **)&openblas.get_threads = dlsym(library, "openblas_get_num_threads");
    *(void **)&openblas.set_threads = dlsym(library, "openblas_set_num_threads");
    pthread_atfork(lock_calls, unlock_calls, unlock_calls);
}

static enum CBLAS_TRANSPOSE transpose_of(const matrix *operand) {
    return operand->transposed ? CblasTrans : CblasNoTrans;
}

static void call_openblas(const gemm_call *p) {
    if (p->type == SLUICE_F64)
        openblas.dgemm(CblasColMajor, transpose_of(&p->a), transpose_of(&p->b), (int)p->m,
                       (int)p->n, (int)p->k, p->alpha, (double *)p->a.data, (int)p->a.leading,
                       (double *)p->b.data, (int)p->b.leading, p->beta, (double *)p->c.data,
                       (int)p->c.leading);
    else
        openblas.sgemm(CblasColMajor, transpose_of(&p->a), transpose_of(&p->b), (int)p->m,
                       (int)p->n, (int)p->k, (float)p->alpha, (float *)p->a.data, (int)p->a.leading,
                       (float *)p->b.data, (int)p->b.leading, (float)p->beta, (float *)p->c.data,
                       (int)p->c.leading);
}

/* The part of an operand that starts at (row, column) of op(operand). */
static matrix part_of(matrix whole, sluice_type type, int64_t row, int64_t column, int64_t rows,
                      int64_t columns) {
    int64_t offset = whole.transposed ? column + row * whole.leading : row + column * whole.leading;
    whole.data += offset * sluice_type_size(type);
    if (whole.leading > INT_MAX) /* then the part is one stored column */
        whole.leading = whole.transposed ? columns : rows;
    return whole;
}

static int64_t step_along(int64_t left, const matrix *first, bool crosses_first,
                          const matrix *second, bool crosses_second) {
    const int64_t longest = 1 << 30;
    if ((crosses_first && first->leading > INT_MAX) ||
        (crosses_second && second->leading > INT_MAX))
        return left > 0;
    return least(left, longest);
}

/* OpenBLAS takes 32-bit sizes, so larger ones go in parts. */
static void call_in_parts(const gemm_call *p) {
    gemm_call part = *p;
    for (int64_t i = 0; i < p->m; i += part.m) {
        part.m = step_along(p->m - i, &p->a, p->a.transposed, &p->c, false);
        for (int64_t j = 0; j < p->n; j += part.n) {
            part.n = step_along(p->n - j, &p->b, !p->b.transposed, &p->c, true);
            int64_t l = 0;
            do {
                part.k = step_along(p->k - l, &p->a, !p->a.transposed, &p->b, p->b.transposed);
                part.a = part_of(p->a, p->type, i, l, part.m, part.k);
                part.b = part_of(p->b, p->type, l, j, part.k, part.n);
                part.c = part_of(p->c, p->type, i, j, part.m, part.n);
                part.beta = l == 0 ? p->beta : 1;
                call_openblas(&part);
                l += part.k;
            } while (l < p->k);
        }
    }
}

sluice_status host_gemm(const gemm_call *product, int threads) {
    pthread_once(&load_once, load);
    if (!openblas.dgemm)
        return sluice_fail(SLUICE_ERROR_DEVICE, "cannot load %s: install OpenBLAS", library_name);
    lock_calls();
    int before = openblas.get_threads();
    if (threads < before)
        openblas.set_threads(threads);
    call_in_parts(product);
    if (threads < before)
        openblas.set_threads(before);
    unlock_calls();
    return SLUICE_OK;
}
