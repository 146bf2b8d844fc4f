#include "cards.h"

#include <pthread.h>
#include <sluice/estimate.h>
#include <sluice/tile_blas.h>

typedef struct {
    sluice_context *context;
    double flops;
    pthread_t thread;
} announcement;

static sluice_status do_nothing(const sluice_call *call) {
    (void)call;
    return SLUICE_OK;
}

static void *announce(void *argument) {
    /* It is never submitted: it only says that either kind of device will do. */
    static const sluice_operation coming = {.name = "work", .cpu = do_nothing, .cuda = do_nothing};
    const announcement *work = argument;
    sluice_expect_work(work->context, &coming,
                       &(sluice_cost){.flops = work->flops, .single_precision = true});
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
    work->flops = flops;
    /* With no thread, the first kernel opens them. */
    bool started = pthread_create(&work->thread, NULL, announce, work) == 0;
    return started ? job_defer(run, join_thread, work) : SLUICE_OK;
}

void await_cards(job *run, double flops) {
    announce(&(announcement){.context = job_context(run), .flops = flops});
}

void await_cards_for_products(job *run, double flops) {
    const double long_work = 1e12; /* beside which a load in vain is not noticed */
    if (flops > long_work && sluice_context_cpu_reason(job_context(run)))
        sluice_card_blas_load();
    await_cards(run, flops);
}
