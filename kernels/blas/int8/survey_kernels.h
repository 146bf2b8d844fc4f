/* One pass over a panel, for its lines' norms and what the guard has to know of them. */
#ifndef SLUICE_INT8_SURVEY_KERNELS_H
#define SLUICE_INT8_SURVEY_KERNELS_H

#include "steps.h"

#include <teams/lanes.h>

enum { EXPONENT_SHIFT = 20, TALLY_BATCH = 8 }; /* a high word has 20 bits of the fraction */

ELEMENTAL int32_t exponent_of(int32_t magnitude) {
    int32_t biased = magnitude >> EXPONENT_SHIFT;
    return (biased < 2045 ? biased : 2045) - 1023;
}

ELEMENTAL double squares_under(const line_tally *tally, int32_t largest) {
    int32_t drop = exponent_of(largest) - exponent_of(tally->largest);
    return drop < 500 ? tally->squares * power_of_two(-2 * (int64_t)drop) : 0;
}

ELEMENTAL void tally_join(line_tally *into, const line_tally *other) {
    int32_t largest = into->largest > other->largest ? into->largest : other->largest;
    into->squares = squares_under(into, largest) + squares_under(other, largest);
    into->largest = largest;
    into->smallest = into->smallest < other->smallest ? into->smallest : other->smallest;
    into->magnitudes += other->magnitudes;
    into->nonzeros += other->nonzeros;
}

ELEMENTAL line_tally tally_of(const double *values) {
    line_tally made = {0, 0, 0, INT32_MAX, 0};
    UNROLLED
    for (int i = 0; i < TALLY_BATCH; i++) {
        int64_t bits = bits_of(values[i]) & INT64_MAX;
        int32_t magnitude = (int32_t)(bits >> 32);
        made.magnitudes += magnitude;
        made.nonzeros += bits != 0;
        made.largest = magnitude > made.largest ? magnitude : made.largest;
        made.smallest = bits != 0 && magnitude < made.smallest ? magnitude : made.smallest;
    }
    double scale = power_of_two(-exponent_of(made.largest));
    UNROLLED
    for (int i = 0; i < TALLY_BATCH; i++)
        made.squares += values[i] * scale * (values[i] * scale);
    return made;
}

/* A part has every so-manyth element, so that neighbours read neighbours in either layout. */
ELEMENTAL void tally_parts(const panel_survey *given, int64_t unit) {
    const panel_lines *x = &given->lines;
    bool by_parts = x->depth_step == 1;
    FOR_SHARE (i, BUNDLE) {
        int64_t index = unit * BUNDLE + i;
        int64_t line = by_parts ? index / given->parts : index % x->count;
        int64_t part = by_parts ? index % given->parts : index / x->count;
        if (index >= x->count * given->parts)
            break;
        line_tally sum = {0, 0, 0, INT32_MAX, 0};
        for (int64_t first = part; first < x->depth; first += TALLY_BATCH * given->parts) {
            double values[TALLY_BATCH];
            UNROLLED
            for (int j = 0; j < TALLY_BATCH; j++) {
                int64_t at = first + j * given->parts;
                values[j] = at < x->depth ? x->data[line * x->line_step + at * x->depth_step] : 0;
            }
            line_tally batch = tally_of(values);
            tally_join(&sum, &batch);
        }
        given->tallies[part * x->count + line] = sum;
    }
}
TEAM_KERNEL(tally_parts, panel_survey);

/* Gives the line's norm, and raises the traits to its own. A high word, read as a fixed-point
 * number, is at most 0.09 below the logarithm and never above it. */
ELEMENTAL double describe_line(const line_tally *tally, int64_t depth, double *traits) {
    const double word_unit = 1.0 / (1 << EXPONENT_SHIFT);
    if (tally->nonzeros == 0)
        return 1;
    int32_t exponent = exponent_of(tally->largest);
    double root = sqrt(tally->squares);
    double log_norm = log2(root) + exponent;
    if (tally->smallest >> EXPONENT_SHIFT == 0 || !(fabs(log_norm) <= WIDEST_EXPONENT)) {
        traits[HEIGHT] = INFINITY;
        return 1;
    }
    double shortfall =
        word_unit * (double)((int64_t)tally->nonzeros * tally->largest - tally->magnitudes);
    double own[TRAITS];
    own[SPREAD] = log_norm - (word_unit * tally->largest - 1023) + shortfall / (double)depth;
    own[SHORTFALL] = shortfall;
    own[ZEROS] = (double)(depth - tally->nonzeros);
    own[HEIGHT] = log_norm;
    own[LOWNESS] = -log_norm;
    UNROLLED
    for (int t = 0; t < TRAITS; t++)
        traits[t] = fmax(traits[t], own[t]);
    return root * power_of_two(exponent);
}

ELEMENTAL void sum_up_lines(const panel_survey *given, int64_t unit) {
    const panel_lines *x = &given->lines;
    double traits[TRAITS];
    UNROLLED
    for (int t = 0; t < TRAITS; t++)
        traits[t] = -INFINITY;
    FOR_SHARE (i, BUNDLE) {
        int64_t line = unit * BUNDLE + i;
        if (line >= x->count)
            break;
        line_tally sum = given->tallies[line];
        for (int64_t part = 1; part < given->parts; part++)
            tally_join(&sum, &given->tallies[part * x->count + line]);
        given->norms[line] = describe_line(&sum, x->depth, traits);
    }
    UNROLLED
    for (int t = 0; t < TRAITS; t++)
        given->traits[unit * TRAITS + t] = team_largest(traits[t]);
}
TEAM_KERNEL(sum_up_lines, panel_survey);

/* One from each equal share of the lines, at uneven places, since matrices often have a period. */
ELEMENTAL int64_t sampled_line(int64_t sample, int64_t count) {
    const int64_t places = 1021;
    int64_t place = (sample + 1) * (sample + 7) * 631 % places;
    return (sample * places + place) * count / (SAMPLED_LINES * places);
}

/* A unit is one place along the depth. */
ELEMENTAL void take_samples(const panel_survey *given, int64_t unit) {
    const panel_lines *x = &given->lines;
    FOR_SHARE (sample, SAMPLED_LINES) {
        int64_t line = sampled_line(sample, x->count);
        double scale = power_of_two(shift_within(2, given->norms[line]));
        given->samples[unit * SAMPLED_LINES + sample] =
            scale * x->data[line * x->line_step + unit * x->depth_step];
        if (unit == 0)
            given->sample_norms[sample] = scale * given->norms[line];
    }
}
TEAM_KERNEL(take_samples, panel_survey);

#endif
