/* The sums are of integers, so they do not depend on the width of the CPU's vectors. */
#include "smoothing.h"

#include "layout.h"

#include <math.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <stdlib.h>

/* A face's weight is the cosine across it, in these units, and at least one of them. */
enum { FULL_WEIGHT = 1024 };

typedef struct {
    sketch_access *sketches;
    const int32_t *neighbours;
    int16_t *weights; /* of each face; 0 unless both sides have a profile */
    int64_t rows;
} diffusion;

WITH_WIDE_VECTORS static int32_t dot_of(const int16_t *a, const int16_t *b) {
    int32_t sum = 0;
    for (int bucket = 0; bucket < BUCKETS; bucket++)
        sum += a[bucket] * b[bucket];
    return sum;
}

static sluice_status start_row(const diffusion *all, int64_t row) {
    int16_t own[BUCKETS], *other = NULL;
    SLUICE_TRY(copy_sketch(all->sketches, row, own));
    bool is_live = dot_of(own, own) > 0;
    for (int64_t face = FACES * row; is_live && face < FACES * (row + 1); face++) {
        if (all->neighbours[face] == NO_ROW)
            continue;
        SLUICE_TRY(reach_sketch(all->sketches, all->neighbours[face], SLUICE_READ, &other));
        int32_t weight = dot_of(own, other) / (SKETCH_LENGTH * SKETCH_LENGTH / FULL_WEIGHT);
        all->weights[face] = (int16_t)most(weight, dot_of(other, other) > 0);
    }
    return put_sketch(all->sketches, all->rows + row, own);
}

/* Where all profiles are much alike, a border is a face whose sides differ more than is usual. */
static void weaken_borders(const diffusion *all) {
    int64_t gaps = 0, count = 0;
    for (int64_t face = 0; face < FACES * all->rows; face++)
        if (all->weights[face] > 0) {
            gaps += FULL_WEIGHT - all->weights[face];
            count++;
        }
    int64_t usual = most(1, gaps / most(1, count));
    for (int64_t face = 0; face < FACES * all->rows; face++) {
        int64_t weight = all->weights[face], gap = FULL_WEIGHT - weight;
        if (weight > 0 && gap > usual)
            all->weights[face] = (int16_t)most(1, weight * usual * usual / (gap * gap));
    }
}

WITH_WIDE_VECTORS static void add_weighted(int32_t *sums, const int16_t *sketch, int16_t weight) {
    for (int bucket = 0; bucket < BUCKETS; bucket++)
        sums[bucket] += weight * sketch[bucket];
}

/* Sums that cancel leave the sketch as it is. */
WITH_WIDE_VECTORS static void set_direction(int16_t *sketch, const int32_t *sums) {
    int64_t squares = 0;
    for (int bucket = 0; bucket < BUCKETS; bucket++)
        squares += (int64_t)sums[bucket] * sums[bucket];
    if (squares == 0)
        return;
    float factor = SKETCH_LENGTH / sqrtf((float)squares);
    for (int bucket = 0; bucket < BUCKETS; bucket++)
        sketch[bucket] = (int16_t)rintf(factor * (float)sums[bucket]);
}

/* It counts as much as the neighbour that is most like it. */
static sluice_status smooth_row(const diffusion *all, int64_t row) {
    int32_t sums[BUCKETS] = {0};
    int16_t *sketch = NULL, heaviest = 0;
    for (int64_t face = FACES * row; face < FACES * (row + 1); face++) {
        if (all->weights[face] == 0)
            continue;
        SLUICE_TRY(
            reach_sketch(all->sketches, all->rows + all->neighbours[face], SLUICE_READ, &sketch));
        add_weighted(sums, sketch, all->weights[face]);
        heaviest = (int16_t)most(heaviest, all->weights[face]);
    }
    SLUICE_TRY(reach_sketch(all->sketches, all->rows + row, SLUICE_READ_WRITE, &sketch));
    add_weighted(sums, sketch, heaviest);
    set_direction(sketch, sums);
    return SLUICE_OK;
}

/* A sweep works in place, which carries profiles its own way. So every other one goes back. */
static sluice_status diffuse(const diffusion *all, int64_t sweeps) {
    for (int64_t row = 0; row < all->rows; row++)
        SLUICE_TRY(start_row(all, row));
    weaken_borders(all);
    for (int64_t sweep = 0; sweep < sweeps; sweep++)
        for (int64_t i = 0; i < all->rows; i++)
            SLUICE_TRY(smooth_row(all, sweep % 2 ? all->rows - 1 - i : i));
    return SLUICE_OK;
}

sluice_status smooth_sketches(sketch_access *sketches, const int32_t *neighbours, int64_t rows,
                              int64_t sweeps) {
    const diffusion all = {sketches, neighbours, calloc(FACES * rows, sizeof(int16_t)), rows};
    sluice_status status = all.weights ? diffuse(&all, sweeps) : out_of_memory();
    free(all.weights);
    return status;
}
