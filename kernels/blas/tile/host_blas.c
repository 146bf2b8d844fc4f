/* OpenBLAS, through its Fortran names. Tiles are planned so that their sizes fit 32 bits. */
#include "library.h"
#include "symbols.h"

#include <pthread.h>
#include <sched.h>
#include <sizes.h>

/* Every argument is an address. */
typedef const void *in;
typedef void gemm_function(in, in, in, in, in, in, in, in, in, in, in, void *, in);
typedef void gemv_function(in, in, in, in, in, in, in, in, in, void *, in);
typedef void symm_function(in, in, in, in, in, in, in, in, in, in, void *, in);
typedef void syrk_function(in, in, in, in, in, in, in, in, void *, in);
typedef void trsm_function(in, in, in, in, in, in, in, in, in, void *, in);
typedef void potrf_function(in, in, void *, in, int *);
typedef void getrf_function(in, in, void *, in, int *, int *);
typedef int affinity_function(int thread, size_t bytes, cpu_set_t *cpus);

static struct {
    routine_table routines;
    int (*get_threads)(void);
    void (*set_threads)(int);
    affinity_function *get_affinity, *set_affinity; /* only builds with a pool of their own */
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
    look_up_routines(library, "", "sdcz", "_", openblas.routines);
    *(void **)&openblas.get_threads = dlsym(library, "openblas_get_num_threads");
    *(void **)&openblas.set_threads = dlsym(library, "openblas_set_num_threads");
    *(void **)&openblas.get_affinity = dlsym(library, "openblas_getaffinity");
    *(void **)&openblas.set_affinity = dlsym(library, "openblas_setaffinity");
    pthread_atfork(lock_calls, unlock_calls, unlock_calls);
}

static const char *letter_of(sluice_transpose trans) {
    return trans == SLUICE_NO_TRANS ? "N" : trans == SLUICE_TRANS ? "T" : "C";
}

static void dispatch(const library_call *p, int *pivots, int *info) {
    any_function function = openblas.routines[p->routine][p->type];
    const int m = (int)p->m, n = (int)p->n, k = (int)p->k;
    const int lda = (int)p->a.leading, ldb = (int)p->b.leading, ldc = (int)p->c.leading;
    const char *side = p->right ? "R" : "L", *uplo = p->lower ? "L" : "U";
    const char *trans = letter_of(p->a.trans);
    char *a = p->a.data, *b = p->b.data, *c = p->c.data;
    switch (p->routine) {
    case SLUICE_GEMM:
        ((gemm_function *)function)(trans, letter_of(p->b.trans), &m, &n, &k, &p->alpha, a, &lda, b,
                                    &ldb, &p->beta, c, &ldc);
        break;
    case SLUICE_GEMV:
        ((gemv_function *)function)(trans, &m, &n, &p->alpha, a, &lda, b, &ldb, &p->beta, c, &ldc);
        break;
    case SLUICE_SYMM:
    case SLUICE_HEMM:
        ((symm_function *)function)(side, uplo, &m, &n, &p->alpha, a, &lda, b, &ldb, &p->beta, c,
                                    &ldc);
        break;
    case SLUICE_SYRK:
    case SLUICE_HERK:
        ((syrk_function *)function)(uplo, trans, &n, &k, &p->alpha, a, &lda, &p->beta, c, &ldc);
        break;
    case SLUICE_SYR2K:
    case SLUICE_HER2K:
        ((symm_function *)function)(uplo, trans, &n, &k, &p->alpha, a, &lda, b, &ldb, &p->beta, c,
                                    &ldc);
        break;
    case SLUICE_TRMM:
    case SLUICE_TRSM:
        ((trsm_function *)function)(side, uplo, trans, p->unit ? "U" : "N", &m, &n, &p->alpha, a,
                                    &lda, c, &ldc);
        break;
    case SLUICE_POTRF:
        ((potrf_function *)function)(uplo, &n, c, &ldc, info);
        break;
    default:
        ((getrf_function *)function)(&m, &n, c, &ldc, pivots, info);
    }
}

sluice_status host_blas_load(void) {
    pthread_once(&load_once, load);
    if (!openblas.routines[SLUICE_GETRF][SLUICE_F64])
        return sluice_fail(SLUICE_ERROR_DEVICE, "cannot load %s: install OpenBLAS, with LAPACK",
                           library_name);
    return SLUICE_OK;
}

enum { MOST_WORKERS = 512 };

/* How OpenBLAS was found, under the lock. */
static struct {
    int threads; /* 0 if the count was not changed */
    int workers;
    cpu_set_t cpus[MOST_WORKERS];
} to_restore;

/* They run where the launcher had bound the process when OpenBLAS was loaded. */
static void bring_workers_here(void) {
    cpu_set_t here;
    if (!openblas.get_affinity || !openblas.set_affinity ||
        sched_getaffinity(0, sizeof here, &here) != 0)
        return;
    int workers = (int)least(openblas.get_threads() - 1, MOST_WORKERS);
    for (int i = 0; i < workers; i++) {
        openblas.get_affinity(i, sizeof here, &to_restore.cpus[i]);
        if (!CPU_EQUAL(&here, &to_restore.cpus[i])) {
            openblas.set_affinity(i, sizeof here, &here);
            to_restore.workers = i + 1;
        }
    }
}

/* The program's count is a limit, unless it may come from a launcher's binding. */
static sluice_status begin_calls(int threads, bool shares_node) {
    SLUICE_TRY(host_blas_load());
    lock_calls();
    int before = openblas.get_threads();
    to_restore.threads = threads < before || shares_node ? before : 0;
    to_restore.workers = 0;
    if (to_restore.threads)
        openblas.set_threads(threads);
    if (shares_node)
        bring_workers_here();
    return SLUICE_OK;
}

static void end_calls(void) {
    for (int i = 0; i < to_restore.workers; i++)
        openblas.set_affinity(i, sizeof(cpu_set_t), &to_restore.cpus[i]);
    if (to_restore.threads)
        openblas.set_threads(to_restore.threads);
    unlock_calls();
}

static sluice_status call_openblas(const library_call *blas, const sluice_call *call, int *pivots,
                                   int *info) {
    SLUICE_TRY(begin_calls(call->threads, call->shares_node));
    dispatch(blas, pivots, info);
    end_calls();
    return SLUICE_OK;
}

sluice_status sluice_host_dots_begin(void) {
    return begin_calls(1, false);
}

void sluice_host_dots(const sluice_dots *dots) {
    library_call product = library_call_for_dots(dots);
    dispatch(&product, NULL, NULL);
}

void sluice_host_dots_end(void) {
    end_calls();
}

sluice_status host_blas(const library_call *blas, const sluice_call *call) {
    return call_openblas(blas, call, NULL, NULL);
}

sluice_status host_factor(const library_call *lapack, const factor_outcome *outcome,
                          const sluice_call *call) {
    int *pivots = call->workspace;
    int info = 0;
    SLUICE_TRY(call_openblas(lapack, call, pivots, &info));
    int order = (int)least(lapack->m, lapack->n);
    for (int i = 0; i < order; i++) {
        if (outcome->pivots)
            outcome->pivots[i] = outcome->offset + pivots[i];
        else if ((info == 0 || i < info) && !diagonal_is_positive(&outcome->factor, i))
            info = i + 1;
    }
    note_info(outcome, info);
    return SLUICE_OK;
}
