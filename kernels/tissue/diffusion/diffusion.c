#include "diffusion.h"

#include "pass.h"

#include <sizes.h>
#include <string.h>

/* On the CPU, what one pass leaves should still be in the cache for the next. */
enum { CACHED_BYTES_A_THREAD = 1 << 20 };

static pass pass_over(const sluice_tile *tile, direction way, const tap_shape *shape,
                      const sluice_tile *taps) {
    pass work = {.way = way,
                 .columns = (int)tile->shape[OUTER_AXES],
                 .taps = (const float *)taps->data + (int64_t)way * CHEMICALS * shape->line_length,
                 .line_length = shape->line_length};
    memcpy(work.radius, shape->radius[way], sizeof work.radius);
    memcpy(work.from, tile->origin, sizeof work.from);
    memcpy(work.count, tile->shape, sizeof work.count);
    return work;
}

static sluice_status run_pass(executor where, const pass *work) {
#if SLUICE_HAVE_CUDA
    if (where.on_card)
        return pass_on_card(work, where.call->stream);
#endif
    int64_t values = work->count[PLANE] * work->count[FIELD] * work->count[ROW] * work->columns;
    pass_on_host(work, host_team(where.call->threads, values));
    return SLUICE_OK;
}

sluice_status spread_within_planes(executor where, const tap_shape *shape, const sluice_tile *taps,
                                   const sluice_tile *chemicals) {
    int64_t rows = chemicals->shape[ROW], columns = chemicals->shape[OUTER_AXES];
    int64_t plane_bytes = CHEMICALS * rows * columns * (int64_t)sizeof(float);
    int64_t planes = where.call->workspace_bytes / plane_bytes;
    if (!where.on_card)
        planes = least(planes, where.call->threads * most(1, CACHED_BYTES_A_THREAD / plane_bytes));
    pass along_x = pass_over(chemicals, ALONG_X, shape, taps);
    pass along_rows = pass_over(chemicals, ALONG_ROWS, shape, taps);
    along_x.length = (int)columns;
    along_rows.length = (int)rows;
    along_x.source = (slab_run){{slab_of(chemicals)}, UINT32_MAX};
    along_rows.target = slab_of(chemicals);
    int64_t end = chemicals->origin[PLANE] + chemicals->shape[PLANE];
    for (int64_t first = chemicals->origin[PLANE]; first < end; first += planes) {
        along_x.target = (slab){where.call->workspace,
                                {first, 0, 0},
                                {CHEMICALS * rows * columns, rows * columns, columns}};
        along_rows.source = (slab_run){{along_x.target}, UINT32_MAX};
        along_x.from[PLANE] = along_rows.from[PLANE] = first;
        along_x.count[PLANE] = along_rows.count[PLANE] = least(planes, end - first);
        SLUICE_TRY(run_pass(where, &along_x));
        SLUICE_TRY(run_pass(where, &along_rows));
    }
    return SLUICE_OK;
}

static sluice_status cross(executor where) {
    const crossing_arguments *given = where.call->arguments;
    const sluice_tile *target = where.call->tiles, *taps = target + 1, *source = target + 2;
    pass work = pass_over(target, ALONG_PLANES, &given->shape, taps);
    work.length = given->planes;
    work.target = slab_of(target);
    work.source = take_run(&source, given->neighbours);
    return run_pass(where, &work);
}

BODIES_OF(cross)

const sluice_operation crossing_operation = {"spread", cross_on_cpu, IF_CUDA(cross_on_cuda), NULL,
                                             NULL};
