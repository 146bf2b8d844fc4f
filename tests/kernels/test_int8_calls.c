/* Usage: test_int8_calls DEVICES
 * What products on INT8 units do besides rounding: shapes, budgets, cached residues and faults. */
#include "families.h"
#include "harness.h"
#include "product_rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *devices;
static const sluice_scalar zero = {0, 0}, one = {1, 0};

static sluice_context *open_int8(const char *tile, const char *budget) {
    sluice_context *context =
        open_context(devices, "math", "int8", "tile", tile, "device-memory", budget, NULL);
    configure_sims(context, (sluice_sim_behaviour){.seed = 1, .max_delay_us = 50});
    return context;
}

/* Gives the share of its work that ran on INT8 units. */
static double close_int8(sluice_context *context) {
    for (int d = 0; d < sluice_device_count(context); d++) {
        sluice_device_info info = sluice_device_describe(context, d);
        CU_ASSERT(info.counters.peak_bytes <= info.budget);
        CU_ASSERT(info.counters.int8_flops <= info.counters.flops);
    }
    sluice_totals totals = sluice_context_totals(context);
    ASSERT_OK(sluice_context_destroy(context));
    return totals.int8_flops / totals.flops;
}

static const struct {
    product_case product;
    const char *tile, *budget;
    double least_share;
} table[] = {
    {{37, 41, 131, .alpha = 1, .beta = 1}, "auto", "auto", 1},
    {{37, 41, 131, .alpha = -0.5, .beta = 0, .nan_in_c = true}, "auto", "auto", 1},
    {{131, 77, 200, .alpha = 2, .beta = 0, .nan_in_c = true}, "100", "auto", 1},
    {{131, 77, 203, .alpha = 3, .beta = -0.25}, "100", "auto", 0.9},
    {{37, 41, 131, .alpha = 0, .beta = 2, .nan_in_a = true}, "auto", "auto"},
    {{37, 41, 0, .alpha = 1, .beta = -1}, "auto", "auto"},
    {{1, 1, 300, .alpha = 2, .beta = 3}, "auto", "auto"},
    {{1, 70, 133, .alpha = -1, .beta = 1}, "auto", "auto"},
    {{70, 1, 133, .alpha = 1, .beta = -2}, "auto", "auto"},
    {{67, 71, 173, .alpha = 1, .beta = 2, .memory = {ON_CARD, ON_CARD, ON_CARD}},
     "auto",
     "auto",
     1},
    {{67, 71, 173, .alpha = 1, .beta = 1, .memory = {PINNED, ON_CARD, PINNED}}, "90", "auto", 1},
};

static void every_layout_shape_and_factor_is_exact(void) {
    for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
        sluice_context *context = open_int8(table[i].tile, table[i].budget);
        for (int variant = 0; variant < VARIANTS; variant++)
            if (!(variant & SINGLE))
                ASSERT_OK(check_product(context, &table[i].product, variant));
        double share = close_int8(context);
        if (share < table[i].least_share)
            printf("\nrow %zu has a share of %g", i, share);
        CU_ASSERT_FALSE(share < table[i].least_share);
    }
}

static void single_precision_stays_native(void) {
    sluice_context *context = open_int8("auto", "auto");
    ASSERT_OK(check_product(context, &table[0].product, SINGLE));
    CU_ASSERT(close_int8(context) == 0);
}

/* The first budget is the least that native arithmetic takes. */
static void any_budget_that_serves_native_arithmetic_is_kept(void) {
    const char *budgets[] = {"6144", "40K", "150K", "400K", "1M", "3M"};
    double share = 0;
    for (int i = 0; i < 12; i++) {
        sluice_context *context = open_int8(i % 2 ? "auto" : "96", budgets[i / 2]);
        ASSERT_OK(
            check_product(context, &(product_case){150, 170, 190, .alpha = 1, .beta = 2}, i % 8));
        share = close_int8(context);
    }
    CU_ASSERT(share > 0);
}

static void free_all(dense *x, int count) {
    for (int i = 0; i < count; i++)
        free(x[i].data);
}

/* One product of a sweep spans several tiles, which these budgets hold only with luck. */
static void a_sweep_keeps_any_budget_that_serves_native_arithmetic(void) {
    enum { ORDER = 330, COLUMNS = 70 };
    const char *budgets[] = {"32K", "70K", "150K", "400K", "700K"};
    uint64_t seed = 1;
    dense a = dense_random(SLUICE_F64, ORDER, ORDER, false, 0, &seed);
    dense b = dense_random(SLUICE_F64, ORDER, COLUMNS, false, 0, &seed);
    for (int64_t i = 0; i < ORDER; i++)
        *dense_f64(a, i, i) = ORDER;
    for (int i = 0; i < 5 * 3; i++) {
        sluice_routine routine = (sluice_routine[]){SLUICE_TRSM, SLUICE_POTRF, SLUICE_GETRF}[i % 3];
        dense x[2][2];
        int64_t pivots[ORDER];
        sluice_status status[2];
        for (int in_int8 = 0; in_int8 < 2; in_int8++) {
            sluice_context *context =
                open_context(devices, "math", in_int8 ? "int8" : "native", "tile", "32",
                             "device-memory", budgets[i / 3], NULL);
            x[in_int8][0] = dense_clone(a);
            x[in_int8][1] = dense_clone(b);
            status[in_int8] = sluice_blas_run(
                context, &(sluice_blas_call){.routine = routine,
                                             .type = SLUICE_F64,
                                             .layout = SLUICE_COL_MAJOR,
                                             .side = SLUICE_LEFT,
                                             .uplo = SLUICE_LOWER,
                                             .trans_a = SLUICE_NO_TRANS,
                                             .diag = SLUICE_NON_UNIT,
                                             .m = ORDER,
                                             .n = routine == SLUICE_TRSM ? COLUMNS : ORDER,
                                             .alpha = one,
                                             .a = x[in_int8][0].data,
                                             .lda = ORDER,
                                             .b = x[in_int8][1].data,
                                             .ldb = ORDER,
                                             .pivots = pivots});
            close_int8(context);
        }
        CU_ASSERT_EQUAL(status[1], status[0]);
        for (int operand = 0; operand < 2; operand++)
            CU_ASSERT(dense_distance(x[1][operand], x[0][operand]) <=
                      1e-13 * dense_norm(x[0][operand]));
        free_all(x[0], 2);
        free_all(x[1], 2);
    }
    free(a.data);
    free(b.data);
}

enum { N = 160 };

static dense integers(uint64_t seed) {
    dense x = dense_unset(N, N, seed % 2);
    family_fill(family_named("small integers"), x, false, seed);
    return x;
}

static void assert_product(dense c, dense a, dense b) {
    dense expected = dense_product(a, b);
    CU_ASSERT(dense_distance(c, expected) == 0);
    free(expected.data);
}

static void the_callers_memory_may_change_between_calls(void) {
    sluice_context *context = open_int8("80", "auto");
    dense x[] = {integers(1), integers(3), integers(5)};
    for (int round = 0; round < 4; round++) {
        ASSERT_OK(sluice_dgemm(context, SLUICE_ROW_MAJOR, SLUICE_NO_TRANS, SLUICE_NO_TRANS, N, N, N,
                               1, (double *)x[0].data, N, (double *)x[1].data, N, 0,
                               (double *)x[2].data, N));
        assert_product(x[2], x[0], x[1]);
        *dense_f64(x[round % 2], 100, 7) += 1;
    }
    CU_ASSERT(close_int8(context) == 1);
    free_all(x, 3);
}

/* Each way changes only a part of the operand, which lies across its tiles. */
typedef enum { BY_COPY, BY_PRODUCT, BY_HOLD, WAYS } way_to_write;
enum { A, B, SOURCE, BEFORE, AFTER, ARRAYS, PART_LO = 70, PART_HI = 90 };

static void overwrite(sluice_sequence *sequence, sluice_array *const *arrays, int which,
                      way_to_write way) {
    const sluice_box part = {{PART_LO, 0}, {PART_HI, N}};
    sluice_array *from, *to;
    ASSERT_OK(sluice_array_view(arrays[SOURCE], &part, NULL, &from));
    ASSERT_OK(sluice_array_view(arrays[which], &part, NULL, &to));
    if (way == BY_COPY) {
        sluice_copy_async(sequence, SLUICE_NO_TRANS, from, to);
    } else if (way == BY_PRODUCT) {
        sluice_gemm_async(sequence, SLUICE_NO_TRANS, SLUICE_NO_TRANS, one, from, arrays[!which],
                          one, to);
    } else {
        sluice_tile tile;
        sluice_hold *hold;
        ASSERT_OK(sluice_array_acquire(to, NULL, SLUICE_READ_WRITE, &tile, &hold));
        *(double *)tile.data += 1;
        sluice_array_release(hold);
    }
    ASSERT_OK(sluice_array_destroy(from));
    ASSERT_OK(sluice_array_destroy(to));
}

static void multiply_around_a_write(sluice_context *context, int which, way_to_write way) {
    dense x[ARRAYS];
    sluice_array *arrays[ARRAYS];
    for (int i = 0; i < ARRAYS; i++) {
        x[i] = integers(i + way);
        arrays[i] = dense_wrap(context, x[i]);
    }
    dense old[] = {dense_clone(x[A]), dense_clone(x[B])};
    sluice_sequence *sequence = NULL;
    ASSERT_OK(sluice_sequence_create(context, &sequence));
    for (int result = BEFORE; result <= AFTER; result++) {
        if (result == AFTER)
            overwrite(sequence, arrays, which, way);
        sluice_gemm_async(sequence, SLUICE_NO_TRANS, SLUICE_NO_TRANS, one, arrays[A], arrays[B],
                          zero, arrays[result]);
    }
    ASSERT_OK(sluice_sequence_destroy(sequence));
    for (int i = 0; i < ARRAYS; i++)
        ASSERT_OK(sluice_array_destroy(arrays[i]));
    CU_ASSERT(dense_distance(x[which], old[which]) > 0);
    assert_product(x[BEFORE], old[A], old[B]);
    assert_product(x[AFTER], x[A], x[B]);
    free_all(x, ARRAYS);
    free_all(old, 2);
}

static void an_operand_may_change_within_a_chain(void) {
    const char *settings[][2] = {{"auto", "auto"}, {"80", "auto"}, {"80", "2M"}};
    for (int s = 0; s < 3; s++) {
        sluice_context *context = open_int8(settings[s][0], settings[s][1]);
        for (int i = 0; i < 2 * WAYS; i++)
            multiply_around_a_write(context, i % 2, (way_to_write)(i / 2));
        CU_ASSERT(close_int8(context) > 0.5);
    }
}

/* Its rows and its columns have different scales, and so different residues. */
static void one_array_may_be_both_operands_either_way_round(void) {
    sluice_context *context = open_int8("80", "auto");
    dense x[5];
    sluice_array *arrays[5];
    for (int i = 0; i < 5; i++)
        x[i] = integers(i);
    FOR_ELEMENTS (i, j, x[4])
        *dense_f64(x[4], i, j) *= 1 << i % 3;
    for (int i = 0; i < 5; i++)
        arrays[i] = dense_wrap(context, x[i]);
    const sluice_transpose trans[] = {SLUICE_NO_TRANS, SLUICE_TRANS};
    sluice_sequence *sequence = NULL;
    ASSERT_OK(sluice_sequence_create(context, &sequence));
    for (int i = 0; i < 4; i++)
        sluice_gemm_async(sequence, trans[i % 2], trans[i / 2], one, arrays[4], arrays[4], zero,
                          arrays[i]);
    ASSERT_OK(sluice_sequence_destroy(sequence));
    for (int i = 0; i < 5; i++)
        ASSERT_OK(sluice_array_destroy(arrays[i]));
    dense ways[] = {dense_op(x[4], trans[0]), dense_op(x[4], trans[1])};
    for (int i = 0; i < 4; i++)
        assert_product(x[i], ways[i % 2], ways[i / 2]);
    CU_ASSERT(close_int8(context) == 1);
    free_all(x, 5);
    free_all(ways, 2);
}

/* Some blocks of the second family are turned away. */
static void reproducible_runs_give_the_same_bits(void) {
    const char *names[] = {"p = 1", "2^60 against zeros"};
    for (int f = 0; f < 2; f++) {
        dense x[5];
        for (int i = 0; i < 5; i++) {
            x[i] = dense_unset(240, 240, true);
            family_fill(family_named(names[f]), x[i], i > 0, i > 1);
        }
        for (int run = 2; run < 5; run++) {
            sluice_context *context = open_context(devices, "math", "int8", "reproducible", "1",
                                                   "tile", "80", "device-memory", "2M", NULL);
            configure_sims(context, (sluice_sim_behaviour){.seed = run, .max_delay_us = 100 * run});
            ASSERT_OK(sluice_dgemm(context, SLUICE_ROW_MAJOR, SLUICE_NO_TRANS, SLUICE_TRANS, 240,
                                   240, 240, 0.3, (double *)x[0].data, 240, (double *)x[1].data,
                                   240, 1.0 / 3, (double *)x[run].data, 240));
            CU_ASSERT(close_int8(context) > 0);
            CU_ASSERT_EQUAL(memcmp(x[run].data, x[2].data, x[2].bytes), 0);
        }
        free_all(x, 5);
    }
}

/* A wrong element would fail with another message. */
static void a_fault_is_reported_and_the_next_product_is_right(void) {
    const product_case product = {100, 90, 160, .alpha = 1, .beta = 1};
    for (sluice_sim_fault fault = SLUICE_SIM_FAIL_COPY; fault <= SLUICE_SIM_FAIL_LAUNCH; fault++) {
        sluice_status status = SLUICE_ERROR_DEVICE;
        int64_t after = 0;
        for (; status != SLUICE_OK && after < 200; after++) {
            sluice_context *context = open_int8("80", "auto");
            configure_sims(context, (sluice_sim_behaviour){.fault = fault, .fault_after = after});
            status = check_product(context, &product, 0);
            if (status != SLUICE_OK)
                ASSERT_FAILS(status, SLUICE_ERROR_DEVICE, "injected fault");
            configure_sims(context, (sluice_sim_behaviour){0});
            ASSERT_OK(check_product(context, &product, 0));
            CU_ASSERT(close_int8(context) > 0);
        }
        CU_ASSERT(status == SLUICE_OK && (after > 8 || strcmp(devices, "sim") != 0));
    }
}

/* The first product leaves the card with about the room that a native one needs. */
static void blocks_run_natively_when_another_program_takes_the_room(void) {
    const char *lists[] = {"sim", "sim,cpu"};
    for (int i = 0; i < 2; i++) {
        sluice_context *context =
            open_context(lists[i], "math", "int8", "tile", "128", "host-memory", "256K", NULL);
        if (i == 0)
            ASSERT_OK(check_product(context, &(product_case){400, 400, 20, .alpha = 1}, 0));
        configure_sims(context, (sluice_sim_behaviour){.fault = SLUICE_SIM_FAIL_GROWTH});
        ASSERT_OK(check_product(context, &(product_case){256, 256, 128, .alpha = 1, .beta = 2}, 0));
        CU_ASSERT(close_int8(context) == 0);
    }
}

/* Of native's. Nothing runs, so the matrices are never touched. */
static double time_expected_in_auto(int64_t m, int64_t n, int64_t k, double int8_speedup) {
    dense x[] = {dense_unset(m, k, false), dense_unset(k, n, false), dense_unset(m, n, false)};
    const sluice_blas_call call = {.routine = SLUICE_GEMM,
                                   .type = SLUICE_F64,
                                   .layout = SLUICE_COL_MAJOR,
                                   .trans_a = SLUICE_NO_TRANS,
                                   .trans_b = SLUICE_NO_TRANS,
                                   .m = m,
                                   .n = n,
                                   .k = k,
                                   .alpha = one,
                                   .a = x[0].data,
                                   .lda = m,
                                   .b = x[1].data,
                                   .ldb = k,
                                   .c = x[2].data,
                                   .ldc = m};
    sluice_blas_forecast forecasts[2];
    for (int in_auto = 0; in_auto < 2; in_auto++) {
        sluice_context *context = open_context("sim", "math", in_auto ? "auto" : "native", NULL);
        configure_sims(context, (sluice_sim_behaviour){.int8_speedup = int8_speedup});
        ASSERT_OK(sluice_blas_predict(context, &call, &forecasts[in_auto]));
        ASSERT_OK(sluice_context_destroy(context));
    }
    free_all(x, 3);
    return forecasts[1].seconds / forecasts[0].seconds;
}

static void auto_plans_for_int8_units_only_where_they_gain_and_the_guard_is_cheap(void) {
    CU_ASSERT(time_expected_in_auto(3000, 3000, 8000, 50) < 0.92);
    CU_ASSERT(time_expected_in_auto(3000, 3000, 8000, 14) == 1);
    CU_ASSERT(time_expected_in_auto(3000, 3000, 200, 50) == 1);
    CU_ASSERT(time_expected_in_auto(1400, 1400, 8000, 50) == 1);
}

int main(int argc, char **argv) {
    devices = devices_to_test(argc, argv);
    static const test_case cases[] = {
        TEST_CASE(every_layout_shape_and_factor_is_exact),
        TEST_CASE(single_precision_stays_native),
        TEST_CASE(any_budget_that_serves_native_arithmetic_is_kept),
        TEST_CASE(a_sweep_keeps_any_budget_that_serves_native_arithmetic),
        TEST_CASE(the_callers_memory_may_change_between_calls),
        TEST_CASE(an_operand_may_change_within_a_chain),
        TEST_CASE(one_array_may_be_both_operands_either_way_round),
        TEST_CASE(reproducible_runs_give_the_same_bits),
        TEST_CASE(auto_plans_for_int8_units_only_where_they_gain_and_the_guard_is_cheap),
        TEST_CASE(blocks_run_natively_when_another_program_takes_the_room),
        TEST_CASE(a_fault_is_reported_and_the_next_product_is_right)};
    return RUN_TESTS(cases);
}
