#include "slabs.h"

#include <sizes.h>
#include <sluice/monitor.h>

int64_t planes_a_slab(const job *run, const int64_t *shape) {
    enum { SLABS_A_BUDGET = 32 };
    int64_t bytes =
        least(16 * MIB, sluice_device_describe(job_context(run), 0).budget / SLABS_A_BUDGET);
    return least(shape[0], most(1, bytes / (shape[1] * shape[2] * (int64_t)sizeof(double))));
}

sluice_status acquire_planes(sluice_array *grid, int64_t first, int64_t end, sluice_access access,
                             sluice_tile *tile, sluice_hold **hold) {
    const int64_t *shape = sluice_array_extent(grid)->shape;
    const sluice_box planes = {{first}, {least(end, shape[0]), shape[1], shape[2]}};
    return sluice_array_acquire(grid, &planes, access, tile, hold);
}

sluice_status copy_grid(const job *run, sluice_array *from, int64_t step, sluice_array *to) {
    int64_t planes = step > 1 ? 1 : planes_a_slab(run, sluice_array_extent(from)->shape);
    for (int64_t first = 0; first < sluice_array_extent(to)->shape[0]; first += planes) {
        sluice_tile in, out;
        sluice_hold *reading = NULL, *writing = NULL;
        SLUICE_TRY(
            acquire_planes(from, first * step, first * step + planes, SLUICE_READ, &in, &reading));
        sluice_status status =
            acquire_planes(to, first, first + planes, SLUICE_WRITE, &out, &writing);
        for (int64_t k = 0; status == SLUICE_OK && k < out.shape[0]; k++)
            for (int64_t j = 0; j < out.shape[1]; j++)
                for (int64_t i = 0; i < out.shape[2]; i++)
                    *tile_value(&out, k, j, i) = *tile_value(&in, k, j * step, i * step);
        sluice_array_release(writing);
        sluice_array_release(reading);
        SLUICE_TRY(status);
    }
    return SLUICE_OK;
}
