#include "volumes.h"

#include "program.h"

#include <inttypes.h>
#include <sizes.h>
#include <sluice/estimate.h>
#include <sluice/diffusion.h>
#include <sluice/fibres.h>
#include <sluice/monitor.h>
#include <stddef.h>

_Static_assert(SLUICE_FIBRE_SLOTS == 3 && SLUICE_MAX_FIBRES == 3, "the widths below");

typedef struct {
    const char *dataset;
    int64_t first, width; /* columns of the fits */
} fit_part;

#define PART(member, width) {"/" #member, offsetof(sluice_voxel_fit, member) / sizeof(float), width}

static const fit_part maps[] = {PART(fa, 1), PART(md, 1), PART(ad, 1), PART(rd, 1), PART(s0, 1), PART(principal, 3)};
static const fit_part fibre_parts[] = {PART(directions, 9), PART(fractions, 3), PART(dispersions, 3)};
enum { FIBRE_COLUMNS = 5 * SLUICE_MAX_FIBRES, PIECES_IN_ROOM = 8 };

static sluice_status release_hold(void *hold) {
    sluice_array_release(hold);
    return SLUICE_OK;
}

sluice_status fits_create(job *run, int64_t rows, sluice_array **fits) {
    sluice_context *context = job_context(run);
    int64_t bytes = rows * FIBRE_COLUMNS * (int64_t)sizeof(float);
    if (bytes > sluice_device_describe(context, 0).tile_room)
        return REFUSAL("the fibres of %" PRId64 " voxels are in memory at once to be written: the least host-memory that works is %" PRId64 " bytes; a smaller mask needs less",
                       rows, sluice_budget_for(context, 0, bytes));
    sluice_array *by_column = NULL;
    SLUICE_TRY(sluice_array_scratch(
        context, &(sluice_extent){SLUICE_F32, 2, {SLUICE_FIT_COLUMNS, rows}}, &by_column));
    SLUICE_TRY(job_own_array(run, by_column));
    SLUICE_TRY(sluice_array_view(by_column, NULL, (const int[]){1, 0}, fits));
    return job_own_array(run, *fits);
}

/* Room for the fibres of every row, from the host's budget. */
static sluice_status take_staging(job *run, int64_t rows, float **staging) {
    sluice_array *room = NULL;
    sluice_tile tile;
    sluice_hold *hold = NULL;
    SLUICE_TRY(sluice_array_scratch(job_context(run), &(sluice_extent){SLUICE_F32, 1, {rows * FIBRE_COLUMNS}}, &room));
    SLUICE_TRY(job_own_array(run, room));
    SLUICE_TRY(sluice_array_acquire(room, NULL, SLUICE_WRITE, &tile, &hold));
    *staging = tile.data;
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

sluice_status fits_save(job *run, const sluice_space *places, sluice_array *fits) {
    const sluice_space_info *space = sluice_space_describe(places);
 float *staging = NULL;
 SLUICE_TRY(take_staging(run, space->rows, &staging));
    for (const fit_part *map = maps; map < maps + COUNT_OF(maps); map++) {
        SLUICE_TRY(gather(run, fits, map, staging));
        SLUICE_TRY(sluice_volume_save(job_context(run), places, staging,
                                      map->width, job_output(run), map->dataset));
    }
    float *parts[COUNT_OF(fibre_parts)], *next = staging;
    for (size_t i = 0; i < COUNT_OF(fibre_parts); next += space->rows * fibre_parts[i++].width)
        SLUICE_TRY(gather(run, fits, &fibre_parts[i], parts[i] = next));
    const int64_t shape[] = {space->shape[0], space->shape[1], space->shape[2], SLUICE_MAX_FIBRES,
                             3};
    job_summarise_result(run, "/fa", 3, shape, "f32");
    job_summarise_result(run, "/directions", 5, shape, "f32");
    return sluice_fibre_rows_save(job_context(run), places,
                                  &(sluice_fibre_rows){parts[0], parts[1], parts[2]},
                                  job_output(run));
}
