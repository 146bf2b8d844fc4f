/* Usage: test_gemm DEVICES */
#include "harness.h"
#include "product_rig.h"

#include <pthread.h>
#include <sluice/store.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef RIG_HAS_CUDA
#include <cuda_runtime_api.h>
#endif

static const char *devices;

static const struct {
    product_case product;
    const char *tile, *budget;
    int variant_step; /* the larger cases try only some variants */
} table[] = {
    {{1, 1, 1, .alpha = 2, .beta = 3}, "auto", "auto", 1},
    {{5, 2, 1, .alpha = 1, .beta = 1}, "4", "auto", 1},
    {{543, 217, 2170, .alpha = 1, .beta = 1}, "500", "auto", 29},
    {{1, 70, 33, .alpha = -1, .beta = 1}, "16", "auto", 1},
    {{70, 1, 33, .alpha = 1, .beta = -2}, "16", "auto", 1},
    {{37, 41, 29, .alpha = 2, .beta = 0, .nan_in_c = true}, "16", "auto", 1},
    {{37, 41, 29, .alpha = 0, .beta = 2, .nan_in_a = true}, "16", "auto", 1},
    {{37, 41, 29, .alpha = 0, .beta = 0, .nan_in_a = true, .nan_in_c = true}, "auto", "auto", 1},
    {{37, 41, 0, .alpha = 1, .beta = -1}, "16", "auto", 1},
    {{37, 41, 0, .alpha = 1, .beta = 1}, "auto", "auto", 1},
    {{0, 41, 5, .alpha = 1, .beta = 2}, "auto", "auto", 1},
    {{37, 0, 5, .alpha = 1, .beta = 2}, "auto", "auto", 1},
    {{130, 150, 170, .alpha = 1, .beta = 1}, "500", "64K", 5},
    {{130, 150, 170, .alpha = 1, .beta = 2}, "auto", "24K", 5},
    {{300, 290, 280, .alpha = 0.5, .beta = 0.25}, "auto", "1M", 7},
    {{3000, 9, 40, .alpha = 1, .beta = 1}, "auto", "256K", 3},
    {{7, 9, 20000, .alpha = 1, .beta = 1}, "auto", "256K", 3},
    {{600, 610, 20, .alpha = 1, .beta = 1, .memory = {PINNED, PINNED, PINNED}}, "550", "auto", 5},
    {{600, 610, 20, .alpha = 1, .beta = 0, .memory = {PAGEABLE, PAGEABLE, PINNED}},
     "550",
     "auto",
     5},
    {{67, 71, 73, .alpha = 1, .beta = 1, .memory = {PAGEABLE, ON_CARD, ON_CARD}}, "32", "auto", 1},
    {{67, 71, 73, .alpha = 1, .beta = 2, .memory = {ON_CARD, ON_CARD, ON_CARD}}, "auto", "auto", 3},
    {{67, 71, 73, .alpha = 0, .beta = 2, .memory = {ON_CARD, PINNED, ON_CARD}}, "auto", "auto", 3},
};

static void the_table_of_cases_is_exact(void) {
    for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
        sluice_context *context =
            open_context(devices, "tile", table[i].tile, "device-memory", table[i].budget, NULL);
        configure_sims(context, (sluice_sim_behaviour){.seed = i, .max_delay_us = 50});
        for (int variant = 0; variant < VARIANTS; variant += table[i].variant_step)
            ASSERT_OK(check_product(context, &table[i].product, variant));
        for (int d = 0; d < sluice_device_count(context); d++) {
            sluice_device_info info = sluice_device_describe(context, d);
            CU_ASSERT(info.counters.peak_bytes <= info.budget);
            CU_ASSERT(info.computes || info.counters.tasks == 0);
        }
        ASSERT_OK(sluice_context_destroy(context));
    }
}

static void a_lazily_mapped_c_is_touched_only_where_it_lies(void) {
    enum { N = 2049, LDC = 1 << 20 };
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t bytes = (size_t)N * LDC * sizeof(double);
    double *c = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    CU_ASSERT_FATAL(c != MAP_FAILED);
    const double a[] = {1, 2, 3, 4};
    static double b[2 * N];
    for (int64_t j = 0; j < N; j++) {
        mprotect(c + j * LDC, page, PROT_READ | PROT_WRITE); /* any other page faults */
        c[j * LDC] = c[j * LDC + 1] = b[2 * j] = (double)j;
        b[2 * j + 1] = 1;
    }
    sluice_context *context = open_context(devices, NULL);
    ASSERT_OK(sluice_dgemm(context, SLUICE_COL_MAJOR, SLUICE_NO_TRANS, SLUICE_NO_TRANS, 2, N, 2, 1,
                           a, 2, b, 2, 1, c, LDC));
    for (int64_t j = 0; j < N; j++)
        CU_ASSERT(c[j * LDC] == (double)(2 * j + 3) && c[j * LDC + 1] == (double)(3 * j + 4) &&
                  c[j * LDC + 2] == 0);
    ASSERT_OK(sluice_context_destroy(context));
    munmap(c, bytes);
}

/* All three operands are parts of one matrix, whose columns are over 2^31 elements apart. */
static void a_leading_dimension_may_pass_32_bits(void) {
    const int64_t leading = (1LL << 31) + 8;
    size_t bytes = (size_t)(leading + 8) * sizeof(double);
    double *x = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    CU_ASSERT_FATAL(x != MAP_FAILED);
    memcpy(x, (double[]){1, 3, 5, 7, 1, 1}, 6 * sizeof(double));
    memcpy(x + leading, (double[]){2, 4, 6, 8, 1, 1}, 6 * sizeof(double));
    sluice_context *context = open_context(devices, NULL);
    ASSERT_OK(sluice_dgemm(context, SLUICE_COL_MAJOR, SLUICE_NO_TRANS, SLUICE_NO_TRANS, 2, 2, 2, 1,
                           x, leading, x + 2, leading, 2, x + 4, leading));
    CU_ASSERT(x[4] == 21 && x[5] == 45 && x[leading + 4] == 24 && x[leading + 5] == 52);
    ASSERT_OK(sluice_context_destroy(context));
    munmap(x, bytes);
}

static void too_small_a_budget_names_the_least_that_works(void) {
    const product_case product = {100, 90, 80, .alpha = 1, .beta = 1};
    sluice_context *context = open_context(devices, "device-memory", "1K", NULL);
    sluice_status status = check_product(context, &product, 0);
    if (sluice_device_describe(context, 0).computes) {
        ASSERT_OK(status);
    } else {
        ASSERT_FAILS(status, SLUICE_ERROR_INPUT,
                     "the least device-memory that works is 6144 bytes");
        ASSERT_OK(sluice_context_destroy(context));
        context = open_context(devices, "device-memory", "6144", NULL);
        ASSERT_OK(check_product(context, &product, 0));
    }
    ASSERT_OK(sluice_context_destroy(context));
}

static void thousands_of_tasks_finish_in_three_tiles(void) {
    sluice_context *context = open_context(devices, "device-memory", "1536", "tile", "8", NULL);
    ASSERT_OK(check_product(context, &(product_case){128, 128, 128, .alpha = 1, .beta = 1}, 0));
    CU_ASSERT_EQUAL(sluice_context_totals(context).tasks, 4096);
    ASSERT_OK(sluice_context_destroy(context));
}

static void every_listed_device_gets_work_and_delays_change_nothing(void) {
    sluice_context *context = open_context(devices, "tile", "16", "device-memory", "64K", "threads",
                                           "1", "reproducible", "1", NULL);
    for (int round = 0; round < 8; round++) {
        configure_sims(context, (sluice_sim_behaviour){.seed = round, .max_delay_us = 100 * round});
        ASSERT_OK(
            check_product(context, &(product_case){90, 80, 50, .alpha = 1, .beta = 1}, round));
    }
    for (int d = 0; d < sluice_device_count(context); d++) {
        sluice_device_info info = sluice_device_describe(context, d);
        CU_ASSERT_EQUAL(info.counters.tasks > 0, info.computes);
    }
    ASSERT_OK(sluice_context_destroy(context));
}

static void nothing_is_cached_by_address(void) {
    sluice_context *context = open_context(devices, NULL);
    for (int b = 1; b <= 3; b++) {
        double a = b + 1;
        double c = 0;
        ASSERT_OK(sluice_dgemm(context, SLUICE_ROW_MAJOR, SLUICE_NO_TRANS, SLUICE_NO_TRANS, 1, 1, 1,
                               1, &a, 1, &(double){b}, 1, 0, &c, 1));
        CU_ASSERT_EQUAL(c, (b + 1) * b);
    }
    ASSERT_OK(sluice_context_destroy(context));
}

static void reproducible_runs_give_the_same_bits(void) {
    enum { N = 150, COUNT = N * N };
    static double x[COUNT];
    static double c[3][COUNT];
    uint64_t seed = 1;
    for (int i = 0; i < COUNT; i++)
        x[i] = c[0][i] = c[1][i] = c[2][i] = (double)random_below(&seed, 1 << 30) / 7;
    for (int run = 0; run < 3; run++) {
        sluice_context *context =
            open_context(devices, "reproducible", "1", "device-memory", "80K", "tile", "32", NULL);
        configure_sims(context, (sluice_sim_behaviour){.seed = run, .max_delay_us = 200 * run});
        ASSERT_OK(sluice_dgemm(context, SLUICE_ROW_MAJOR, SLUICE_NO_TRANS, SLUICE_TRANS, N, N, N,
                               0.3, x, N, x, N, 1e9 / 3, c[run], N));
        ASSERT_OK(sluice_context_destroy(context));
    }
    int different = 0;
    for (int i = 0; i < COUNT; i++)
        different += c[0][i] != c[1][i] || c[0][i] != c[2][i];
    CU_ASSERT_EQUAL(different, 0);
}

static void a_forked_child_multiplies_too(void) {
    const product_case product = {200, 210, 220, .alpha = 1, .beta = 1};
    sluice_context *context = open_context(devices, NULL);
    ASSERT_OK(check_product(context, &product, 0));
    pid_t child = fork();
    if (child == 0)
        _exit(check_product(context, &product, 0) || sluice_context_destroy(context));
    int status = -1;
    waitpid(child, &status, 0);
    CU_ASSERT_EQUAL(status, 0);
    ASSERT_OK(check_product(context, &product, 0));
    ASSERT_OK(sluice_context_destroy(context));
}

static void *multiply_from_a_thread(void *context) {
    for (int variant = 0; variant < VARIANTS; variant += 3)
        if (check_product(context, &(product_case){60, 50, 40, .alpha = 1, .beta = 1}, variant))
            return context;
    return NULL;
}

static void threads_share_a_context(void) {
    sluice_context *context = open_context(devices, "tile", "16", "device-memory", "32K", NULL);
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, multiply_from_a_thread, context);
    for (int i = 0; i < 4; i++) {
        void *failed = NULL;
        pthread_join(threads[i], &failed);
        CU_ASSERT_PTR_NULL(failed);
    }
    ASSERT_OK(sluice_context_destroy(context));
}

/* On a card, the memory is taken once the context has fixed its budget. */
static void failed_pinning_or_a_crowded_card_is_only_slower(void) {
    sluice_context *context = open_context(devices, NULL);
    configure_sims(context, (sluice_sim_behaviour){.fault = SLUICE_SIM_FAIL_PINNING});
#ifdef RIG_HAS_CUDA
    void *taken = NULL;
    size_t free_bytes = 0;
    size_t total = 0;
    if (strstr(devices, "cuda")) {
        cudaMemGetInfo(&free_bytes, &total);
        CU_ASSERT(cudaMalloc(&taken, free_bytes - ((size_t)400 << 20)) == cudaSuccess);
    }
#endif
    ASSERT_OK(check_product(context, &(product_case){4000, 4100, 3, .alpha = 1, .beta = 1}, 0));
    ASSERT_OK(sluice_context_destroy(context));
#ifdef RIG_HAS_CUDA
    if (taken)
        cudaFree(taken);
#endif
}

static sluice_status refuse_to_read(void *self, const sluice_store_request *request) {
    (void)self;
    (void)request;
    return sluice_fail(SLUICE_ERROR_IO, "a plan reads nothing");
}

/* A few rows of tall chunks are so slow to fetch that the arithmetic counts for nothing. */
static void a_product_that_waits_for_its_files_keeps_its_panels_small(void) {
    enum { ROWS = 8, CHUNK_ROWS = 4096, DEPTH = 1 << 28 };
    sluice_context *context = open_context(devices, NULL);
    sluice_array *whole = NULL, *a = NULL, *c = NULL;
    const sluice_store store = {.read = refuse_to_read, .granule = {CHUNK_ROWS, 1024}};
    ASSERT_OK(sluice_array_from_store(context, &(sluice_extent){SLUICE_F64, 2, {CHUNK_ROWS, DEPTH}},
                                      &store, &whole));
    ASSERT_OK(sluice_array_view(whole, &(sluice_box){.hi = {ROWS, DEPTH}}, NULL, &a));
    ASSERT_OK(sluice_array_scratch(context, &(sluice_extent){SLUICE_F64, 2, {ROWS, ROWS}}, &c));
    const sluice_product product = {.a = a, .b = a, .trans_b = SLUICE_TRANS, .c = c, .alpha = 1};
    sluice_gemm_plan plan;
    ASSERT_OK(sluice_gemm_explain(context, &product, &plan));
    CU_ASSERT((plan.block_rows + plan.block_columns) * plan.panel_depth * 8 <= 1 << 30);
    ASSERT_OK(sluice_array_destroy(c));
    ASSERT_OK(sluice_array_destroy(a));
    ASSERT_OK(sluice_array_destroy(whole));
    ASSERT_OK(sluice_context_destroy(context));
}

static void wrong_arguments_are_named_and_c_is_untouched(void) {
    sluice_context *context = open_context(devices, NULL);
    double x[12] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    const sluice_transpose plain = SLUICE_NO_TRANS;
#define DGEMM(layout, trans, m, a, lda, c)                                                         \
    sluice_dgemm(context, layout, trans, plain, m, 2, 2, 1, a, lda, x + 4, 2, 1, c, 2)
    ASSERT_FAILS(DGEMM(7, plain, 2, x, 2, x + 8), SLUICE_ERROR_INPUT, "layout is 7");
    ASSERT_FAILS(DGEMM(SLUICE_ROW_MAJOR, 'N', 2, x, 2, x + 8), SLUICE_ERROR_INPUT, "trans_a is 78");
    ASSERT_FAILS(DGEMM(SLUICE_ROW_MAJOR, plain, -2, x, 2, x + 8), SLUICE_ERROR_INPUT, "negative");
    ASSERT_FAILS(DGEMM(SLUICE_ROW_MAJOR, plain, 2, x, 1, x + 8), SLUICE_ERROR_INPUT,
                 "leading dimension of A is 1");
    ASSERT_FAILS(DGEMM(SLUICE_ROW_MAJOR, plain, 2, NULL, 2, x + 8), SLUICE_ERROR_INPUT, "A: ");
    ASSERT_FAILS(DGEMM(SLUICE_ROW_MAJOR, plain, 2, x, 2, x + 7), SLUICE_ERROR_INPUT,
                 "C overlaps B");
    for (int i = 0; i < 12; i++)
        CU_ASSERT_EQUAL(x[i], 1);
    ASSERT_OK(sluice_context_destroy(context));
}

int main(int argc, char **argv) {
    devices = argc > 1 ? argv[1] : "sim";
    require_devices(devices);
    static const test_case cases[] = {
        TEST_CASE(the_table_of_cases_is_exact),
        TEST_CASE(a_lazily_mapped_c_is_touched_only_where_it_lies),
        TEST_CASE(a_leading_dimension_may_pass_32_bits),
        TEST_CASE(too_small_a_budget_names_the_least_that_works),
        TEST_CASE(thousands_of_tasks_finish_in_three_tiles),
        TEST_CASE(every_listed_device_gets_work_and_delays_change_nothing),
        TEST_CASE(nothing_is_cached_by_address),
        TEST_CASE(reproducible_runs_give_the_same_bits),
        TEST_CASE(a_forked_child_multiplies_too),
        TEST_CASE(threads_share_a_context),
        TEST_CASE(failed_pinning_or_a_crowded_card_is_only_slower),
        TEST_CASE(a_product_that_waits_for_its_files_keeps_its_panels_small),
        TEST_CASE(wrong_arguments_are_named_and_c_is_untouched)};
    return RUN_TESTS(cases);
}
