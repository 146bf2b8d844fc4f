/* See steps.h. Sums are in f64, whatever the type. */
#ifndef SLUICE_VERIFY_KERNELS_H
#define SLUICE_VERIFY_KERNELS_H

#include "steps.h"

#include <teams/lanes.h>

/* Calls `work` with the type as a constant, so that its loops have no branches. */
#define FOR_ITS_TYPE(type, work, ...)                                                              \
    ((type) == SLUICE_F32   ? work(SLUICE_F32, __VA_ARGS__)                                        \
     : (type) == SLUICE_F64 ? work(SLUICE_F64, __VA_ARGS__)                                        \
     : (type) == SLUICE_C64 ? work(SLUICE_C64, __VA_ARGS__)                                        \
                            : work(SLUICE_C128, __VA_ARGS__))

typedef struct {
    double re, im, magnitude;
} weighted_sum;

ELEMENTAL bool has_two_parts(sluice_type type) {
    return type == SLUICE_C64 || type == SLUICE_C128;
}

ELEMENTAL sluice_scalar element_at(sluice_type type, const void *data, int64_t at) {
    const float *singles = (const float *)data;
    const double *doubles = (const double *)data;
    bool is_narrow = type == SLUICE_F32 || type == SLUICE_C64;
    int64_t first = has_two_parts(type) ? 2 * at : at;
    sluice_scalar value = {is_narrow ? (double)singles[first] : doubles[first], 0};
    if (has_two_parts(type))
        value.im = is_narrow ? (double)singles[first + 1] : doubles[first + 1];
    return value;
}

ELEMENTAL void set_part(sluice_type type, void *data, int64_t at, double value) {
    if (type == SLUICE_F32 || type == SLUICE_C64)
        ((float *)data)[at] = (float)value;
    else
        ((double *)data)[at] = value;
}

ELEMENTAL sluice_scalar times(sluice_scalar a, sluice_scalar b) {
    const sluice_scalar product = {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    return product;
}

ELEMENTAL double weight_of(int64_t place) {
    uint32_t hash = ((uint32_t)place + 1) * 0x9E3779B1U;
    hash = (hash ^ hash >> 15) * 0x85EBCA6BU;
    int size = LEAST_WEIGHT + (int)(hash >> 16) % LEAST_WEIGHT;
    return hash >> 31 ? -size : size;
}

ELEMENTAL int64_t band_size(int64_t band, int64_t length) {
    int64_t left = length - band * BAND;
    return left < BAND ? left : (int64_t)BAND;
}

ELEMENTAL void add_term(sluice_type type, weighted_sum *sum, sluice_scalar value, double weight) {
    sum->re += weight * value.re;
    if (has_two_parts(type))
        sum->im += weight * value.im;
    sum->magnitude += fabs(weight) * (fabs(value.re) + fabs(value.im));
}

/* Across a band of lines, at one place along them. A whole band's loads are all in flight at once.
 */
ELEMENTAL weighted_sum sum_across(sluice_type type, const tile_lines *x, int64_t band,
                                  int64_t place) {
    int64_t first = band * BAND * x->line_step + place * x->step;
    int64_t count = band_size(band, x->count);
    weighted_sum sum = {0, 0, 0};
    if (count == BAND) {
        UNROLLED_ON_CARD
        for (int i = 0; i < BAND; i++)
            add_term(type, &sum, element_at(type, x->data, first + i * x->line_step), weight_of(i));
    } else {
        for (int i = 0; i < count; i++)
            add_term(type, &sum, element_at(type, x->data, first + i * x->line_step), weight_of(i));
    }
    return sum;
}

ELEMENTAL void keep_sum(sluice_type type, const sketching *given, int64_t band, int64_t place,
                        weighted_sum sum) {
    int64_t plane = given->bands * given->lines.length;
    double *to = given->sketch + band * given->lines.length + place;
    to[0] = sum.magnitude;
    to[plane] = sum.re;
    if (has_two_parts(type))
        to[2 * plane] = sum.im;
}

/* Where a band's lines are adjacent, each lane takes one, and so the team reads memory in order. */
ELEMENTAL void sketch_adjacent(sluice_type type, const sketching *given, int64_t band,
                               int64_t stretch) {
    enum { AT_ONCE = 8 };
    const tile_lines *x = &given->lines;
    double weight = weight_of(lane());
    for (int64_t place = stretch * BAND; place < (stretch + 1) * BAND; place += AT_ONCE) {
        sluice_scalar values[AT_ONCE];
        UNROLLED
        for (int i = 0; i < AT_ONCE; i++)
            values[i] = element_at(type, x->data, band * BAND + lane() + (place + i) * x->step);
        UNROLLED
        for (int i = 0; i < AT_ONCE; i++) {
            weighted_sum sum = {0, 0, 0};
            add_term(type, &sum, values[i], weight);
            sum.re = team_sum(sum.re);
            sum.im = has_two_parts(type) ? team_sum(sum.im) : 0;
            sum.magnitude = team_sum(sum.magnitude);
            if (lane() == 0)
                keep_sum(type, given, band, place + i, sum);
        }
    }
}

ELEMENTAL void sketch_as(sluice_type type, const sketching *given, int64_t unit) {
    const tile_lines *x = &given->lines;
    bool are_adjacent = x->line_step == 1;
    int64_t band = are_adjacent ? unit % given->bands : unit / given->stretches;
    int64_t stretch = are_adjacent ? unit / given->bands : unit % given->stretches;
    int64_t places = band_size(stretch, x->length);
    if ((int)LANES == (int)BAND && are_adjacent && places == BAND &&
        band_size(band, x->count) == BAND) {
        sketch_adjacent(type, given, band, stretch);
        return;
    }
    FOR_SHARE (i, places)
        keep_sum(type, given, band, stretch * BAND + i,
                 sum_across(type, x, band, stretch * BAND + i));
}

ELEMENTAL void sketch_panel(const sketching *given, int64_t unit) {
    FOR_ITS_TYPE(given->lines.type, sketch_as, given, unit);
}
TEAM_KERNEL(sketch_panel, sketching);

ELEMENTAL sluice_scalar expected_sum(sluice_type type, const expectation *of, int64_t row,
                                     int64_t column) {
    int64_t pitch = (has_two_parts(type) ? 2 : 1) * of->bands[1];
    const double *of_real = of->parts + row * pitch + column;
    sluice_scalar sum = {of_real[0], 0};
    if (has_two_parts(type)) {
        const double *of_imaginary = of_real + of->bands[0] * pitch;
        const double *signs = of->imaginary_signs;
        sum.re -= signs[0] * signs[1] * of_imaginary[of->bands[1]];
        sum.im = signs[1] * of_real[of->bands[1]] + signs[0] * of_imaginary[0];
    }
    return sum;
}

ELEMENTAL void judge_as(sluice_type type, const judging *given, int64_t unit) {
    const expectation *expected = &given->expected;
    int64_t stretches = expected->bands[!given->lines_are_columns];
    int64_t band = unit / stretches;
    int64_t stretch = unit % stretches;
    int64_t row = given->lines_are_columns ? stretch : band;
    int64_t column = given->lines_are_columns ? band : stretch;
    sluice_scalar found = {0, 0};
    FOR_SHARE (i, band_size(stretch, given->lines.length)) {
        weighted_sum sum = sum_across(type, &given->lines, band, stretch * BAND + i);
        found.re += weight_of(i) * sum.re;
        found.im += weight_of(i) * sum.im;
    }
    const sluice_scalar wanted = times(given->alpha, expected_sum(type, expected, row, column));
    double error = fabs(team_sum(found.re) - wanted.re) + fabs(team_sum(found.im) - wanted.im);
    double magnitude = expected->magnitudes[row * expected->bands[1] + column];
    if (lane() > 0 || !(magnitude < given->ceiling))
        return;
    if (!(error <= given->possible * magnitude + given->absolute))
        add_shared(given->verdict, wrong_patch);
    else if (error > given->likely * magnitude + given->absolute)
        add_shared(given->verdict, suspect_patch);
}

ELEMENTAL void judge_patches(const judging *given, int64_t unit) {
    FOR_ITS_TYPE(given->lines.type, judge_as, given, unit);
}
TEAM_KERNEL(judge_patches, judging);

ELEMENTAL void add_as(sluice_type type, const adding *given, int64_t unit) {
    const tile_lines *x = &given->from;
    const sluice_scalar beta = given->beta;
    int64_t line = unit / given->pieces;
    int64_t first = unit % given->pieces * ADDED_AT_ONCE;
    int64_t left = x->length - first;
    FOR_SHARE (i, left < ADDED_AT_ONCE ? left : (int64_t)ADDED_AT_ONCE) {
        sluice_scalar sum = element_at(type, x->data, line * x->line_step + (first + i) * x->step);
        int64_t at = line * given->line_step + (first + i) * given->step;
        if (beta.re != 0 || beta.im != 0) {
            sluice_scalar old = element_at(type, given->to, at);
            /* A real beta must not spread one part's Inf to the other as a NaN. */
            sum.re += beta.im == 0 ? beta.re * old.re : times(beta, old).re;
            sum.im += beta.im == 0 ? beta.re * old.im : times(beta, old).im;
        }
        set_part(type, given->to, has_two_parts(type) ? 2 * at : at, sum.re);
        if (has_two_parts(type))
            set_part(type, given->to, 2 * at + 1, sum.im);
    }
}

ELEMENTAL void add_product(const adding *given, int64_t unit) {
    FOR_ITS_TYPE(given->from.type, add_as, given, unit);
}
TEAM_KERNEL(add_product, adding);

#endif
