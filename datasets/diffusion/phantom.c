/* The phantom's signal and maps. A bundle is two tensors, for the water within its axons and that
 * between them, and the rest of a voxel is isotropic. */
#include "phantom/phantom.h"
#include "boxes.h"
#include "fill.h"
#include "layout.h"

#include <math.h>
#include <string.h>

static const float unweighted_signal = 1000, axon_share = 0.6f;
/* In mm^2/s. */
static const float along_fibres = 1.8e-3f, across_axons = 0.1e-3f, across_gaps = 0.6e-3f;
static const float isotropic = 0.9e-3f;

typedef struct {
    const layout *bundles;
    const sluice_dwi_phantom *phantom;
    const sluice_gradients *gradients; /* or NULL, for: */
    sluice_dwi_map map;
} recipe;

typedef struct {
    int64_t offset; /* in the tile */
    int64_t number; /* in the whole image */
    int count;
    passage passages[SLUICE_MAX_BUNDLES];
} voxel;

static float clean_signal(const voxel *at, float b, const double *gradient) {
    float signal = 0, rest = 1;
    for (const passage *fibre = at->passages; fibre < at->passages + at->count; fibre++) {
        const double *axis = fibre->direction;
        float cosine =
            (float)(axis[0] * gradient[0] + axis[1] * gradient[1] + axis[2] * gradient[2]);
        float along = along_fibres * cosine * cosine, across = 1 - cosine * cosine;
        signal +=
            (float)fibre->fraction * (axon_share * expf(-b * (along + across_axons * across)) +
                                      (1 - axon_share) * expf(-b * (along + across_gaps * across)));
        rest -= (float)fibre->fraction;
    }
    return unweighted_signal * (signal + rest * expf(-b * isotropic));
}

/* The magnitude after complex Gaussian noise, whose size and phase are Box and Muller's. */
static float with_noise(float signal, float deviation, const uint32_t *words) {
    float size = deviation * sqrtf(-2 * logf((float)(1 - uniform_of(words[0]))));
    float cosine = cosf((float)(2 * M_PI * uniform_of(words[1])));
    return sqrtf(fmaxf(0, signal * signal + size * (2 * signal * cosine + size)));
}

static void fill_signal(const recipe *made, const sluice_tile *tile, const voxel *at) {
    const sluice_gradients *gradients = made->gradients;
    double snr = made->phantom->snr;
    uint32_t words[PHILOX_WORDS] = {0};
    for (int64_t t = 0; t < tile->shape[3]; t++) {
        int64_t volume = tile->origin[3] + t;
        float signal = clean_signal(at, (float)gradients->b_values[volume],
                                    gradients->directions + 3 * volume);
        if (t == 0 || volume % 2 == 0)
            philox(made->phantom->seed, volume / 2, (uint64_t)FOR_SIGNAL << 56 | at->number, words);
        if (snr > 0)
            signal = with_noise(signal, (float)(unweighted_signal / snr), words + volume % 2 * 2);
        ((float *)tile->data)[at->offset + t * tile->strides[3]] = signal;
    }
}

/* Where two bundles meet, an end would be a region of both. */
static void fill_label(const recipe *made, const sluice_tile *tile, const voxel *at) {
    const passage *first = at->passages;
    bool is_inside = at->count > 0 && first->cover >= 0.5;
    bool is_end = is_inside && first->end && (at->count == 1 || first[1].cover < 0.5);
    if (made->map == SLUICE_DWI_MASK)
        ((uint8_t *)tile->data)[at->offset] = is_inside;
    else
        ((int32_t *)tile->data)[at->offset] = is_end ? 2 * first->bundle + first->end : 0;
}

static void fill_fibres(const recipe *made, const sluice_tile *tile, const voxel *at) {
    for (int64_t f = 0; f < tile->shape[3]; f++) {
        int64_t slot = tile->origin[3] + f, offset = at->offset + f * tile->strides[3];
        const passage fibre = slot < at->count ? at->passages[slot] : (passage){.bundle = -1};
        if (made->map == SLUICE_DWI_BUNDLES)
            ((int32_t *)tile->data)[offset] = fibre.bundle + 1;
        if (made->map == SLUICE_DWI_FRACTIONS)
            ((float *)tile->data)[offset] = (float)fibre.fraction;
        for (int64_t d = 0; made->map == SLUICE_DWI_DIRECTIONS && d < tile->shape[4]; d++)
            ((float *)tile->data)[offset + d * tile->strides[4]] =
                (float)fibre.direction[tile->origin[4] + d];
    }
}

static sluice_status fill_tile(const sluice_call *call) {
    const recipe *made = call->arguments;
    const sluice_tile *tile = &call->tiles[0];
    int64_t voxels = shape_elements(3, tile->shape), strides[3];
    dense_strides(3, made->phantom->shape, strides);
#pragma omp parallel for schedule(dynamic, 64) num_threads(call->threads)
    for (int64_t count = 0; count < voxels; count++) {
        int64_t index[3];
        tile_place(tile, 3, count, index);
        voxel at;
        at.offset = index_offset(3, index, tile->origin, tile->strides);
        at.number = index_offset(3, index, zero_index, strides);
        at.count = find_passages(made->bundles, index, at.passages);
        (made->gradients   ? fill_signal
         : tile->rank == 3 ? fill_label
                           : fill_fibres)(made, tile, &at);
    }
    return SLUICE_OK;
}

static sluice_status fill(sluice_context *context, sluice_array *array, sluice_extent wanted,
                          recipe made) {
    static const sluice_operation generate = {.name = "generate", .cpu = fill_tile};
    layout bundles;
    SLUICE_TRY(layout_create(made.phantom, &bundles));
    const sluice_extent *extent = sluice_array_extent(array);
    if (extent->type != wanted.type || extent->rank != wanted.rank ||
        memcmp(extent->shape, wanted.shape, wanted.rank * sizeof wanted.shape[0]) != 0)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the array has another type or shape than that part of the phantom");
    if (wanted.rank > 3)
        layout_vary(&bundles, made.phantom);
    made.bundles = &bundles;
    return fill_array(context, array, &(filling){&generate, &made, sizeof made, NULL});
}

sluice_extent sluice_dwi_map_extent(const sluice_dwi_phantom *phantom, sluice_dwi_map map) {
    sluice_extent extent = {SLUICE_F32, 4, {[3] = SLUICE_FIBRE_SLOTS}};
    if (map == SLUICE_DWI_MASK || map == SLUICE_DWI_ATLAS)
        extent =
            (sluice_extent){.type = map == SLUICE_DWI_MASK ? SLUICE_U8 : SLUICE_I32, .rank = 3};
    if (map == SLUICE_DWI_BUNDLES)
        extent.type = SLUICE_I32;
    if (map == SLUICE_DWI_DIRECTIONS)
        extent.shape[extent.rank++] = 3;
    memcpy(extent.shape, phantom->shape, sizeof phantom->shape);
    return extent;
}

sluice_status sluice_generate_dwi(sluice_context *context, sluice_array *array,
                                  const sluice_dwi_phantom *phantom,
                                  const sluice_gradients *gradients) {
    sluice_extent extent = {SLUICE_F32, 4, {[3] = gradients->count}};
    memcpy(extent.shape, phantom->shape, sizeof phantom->shape);
    return fill(context, array, extent, (recipe){.phantom = phantom, .gradients = gradients});
}

sluice_status sluice_generate_dwi_map(sluice_context *context, sluice_array *array,
                                      const sluice_dwi_phantom *phantom, sluice_dwi_map map) {
    if ((unsigned)map > SLUICE_DWI_BUNDLES)
        return sluice_fail(SLUICE_ERROR_INPUT, "the phantom has no map %d", (int)map);
    return fill(context, array, sluice_dwi_map_extent(phantom, map),
                (recipe){.phantom = phantom, .map = map});
}
