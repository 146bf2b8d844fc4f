#include "peers.h"

#include "card.h"
#include "cleanup.h"
#include "figures.h"
#include "host_blas.h"
#include "openblas.h"
#include "scratch.h"

#include <inttypes.h>

enum { WARM_UP_DEPTH = 32 };

#define TIMED_FLOPS 0x1p40

typedef struct {
    benchmark *bench;
    const blacs_calls *blacs;
    const peer_options *options;
    cyclic_product timed;
} peer_run;

/* Stock pdgemm is one update after another, all alike, so a part of k has the rate of the whole if
 * every rank has its turns. On one rank it is a single update, and a card needs all of its depth.
 */
static cyclic_product choose_timed_part(const cyclic_product *product, const peer_options *options,
                                        peer_kind kind) {
    const cyclic_layout *layout = &product->layout;
    int64_t turns = layout->grid[1];
    while (turns % layout->grid[0])
        turns += layout->grid[1];
    int64_t enough = llround(TIMED_FLOPS / shape_flops(&product->shape) * (double)product->shape.k);
    int64_t k = round_up(most(enough, 1), turns * most(layout->block, options->depth));
    if (!layout->ranks && kind == OVER_NVBLAS)
        k = product->shape.k;
    cyclic_product timed = product_shortened(product, options->k ? options->k : k);
    if (timed.shape.k < product->shape.k)
        timed.beta = 1; /* as in all updates but the first */
    return timed;
}

static sluice_status multiply(void *self, const sluice_blas_call *call, double *seconds) {
    const peer_run *run = self;
    return product_by_pblas(run->blacs, BY_STOCK, run->bench->ranks, call, seconds);
}

static sluice_status time_stock(void *self, json_t *reference) {
    const peer_run *run = self;
    cyclic_product first = product_shortened(&run->timed, WARM_UP_DEPTH);
    sluice_blas_call call = product_call(&first);
    double seconds = 0;
    SLUICE_TRY(multiply(self, &call, &seconds));
    host_blas_deepest_call();
    SLUICE_TRY(product_time(&run->timed, multiply, self, run->bench->options->repeat, reference));
    set_count(reference, "depth", host_blas_deepest_call());
    set_figure(reference, "tflops",
               shape_teraflops(&run->timed.shape, get_figure(reference, "seconds")));
    return SLUICE_OK;
}

static sluice_status describe_nvblas(const peer_run *run, bool pinned_first, json_t *reference) {
    int64_t calls[2];
    SLUICE_TRY(nvblas_count_calls(calls));
    SLUICE_TRY(sluice_ranks_reduce(run->bench->ranks, SLUICE_SUM, SLUICE_I64, calls, 2));
    const nvblas_settings *settings = &run->options->nvblas;
    set_count(reference, "updates_on_cards", calls[0]);
    set_count(reference, "updates", calls[1]);
    json_object_set_new(reference, "note",
                        json_sprintf("%" PRId64 " of %" PRId64 " calls on a card, tiles of %d%s%s",
                                     calls[0], calls[1], (int)settings->tile,
                                     pinned_first ? ", pinned first" : "",
                                     settings->pins ? ", auto-pinning" : ""));
    return SLUICE_OK;
}

/* C crosses the link in every update. A and B do so only on one rank: otherwise ScaLAPACK packs
 * them into buffers of its own. */
static sluice_status time_over_nvblas(peer_run *run, void *library, json_t *reference) {
    const machine *found = &run->bench->machine;
    const generated *own = run->timed.own;
    int first = run->bench->ranks ? C : A, end = first;
    bool pins = found->card_count > 0 && own[C].rows * own[C].columns > 0;
    for (; pins && end < OPERAND_COUNT; end++)
        SLUICE_TRY(cuda.pin(found->cards[0], own[end].data, generated_bytes(&own[end])));
    host_blas_use(library);
    sluice_status status = openblas_measure(found->cores, time_stock, run, reference);
    host_blas_use(NULL);
    while (end-- > first)
        status = first_failure(status, cuda.unpin(found->cards[0], own[end].data));
    return status == SLUICE_OK ? describe_nvblas(run, pins, reference) : status;
}

static sluice_status measure_over_nvblas(peer_run *run, json_t *reference) {
    SLUICE_TRY(scratch_create(P_tmpdir));
    void *library = NULL;
    sluice_status status = sluice_ranks_agree(
        run->bench->ranks, nvblas_load(&run->options->nvblas, &run->bench->machine, &library));
    if (status == SLUICE_OK) {
        status = time_over_nvblas(run, library, reference);
    } else if (status == SLUICE_ERROR_INPUT) {
        json_object_set_new(reference, "note", json_sprintf("not run: %s", sluice_last_error()));
        status = SLUICE_OK;
    }
    scratch_remove();
    return status;
}

static void describe_timed_part(const peer_run *run, json_t *reference) {
    set_count(reference, "k", run->timed.shape.k);
    json_object_set_new(reference, "note",
                        json_sprintf("timed on k = %" PRId64 ", in updates %.0f deep%s; %s",
                                     run->timed.shape.k, get_figure(reference, "depth"),
                                     run->options->depth ? " by a replaced PILAENV" : "",
                                     get_text(reference, "note")));
}

sluice_status peer_measure(benchmark *bench, const blacs_calls *blacs,
                           const cyclic_product *product, const peer_options *options,
                           peer_kind kind, double *tflops) {
    const char *label = kind == OVER_NVBLAS ? "ScaLAPACK over NVBLAS" : "ScaLAPACK over OpenBLAS";
    peer_run run = {bench, blacs, options, choose_timed_part(product, options, kind)};
    json_t *reference = json_object();
    blacs->set_stock_depth((int)options->depth);
    sluice_status status =
        kind == OVER_NVBLAS ? measure_over_nvblas(&run, reference)
                            : openblas_measure(bench->machine.cores, time_stock, &run, reference);
    if (status != SLUICE_OK) {
        json_decref(reference);
        return sluice_fail(status, "%s: %s", label, sluice_last_error());
    }
    *tflops = get_figure(reference, "tflops");
    if (!isnan(*tflops))
        describe_timed_part(&run, reference);
    json_object_update_new(reference, json_pack("{s:s, s:s}", "label", label, "role", "peer"));
    benchmark_add_reference(bench, reference);
    return SLUICE_OK;
}
