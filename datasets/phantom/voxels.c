/* The phantom's voxels. What they share in time is tabulated once, and each mixes it in its own
 * way.
 */
#include "boxes.h"
#include "fill.h"
#include "phantom.h"

#include <math.h>
#include <out_of_memory.h>
#include <stdlib.h>

enum { DRIFTS = 2, NUISANCES = DRIFTS + SLUICE_PHANTOM_MOTIONS, BLOCK = 256 };

/* A signal of deviation 1 is a hundredth of the mean. */
static const float typical_mean = 10000, unit = 100;
static const double network_share = 0.75;

typedef struct {
    sluice_phantom phantom;
    int rank; /* in space */
    int64_t shape[3], frames;
    const float *series; /* a row for each nuisance, and then for each region */
    sluice_phantom_map map;
} recipe;

typedef struct {
    int64_t offset; /* in the tile */
    int64_t number; /* in the whole image, row-major */
    int64_t region;
} voxel;

static voxel find_voxel(const recipe *made, const sluice_tile *tile, int64_t count) {
    int64_t index[3] = {0}, strides[3] = {0};
    voxel found = {0};
    tile_place(tile, made->rank, count, index);
    dense_strides(made->rank, made->shape, strides);
    found.offset = index_offset(made->rank, index, tile->origin, tile->strides);
    found.number = index_offset(made->rank, index, zero_index, strides);
    found.region = region_at(&made->phantom, made->rank, made->shape, index);
    return found;
}

typedef struct {
    float mean, signal, nuisances[NUISANCES];
} mixture;

/* The weights of nuisances are positive, so that these raise every correlation, as real ones do. */
static mixture draw_mixture(const sluice_phantom *phantom, int64_t number) {
    uint32_t words[3 * PHILOX_WORDS];
    for (int64_t i = 0; i < 3; i++)
        draw(phantom, FOR_VOXEL, number, i, words + i * PHILOX_WORDS);
    mixture mix = {.mean = typical_mean * (float)(0.9 + 0.2 * uniform_of(words[0])),
                   .signal = unit * (float)(0.5 + 0.5 * uniform_of(words[1]))};
    for (int i = 0; i < NUISANCES; i++)
        mix.nuisances[i] = unit * (float)((i < DRIFTS ? phantom->drift : phantom->motion) *
                                          (0.5 + uniform_of(words[2 + i])));
    return mix;
}

/* `first` is a multiple of PHILOX_WORDS. */
static void mix_frames(const recipe *made, const voxel *at, const mixture *mix, int64_t first,
                       int64_t count, float *restrict values) {
    uint32_t words[BLOCK] = {0};
    for (int64_t i = 0; i < divide_up(count, PHILOX_WORDS); i++)
        draw(&made->phantom, FOR_NOISE, at->number, first / PHILOX_WORDS + i,
             words + i * PHILOX_WORDS);
    const float *signal = made->series + (NUISANCES + at->region) * made->frames + first;
    float noise = unit * (float)made->phantom.noise;
    for (int64_t t = 0; t < count; t++)
        values[t] = mix->mean + mix->signal * signal[t] + noise * bell_of(words[t]);
    for (int i = 0; i < NUISANCES; i++)
        for (int64_t t = 0; mix->nuisances[i] > 0 && t < count; t++)
            values[t] += mix->nuisances[i] * made->series[i * made->frames + first + t];
}

static void fill_voxel(const recipe *made, const sluice_tile *tile, const voxel *at) {
    int64_t start = tile->origin[made->rank], end = start + tile->shape[made->rank];
    int64_t stride = tile->strides[made->rank];
    const mixture mix = draw_mixture(&made->phantom, at->number);
    float values[BLOCK] = {0};
    for (int64_t first = start - start % PHILOX_WORDS; first < end; first += BLOCK) {
        int64_t count = least(BLOCK, end - first), offset = at->offset + (first - start) * stride;
        if (at->region >= 0)
            mix_frames(made, at, &mix, first, count, values);
        for (int64_t t = most(start - first, 0); t < count; t++)
            if (tile->type == SLUICE_F32)
                ((float *)tile->data)[offset + t * stride] = values[t];
            else
                ((double *)tile->data)[offset + t * stride] = values[t];
    }
}

static void label_voxel(const recipe *made, const sluice_tile *tile, const voxel *at) {
    bool is_network = made->map == SLUICE_PHANTOM_NETWORKS && at->region >= 0;
    int64_t label = 1 + (is_network ? network_of(&made->phantom, at->region) : at->region);
    if (made->map == SLUICE_PHANTOM_MASK)
        ((uint8_t *)tile->data)[at->offset] = label > 0;
    else
        ((int32_t *)tile->data)[at->offset] = (int32_t)label;
}

static sluice_status fill_tile(const sluice_call *call) {
    const recipe *made = call->arguments;
    const sluice_tile *tile = &call->tiles[0];
    int64_t voxels = shape_elements(made->rank, tile->shape);
#pragma omp parallel for schedule(dynamic, 64) num_threads(call->threads)
    for (int64_t count = 0; count < voxels; count++) {
        const voxel at = find_voxel(made, tile, count);
        if (made->series)
            fill_voxel(made, tile, &at);
        else
            label_voxel(made, tile, &at);
    }
    return SLUICE_OK;
}

static sluice_status fill_voxels(sluice_context *context, sluice_array *array, recipe *made) {
    static const sluice_operation generate = {.name = "generate", .cpu = fill_tile};
    for (int d = 0; d < made->rank; d++)
        made->shape[d] = sluice_array_extent(array)->shape[d];
    return fill_array(context, array, &(filling){&generate, made, sizeof *made, NULL});
}

static void tabulate(const sluice_phantom *phantom, const sluice_phantom_truth *truth,
                     int64_t frames, float *series) {
    for (int64_t t = 0; t < frames; t++) {
        double time = (double)(2 * t + 1 - frames) / (double)frames;
        series[t] = (float)time;
        series[frames + t] = (float)(2 * time * time - 1);
        for (int i = 0; i < SLUICE_PHANTOM_MOTIONS; i++)
            series[(DRIFTS + i) * frames + t] =
                (float)(2 * truth->motion[i * frames + t] * millimetres_per_unit(i));
    }
    for (int64_t region = 0; region < phantom->regions; region++) {
        const double *network = truth->signals + network_of(phantom, region) * frames;
        for (int64_t t = 0; t < frames; t++)
            series[(NUISANCES + region) * frames + t] =
                (float)(sqrt(network_share) * network[t] +
                        sqrt(1 - network_share) * slow_signal(phantom, FOR_REGION, region, t));
    }
}

sluice_status sluice_generate_bold(sluice_context *context, sluice_array *array,
                                   const sluice_phantom *phantom) {
    const sluice_extent *extent = sluice_array_extent(array);
    if ((extent->rank != 2 && extent->rank != 4) ||
        (extent->type != SLUICE_F32 && extent->type != SLUICE_F64))
        return sluice_fail(SLUICE_ERROR_INPUT, "a phantom is of f32 or f64, and has 2 or 4 axes");
    int64_t frames = extent->shape[extent->rank - 1];
    sluice_phantom_truth truth;
    SLUICE_TRY(sluice_phantom_truth_create(phantom, frames, &truth));
    float *series = malloc((NUISANCES + phantom->regions) * frames * sizeof *series);
    if (series)
        tabulate(phantom, &truth, frames, series);
    sluice_phantom_truth_free(&truth);
    recipe made = {*phantom, extent->rank - 1, .frames = frames, .series = series};
    sluice_status status = series ? fill_voxels(context, array, &made) : out_of_memory();
    free(series);
    return status;
}

sluice_status sluice_generate_bold_map(sluice_context *context, sluice_array *array,
                                       const sluice_phantom *phantom, sluice_phantom_map map) {
    const sluice_extent *extent = sluice_array_extent(array);
    if ((unsigned)map > SLUICE_PHANTOM_NETWORKS || (extent->rank != 1 && extent->rank != 3) ||
        extent->type != (map == SLUICE_PHANTOM_MASK ? SLUICE_U8 : SLUICE_I32))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "a phantom's map has 1 or 3 axes, of u8 for its mask and else of i32");
    SLUICE_TRY(check_phantom(phantom, 1));
    return fill_voxels(context, array, &(recipe){*phantom, extent->rank, .map = map});
}
