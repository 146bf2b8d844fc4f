/* A fibres file as checked volumes in host memory. */
#include "boxes.h"
#include "budget.h"
#include "fsl_axes.h"
#include "images/values.h"

#include <inttypes.h>
#include <sluice/diffusion.h>

enum { DIRECTIONS, FRACTIONS, DISPERSIONS, PARTS };
static const char *const paths[PARTS] = {"/directions", "/fractions", "/dispersions"};

static const double rounding = 0.01; /* of values that were stored as f16 too */

struct sluice_fibre_source {
    sluice_dataset_info parts[PARTS];
    host_room room;
};

static sluice_status describe_part(sluice_input *input, int part, sluice_dataset_info *info) {
    if (sluice_input_find(input, paths[part]) != SLUICE_OBJECT_DATASET)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s has no %s, so it is no fibres file; make one with sluice fibres, "
                           "or with sluice import from a bedpostx folder",
                           sluice_input_file(input), paths[part]);
    return sluice_input_describe(input, paths[part], part == DIRECTIONS ? 5 : 4, info);
}

static sluice_status check_shapes(const sluice_dataset_info *parts) {
    const int64_t *shape = parts[FRACTIONS].shape;
    bool agree = parts[DIRECTIONS].shape[4] == 3 && shape[3] >= 1 && shape[3] <= SLUICE_FIBRE_SLOTS;
    for (int part = 0; part < PARTS; part++)
        agree &= memcmp(parts[part].shape, shape, 4 * sizeof *shape) == 0;
    if (agree)
        return SLUICE_OK;
    char found[512] = "";
    for (int part = 0; part < PARTS; part++) {
        APPEND(found, "\n  %s", paths[part]);
        for (int d = 0; d < parts[part].rank; d++)
            APPEND(found, " %s %" PRId64, d ? "x" : "", parts[part].shape[d]);
    }
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "the parts of %s do not fit; write them as (i, j, k, fibre) with 1 to %d "
                       "fibres, and the directions as (i, j, k, fibre, 3)%s",
                       parts->file, SLUICE_FIBRE_SLOTS, found);
}

static sluice_status describe(sluice_input *input, sluice_fibre_volumes *fibres) {
    const char *file = sluice_input_file(input), *path = sluice_input_path(input);
    if (path[1] && strcmp(path, paths[DIRECTIONS]) != 0)
        return sluice_fail(SLUICE_ERROR_INPUT, "fibres are the whole of a file; leave :%s off %s",
                           path, file);
    sluice_dataset_info *parts = fibres->source->parts;
    for (int part = 0; part < PARTS; part++)
        SLUICE_TRY(describe_part(input, part, &parts[part]));
    SLUICE_TRY(check_shapes(parts));
    char *name = NULL;
    if (asprintf(&name, "%s:%s", file, paths[FRACTIONS]) < 0)
        return out_of_memory();
    sluice_status status =
        sluice_image_open(name, SLUICE_IMAGE_SERIES, &parts[FRACTIONS].options, &fibres->image);
    free(name);
    SLUICE_TRY(status);
    const sluice_space_info *grid = &fibres->image->space->info;
    if (!grid->has_affine)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s has no /affine for its grid, so its directions cannot be followed; "
                           "add the 4 x 4 matrix from voxels to millimetres",
                           file);
    memcpy(fibres->shape, grid->shape, sizeof fibres->shape);
    memcpy(fibres->affine, grid->affine, sizeof fibres->affine);
    fibres->fibre_count = (int)parts[FRACTIONS].shape[3];
    return SLUICE_OK;
}

sluice_status sluice_fibre_volumes_open(const char *name, const sluice_input_options *options,
                                        sluice_fibre_volumes *fibres) {
    *fibres = (sluice_fibre_volumes){.source = calloc(1, sizeof *fibres->source)};
    if (!fibres->source)
        return out_of_memory();
    sluice_input *input = NULL;
    sluice_status status = sluice_input_open(name, options, &input);
    if (status == SLUICE_OK)
        status = describe(input, fibres);
    sluice_input_close(input);
    if (status != SLUICE_OK)
        sluice_fibre_volumes_close(fibres);
    return status;
}

static sluice_status read_part(sluice_context *context, const sluice_dataset_info *info,
                               float *values) {
    sluice_array *stored = NULL, *dense = NULL;
    SLUICE_TRY(sluice_dataset_open(context, info, SLUICE_F32, &stored));
    sluice_status status = sluice_array_wrap(context, sluice_array_extent(stored), values, NULL,
                                             SLUICE_READ_WRITE, &dense);
    if (status == SLUICE_OK)
        status = sluice_dataset_copy(context, stored, dense);
    array_drop(dense);
    array_drop(stored);
    return status;
}

static sluice_status refuse_fibre(const sluice_fibre_volumes *fibres, int64_t at, const char *what,
                                  double value, const char *rule) {
    int64_t voxel = at / fibres->fibre_count;
    const int64_t *shape = fibres->shape;
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "%s: fibre %" PRId64 " (from 0) of voxel (%" PRId64 ", %" PRId64 ", %" PRId64
                       ") has %s %g; write %s, and zeros for a fibre that is absent",
                       fibres->source->parts->file, at % fibres->fibre_count,
                       voxel / shape[2] / shape[1], voxel / shape[2] % shape[1], voxel % shape[2],
                       what, value, rule);
}

static sluice_status check_fibre(const sluice_fibre_volumes *fibres, int64_t at, bool is_first) {
    const float *direction = fibres->directions + 3 * at;
    double fraction = fibres->fractions[at], dispersion = fibres->dispersions[at];
    double length = length_of((double[]){direction[0], direction[1], direction[2]});
    if (!(fraction >= 0 && fraction <= 1 + rounding))
        return refuse_fibre(fibres, at, "the fraction", fraction, "fractions from 0 to 1");
    if (!is_first && fraction > fibres->fractions[at - 1])
        return refuse_fibre(fibres, at, "a larger fraction than the one before it,", fraction,
                            "the strongest first");
    if (fraction > 0 ? !(fabs(length - 1) <= rounding) : !isfinite(length))
        return refuse_fibre(fibres, at, "a direction of length", length, "unit vectors");
    if (!(dispersion >= 0 && dispersion <= 1))
        return refuse_fibre(fibres, at, "the dispersion", dispersion,
                            "mean squared sines from 0 to 1");
    return SLUICE_OK;
}

sluice_status sluice_fibre_volumes_read(sluice_context *context, sluice_fibre_volumes *fibres,
                                        int64_t spare) {
    struct sluice_fibre_source *source = fibres->source;
    int64_t count = shape_elements(3, fibres->shape) * fibres->fibre_count;
    if (source->room.array)
        return sluice_fail(SLUICE_ERROR_INPUT, "%s was read before", source->parts->file);
    float *parts[PARTS];
    SLUICE_TRY(take_fibre_room(context, count, spare, source->parts->file, &source->room, parts));
    for (int part = 0; part < PARTS; part++)
        SLUICE_TRY(read_part(context, &source->parts[part], parts[part]));
    fibres->directions = parts[DIRECTIONS];
    fibres->fractions = parts[FRACTIONS];
    fibres->dispersions = parts[DISPERSIONS];
    for (int64_t first = 0; first < count; first += fibres->fibre_count) {
        for (int fibre = 0; fibre < fibres->fibre_count; fibre++)
            SLUICE_TRY(check_fibre(fibres, first + fibre, fibre == 0));
        fibres->voxels += fibres->fractions[first] > 0;
    }
    if (fibres->voxels == 0)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s has no fibre in any voxel; check the mask that it was made with",
                           source->parts->file);
    return SLUICE_OK;
}

void sluice_fibre_volumes_close(sluice_fibre_volumes *fibres) {
    if (fibres->source)
        host_room_give_back(&fibres->source->room);
    for (int part = 0; fibres->source && part < PARTS; part++)
        sluice_dataset_info_free(&fibres->source->parts[part]);
    free(fibres->source);
    sluice_image_close(fibres->image);
    *fibres = (sluice_fibre_volumes){0};
}
