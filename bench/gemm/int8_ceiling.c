#include "int8_ceiling.h"

#include "card.h"
#include "cleanup.h"
#include "figures.h"
#include "int8_blas.h"
#include "random.h"
#include "timing.h"

#include <stdlib.h>

enum { MOST_EDGE = 8192, LEAST_EDGE = 256, CALLS_A_BURST = 16 };

static const double trial_seconds = 0.05;

typedef struct {
    int8_product product;
    int8_t *a, *b; /* the host's copies */
    void *handle;
    int algorithm;
} byte_run;

static int64_t factor_bytes(const int8_product *product) {
    return product->edge * product->depth;
}

static int64_t result_bytes(const int8_product *product) {
    return product->edge * product->edge * (int64_t)sizeof(int32_t);
}

/* Over the full range, as residues are: zeros would draw less power, and allow a higher clock. */
static sluice_status make_factor(const int8_product *product, uint64_t seed, int8_t **on_host,
                                 void **on_card) {
    int64_t bytes = factor_bytes(product);
    uint64_t start = random_start(seed), *words = malloc(bytes);
    if (!words)
        return sluice_fail(SLUICE_ERROR_MEMORY, "no memory for the operands");
    *on_host = (int8_t *)words;
#pragma omp parallel for schedule(static)
    for (int64_t i = 0; i < bytes / (int64_t)sizeof *words; i++)
        words[i] = random_bits(start + i);
    SLUICE_TRY(cuda.allocate(product->card, bytes, on_card));
    return cuda.copy(product->card, *on_card, words, bytes);
}

static sluice_status run_burst(void *self, double *seconds) {
    const byte_run *run = self;
    return int8_blas.run(run->handle, run->algorithm, CALLS_A_BURST, seconds);
}

static sluice_status sustain(byte_run *run, double seconds, double *tops) {
    stretch timed;
    SLUICE_TRY(keep_calling(run_burst, run, seconds, &timed));
    *tops = 2e-12 * (double)(run->product.edge * factor_bytes(&run->product)) * CALLS_A_BURST *
            (double)timed.calls / timed.seconds;
    return SLUICE_OK;
}

static sluice_status choose_algorithm(byte_run *run, int count) {
    int best = 0;
    double best_tops = 0;
    for (run->algorithm = 0; run->algorithm < count; run->algorithm++) {
        double loading_seconds = 0, tops = 0;
        SLUICE_TRY(int8_blas.run(run->handle, run->algorithm, 1, &loading_seconds));
        SLUICE_TRY(sustain(run, trial_seconds, &tops));
        if (tops > best_tops) {
            best = run->algorithm;
            best_tops = tops;
        }
    }
    run->algorithm = best;
    return SLUICE_OK;
}

static sluice_status verify_last_column(const byte_run *run) {
    const int8_product *p = &run->product;
    int32_t column[MOST_EDGE];
    SLUICE_TRY(cuda.copy(p->card, column, (int32_t *)p->c + (p->edge - 1) * p->edge,
                         p->edge * (int64_t)sizeof *column));
    const int8_t *b = run->b + (p->edge - 1) * p->depth;
    for (int64_t row = 0; row < p->edge; row++) {
        int32_t sum = 0;
        for (int64_t i = 0; i < p->depth; i++)
            sum += run->a[row * p->depth + i] * b[i];
        if (sum != column[row])
            return sluice_fail(SLUICE_ERROR_DEVICE, "the product is wrong in row %lld",
                               (long long)row);
    }
    return SLUICE_OK;
}

static sluice_status measure(byte_run *run, json_t *result) {
    int8_product *p = &run->product;
    int algorithm_count = 0;
    double tops = 0;
    SLUICE_TRY(make_factor(p, 0, &run->a, &p->a));
    SLUICE_TRY(make_factor(p, 1, &run->b, &p->b));
    SLUICE_TRY(cuda.allocate(p->card, result_bytes(p), &p->c));
    SLUICE_TRY(int8_blas.open(p, &run->handle, &algorithm_count));
    SLUICE_TRY(sustain(run, SETTLING_SECONDS, &tops));
    SLUICE_TRY(choose_algorithm(run, algorithm_count));
    SLUICE_TRY(sustain(run, SUSTAINED_SECONDS, &tops));
    SLUICE_TRY(verify_last_column(run));
    set_figure(result, "int8_tops", tops);
    set_figure(result, "tflops", tops / INT8_PRODUCTS);
    json_object_set_new(result, "note",
                        json_sprintf("%.0f TOP/s at %lld x %lld x %lld, by algorithm %d of %d",
                                     tops, (long long)p->edge, (long long)p->edge,
                                     (long long)p->depth, run->algorithm + 1, algorithm_count));
    return SLUICE_OK;
}

sluice_status int8_ceiling_measure(int card, json_t *result) {
    int64_t room = 0;
    SLUICE_TRY(cuda.free_bytes(card, &room));
    byte_run run = {.product = {.card = card, .edge = MOST_EDGE, .depth = INT64_C(2) * MOST_EDGE}};
    int8_product *p = &run.product;
    while (p->edge > LEAST_EDGE && 2 * factor_bytes(p) + result_bytes(p) > room / 2) {
        p->edge /= 2;
        p->depth /= 2;
    }
    sluice_status status = measure(&run, result);
    if (run.handle)
        int8_blas.close(run.handle);
    void *const on_card[] = {p->a, p->b, p->c};
    for (size_t i = 0; i < sizeof on_card / sizeof *on_card; i++)
        status = first_failure(status, cuda.release(card, on_card[i]));
    free(run.a);
    free(run.b);
    return status;
}
