#include "volumes.h"

#include "program.h"
#include "slabs/slabs.h"

#include <sluice/fibres.h>
#include <stddef.h>

enum { SLABS_IN_ROOM = 8 };

typedef struct {
    const char *dataset;
    int64_t column; /* its first, in the fits */
    int rank;
    int64_t widths[2]; /* along the axes after the grid's; 1 where it has none */
} fit_part;

#define PART(member) "/" #member, offsetof(sluice_voxel_fit, member) / sizeof(float)

static const fit_part parts[] = {{PART(fa), 3, {1, 1}},
                                 {PART(md), 3, {1, 1}},
                                 {PART(ad), 3, {1, 1}},
                                 {PART(rd), 3, {1, 1}},
                                 {PART(s0), 3, {1, 1}},
                                 {PART(principal), 4, {3, 1}},
                                 {PART(directions), 5, {SLUICE_MAX_FIBRES, 3}},
                                 {PART(fractions), 4, {SLUICE_MAX_FIBRES, 1}},
                                 {PART(dispersions), 4, {SLUICE_MAX_FIBRES, 1}}};

typedef struct {
    int64_t first, end;    /* planes */
    const int32_t *voxels; /* of its rows */
    sluice_tile fits;      /* with no rows if it has none */
} fit_slab;

static bool is_at(const int32_t *voxel, int64_t i, int64_t j, int64_t k) {
    return voxel[0] == i && voxel[1] == j && voxel[2] == k;
}

static void fill_planes(const fit_slab *slab, const fit_part *part, const sluice_tile *out) {
    const sluice_tile *fits = &slab->fits;
    const int64_t *strides = out->strides;
    int64_t row = 0;
    for (int64_t i = 0; i < out->shape[0]; i++)
        for (int64_t j = 0; j < out->shape[1]; j++)
            for (int64_t k = 0; k < out->shape[2]; k++) {
                bool is_row =
                    row < fits->shape[0] && is_at(slab->voxels + 3 * row, slab->first + i, j, k);
                float *voxel =
                    (float *)out->data + i * strides[0] + j * strides[1] + k * strides[2];
                int64_t from = row * fits->strides[0] + part->column * fits->strides[1];
                for (int64_t a = 0; a < part->widths[0]; a++)
                    for (int64_t b = 0; b < part->widths[1]; b++, from += fits->strides[1])
                        voxel[a * strides[3] + b * strides[4]] =
                            is_row ? ((const float *)fits->data)[from] : 0;
                row += is_row;
            }
}

static sluice_status write_slab(const fit_slab *slab, sluice_array *const *volumes) {
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        sluice_tile out;
        sluice_hold *hold = NULL;
        SLUICE_TRY(acquire_slab(volumes[i], 0, slab->first, slab->end, SLUICE_WRITE, &out, &hold));
        fill_planes(slab, &parts[i], &out);
        sluice_array_release(hold);
    }
    return SLUICE_OK;
}

sluice_status save_fits(job *run, const sluice_space_info *space, sluice_array *fits) {
    const int64_t *shape = space->shape;
    sluice_array *volumes[COUNT_OF(parts)];
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const int64_t *widths = parts[i].widths;
        const sluice_extent extent = {
            SLUICE_F32, parts[i].rank, {shape[0], shape[1], shape[2], widths[0], widths[1]}};
        SLUICE_TRY(job_add_result(run, parts[i].dataset, &extent, &volumes[i]));
    }
    int64_t planes = slab_planes(job_context(run), SLABS_IN_ROOM,
                                 shape[1] * shape[2] * (int64_t)sizeof(sluice_voxel_fit));
    for (int64_t plane = 0, row = 0; plane < shape[0]; plane += planes) {
        int64_t first = row;
        fit_slab slab = {
            .first = plane, .end = plane + planes, .voxels = space->voxels + 3 * first};
        while (row < space->rows && space->voxels[3 * row] < plane + planes)
            row++;
        sluice_hold *hold = NULL;
        if (row > first)
            SLUICE_TRY(acquire_slab(fits, 0, first, row, SLUICE_READ, &slab.fits, &hold));
        sluice_status status = write_slab(&slab, volumes);
        sluice_array_release(hold);
        SLUICE_TRY(status);
    }
    return SLUICE_OK;
}
