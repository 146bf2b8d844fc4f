/* A piece of each line is first copied, with its mirror images, to a strip. Lines across rows or
 * planes go side by side there: in place, their strides would share a few sets of the cache. */
#include "pass.h"

#include <sizes.h>
#include <string.h>

#ifdef __x86_64__
#define WITH_FUSED_VECTORS __attribute__((target_clones("avx512f", "fma", "default")))
#else
#define WITH_FUSED_VECTORS
#endif

enum {
    ABREAST = 16,
    PIECE = 256, /* positions along a line */
    BLOCK = 64,  /* values that stay in registers */
    STRIP = (PIECE + 2 * WIDEST_RADIUS) * ABREAST
};

/* Neighbours along the line are `step` apart. Goes on to a multiple of BLOCK. */
WITH_FUSED_VECTORS
static void filter(float *restrict out, const float *restrict strip, int64_t step,
                   const float *restrict taps, int radius, int64_t count) {
    for (int64_t first = 0; first < count; first += BLOCK) {
        const float *before = strip + first, *after = before + 2 * step * radius;
        float sums[BLOCK] = {0};
        for (int k = 0; k < radius; k++, before += step, after -= step)
            for (int i = 0; i < BLOCK; i++)
                sums[i] = add_pair(sums[i], taps[k], before[i], after[i]);
        for (int i = 0; i < BLOCK; i++)
            out[first + i] = add_centre(sums[i], taps[radius], before[i]);
    }
}

static void spread_row(const pass *work, const int64_t at[OUTER_AXES]) {
    const float *source = row_in_run(&work->source, at[PLANE], at[FIELD], at[ROW]);
    float *target = row_in(&work->target, at[PLANE], at[FIELD], at[ROW]);
    int radius = work->radius[at[FIELD]];
    float strip[PIECE + 2 * WIDEST_RADIUS], out[PIECE];
    for (int first = 0; first < work->length; first += PIECE) {
        int count = (int)least(PIECE, work->length - first), start = first - radius;
        int end = first + (int)round_up(count, BLOCK) + radius;
        int inner_start = (int)most(0, start), inner_end = (int)least(end, work->length);
        for (int x = start; x < inner_start; x++)
            strip[x - start] = source[mirrored(x, work->length)];
        memcpy(&strip[inner_start - start], &source[inner_start],
               (inner_end - inner_start) * sizeof(float));
        for (int x = inner_end; x < end; x++)
            strip[x - start] = source[mirrored(x, work->length)];
        filter(out, strip, 1, work->taps + at[FIELD] * work->line_length, radius, count);
        memcpy(&target[first], out, count * sizeof(float));
    }
}

static inline void copy_abreast(float *to, const float *from, int64_t count) {
    if (count >= ABREAST)
        memcpy(to, from, ABREAST * sizeof(float));
    else
        memcpy(to, from, count * sizeof(float));
}

/* From `at` on along `axis`, for every x. */
static void spread_piece(const pass *work, int axis, int64_t at[OUTER_AXES]) {
    int radius = work->radius[at[FIELD]], first = (int)at[axis];
    int count = (int)least(PIECE, work->from[axis] + work->count[axis] - first);
    int64_t reached = count + 2 * radius,
            padded = round_up(count, BLOCK / ABREAST) + 2 * (int64_t)radius;
    float *target = row_in(&work->target, at[PLANE], at[FIELD], at[ROW]);
    const float *sources[PIECE + 2 * WIDEST_RADIUS];
    for (int i = 0; i < reached; i++) {
        at[axis] = mirrored(first - radius + i, work->length);
        sources[i] = row_in_run(&work->source, at[PLANE], at[FIELD], at[ROW]);
    }
    _Alignas(64) float strip[STRIP], out[PIECE * ABREAST];
    memset(strip, 0, padded * ABREAST * sizeof(float));
    for (int64_t x = 0; x < work->columns; x += ABREAST) {
        for (int64_t i = 0; i < reached; i++) {
            copy_abreast(&strip[i * ABREAST], sources[i] + x, work->columns - x);
            __builtin_prefetch(sources[i] + x + ABREAST);
        }
        filter(out, strip, ABREAST, work->taps + at[FIELD] * work->line_length, radius,
               (int64_t)count * ABREAST);
        for (int64_t i = 0; i < count; i++)
            copy_abreast(target + i * work->target.strides[axis] + x, &out[i * ABREAST],
                         work->columns - x);
    }
}

void pass_on_host(const pass *work, int threads) {
    int axis = work->way == ALONG_PLANES ? PLANE : ROW;
    int64_t steps[OUTER_AXES] = {1, 1, 1};
    steps[axis] = work->way == ALONG_X ? 1 : PIECE;
    int64_t planes = divide_up(work->count[PLANE], steps[PLANE]);
    int64_t rows = divide_up(work->count[ROW], steps[ROW]);
    /* Chemicals differ in cost, so each thread gets some of each. */
#pragma omp parallel for collapse(2) num_threads(threads)
    for (int64_t plane = 0; plane < planes; plane++) {
        for (int64_t row = 0; row < rows; row++) {
            for (int64_t field = 0; field < work->count[FIELD]; field++) {
                int64_t at[OUTER_AXES] = {work->from[PLANE] + plane * steps[PLANE],
                                          work->from[FIELD] + field,
                                          work->from[ROW] + row * steps[ROW]};
                if (work->way == ALONG_X)
                    spread_row(work, at);
                else
                    spread_piece(work, axis, at);
            }
        }
    }
}
