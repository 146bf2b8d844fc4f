/* The operation of the random graphs. Every element that it reads changes what it writes, and all
 * of its values are small integers, so any order of summation gives the same bits. */
#ifndef TESTS_MIX_H
#define TESTS_MIX_H

#include <sluice/task.h>

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__ static inline
#define LINKED_WITH_C extern "C"
#else
#define ANYWHERE static inline
#define LINKED_WITH_C
#endif

enum { MIX_MAX_TILES = 4, MIX_MODULUS = 1021 };

typedef struct {
    sluice_access access[MIX_MAX_TILES];
    int64_t salt;
} mix_arguments;

ANYWHERE int64_t tile_volume(const sluice_tile *tile) {
    int64_t volume = 1;
    for (int d = 0; d < tile->rank; d++)
        volume *= tile->shape[d];
    return volume;
}

ANYWHERE double *tile_element(const sluice_tile *tile, int64_t index) {
    double *at = (double *)tile->data;
    for (int d = tile->rank - 1; d >= 0; index /= tile->shape[d--])
        at += index % tile->shape[d] * tile->strides[d];
    return at;
}

/* NaN, which is what stale sim memory holds, has no integer. */
ANYWHERE int64_t whole(double value) {
    return value > -1e18 && value < 1e18 ? (int64_t)value % MIX_MODULUS : MIX_MODULUS / 3;
}

ANYWHERE void mix_element(const sluice_tile *tiles, int count, const mix_arguments *arguments,
                          int written, int64_t index) {
    const sluice_tile *out = &tiles[written];
    int64_t sum = arguments->salt + index + out->origin[0];
    for (int t = 0; t < count; t++) {
        int64_t volume = arguments->access[t] == SLUICE_READ ? tile_volume(&tiles[t]) : 0;
        for (int64_t i = volume ? index % volume : 0; i < volume; i += tile_volume(out))
            sum += (t + 2) * whole(*tile_element(&tiles[t], i));
    }
    double *element = tile_element(out, index);
    if (arguments->access[written] == SLUICE_READ_WRITE)
        sum += 7 * whole(*element);
    bool keeps = arguments->access[written] == SLUICE_ACCUMULATE && out->beta.re != 0;
    *element = (double)(sum % MIX_MODULUS) + (keeps ? out->beta.re * *element : 0);
}

LINKED_WITH_C sluice_status mix_on_host(const sluice_call *call);
LINKED_WITH_C sluice_status mix_on_card(const sluice_call *call);

#ifndef __CUDACC__
extern const sluice_operation mix;

/* The task that mixes these operands. It points to `arguments`, which it fills. */
sluice_task mix_task(const sluice_operand *operands, int count, int64_t salt,
                     mix_arguments *arguments);
#endif

#endif
