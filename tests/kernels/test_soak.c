/* Eight threads make checked calls on one context, while its memory is watched.
 * Usage: test_soak DEVICES [SECONDS] */
#include "dense.h"
#include "harness.h"
#include "mix.h"
#include "product_rig.h"
#include "resident.h"

#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { THREADS = 8, ROUNDS = 8, LINE = 2048, PIECE = 256, LONGEST_EDGE = 100 };

/* A short run is over before the caches have filled. Resident memory takes longer to settle, since
 * each of the allocator's arenas keeps the most that it has ever had. */
static const double least_judged_seconds = 60;
static const double allowed_heap_growth = 1 << 20, allowed_resident_growth = 4 << 20;

static const char *devices;
static double seconds = 2;
static sluice_context *context;
static double common_values[LINE];
static sluice_array *common; /* which the tasks of all threads read */

typedef struct {
    pthread_t thread;
    uint64_t random;
    double until;
    int64_t calls, failures;
} caller;

static int64_t edge(uint64_t *random) {
    return 1 + random_below(random, LONGEST_EDGE);
}

static sluice_status multiply(uint64_t *random) {
    product_case product = {.alpha = 2, .beta = (double)random_below(random, 3)};
    product.m = edge(random);
    product.n = edge(random);
    product.k = edge(random);
    return check_product(context, &product, (int)random_below(random, VARIANTS));
}

/* By LU or, as the matrix is positive definite, by Cholesky. */
static sluice_status factorise_and_solve(dense a, dense x, bool by_lu) {
    int64_t pivots[LONGEST_EDGE];
    sluice_blas_call call = {.routine = by_lu ? SLUICE_GETRF : SLUICE_POTRF,
                             .type = a.type,
                             .layout = SLUICE_COL_MAJOR,
                             .uplo = SLUICE_LOWER,
                             .trans_a = SLUICE_NO_TRANS,
                             .m = a.rows,
                             .n = a.rows,
                             .a = a.data,
                             .lda = a.leading,
                             .pivots = pivots};
    SLUICE_TRY(sluice_blas_run(context, &call));
    call.routine = by_lu ? SLUICE_GETRS : SLUICE_POTRS;
    call.k = x.columns;
    call.b = x.data;
    call.ldb = x.leading;
    return sluice_blas_run(context, &call);
}

static sluice_status solve(uint64_t *random) {
    int64_t order = edge(random);
    dense a = dense_random(SLUICE_F64, order, order, false, 1, random);
    FOR_ELEMENTS (i, j, a)
        *dense_f64(a, i, j) = i == j ? (double)order : *dense_f64(a, j, i);
    dense b = dense_random(SLUICE_F64, order, 1 + edge(random) / 8, false, 0, random);
    dense factors = dense_clone(a), x = dense_clone(b);
    sluice_status status = factorise_and_solve(factors, x, random_below(random, 2));
    dense back = dense_product(a, x);
    double residual = dense_distance(back, b);
    if (status == SLUICE_OK && !(residual < 1e-11))
        status = sluice_fail(SLUICE_ERROR_DEVICE, "a solve left a residual of %g", residual);
    dense all[] = {a, b, factors, x, back};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        free(all[i].data);
    return status;
}

static void mix_both_ways(sluice_sequence *sequence, sluice_array *own, double *shadow,
                          uint64_t *random) {
    double *values[] = {shadow, common_values};
    sluice_operand operands[] = {
        {.array = own,
         .access = random_below(random, 2) ? SLUICE_READ_WRITE : SLUICE_ACCUMULATE,
         .beta.re = 1},
        {.array = common, .access = SLUICE_READ}};
    sluice_tile tiles[2];
    for (int i = 0; i < 2; i++) {
        int64_t first = random_below(random, LINE - PIECE);
        operands[i].box = (sluice_box){{first}, {first + PIECE}};
        tiles[i] = (sluice_tile){.data = values[i] + first,
                                 .rank = 1,
                                 .shape = {PIECE},
                                 .strides = {1},
                                 .origin = {first},
                                 .beta.re = 1};
    }
    mix_arguments arguments;
    sluice_task task = mix_task(operands, 2, random_below(random, 1000), &arguments);
    sluice_group_begin(sequence, 1U << random_below(random, sluice_device_count(context)));
    sluice_submit(sequence, &task);
    mix_on_host(&(sluice_call){.tiles = tiles, .tile_count = 2, .arguments = &arguments});
}

static sluice_status run_tasks(uint64_t *random) {
    double values[LINE] = {0}, shadow[LINE] = {0};
    sluice_array *own = NULL;
    sluice_sequence *sequence = NULL;
    SLUICE_TRY(sluice_array_wrap(context, sluice_array_extent(common), values, NULL,
                                 SLUICE_READ_WRITE, &own));
    SLUICE_TRY(sluice_sequence_create(context, &sequence));
    for (int64_t left = edge(random); left > 0; left--)
        mix_both_ways(sequence, own, shadow, random);
    sluice_status status = sluice_sequence_destroy(sequence);
    SLUICE_TRY(sluice_array_destroy(own));
    for (int i = 0; i < LINE && status == SLUICE_OK; i++)
        if (values[i] != shadow[i])
            status =
                sluice_fail(SLUICE_ERROR_DEVICE, "tasks left %g, not %g", values[i], shadow[i]);
    return status;
}

static void *keep_calling(void *argument) {
    static sluice_status (*const kinds[])(uint64_t *) = {multiply, solve, run_tasks};
    caller *self = argument;
    do {
        if (kinds[self->calls++ % 3](&self->random) != SLUICE_OK && self->failures++ == 0)
            printf("\n%s\n", sluice_last_error());
    } while (sluice_seconds() < self->until);
    return NULL;
}

/* Gives the calls so far. */
static int64_t run_round(caller *callers) {
    for (caller *each = callers; each < callers + THREADS; each++) {
        each->until = sluice_seconds() + seconds / ROUNDS;
        CU_ASSERT_FATAL(pthread_create(&each->thread, NULL, keep_calling, each) == 0);
    }
    int64_t calls = 0;
    for (caller *each = callers; each < callers + THREADS; each++) {
        pthread_join(each->thread, NULL);
        CU_ASSERT_EQUAL(each->failures, 0);
        calls += each->calls;
    }
    return calls;
}

static void results_are_right_and_memory_is_flat(void) {
    context = open_context(devices, "tile", "32", "device-memory",
                           strstr(devices, "cuda") ? "8M" : "256K", NULL);
    caller callers[THREADS];
    for (int i = 0; i < THREADS; i++)
        callers[i] = (caller){.random = (uint64_t)i + 1};
    for (int i = 0; i < LINE; i++)
        common_values[i] = (double)random_below(&callers->random, MIX_MODULUS);
    ASSERT_OK(sluice_array_wrap(context, &(sluice_extent){SLUICE_F64, 1, {LINE}}, common_values,
                                NULL, SLUICE_READ, &common));
    double heap[ROUNDS], resident[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        int64_t calls = run_round(callers);
        struct mallinfo2 allocated = mallinfo2();
        heap[round] = (double)(allocated.uordblks + allocated.hblkhd);
        resident[round] = resident_bytes(getpid());
        printf("\n%lld calls, %lld tasks, %.0f KiB allocated, %.0f KiB resident", (long long)calls,
               (long long)sluice_context_totals(context).tasks, heap[round] / 1024,
               resident[round] / 1024);
    }
    if (seconds >= least_judged_seconds) {
        CU_ASSERT(heap[ROUNDS - 1] - heap[1] < allowed_heap_growth);
        CU_ASSERT(resident[ROUNDS - 1] - resident[ROUNDS / 2 - 1] < allowed_resident_growth);
    }
    ASSERT_OK(sluice_array_destroy(common));
    ASSERT_OK(sluice_context_destroy(context));
}

int main(int argc, char **argv) {
    devices = devices_to_test(argc, argv);
    if (argc > 2)
        seconds = strtod(argv[2], NULL);
    static const test_case cases[] = {TEST_CASE(results_are_right_and_memory_is_flat)};
    return RUN_TESTS(cases);
}
