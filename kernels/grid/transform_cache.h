/* The libraries' plans, kept by each thread or stream that runs them. */
#ifndef GRID_TRANSFORM_CACHE_H
#define GRID_TRANSFORM_CACHE_H

#include "transform.h"

enum { CACHED_PLANS = 24 };

typedef struct {
    transform job;
    int placement; /* what else the plan depends on, such as alignment */
    int64_t last_use;
    bool is_made;
    union {
        void *on_host;
        int on_card;
    };
    int64_t workspace_bytes;
} cached_plan;

typedef struct {
    cached_plan plans[CACHED_PLANS];
    int64_t uses;
    void (*destroy_plan)(const cached_plan *plan);
} plan_cache;

sluice_status plan_cache_create(void (*destroy_plan)(const cached_plan *plan), plan_cache **cache);
void plan_cache_destroy(void *cache);

/* The entry for `job`. The caller makes its plan if it has none. */
cached_plan *plan_cache_find(plan_cache *cache, const transform *job, int placement);

sluice_status transform_on_host(const transform *job, void *in, void *out);
sluice_status transform_on_card(const sluice_call *call, const transform *job, void *in, void *out,
                                void *workspace, int64_t workspace_bytes);

#endif
