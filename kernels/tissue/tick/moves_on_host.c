#include "moves.h"

#include <sizes.h>
#include <string.h>

/* The few patches with work to do are found as bits, a vector at a time. */
enum { MASK_BITS = 32 };

WITH_WIDE_VECTORS
static void claim_row(const moves *restrict work, int plane, int row) {
    const uint32_t *wishes = wish_at(work, (spot){plane, row, 0});
    for (int first = 0; first < work->shape.columns; first += MASK_BITS) {
        int count = (int)least(MASK_BITS, work->shape.columns - first);
        uint32_t due = 0;
        for (int i = 0; i < count; i++)
            due |= (uint32_t)((wishes[first + i] & STEP_BITS) != 0) << i;
        for (; due; due &= due - 1) {
            int x = first + __builtin_ctz(due);
            make_claim(work, (spot){plane, row, x}, wishes[x]);
        }
    }
}

WITH_WIDE_VECTORS
static int settle_row(const moves *restrict work, int plane, int row) {
    const uint32_t *wishes = wish_at(work, (spot){plane, row, 0});
    const uint32_t *claims = claim_at(work, (spot){plane, row, 0});
    uint32_t *restrict words = row_in(&work->words, plane, 0, row);
    int births = 0;
    for (int first = 0; first < work->shape.columns; first += MASK_BITS) {
        int count = (int)least(MASK_BITS, work->shape.columns - first);
        uint32_t due = 0;
        for (int i = 0; i < count; i++) {
            words[first + i] = without_wish(wishes[first + i]);
            due |= (uint32_t)is_contested(wishes[first + i], claims[first + i]) << i;
        }
        for (; due; due &= due - 1) {
            int x = first + __builtin_ctz(due);
            words[x] = settled_word(work, (spot){plane, row, x}, wishes[x], claims[x], &births);
        }
    }
    return births;
}

void moves_on_host(const moves *work, int threads) {
    int rows = (int)work->shape.rows;
#pragma omp parallel num_threads(threads)
    {
#pragma omp for collapse(2)
        for (int plane = (int)work->claimed.from; plane < work->claimed.to; plane++)
            for (int row = 0; row < rows; row++)
                memset(claim_at(work, (spot){plane, row, 0}), 0,
                       work->shape.columns * sizeof(uint32_t));
#pragma omp for collapse(2)
        for (int plane = (int)work->claiming.from; plane < work->claiming.to; plane++)
            for (int row = 0; row < rows; row++)
                claim_row(work, plane, row);
#pragma omp for collapse(2) nowait
        for (int plane = (int)work->settled.from; plane < work->settled.to; plane++) {
            for (int row = 0; row < rows; row++) {
                int births = settle_row(work, plane, row);
                if (births > 0) {
#pragma omp atomic
                    *births_in(work, plane) += births;
                }
            }
        }
    }
}
