#include "slabs.h"

#include <sizes.h>

int64_t planes_a_slab(const job *run, const int64_t *shape) {
    enum { SLABS_IN_ROOM = 32 };
    return least(shape[0], slab_planes(job_context(run), SLABS_IN_ROOM,
                                       shape[1] * shape[2] * (int64_t)sizeof(double)));
}

sluice_status copy_grid(const job *run, sluice_array *from, int64_t step, sluice_array *to) {
    int64_t planes = step > 1 ? 1 : planes_a_slab(run, sluice_array_extent(from)->shape);
    for (int64_t first = 0; first < sluice_array_extent(to)->shape[0]; first += planes) {
        sluice_tile in, out;
        sluice_hold *reading = NULL, *writing = NULL;
        SLUICE_TRY(
            acquire_slab(from, 0, first * step, first * step + planes, SLUICE_READ, &in, &reading));
        sluice_status status =
            acquire_slab(to, 0, first, first + planes, SLUICE_WRITE, &out, &writing);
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
