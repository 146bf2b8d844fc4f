#include "floor.h"

#include "cleanup.h"
#include "figures.h"
#include "generated.h"
#include "nvidia_blas.h"
#include "openblas.h"
#include "pool.h"
#include "random.h"
#include "timing.h"
#include "units.h"

#include <sizes.h>

enum { CARD_EDGE = 8192, CPU_EDGE = 4096, EDGE_UNIT = 64 };

/* About as long as a row, so that the card's clock is the same. */
static const double settling_seconds = 0.1, timed_seconds = 0.3;

typedef struct {
    host_pool pool;
    int edge;
    void *handle;
} cube;

static sluice_status reserve(cube *product, int64_t voxels, int64_t edge, int64_t element_bytes) {
    product->edge = (int)least(edge, round_up(voxels, EDGE_UNIT));
    int64_t bytes = element_bytes * product->edge * product->edge;
    return pool_reserve(&product->pool, (const int64_t[]){bytes, bytes, bytes});
}

static sluice_status time_product(timed_call *multiply, cube *product, json_t *ceiling) {
    stretch timed;
    SLUICE_TRY(keep_calling(multiply, product, settling_seconds, &timed));
    SLUICE_TRY(keep_calling(multiply, product, timed_seconds, &timed));
    set_figure(ceiling, "tflops",
               2e-12 * pow(product->edge, 3) * (double)timed.calls / timed.seconds);
    return SLUICE_OK;
}

static sluice_status multiply_halves(void *self, double *seconds) {
    const cube *product = self;
    return nvidia_blas.resident_half_product(
        product->handle, product->edge, pool_data(&product->pool, A), pool_data(&product->pool, B),
        pool_data(&product->pool, C), seconds);
}

/* Random bits draw more power than zeros. The mask leaves numbers from 1/8 to 2 in size. */
static sluice_status measure_card(const correlate_state *state, cube *product, json_t *ceiling) {
    int card = state->bench->machine.cards[0];
    SLUICE_TRY(reserve(product, state->bold.voxels, CARD_EDGE, sizeof(uint16_t)));
    uint16_t *halves = (uint16_t *)product->pool.base;
#pragma omp parallel for
    for (int64_t i = 0; i < product->pool.bytes / (int64_t)sizeof *halves; i++)
        halves[i] = (random_bits(i) & 0x8fff) | 0x3000;
    SLUICE_TRY(pool_move_to_card(&product->pool, card));
    SLUICE_TRY(nvidia_blas.resident_open(card, &product->handle));
    sluice_status status = time_product(multiply_halves, product, ceiling);
    nvidia_blas.resident_close(product->handle);
    json_object_update_new(ceiling, json_pack("{s:s, s:s, s:s}", "label", "cuBLAS FP16", "role",
                                              "ceiling", "note", "summed in FP32"));
    return status;
}

static sluice_status multiply_singles(void *self, double *seconds) {
    const cube *product = self;
    int64_t edge = product->edge;
    const sluice_blas_call call = {.routine = SLUICE_GEMM,
                                   .type = SLUICE_F32,
                                   .trans_a = SLUICE_TRANS,
                                   .m = edge,
                                   .n = edge,
                                   .k = edge,
                                   .a = product->pool.slots[A],
                                   .b = product->pool.slots[B],
                                   .c = product->pool.slots[C],
                                   .lda = edge,
                                   .ldb = edge,
                                   .ldc = edge};
    return run_by_openblas(NULL, &call, seconds);
}

static sluice_status time_singles(void *self, json_t *ceiling) {
    return time_product(multiply_singles, self, ceiling);
}

static sluice_status measure_cpu(const correlate_state *state, cube *product, json_t *ceiling) {
    SLUICE_TRY(reserve(product, state->bold.voxels, CPU_EDGE, sizeof(float)));
    for (int i = 0; i < OPERAND_COUNT; i++)
        generated_fill(&(generated){product->pool.slots[i], SLUICE_F32, product->edge,
                                    product->edge, product->edge, .seed = i});
    return openblas_measure(state->bench->machine.cores, time_singles, product, ceiling);
}

static sluice_status add_ceiling(correlate_state *state, bool on_card, double *flops) {
    cube product = {0};
    json_t *ceiling = json_object();
    sluice_status status = (on_card ? measure_card : measure_cpu)(state, &product, ceiling);
    status = first_failure(status, pool_make_pageable(&product.pool));
    pool_release(&product.pool);
    if (status != SLUICE_OK) {
        json_decref(ceiling);
        return status;
    }
    *flops = 1e12 * get_figure(ceiling, "tflops");
    set_figure(ceiling, "gpairs_per_second", 1e-9 * *flops / (2 * (double)state->bold.frames));
    json_object_set_new(ceiling, "note",
                        json_sprintf("%s at %d^3, %s", format_rate(*flops, "FLOP").text,
                                     product.edge, get_text(ceiling, "note")));
    benchmark_add_reference(state->bench, ceiling);
    return SLUICE_OK;
}

sluice_status product_rates_measure(correlate_state *state) {
    const machine *found = &state->bench->machine;
    if (found->card_count > 0)
        SLUICE_TRY(add_ceiling(state, true, &state->card_flops));
    return machine_has_cpu_alone(found) ? add_ceiling(state, false, &state->cpu_flops) : SLUICE_OK;
}

void correlate_set_floor(const correlate_state *state, int cards, double flops,
                         int64_t output_bytes, json_t *row) {
    double product = flops / (cards ? cards * state->card_flops : state->cpu_flops);
    /* The first row of the output depends on all of the input, so the two trips cannot overlap. */
    double moving = copy_rates_trip(&state->copies, cards, (double)bold_bytes(&state->bold),
                                    (double)output_bytes);
    if (isnan(product))
        return;
    set_floor(row, fmax(product, moving), product > moving ? "gemm" : cards ? "link" : "host");
}
