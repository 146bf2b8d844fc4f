/* A voxel's signal, shared out among the lanes. */
#ifndef CONNECTOME_SIGNAL_H
#define CONNECTOME_SIGNAL_H

#include "axes.h"
#include "kernel.h"
#include "packs.h"

#include <connectome/regions/cells.h>

enum { MOST_PACKS = SLUICE_MAX_DIFFUSION_VOLUMES / (LANES * PACK) };

typedef struct {
    pack values[MOST_PACKS];  /* as shares of `baseline` */
    pack present[MOST_PACKS]; /* 1, or 0 for padding and for a value that is not finite */
} signal_packs;

typedef struct {
    signal_packs *packs;
    const float *scheme;
    int pack_count, padded_volumes;
    float baseline;      /* the mean at b = 0 */
    float count;         /* of the values that are present */
    float mean_positive; /* of the positive ones where b > 0; NaN with none */
    bool is_flawed;
} voxel_signal;

typedef struct {
    pack b, x, y, z;
} gradients;

ELEMENTAL gradients gradients_of(const voxel_signal *signal, int index) {
    const float *first = signal->scheme + pack_start(index);
    int64_t row = signal->padded_volumes;
    gradients taken = {pack_at(first + ROW_B * row), pack_at(first + ROW_X * row),
                       pack_at(first + ROW_Y * row), pack_at(first + ROW_Z * row)};
    return taken;
}

ELEMENTAL pack cosines_with(const gradients *g, axis a) {
    return g->x * a.x + g->y * a.y + g->z * a.z;
}

/* False if there is no signal at b = 0, or none elsewhere. */
ELEMENTAL bool read_signal(const fit_parameters *given, int64_t voxel, signal_packs *packs,
                           voxel_signal *signal) {
    int volumes = given->settings.volumes;
    signal->packs = packs;
    signal->scheme = given->scheme;
    signal->padded_volumes = given->settings.padded_volumes;
    signal->pack_count = (volumes + LANES * PACK - 1) / (LANES * PACK);
    float baseline = 0, baselines = 0, weighted = 0, positives = 0, count = 0;
    bool is_flawed = false;
    for (int index = 0; index < signal->pack_count; index++)
        for (int i = 0, volume = pack_start(index); i < PACK; i++, volume++) {
            float value = volume < volumes ? (float)cell_at(given->signal, voxel, volume) : NAN;
            float present = isfinite(value) ? 1 : 0;
            is_flawed |= volume < volumes && !(present > 0 && value > 0);
            value = present > 0 && value > 0 ? value : 0;
            PACK_ITEM(packs->values[index], i) = value;
            PACK_ITEM(packs->present[index], i) = present;
            bool is_baseline = given->scheme[volume] == 0;
            count += present;
            baseline += is_baseline ? value : 0;
            baselines += is_baseline ? present : 0;
            weighted += is_baseline ? 0 : value;
            positives += !is_baseline && value > 0 ? 1.f : 0.f;
        }
    signal->is_flawed = team_any(is_flawed);
    signal->count = team_sum(count);
    signal->baseline = team_sum(baseline) / team_sum(baselines);
    signal->mean_positive = team_sum(weighted) / team_sum(positives) / signal->baseline;
    for (int index = 0; index < signal->pack_count; index++)
        packs->values[index] /= signal->baseline;
    return signal->mean_positive > 0 && isfinite(signal->mean_positive);
}

#endif
