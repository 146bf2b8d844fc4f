#include "transform_cache.h"

#include <cuda_runtime_api.h>
#include <cufftXt.h>
#include <late_symbols.h>
#include <pthread.h>

/* clang-format off */
#define CUFFT_FUNCTIONS(X) \
    X(cufftCreate) X(cufftDestroy) X(cufftSetAutoAllocation) X(cufftMakePlanMany64) \
    X(cufftSetStream) X(cufftSetWorkArea) X(cufftXtExec)
/* clang-format on */
#define LOOK_UP(name) *(void **)&cufft.name = dlsym(library, #name);

static struct { CUFFT_FUNCTIONS(DECLARE) } cufft;
static const char library_name[] = "libcufft.so." TEXT_OF(CUFFT_VER_MAJOR);

static pthread_mutex_t planner = PTHREAD_MUTEX_INITIALIZER;

static void load(void) {
    void *library = dlopen(library_name, RTLD_LAZY | RTLD_LOCAL);
    if (library) {
        CUFFT_FUNCTIONS(LOOK_UP)
    }
}

static sluice_status checked(cufftResult result, const char *doing) {
    if (result == CUFFT_SUCCESS)
        return SLUICE_OK;
    return sluice_fail(result == CUFFT_ALLOC_FAILED ? SLUICE_ERROR_MEMORY : SLUICE_ERROR_DEVICE,
                       "cuFFT cannot %s: status %d", doing, (int)result);
}

static void destroy_plan(const cached_plan *plan) {
    pthread_mutex_lock(&planner);
    cufft.cufftDestroy(plan->on_card);
    pthread_mutex_unlock(&planner);
}

sluice_status transform_state_create(void *stream, void **state) {
    (void)stream;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (!cufft.cufftCreate)
        return card_library_is_missing(library_name);
    return plan_cache_create(destroy_plan, (plan_cache **)state);
}

void transform_state_destroy(void *state) {
    plan_cache_destroy(state);
}

static sluice_status make_plan(cached_plan *plan, void *stream) {
    static const cufftType types[][2] = {[COMPLEX_FORWARD] = {CUFFT_Z2Z, CUFFT_C2C},
                                         [COMPLEX_INVERSE] = {CUFFT_Z2Z, CUFFT_C2C},
                                         [REAL_TO_COMPLEX] = {CUFFT_D2Z, CUFFT_R2C},
                                         [COMPLEX_TO_REAL] = {CUFFT_Z2D, CUFFT_C2R}};
    const transform *job = &plan->job;
    long long lengths[] = {job->lengths[0], job->lengths[1], job->lengths[2]};
    long long *layout = job->interleaved ? lengths : NULL; /* NULL is dense, whatever follows */
    size_t bytes = 0;
    SLUICE_TRY(checked(cufft.cufftCreate(&plan->on_card), "start"));
    cufftResult result = cufft.cufftSetAutoAllocation(plan->on_card, false);
    if (result == CUFFT_SUCCESS)
        result = cufft.cufftMakePlanMany64(plan->on_card, job->rank, lengths, layout, job->batch, 1,
                                           layout, job->batch, 1, types[job->kind][job->single],
                                           job->batch, &bytes);
    if (result == CUFFT_SUCCESS)
        result = cufft.cufftSetStream(plan->on_card, stream);
    plan->is_made = result == CUFFT_SUCCESS;
    plan->workspace_bytes = (int64_t)bytes;
    if (!plan->is_made)
        cufft.cufftDestroy(plan->on_card);
    return checked(result, "plan a transform");
}

sluice_status transform_on_card(const sluice_call *call, const transform *job, void *in, void *out,
                                void *workspace, int64_t workspace_bytes) {
    cached_plan *plan = plan_cache_find(call->state, job, 0);
    if (!plan->is_made) {
        /* Once for each size. Two threads that plan at once on one card cause illegal accesses, and
         * our streams do not wait for what a plan sets up on the default one. */
        pthread_mutex_lock(&planner);
        sluice_status status = make_plan(plan, call->stream);
        cudaStreamSynchronize(cudaStreamLegacy);
        pthread_mutex_unlock(&planner);
        SLUICE_TRY(status);
    }
    if (plan->workspace_bytes > workspace_bytes)
        return sluice_fail(SLUICE_ERROR_DEVICE,
                           "cuFFT asks for %lld bytes for %lld transforms of %lld points, which is "
                           "more than was planned",
                           (long long)plan->workspace_bytes, (long long)job->batch,
                           (long long)transform_points(job));
    if (plan->workspace_bytes > 0)
        SLUICE_TRY(checked(cufft.cufftSetWorkArea(plan->on_card, workspace), "take its workspace"));
    bool forward = job->kind == COMPLEX_FORWARD || job->kind == REAL_TO_COMPLEX;
    return checked(
        cufft.cufftXtExec(plan->on_card, in, out, forward ? CUFFT_FORWARD : CUFFT_INVERSE),
        "transform");
}
