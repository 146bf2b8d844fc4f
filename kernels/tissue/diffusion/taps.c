#include "taps.h"

#include <sizes.h>

static int full_radius(double sigma) {
    const double slack = 1e-3; /* so that a sigma of 8 and a hair still has a radius of 32 */
    return sigma > 0 ? (int)round_up(most(1, (int64_t)ceil(SIGMAS_KEPT * sigma - slack)), TAP_GROUP)
                     : 0;
}

static int line_of(const sluice_tissue_setup *setup, direction pass) {
    layout shape = layout_of(setup->shape);
    return (int)(pass == ALONG_X ? shape.columns : pass == ALONG_ROWS ? shape.rows : shape.planes);
}

tap_shape taps_measure(const sluice_tissue_setup *setup) {
    tap_shape shape = {0};
    for (direction pass = 0; pass < PASSES; pass++) {
        int length = line_of(setup, pass);
        for (int c = 0; c < CHEMICALS && length > 1; c++)
            shape.radius[pass][c] =
                (int)least(full_radius(model_spread(setup, c)), round_up(length, TAP_GROUP));
        shape.line_length = (int)most(shape.line_length, taps_widest(&shape, pass) + TAP_GROUP);
    }
    return shape;
}

int taps_widest(const tap_shape *shape, direction pass) {
    int64_t widest = 0;
    for (int c = 0; c < CHEMICALS; c++)
        widest = most(widest, shape->radius[pass][c]);
    return (int)widest;
}

/* Fills the weights at distances 0 to `radius`, and returns their variance. */
static double sample_gaussian(double width, int radius, double *weights) {
    double total = weights[0] = 1, moment = 0;
    for (int k = 1; k <= radius; k++) {
        weights[k] = exp(-0.5 * k * k / (width * width));
        total += 2 * weights[k];
        moment += 2 * weights[k] * k * k;
    }
    for (int k = 0; k <= radius; k++)
        weights[k] /= total;
    return moment / total;
}

/* Sampling and cutting both take variance away, most of it from a narrow Gaussian. The width is
 * raised until it is all there. */
static void fit_gaussian(double sigma, int radius, double *weights) {
    double low = 0, high = 1.1 * sigma + 1;
    for (int halving = 0; halving < 48; halving++) {
        double width = (low + high) / 2;
        *(sample_gaussian(width, radius, weights) < sigma * sigma ? &low : &high) = width;
    }
}

/* A mirrored line repeats every two lengths, so no tap need reach further than one. */
static void fold(double *weights, int radius, int length) {
    for (int k = length + 1; k <= radius; k++) {
        int turn = k % (2 * length);
        weights[least(turn, 2 * length - turn)] += weights[k];
        weights[k] = 0;
    }
}

/* On a grid of 2^-24, the weights add up to exactly 1 in f32. The centre takes what is left. */
static void round_taps(const double *weights, int radius, float *line) {
    const double grid = 1 << 24;
    double left = 1;
    for (int k = 1; k <= radius; k++) {
        line[radius - k] = (float)(round(weights[k] * grid) / grid);
        left -= 2 * (double)line[radius - k];
    }
    line[radius] = (float)left;
}

void taps_fill(const sluice_tissue_setup *setup, const tap_shape *shape, float *table) {
    for (direction pass = 0; pass < PASSES; pass++) {
        for (int c = 0; c < CHEMICALS; c++, table += shape->line_length) {
            double weights[WIDEST_RADIUS + 1], sigma = model_spread(setup, c);
            fit_gaussian(sigma, full_radius(sigma), weights);
            fold(weights, full_radius(sigma), line_of(setup, pass));
            round_taps(weights, shape->radius[pass][c], table);
        }
    }
}
