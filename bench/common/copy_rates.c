#include "copy_rates.h"

#include "card.h"
#include "cleanup.h"
#include "figures.h"
#include "pool.h"
#include "timing.h"

#include <omp.h>
#include <sizes.h>
#include <sluice/monitor.h>
#include <string.h>

/* Beyond any cache, and long beside a launch. */
enum { PROBE_BYTES = 512 * MIB, PROBE_CALLS = 5 };

enum { ON_HOST = -1 };

typedef struct {
    int card;
    char *to;
    const char *from;
    int64_t bytes;
} copy;

static sluice_status time_copy(void *self, double *seconds) {
    const copy *job = self;
    double start = sluice_seconds();
    if (job->card == ON_HOST) {
#pragma omp parallel
        {
            int64_t share = job->bytes / omp_get_num_threads();
            int64_t first = share * omp_get_thread_num();
            memcpy(job->to + first, job->from + first, share);
        }
    } else {
        SLUICE_TRY(cuda.copy(job->card, job->to, job->from, job->bytes));
    }
    *seconds = sluice_seconds() - start;
    return SLUICE_OK;
}

static sluice_status measure_rate(copy job, int counted_times, double *rate) {
    double seconds = 0;
    SLUICE_TRY(time_median(time_copy, &job, PROBE_CALLS, &seconds));
    *rate = counted_times * (double)job.bytes / seconds;
    return SLUICE_OK;
}

static sluice_status measure_in_pool(const machine *found, host_pool *pool, copy_rates *rates) {
    int64_t bytes = least(PROBE_BYTES, found->host_bytes / 16);
    SLUICE_TRY(pool_reserve(pool, (const int64_t[]){bytes, 0, bytes}));
    pool_touch(pool);
    SLUICE_TRY(
        measure_rate((copy){ON_HOST, pool->slots[C], pool->slots[A], bytes}, 2, &rates->host));
    if (found->card_count == 0)
        return SLUICE_OK;
    int card = found->cards[0];
    SLUICE_TRY(pool_move_to_card(pool, card));
    SLUICE_TRY(
        measure_rate((copy){card, pool_data(pool, A), pool->slots[A], bytes}, 1, &rates->up));
    SLUICE_TRY(
        measure_rate((copy){card, pool->slots[A], pool_data(pool, A), bytes}, 1, &rates->down));
    return measure_rate((copy){card, pool_data(pool, C), pool_data(pool, A), bytes}, 2,
                        &rates->card);
}

copy_rates copy_rates_unmeasured(void) {
    return (copy_rates){NAN, NAN, NAN, NAN};
}

sluice_status copy_rates_measure(benchmark *bench, copy_rates *rates) {
    host_pool pool = {0};
    sluice_status status = measure_in_pool(&bench->machine, &pool, rates);
    status = first_failure(status, pool_make_pageable(&pool));
    pool_release(&pool);
    SLUICE_TRY(status);
    json_t *figures = json_object();
    json_object_set_new(bench->document, "copy_gbps", figures);
    set_figure(figures, "host", 1e-9 * rates->host);
    set_figure(figures, "card", 1e-9 * rates->card);
    set_figure(figures, "up", 1e-9 * rates->up);
    set_figure(figures, "down", 1e-9 * rates->down);
    const char *separator = "copies in GB/s:", *name = NULL;
    const json_t *rate = NULL;
    json_object_foreach(figures, name, rate) {
        fprintf(bench->table.stream, "%s %s %.1f", separator, name, json_number_value(rate));
        separator = ",";
    }
    fputc('\n', bench->table.stream);
    return SLUICE_OK;
}
