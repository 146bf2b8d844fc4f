#include "shuffles.h"

#include <philox.h>
#include <string.h>

static void swap(int32_t *first, int32_t *second) {
    int32_t kept = *first;
    *first = *second;
    *second = kept;
}

/* In lexical order, where the first follows the last. */
static void step_block(int32_t *kinds, int32_t count) {
    int32_t tail = count - 1;
    while (tail > 0 && kinds[tail - 1] >= kinds[tail])
        tail--;
    if (tail > 0) {
        int32_t larger = count - 1;
        while (kinds[larger] <= kinds[tail - 1])
            larger--;
        swap(&kinds[tail - 1], &kinds[larger]);
    }
    for (int32_t last = count - 1; tail < last; tail++, last--)
        swap(&kinds[tail], &kinds[last]);
}

/* As an odometer: a block that has come round moves the next one on. */
static void next_arrangement(const sluice_model *model, int32_t *order) {
    for (const int32_t *start = model->starts; start < model->starts + model->blocks; start++) {
        int32_t count = start[1] - start[0];
        step_block(order + start[0], count);
        if (memcmp(order + start[0], model->kinds + start[0], count * sizeof *order) != 0)
            return;
    }
}

static void draw_order(const shuffler *state) {
    const sluice_model *model = state->model;
    for (const int32_t *start = model->starts; start < model->starts + model->blocks; start++)
        for (int32_t item = start[0]; item < start[1]; item++) {
            state->order[item] = item;
            if (state->done == 0)
                continue;
            uint32_t words[PHILOX_WORDS];
            philox(state->seed, item, state->done, words);
            uint64_t pick = ((uint64_t)words[0] << 32 | words[1]) % (item - start[0] + 1);
            swap(&state->order[item], &state->order[start[0] + pick]);
        }
}

void next_shuffle(shuffler *state, double *basis) {
    const sluice_model *model = state->model;
    if (!state->is_exhaustive)
        draw_order(state);
    else if (state->done == 0)
        memcpy(state->order, model->kinds, model->items * sizeof *state->order);
    else
        next_arrangement(model, state->order);
    state->done++;
    for (int64_t first = 0; first < model->columns * model->items; first += model->items)
        for (int64_t item = 0; item < model->items; item++)
            basis[first + item] = model->basis[first + state->order[item]];
}
