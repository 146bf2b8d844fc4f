/* Lanes and other work, side by side on any device. */
#include "tally_lane.h"

#include <harness.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LANES = 4, FRAMES = 150 };

static const char *devices;
static tally_lane lanes[LANES];
static tally_lane *const one = lanes;

/* Products of a matrix of ones and one of twos, with the card's memory given back after each. */
static struct {
    sluice_context *context;
    pthread_t thread;
    _Atomic bool stops;
    _Atomic int products;
    int trims; /* that gave memory back */
    int64_t wrong;
} bulk;

static bool is_on(sluice_device_kind kind) {
    return sluice_device_describe(bulk.context, 1).kind == kind;
}

static void *multiply(void *argument) {
    sluice_context *context = argument;
    const int64_t n = is_on(SLUICE_CUDA) ? 4096 : 160;
    double *a = malloc(3 * n * n * sizeof *a), *b = a + n * n, *c = b + n * n;
    for (int64_t i = 0; i < 2 * n * n; i++)
        a[i] = i < n * n ? 1 : 2;
    for (; !bulk.stops; bulk.products++) {
        double alpha = bulk.products + 1;
        bulk.wrong += sluice_dgemm(context, SLUICE_ROW_MAJOR, SLUICE_NO_TRANS, SLUICE_NO_TRANS, n,
                                   n, n, alpha, a, n, b, n, 0, c, n) != SLUICE_OK;
        for (int64_t i = 0; i < n * n; i++)
            bulk.wrong += c[i] != 2 * alpha * (double)n;
        int64_t held = sluice_device_describe(context, 1).held;
        sluice_context_trim(context);
        bulk.trims += sluice_device_describe(context, 1).held < held;
    }
    free(a);
    return NULL;
}

static void await_product(void) {
    for (int before = bulk.products; bulk.products == before;)
        usleep(1000);
}

static void start_bulk(sluice_context *context) {
    configure_sims(context, (sluice_sim_behaviour){.max_delay_us = 200, .multiprocessors = 44});
    bulk.context = context;
    bulk.stops = false;
    bulk.wrong = bulk.trims = 0;
    pthread_create(&bulk.thread, NULL, multiply, context);
}

static void end_bulk(void) {
    await_product();
    bulk.stops = true;
    pthread_join(bulk.thread, NULL);
    CU_ASSERT_EQUAL(bulk.wrong, 0);
    for (int i = 0; i < sluice_device_count(bulk.context); i++) {
        sluice_device_info info = sluice_device_describe(bulk.context, i);
        CU_ASSERT(info.counters.peak_bytes <= info.budget);
    }
    ASSERT_OK(sluice_context_destroy(bulk.context));
}

static void open_lane(tally_lane *self) {
    ASSERT_OK(sluice_lane_open(bulk.context, &self->settings, &self->lane));
}

static void *produce(void *argument) {
    tally_lane *self = argument;
    double start = sluice_seconds();
    for (int i = 0; i < FRAMES && tally_send(self, start + 5e-4 * i) == SLUICE_OK;)
        i++;
    sluice_lane_finish(self->lane);
    return NULL;
}

static void lanes_open_and_close_beside_bulk_work(void) {
    pthread_t producers[LANES];
    start_bulk(open_context(devices, NULL));
    await_product();
    for (int i = 0; i < LANES; i++) {
        tally_prepare(&lanes[i], i % 2);
        lanes[i].settings.policy = i % 3;
        open_lane(&lanes[i]);
        CU_ASSERT_EQUAL(sluice_lane_describe(lanes[i].lane).multiprocessors,
                        is_on(SLUICE_CPU) ? 0 : 8);
        for (int j = 0; j < i; j++) {
            int core = sluice_lane_describe(lanes[j].lane).core;
            CU_ASSERT(core < 0 || core != sluice_lane_describe(lanes[i].lane).core);
        }
    }
    for (int i = 0; i < LANES; i++)
        pthread_create(&producers[i], NULL, produce, &lanes[i]);
    for (int frame = 0; frame <= FRAMES; frame++)
        for (int i = 0; i < LANES; i++)
            CU_ASSERT_EQUAL(tally_take(&lanes[i]) == SLUICE_LANE_ENDED, frame == FRAMES);
    for (int i = 0; i < LANES; i++) {
        pthread_join(producers[i], NULL);
        CU_ASSERT_EQUAL(tally_summary(&lanes[i]).frames, FRAMES);
        CU_ASSERT_EQUAL(tally_summary(&lanes[i]).dropped, FRAMES - lanes[i].answered);
        CU_ASSERT(lanes[i].answered == FRAMES || lanes[i].settings.policy != SLUICE_LANE_WAIT);
        await_product();
        ASSERT_OK(sluice_lane_close(lanes[i].lane));
    }
    end_bulk();
}

static void pass_frame(double seconds_ahead) {
    ASSERT_OK(tally_send(one, sluice_seconds() + seconds_ahead));
    CU_ASSERT_EQUAL(tally_take(one), SLUICE_LANE_ANSWERED);
}

/* Frames go on until a whole product has begun and ended. At the short periods, a frame is due
 * whenever a copy comes to the gate. */
static void bulk_work_goes_on_at_any_frame_rate(void) {
    static const double periods[] = {0, 5e-5, 2e-4, 1e-3, 0.03};
    start_bulk(open_context(devices, NULL));
    FOR_MODES(mode) {
        tally_prepare(one, mode);
        open_lane(one);
        for (size_t i = 0; i < sizeof periods / sizeof *periods; i++)
            for (int before = bulk.products; bulk.products < before + 2;)
                pass_frame(periods[i]);
        ASSERT_OK(sluice_lane_close(one->lane));
    }
    end_bulk();
}

/* A card waits for all of its kernels as it gives memory back. */
static void memory_grows_and_shrinks_beside_a_persistent_lane(void) {
    bulk.context = open_context(devices, NULL);
    bool must_use_card = !sluice_device_describe(bulk.context, 0).computes;
    tally_prepare(one, SLUICE_LANE_PERSISTENT);
    open_lane(one);
    start_bulk(bulk.context);
    for (int before = bulk.products; bulk.products < before + 3;)
        pass_frame(1e-3);
    await_product(); /* with the kernel polling in vain */
    pass_frame(0);
    ASSERT_OK(sluice_lane_close(one->lane));
    end_bulk();
    CU_ASSERT(bulk.trims > 0 || !must_use_card);
}

/* The lane's memory drives tiles out in the middle of products, and it closes with frames due. */
static void lanes_come_and_go_while_copies_wait_at_the_gate(void) {
    bool is_on_card = strstr(devices, "cuda");
    start_bulk(open_context(devices, "device-memory", is_on_card ? "96M" : "640K", "tile",
                            is_on_card ? "512" : "32", NULL));
    for (int round = 0; round < 12; round++) {
        tally_prepare(one, round % 2);
        one->settings.isolation = round / 2 % 2;
        one->settings.depth = 4;
        one->settings.input_on_device = true;
        open_lane(one);
        for (int i = 0; i < 20; i++)
            pass_frame(1e-4);
        for (int i = 1; i <= 3; i++)
            ASSERT_OK(tally_send(one, sluice_seconds() + 1e-4 * i));
        ASSERT_OK(sluice_lane_close(one->lane));
        if (round % 4 == 0)
            await_product();
    }
    end_bulk();
}

int main(int argc, char **argv) {
    static const test_case cases[] = {TEST_CASE(lanes_open_and_close_beside_bulk_work),
                                      TEST_CASE(bulk_work_goes_on_at_any_frame_rate),
                                      TEST_CASE(memory_grows_and_shrinks_beside_a_persistent_lane),
                                      TEST_CASE(lanes_come_and_go_while_copies_wait_at_the_gate)};
    devices = devices_to_test(argc, argv);
    return RUN_TESTS(cases);
}
