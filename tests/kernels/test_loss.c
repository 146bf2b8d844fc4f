/* A device is lost for good. With cards in the list, a kernel ends CUDA for the whole process.
 * Usage: test_loss DEVICES */
#include "dense.h"
#include "harness.h"
#include "mix.h"
#include "product_rig.h"
#include "ram_store.h"

#include <stdlib.h>
#include <string.h>

enum { EDGE = 96 };

static const char *devices;

static void lose_after(sluice_context *context, int device, int64_t operations) {
    ASSERT_OK(sluice_sim_configure(context, device,
                                   &(sluice_sim_behaviour){.seed = (uint64_t)operations,
                                                           .max_delay_us = 30,
                                                           .fault = SLUICE_SIM_LOSE_DEVICE,
                                                           .fault_after = operations}));
}

static bool is_lost(sluice_context *context, int device) {
    sluice_device_info info = sluice_device_describe(context, device);
    CU_ASSERT_FALSE(info.lost && info.computes);
    return info.lost;
}

/* Ever later, until the call is over first. */
static int64_t next_moment(int64_t moment) {
    return moment + 1 + moment / 6;
}

static void a_product_in_memory_finishes(void) {
    static const struct {
        const char *devices, *setting, *value;
        double beta;
        memory_kind c;
    } table[] = {{"sim,sim", "tile", "32", 2, PAGEABLE},
                 {"sim,cpu", "tile", "32", 1, PAGEABLE},
                 {"sim,sim,cpu", "tile", "24", 0, PAGEABLE},
                 {"sim,sim", "device-memory", "48K", -1, PINNED},
                 {"sim,sim", "host-memory", "256K", 1, PAGEABLE},
                 {"sim,sim", "reproducible", "1", 2, PAGEABLE},
                 {"sim,sim", "verify", "1", 2, PAGEABLE},
                 {"sim,sim", "math", "int8", 2, PAGEABLE}};
    for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
        product_case product = {
            90, 100, 110, .alpha = 2, .beta = table[i].beta, .memory[2] = table[i].c};
        int64_t moment = 0;
        for (bool struck = true; struck; moment = next_moment(moment)) {
            sluice_context *context =
                open_context(table[i].devices, table[i].setting, table[i].value, NULL);
            lose_after(context, 1, moment);
            ASSERT_OK(check_product(context, &product, (int)(moment * 7 % VARIANTS)));
            struck = is_lost(context, 1);
            ASSERT_OK(check_product(context, &product, 0));
            CU_ASSERT(strstr(table[i].devices, "cpu") ||
                      sluice_device_describe(context, 0).counters.tasks == 0);
            ASSERT_OK(sluice_context_destroy(context));
        }
        CU_ASSERT(moment > 1);
    }
}

static void a_checked_product_outlives_a_loss_beside_a_flip(void) {
    int64_t corrected_beside_loss = 0;
    for (int64_t moment = 0; moment < 400; moment = next_moment(moment)) {
        sluice_context *context = open_context("sim,sim", "tile", "32", "verify", "1", NULL);
        lose_after(context, 1, moment);
        ASSERT_OK(sluice_sim_configure(context, 2,
                                       &(sluice_sim_behaviour){.fault = SLUICE_SIM_FLIP_BIT,
                                                               .fault_after = moment % 11,
                                                               .flip = {"dgemm", 0, 61, 1}}));
        const product_case product = {90, 100, 110, .alpha = 2, .beta = (double)(moment % 2 * 2)};
        ASSERT_OK(check_product(context, &product, (int)(moment % SINGLE)));
        corrected_beside_loss += is_lost(context, 1) * sluice_context_totals(context).corrections;
        ASSERT_OK(sluice_context_destroy(context));
    }
    CU_ASSERT(corrected_beside_loss > 0);
}

static sluice_array *stored(sluice_context *context, dense x, ram_store *backing) {
    *backing = (ram_store){.values = (double *)x.data, .extent = {SLUICE_F64, 2, {EDGE, EDGE}}};
    sluice_store store = ram_store_open(backing);
    sluice_array *array = NULL;
    ASSERT_OK(sluice_array_from_store(context, &backing->extent, &store, &array));
    return array;
}

static void a_product_of_stores_outlives_two_cards(void) {
    enum { A, B, ADDED, C, COUNT };
    uint64_t seed = 1;
    dense x[COUNT];
    for (int i = 0; i < COUNT; i++)
        x[i] = dense_random(SLUICE_F64, EDGE, EDGE, true, 0, &seed);
    dense expected = dense_product(x[A], x[B]);
    FOR_ELEMENTS (i, j, expected)
        dense_set(expected, i, j, dense_get(expected, i, j) + dense_get(x[ADDED], i, j));
    bool lost_both = false;
    for (int64_t moment = 0; moment < 100; moment = next_moment(moment)) {
        sluice_context *context =
            open_context("sim,sim,cpu", "tile", "24", "device-memory", "64K", NULL);
        lose_after(context, 1, moment);
        lose_after(context, 2, 2 * moment);
        memset(x[C].data, 0xFF, x[C].bytes);
        ram_store backing[COUNT];
        sluice_array *arrays[COUNT];
        for (int i = 0; i < COUNT; i++)
            arrays[i] = stored(context, x[i], &backing[i]);
        ASSERT_OK(sluice_gemm(context, &(sluice_product){.a = arrays[A],
                                                         .b = arrays[B],
                                                         .c = arrays[C],
                                                         .c_in = arrays[ADDED],
                                                         .alpha = 1,
                                                         .beta = 1}));
        for (int i = 0; i < COUNT; i++)
            ASSERT_OK(sluice_array_destroy(arrays[i]));
        CU_ASSERT(dense_distance(x[C], expected) < 1e-11);
        lost_both |= is_lost(context, 1) && is_lost(context, 2);
        ASSERT_OK(sluice_context_destroy(context));
    }
    CU_ASSERT(lost_both);
    for (int i = 0; i < COUNT; i++)
        free(x[i].data);
    free(expected.data);
}

static void a_solve_starts_again_unless_its_input_is_overwritten(void) {
    uint64_t seed = 2;
    dense a = dense_random(SLUICE_F64, EDGE, EDGE, true, 0, &seed);
    FOR_ELEMENTS (i, j, a)
        *dense_f64(a, i, j) = j > i ? 0 : *dense_f64(a, i, j) + (i == j) * EDGE;
    dense b = dense_random(SLUICE_F64, EDGE, EDGE, true, 0, &seed);
    for (int64_t moment = 0; moment < 80; moment = next_moment(moment)) {
        sluice_context *context = open_context("sim,sim", "tile", "24", NULL);
        lose_after(context, 1, moment);
        dense x = dense_clone(b);
        sluice_status status = sluice_dtrsm(context, SLUICE_ROW_MAJOR, SLUICE_LEFT, SLUICE_LOWER,
                                            SLUICE_NO_TRANS, SLUICE_NON_UNIT, EDGE, EDGE, 1,
                                            (double *)a.data, EDGE, (double *)x.data, EDGE);
        dense back = dense_product(a, x);
        if (status == SLUICE_OK) {
            CU_ASSERT(dense_distance(back, b) < 1e-11);
        } else {
            ASSERT_FAILS(status, SLUICE_ERROR_DEVICE, "sim:0 was lost");
            CU_ASSERT(dense_distance(x, b) > 0);
        }
        free(back.data);
        free(x.data);
        ASSERT_OK(sluice_context_destroy(context));
    }
    free(a.data);
    free(b.data);
}

static sluice_status mix_on(sluice_context *context, int device, sluice_array *out,
                            sluice_array *in) {
    sluice_box all = {.hi = {1}};
    sluice_operand operands[] = {{.array = out, .box = all, .access = SLUICE_WRITE},
                                 {.array = in, .box = all, .access = SLUICE_READ}};
    mix_arguments arguments;
    sluice_task task = mix_task(operands, 2, 0, &arguments);
    sluice_sequence *sequence = NULL;
    SLUICE_TRY(sluice_sequence_create(context, &sequence));
    sluice_group_begin(sequence, 1U << device);
    sluice_submit(sequence, &task);
    return sluice_sequence_destroy(sequence);
}

static void only_what_it_alone_held_fails(void) {
    enum { INPUT, KEPT, UNDER_WAY, LATER, COUNT };
    sluice_context *context = open_context("sim,sim", NULL);
    double values[COUNT] = {5};
    sluice_array *x[COUNT];
    for (int i = 0; i < COUNT; i++)
        ASSERT_OK(sluice_array_wrap(context, &(sluice_extent){SLUICE_F64, 1, {1}}, &values[i], NULL,
                                    SLUICE_READ_WRITE, &x[i]));
    ASSERT_OK(mix_on(context, 1, x[KEPT], x[INPUT]));
    lose_after(context, 1, 0);
    ASSERT_FAILS(mix_on(context, 1, x[UNDER_WAY], x[INPUT]), SLUICE_ERROR_DEVICE, "sim:0 was lost");
    CU_ASSERT(is_lost(context, 1) && !is_lost(context, 2));
    ASSERT_FAILS(mix_on(context, 2, x[LATER], x[KEPT]), SLUICE_ERROR_DEVICE, "sim:0 was lost");
    ASSERT_OK(mix_on(context, 1, x[LATER], x[INPUT]));
    ASSERT_OK(mix_on(context, 1, x[UNDER_WAY], x[LATER]));
    ASSERT_FAILS(sluice_array_destroy(x[KEPT]), SLUICE_ERROR_DEVICE, "sim:0 was lost");
    for (int i = 0; i < COUNT; i++)
        ASSERT_OK(i == KEPT ? SLUICE_OK : sluice_array_destroy(x[i]));
    CU_ASSERT(values[LATER] == 15 && values[UNDER_WAY] == 45);
    ASSERT_OK(sluice_context_destroy(context));
}

static void an_unlisted_cpu_does_not_stand_in(void) {
    sluice_context *context = open_context("sim", NULL);
    const product_case product = {40, 40, 40, .alpha = 1, .beta = 1};
    lose_after(context, 1, 2);
    for (int call = 0; call < 2; call++)
        ASSERT_FAILS(check_product(context, &product, 0), SLUICE_ERROR_DEVICE, "was lost");
    double one = 1;
    ASSERT_FAILS(sluice_dpotrf(context, SLUICE_COL_MAJOR, SLUICE_LOWER, 1, &one, 1, NULL),
                 SLUICE_ERROR_DEVICE, "was lost");
    sluice_array *x[2];
    for (int i = 0; i < 2; i++)
        ASSERT_OK(sluice_array_scratch(context, &(sluice_extent){SLUICE_F64, 1, {1}}, &x[i]));
    ASSERT_FAILS(mix_on(context, 1, x[0], x[1]), SLUICE_ERROR_DEVICE, "sim:0 was lost");
    CU_ASSERT_EQUAL(sluice_device_describe(context, 0).counters.tasks, 0);
    for (int i = 0; i < 2; i++)
        sluice_array_destroy(x[i]);
    ASSERT_OK(sluice_context_destroy(context));
}

static sluice_status write_to_nowhere(const sluice_call *call) {
    sluice_call wild = *call;
    wild.tiles = &(sluice_tile){.rank = 1, .shape = {1}, .strides = {1}};
    wild.tile_count = 1;
    wild.arguments = &(mix_arguments){.access = {SLUICE_WRITE}};
    return mix.cuda(&wild);
}

static void a_sticky_error_leaves_the_cpu(void) {
    static const sluice_operation wild = {.name = "wild", .cuda = write_to_nowhere};
    sluice_context *context = open_context(devices, "tile", "64", NULL);
    const product_case product = {200, 200, 200, .alpha = 1, .beta = 2};
    ASSERT_OK(check_product(context, &product, 0));
    sluice_sequence *sequence = NULL;
    ASSERT_OK(sluice_sequence_create(context, &sequence));
    sluice_submit(sequence, &(sluice_task){.operation = &wild});
    ASSERT_OK(check_product(context, &product, 0));
    ASSERT_FAILS(sluice_sequence_destroy(sequence), SLUICE_ERROR_DEVICE, "was lost");
    for (int i = 1; i < sluice_device_count(context); i++)
        CU_ASSERT(is_lost(context, i));
    ASSERT_OK(check_product(context, &product, 0));
    ASSERT_OK(sluice_context_destroy(context));
}

int main(int argc, char **argv) {
    devices = devices_to_test(argc, argv);
    static const test_case on_cards[] = {TEST_CASE(a_sticky_error_leaves_the_cpu)};
    static const test_case on_sims[] = {
        TEST_CASE(a_product_in_memory_finishes),
        TEST_CASE(a_checked_product_outlives_a_loss_beside_a_flip),
        TEST_CASE(a_product_of_stores_outlives_two_cards),
        TEST_CASE(a_solve_starts_again_unless_its_input_is_overwritten),
        TEST_CASE(only_what_it_alone_held_fails),
        TEST_CASE(an_unlisted_cpu_does_not_stand_in)};
    return strstr(devices, "cuda") ? RUN_TESTS(on_cards) : RUN_TESTS(on_sims);
}
