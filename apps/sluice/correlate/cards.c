#include "cards.h"

#include <pthread.h>
#include <sluice/estimate.h>

typedef struct {
    sluice_context *context;
    sluice_cost cost;
    pthread_t thread;
} announcement;

static sluice_status do_nothing(const sluice_call *call) {
    (void)call;
    return SLUICE_OK;
}

static void *announce(void *argument) {
    /* It is never submitted: it only says that either kind of device will do. */
    static const sluice_operation coming = {
        .name = "correlate", .cpu = do_nothing, .cuda = do_nothing};
    const announcement *work = argument;
    sluice_expect_work(work->context, &coming, &work->cost);
    return NULL;
}

static sluice_status join_thread(void *argument) {
    const announcement *work = argument;
    pthread_join(work->thread, NULL);
    return SLUICE_OK;
}

sluice_status open_cards_meanwhile(job *run, double flops) {
    announcement *work = NULL;
    JOB_ALLOCATE(run, work, 1);
    work->context = job_context(run);
    work->cost = (sluice_cost){.flops = flops, .single_precision = true};
    /* With no thread, the first kernel opens them. */
    bool started = pthread_create(&work->thread, NULL, announce, work) == 0;
    return started ? job_defer(run, join_thread, work) : SLUICE_OK;
}
