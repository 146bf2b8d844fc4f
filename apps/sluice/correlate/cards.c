#include "cards.h"

#include <pthread.h>
#include <sluice/estimate.h>
#include <sluice/monitor.h>

typedef struct {
    sluice_context *context;
    sluice_cost cost;
    pthread_t thread;
} announcement;

static sluice_status do_nothing(const sluice_call *call) {
    (void)call;
    return SLUICE_OK;
}

/* A context holds its lock while it opens a card, which would stop the reading. So CUDA starts in a
 * context of its own, after which the job's opens the cards at once. */
static void *announce(void *argument) {
    /* It is never submitted: it only says that either kind of device will do. */
    static const sluice_operation coming = {
        .name = "correlate", .cpu = do_nothing, .cuda = do_nothing};
    const announcement *work = argument;
    sluice_settings settings = *sluice_context_settings(work->context);
    settings.trace = NULL;
    sluice_context *starter = NULL;
    if (!sluice_context_cpu_reason(work->context) ||
        sluice_context_create(&settings, &starter) != SLUICE_OK)
        return NULL;
    sluice_expect_work(starter, &coming, &work->cost);
    bool has_cards = sluice_device_count(starter) > 1;
    sluice_context_destroy(starter);
    if (has_cards)
        sluice_context_open_cards(work->context);
    return NULL;
}

static sluice_status join_thread(void *argument) {
    const announcement *work = argument;
    pthread_join(work->thread, NULL);
    return SLUICE_OK;
}

sluice_status open_cards_meanwhile(job *run, double flops) {
    if (job_options(run)->settings.reproducible) /* placement must not depend on timing */
        return SLUICE_OK;
    announcement *work = NULL;
    JOB_ALLOCATE(run, work, 1);
    work->context = job_context(run);
    work->cost = (sluice_cost){.flops = flops, .single_precision = true};
    /* With no thread, the first kernel opens them. */
    bool started = pthread_create(&work->thread, NULL, announce, work) == 0;
    return started ? job_defer(run, join_thread, work) : SLUICE_OK;
}
