/* The series on which rounding errors add up rather than cancel. */
#include "verdicts.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char *devices;

typedef enum { NEARLY_EQUAL, TWO_VALUED, EARLY_SPIKE, RAMP, KIND_COUNT } kind;

static table series_of_kind(uint64_t *state, kind wanted, int64_t frames) {
    table bold = networks(state, 40, frames), shared = networks(state, 1, frames);
    for (int64_t row = 0; row < bold.rows; row++) {
        for (int64_t t = 0; t < frames; t++) {
            double *value = &row_in(bold, row)[t], own = (*value - 10000) * (double)row / 400;
            *value = wanted == NEARLY_EQUAL ? shared.at[t] + own
                     : wanted == TWO_VALUED ? (double)(t % 2 || t < row / 2)
                     : wanted == EARLY_SPIKE
                         ? shared.at[t] + own + (t ? 0 : 3 * sqrt((double)frames))
                         : (double)t + own;
        }
    }
    free(shared.at);
    return bold;
}

static void high_correlations_keep_their_digits(void) {
    const int64_t lengths[] = {3,    40,   333,   1200,  1201,  2500,
                               4800, 7001, 12000, 20000, 54321, 100000};
    sluice_context *context = open_context(devices, NULL);
    uint64_t state = 1;
    for (kind wanted = 0; wanted < KIND_COUNT; wanted++) {
        double largest = 0;
        for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
            table bold = series_of_kind(&state, wanted, lengths[i]);
            table expected = reference_pairs(bold, bold, NULL, false);
            sluice_pairs pairs = {.rows = series_of(context, bold, SLUICE_PEARSON)};
            largest = fmax(largest, check_dense(context, &pairs, expected));
            sluice_series_destroy(pairs.rows);
            free(bold.at);
            free(expected.at);
        }
        printf("kind %d: %.1e ", (int)wanted, largest);
    }
    ASSERT_OK(sluice_context_destroy(context));
}

int main(int argc, char **argv) {
    devices = argc > 1 ? argv[1] : "cpu";
    require_devices(devices);
    const test_case cases[] = {TEST_CASE(high_correlations_keep_their_digits)};
    return RUN_TESTS(cases);
}
