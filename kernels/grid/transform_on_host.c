#include "transform_cache.h"

#include <fftw3.h>
#include <pthread.h>

/* The same call in FFTW's two libraries. */
#define FFTW(job, function, ...)                                                                   \
    ((job)->single ? (void *)fftwf_##function(__VA_ARGS__) : (void *)fftw_##function(__VA_ARGS__))
#define FFTW_VOID(job, function, ...)                                                              \
    ((job)->single ? fftwf_##function(__VA_ARGS__) : fftw_##function(__VA_ARGS__))

static pthread_mutex_t planner = PTHREAD_MUTEX_INITIALIZER;
static pthread_key_t own_cache;

static void lock_planner(void) {
    pthread_mutex_lock(&planner);
}

static void unlock_planner(void) {
    pthread_mutex_unlock(&planner);
}

static void start(void) {
    pthread_key_create(&own_cache, plan_cache_destroy);
}

/* Before any handler that ends threads, which take the lock as they go. */
__attribute__((constructor)) static void prepare_for_forks(void) {
    pthread_atfork(lock_planner, unlock_planner, unlock_planner);
}

static void destroy_plan(const cached_plan *plan) {
    lock_planner();
    FFTW_VOID(&plan->job, destroy_plan, plan->on_host);
    unlock_planner();
}

/* An estimate leaves the memory alone, and gives the same plan on every run. */
static void *make_plan(const transform *job, void *in, void *out) {
    fftw_iodim64 axes[3];
    int64_t points = job->interleaved ? job->batch : 1, frequencies = points;
    bool from_frequencies = job->kind == COMPLEX_TO_REAL;
    for (int d = job->rank - 1; d >= 0; d--) {
        int64_t length = job->lengths[d];
        axes[d] = from_frequencies ? (fftw_iodim64){length, frequencies, points}
                                   : (fftw_iodim64){length, points, frequencies};
        points *= length;
        frequencies *= d == job->rank - 1 && job->kind >= REAL_TO_COMPLEX ? length / 2 + 1 : length;
    }
    fftw_iodim64 batch = job->interleaved   ? (fftw_iodim64){job->batch, 1, 1}
                         : from_frequencies ? (fftw_iodim64){job->batch, frequencies, points}
                                            : (fftw_iodim64){job->batch, points, frequencies};
    if (job->kind == REAL_TO_COMPLEX)
        return FFTW(job, plan_guru64_dft_r2c, job->rank, axes, 1, &batch, in, out, FFTW_ESTIMATE);
    if (job->kind == COMPLEX_TO_REAL)
        return FFTW(job, plan_guru64_dft_c2r, job->rank, axes, 1, &batch, in, out, FFTW_ESTIMATE);
    int sign = job->kind == COMPLEX_FORWARD ? FFTW_FORWARD : FFTW_BACKWARD;
    return FFTW(job, plan_guru64_dft, job->rank, axes, 1, &batch, in, out, sign, FFTW_ESTIMATE);
}

sluice_status transform_on_host(const transform *job, void *in, void *out) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    plan_cache *cache = pthread_getspecific(own_cache);
    if (!cache) {
        SLUICE_TRY(plan_cache_create(destroy_plan, &cache));
        pthread_setspecific(own_cache, cache);
    }
    int placement = fftw_alignment_of(in) << 16 | fftw_alignment_of(out) << 1 | (in == out);
    cached_plan *plan = plan_cache_find(cache, job, placement);
    if (!plan->is_made) {
        lock_planner();
        plan->on_host = make_plan(job, in, out);
        unlock_planner();
        if (!plan->on_host)
            return sluice_fail(SLUICE_ERROR_DEVICE, "FFTW cannot plan a transform");
        plan->is_made = true;
    }
    if (job->kind == REAL_TO_COMPLEX)
        FFTW_VOID(job, execute_dft_r2c, plan->on_host, in, out);
    else if (job->kind == COMPLEX_TO_REAL)
        FFTW_VOID(job, execute_dft_c2r, plan->on_host, in, out);
    else
        FFTW_VOID(job, execute_dft, plan->on_host, in, out);
    return SLUICE_OK;
}
