#include "transform_cache.h"

#include <out_of_memory.h>
#include <sizes.h>
#include <stdlib.h>

sluice_status plan_cache_create(void (*destroy_plan)(const cached_plan *plan), plan_cache **cache) {
    *cache = calloc(1, sizeof **cache);
    if (!*cache)
        return out_of_memory();
    (*cache)->destroy_plan = destroy_plan;
    return SLUICE_OK;
}

void plan_cache_destroy(void *cache) {
    plan_cache *gone = cache;
    for (const cached_plan *plan = gone->plans; plan < gone->plans + CACHED_PLANS; plan++)
        if (plan->is_made)
            gone->destroy_plan(plan);
    free(gone);
}

static bool is_same(const transform *a, const transform *b) {
    bool same = a->kind == b->kind && a->single == b->single && a->interleaved == b->interleaved &&
                a->rank == b->rank && a->batch == b->batch;
    for (int d = 0; same && d < a->rank; d++)
        same = a->lengths[d] == b->lengths[d];
    return same;
}

cached_plan *plan_cache_find(plan_cache *cache, const transform *job, int placement) {
    cached_plan *oldest = cache->plans;
    for (cached_plan *plan = cache->plans; plan < cache->plans + CACHED_PLANS; plan++) {
        if (plan->placement == placement && is_same(&plan->job, job)) {
            plan->last_use = ++cache->uses;
            return plan;
        }
        if (plan->last_use < oldest->last_use)
            oldest = plan;
    }
    if (oldest->is_made)
        cache->destroy_plan(oldest);
    *oldest = (cached_plan){.job = *job, .placement = placement, .last_use = ++cache->uses};
    return oldest;
}

static bool has_only_small_factors(int64_t length) {
    for (int64_t factor = 2; factor <= 7; factor++)
        while (length % factor == 0)
            length /= factor;
    return length == 1;
}

/* cuFFT can only be asked on the card's own thread, when the memory is already planned. Any other
 * factor can make it pad a line to as much as four times its length, in two buffers. It takes a
 * real line of odd length as a complex one. */
int64_t transform_workspace(const transform *job) {
    int64_t bytes = transform_points(job) * job->batch * (job->single ? 8 : 16);
    for (int d = 0; d < job->rank; d++)
        if (!has_only_small_factors(job->lengths[d]))
            return 9 * bytes + 4 * KIB;
    bool is_odd_real = job->kind >= REAL_TO_COMPLEX && job->lengths[job->rank - 1] % 2;
    return is_odd_real ? 2 * bytes + 4 * KIB : bytes;
}

sluice_status transform_run(executor where, const transform *job, void *in, void *out,
                            void *workspace, int64_t workspace_bytes) {
#if SLUICE_HAVE_CUDA
    if (where.on_card)
        return transform_on_card(where.call, job, in, out, workspace, workspace_bytes);
#else
    (void)where, (void)workspace, (void)workspace_bytes;
#endif
    return transform_on_host(job, in, out);
}
