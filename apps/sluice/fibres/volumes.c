#include "volumes.h"

#include "program.h"

#include <sizes.h>
#include <sluice/diffusion.h>
#include <sluice/fibres.h>
#include <sluice/monitor.h>
#include <stddef.h>

_Static_assert(SLUICE_FIBRE_SLOTS == SLUICE_MAX_FIBRES, "a fit's fibres are those of a file");

typedef struct {
    const char *dataset;
    int64_t first, width; /* columns of the fits */
} fit_part;

#define PART(member)                                                                               \
    {                                                                                              \
        "/" #member, offsetof(sluice_voxel_fit, member) / sizeof(float),                           \
            sizeof((sluice_voxel_fit){0}.member) / (sizeof(float))                                 \
    }

static const fit_part maps[] = {PART(fa), PART(md), PART(ad), PART(rd), PART(s0), PART(principal)};
static const fit_part fibre_parts[] = {PART(directions), PART(fractions), PART(dispersions)};
enum { FIBRE_COLUMNS = 5 * SLUICE_MAX_FIBRES, PIECES_IN_ROOM = 8 };

static sluice_status release_hold(void *hold) {
    sluice_array_release(hold);
    return SLUICE_OK;
}

sluice_status fit_volumes_create(job *run, const sluice_space *space, fit_volumes *volumes) {
    sluice_context *context = job_context(run);
    int64_t rows = sluice_space_describe(space)->rows;
    sluice_array *by_column = NULL, *staging = NULL;
    *volumes = (fit_volumes){.space = space};
    SLUICE_TRY(sluice_array_scratch(
        context, &(sluice_extent){SLUICE_F32, 2, {SLUICE_FIT_COLUMNS, rows}}, &by_column));
    SLUICE_TRY(job_own_array(run, by_column));
    SLUICE_TRY(sluice_array_view(by_column, NULL, (const int[]){1, 0}, &volumes->fits));
    SLUICE_TRY(job_own_array(run, volumes->fits));
    SLUICE_TRY(sluice_array_scratch(
        context, &(sluice_extent){SLUICE_F32, 1, {rows * FIBRE_COLUMNS}}, &staging));
    SLUICE_TRY(job_own_array(run, staging));
    sluice_tile tile;
    sluice_hold *hold = NULL;
    SLUICE_TRY(explain("the fibres of every voxel must be in memory at once",
                       sluice_array_acquire(staging, NULL, SLUICE_WRITE, &tile, &hold)));
    volumes->staging = tile.data;
    return job_defer(run, release_hold, hold);
}

/* As dense rows. */
static sluice_status gather(job *run, sluice_array *fits, const fit_part *part, float *values) {
    int64_t rows = sluice_array_extent(fits)->shape[0];
    int64_t room = sluice_device_describe(job_context(run), 0).tile_room;
    int64_t piece = most(1, room / PIECES_IN_ROOM / (int64_t)sizeof(sluice_voxel_fit));
    for (int64_t first = 0; first < rows; first += piece) {
        const sluice_box box = {{first, part->first},
                                {least(rows, first + piece), part->first + part->width}};
        sluice_tile tile;
        sluice_hold *hold = NULL;
        SLUICE_TRY(sluice_array_acquire(fits, &box, SLUICE_READ, &tile, &hold));
        for (int64_t row = 0; row < tile.shape[0]; row++)
            for (int64_t column = 0; column < part->width; column++)
                *values++ = ((float *)tile.data)[row * tile.strides[0] + column * tile.strides[1]];
        sluice_array_release(hold);
    }
    return SLUICE_OK;
}

sluice_status fit_volumes_save(job *run, const fit_volumes *volumes) {
    const sluice_space_info *space = sluice_space_describe(volumes->space);
    for (const fit_part *map = maps; map < maps + COUNT_OF(maps); map++) {
        SLUICE_TRY(gather(run, volumes->fits, map, volumes->staging));
        SLUICE_TRY(sluice_volume_save(job_context(run), volumes->space, volumes->staging,
                                      map->width, job_output(run), map->dataset));
    }
    float *parts[COUNT_OF(fibre_parts)], *next = volumes->staging;
    for (size_t i = 0; i < COUNT_OF(fibre_parts); next += space->rows * fibre_parts[i++].width)
        SLUICE_TRY(gather(run, volumes->fits, &fibre_parts[i], parts[i] = next));
    const int64_t shape[] = {space->shape[0], space->shape[1], space->shape[2], SLUICE_MAX_FIBRES,
                             3};
    job_summarise_result(run, "/fa", 3, shape, "f32");
    job_summarise_result(run, "/directions", 5, shape, "f32");
    return sluice_fibre_rows_save(job_context(run), volumes->space,
                                  &(sluice_fibre_rows){parts[0], parts[1], parts[2]},
                                  job_output(run));
}
