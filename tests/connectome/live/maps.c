/* Live seed maps against two passes over each window in long double. */
#include "harness.h"

#include <math.h>
#include <sluice/live.h>
#include <stdlib.h>

static sluice_context *context;

enum { MAX_WINDOW = 70, WIDE_SEED = 1100 };

typedef double signal(int64_t frame, int64_t row);

typedef struct {
    sluice_live_maps maps;
    signal *value;
    int64_t frames, first_checked;
    int multiprocessors; /* 0: the default */
} trial;

/* In [-1, 1), and a function of its arguments alone. */
static double noise(int64_t frame, int64_t row) {
    uint64_t bits = (uint64_t)(frame * 100003 + row + 1);
    for (int round = 0; round < 3; round++)
        bits = (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9U;
    return ldexp((double)(bits >> 11), -52) - 1;
}

static double scanner(int64_t frame, int64_t row) {
    return 10000 + 12 * noise(frame, row) + (double)(row % 5 - 2) * 6 * noise(frame, 99999);
}

static double stored(const trial *test, int64_t frame, int64_t row) {
    double value = test->value(frame, row);
    return test->maps.type == SLUICE_F32 ? (float)value : value;
}

/* `frames` lists the window's. Returns whether the row is finite there. */
static bool read_row(const trial *test, const int64_t *frames, int64_t row, long double *values) {
    bool is_finite = true;
    for (int64_t t = 0; t < test->maps.window; t++) {
        values[t] = stored(test, frames[t], row);
        is_finite &= isfinite(values[t]) != 0;
    }
    return is_finite;
}

static double pearson(const long double *x, const long double *y, int64_t count) {
    long double x_mean = 0, y_mean = 0, xx = 0, yy = 0, xy = 0;
    for (int64_t t = 0; t < count; t++) {
        x_mean += (x[t] - x[0]) / count;
        y_mean += (y[t] - y[0]) / count;
    }
    for (int64_t t = 0; t < count; t++) {
        long double a = x[t] - x[0] - x_mean, b = y[t] - y[0] - y_mean;
        xx += a * a;
        yy += b * b;
        xy += a * b;
    }
    bool is_live = xx > 0 && yy > 0 && isfinite((double)xx) && isfinite((double)yy);
    return is_live ? (double)(xy / sqrtl(xx * yy)) : 0;
}

/* NULL `frames` are a window that is not full. What should be 0 must be so exactly. */
static int64_t count_errors(const trial *test, const int64_t *frames, const float *found) {
    const sluice_live_maps *maps = &test->maps;
    int64_t errors = 0;
    for (int seed = 0; seed < maps->seed_count; seed++) {
        long double series[MAX_WINDOW] = {0}, values[MAX_WINDOW] = {0};
        for (int64_t i = 0; frames && i < maps->seeds[seed].count; i++)
            if (read_row(test, frames, maps->seeds[seed].rows[i], values))
                for (int64_t t = 0; t < maps->window; t++)
                    series[t] += values[t];
        for (int64_t row = 0; row < maps->rows; row++) {
            bool is_live = frames && read_row(test, frames, row, values);
            double r = is_live ? pearson(values, series, maps->window) : 0;
            double value = found[seed * SLUICE_LIVE_PITCH(maps->rows) + row];
            errors += !(fabs((maps->fisher_z ? tanh(value) : value) - r) <= (r == 0 ? 0 : 3e-7));
        }
    }
    return errors;
}

static void send_frame(const trial *test, sluice_lane *lane, int64_t frame) {
    void *input = NULL;
    ASSERT_OK(sluice_lane_claim(lane, sluice_seconds(), &input));
    for (int64_t row = 0; input && row < test->maps.rows; row++)
        if (test->maps.type == SLUICE_F32)
            ((float *)input)[row] = (float)test->value(frame, row);
        else
            ((double *)input)[row] = test->value(frame, row);
    ASSERT_OK(sluice_lane_submit(lane));
}

/* Frames go in bursts, so a burst that is longer than the lane is deep loses its last ones. */
static void run_in_bursts(const trial *test, sluice_lane_mode mode, int depth, int burst) {
    sluice_lane_settings settings = sluice_lane_settings_default();
    settings.mode = mode;
    settings.depth = depth;
    settings.watchdog = 100;
    if (test->multiprocessors)
        settings.multiprocessors = test->multiprocessors;
    sluice_lane *lane = NULL;
    ASSERT_OK(sluice_live_open(context, &test->maps, &settings, &lane));
    int64_t frames[MAX_WINDOW], answered = 0, errors = 0;
    for (int64_t frame = 0; frame < test->frames; frame++) {
        for (int i = 0; frame % burst == 0 && i < burst; i++)
            send_frame(test, lane, frame + i);
        sluice_lane_result result;
        ASSERT_OK(sluice_lane_take(lane, INFINITY, &result));
        errors += result.number != frame || !result.output != (frame % burst >= depth);
        if (result.output)
            frames[answered++ % test->maps.window] = frame;
        if (result.output && frame >= test->first_checked)
            errors +=
                count_errors(test, answered >= test->maps.window ? frames : NULL, result.output);
        sluice_lane_release(lane);
    }
    ASSERT_OK(sluice_lane_close(lane));
    CU_ASSERT_EQUAL(errors, 0);
}

static void run_trial(trial test) {
    run_in_bursts(&test, SLUICE_LANE_GRAPH, 32, 32);
    run_in_bursts(&test, SLUICE_LANE_PERSISTENT, 32, 32);
}

static const sluice_live_seed two_seeds[] = {{(const int64_t[]){0}, 1},
                                             {(const int64_t[]){0, 3, 4, 9}, 4}};

static sluice_live_maps maps_of(sluice_type type, int64_t rows, int64_t window) {
    return (sluice_live_maps){type, rows, window, two_seeds, 2, false};
}

static void any_size_type_and_window(void) {
    const int64_t sizes[][2] = {{10, 3}, {32, 33}, {131, MAX_WINDOW}, {1027, 5}};
    for (int i = 0; i < 8; i++) {
        trial test = {
            .maps = maps_of(i % 2 ? SLUICE_F64 : SLUICE_F32, sizes[i / 2][0], sizes[i / 2][1]),
            .value = scanner,
            .frames = 2 * sizes[i / 2][1] + 20};
        test.maps.fisher_z = i % 3 == 0;
        run_trial(test);
    }
}

/* On a card, more members than a block has threads, and more rows than all blocks take at once. */
static void a_wide_seed_in_a_large_frame(void) {
    static int64_t rows[WIDE_SEED];
    for (int64_t i = 0; i < WIDE_SEED; i++)
        rows[i] = 30 * i;
    trial test = {maps_of(SLUICE_F32, 33001, 4), scanner, 7, 4, 0};
    test.maps.seeds = (const sluice_live_seed[]){{rows, WIDE_SEED}};
    test.maps.seed_count = 1;
    run_trial(test);
}

/* On a card, more than a block has warps, and fewer crews than the partition has blocks. */
static void many_seeds(void) {
    enum { SEEDS = 35 };
    int64_t rows[SEEDS + 1];
    sluice_live_seed seeds[SEEDS];
    for (int i = 0; i <= SEEDS; i++)
        rows[i] = i;
    for (int i = 0; i < SEEDS; i++)
        seeds[i] = (sluice_live_seed){rows + i, 2};
    run_trial((trial){{SLUICE_F32, 400, 4, seeds, SEEDS, false}, scanner, 10, 0, 3});
}

/* Rows 0, 3, 4 and 9 are the seeds'. */
static double damaged(int64_t frame, int64_t row) {
    const double faults[] = {1e30, -3e9, 1e7, NAN, INFINITY, -INFINITY, 0, 1e200};
    if (row == 1 || (row == 2 && frame / 25 % 2) || (frame >= 300 && frame < 330))
        return 0.1 * (double)(row + 1);
    if (row == 9 || frame == 150)
        return NAN;
    if (frame == 200)
        return 1e25 * noise(frame, row);
    if (noise(frame + 7777, row) > 0.98)
        return faults[(frame + row) % 8];
    return scanner(frame, row) + (row == 5 && frame > 100 ? 1e9 : 0);
}

static void faults_leave_no_trace(void) {
    run_trial((trial){maps_of(SLUICE_F32, 70, 12), damaged, 600, 0, 0});
    run_trial((trial){maps_of(SLUICE_F64, 70, 7), damaged, 600, 0, 0});
}

/* With no other row near it whose fault could have its sums made anew. */
static double lone_spikes(int64_t frame, int64_t row) {
    int64_t size = frame / 20;
    bool is_spike = frame % 20 == 0 && row == (size % 2 ? 0 : 7);
    return scanner(frame, row) + (is_spike ? pow(10, 0.5 * (double)size) : 0);
}

static void spikes_of_every_size_leave_no_trace(void) {
    run_trial((trial){maps_of(SLUICE_F64, 10, 8), lone_spikes, 800, 0, 0});
}

static double wandering(int64_t frame, int64_t row) {
    double time = (double)frame;
    return scanner(frame, row) + (row == 7 ? 1e9 * exp(-time / 500) + time : 0);
}

static void a_long_run_does_not_drift(void) {
    const trial test = {maps_of(SLUICE_F64, 10, 20), wandering, 30000, 29900, 0};
    run_in_bursts(&test, SLUICE_LANE_PERSISTENT, 200, 200);
}

static void a_dropped_frame_is_in_no_window(void) {
    const trial test = {maps_of(SLUICE_F32, 50, 6), scanner, 60, 0, 0};
    run_in_bursts(&test, SLUICE_LANE_GRAPH, 3, 5);
    run_in_bursts(&test, SLUICE_LANE_PERSISTENT, 3, 5);
}

static void assert_refused(sluice_live_maps maps, const char *words) {
    sluice_lane *lane = NULL;
    ASSERT_FAILS(sluice_live_open(context, &maps, NULL, &lane), SLUICE_ERROR_INPUT, words);
    CU_ASSERT_PTR_NULL(lane);
}

static void wrong_calls_are_refused(void) {
    assert_refused(maps_of(SLUICE_I32, 10, 5), "f32 or f64");
    assert_refused(maps_of(SLUICE_F32, 0, 5), "rows, not 0");
    assert_refused(maps_of(SLUICE_F32, 10, 2), "window, not 2");
    assert_refused(maps_of(SLUICE_F32, 9, 5), "seed 1 has the row 9");
    sluice_live_seed seed = {(const int64_t[]){4, 4}, 2};
    assert_refused((sluice_live_maps){SLUICE_F32, 10, 5, &seed, 0, false}, "seeds, not 0");
    assert_refused((sluice_live_maps){SLUICE_F32, 10, 5, &seed, 1, false}, "must rise");
    seed.count = 0;
    assert_refused((sluice_live_maps){SLUICE_F32, 10, 5, &seed, 1, false}, "no rows");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {TEST_CASE(any_size_type_and_window),
                                      TEST_CASE(a_wide_seed_in_a_large_frame),
                                      TEST_CASE(many_seeds),
                                      TEST_CASE(faults_leave_no_trace),
                                      TEST_CASE(spikes_of_every_size_leave_no_trace),
                                      TEST_CASE(a_long_run_does_not_drift),
                                      TEST_CASE(a_dropped_frame_is_in_no_window),
                                      TEST_CASE(wrong_calls_are_refused)};
    return run_in_context(argc, argv, &context, cases, sizeof cases / sizeof cases[0]);
}
