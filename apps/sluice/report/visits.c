#include "visits.h"

#include "brain_planes.h"
#include "connectivity.h"
#include "voxels.h"

#include <out_of_memory.h>
#include <sluice/results.h>
#include <stdlib.h>

/* Uses `visits` up. */
static sluice_status draw_visits(FILE *page, const int64_t *shape, double *visits,
                                 const double *affine) {
    int64_t cells = shape[0] * shape[1] * shape[2], count = 0;
    int32_t *voxels = calloc(3 * cells, sizeof *voxels);
    if (!voxels)
        return out_of_memory();
    for (int64_t voxel = 0; voxel < cells; voxel++)
        if (visits[voxel] > 0) {
            locate_voxel(shape, voxel, voxels + 3 * count);
            visits[count++] = log10(visits[voxel]);
        }
    fprintf(page, "<h2>Visits</h2>\n<p>%s</p>\n",
            count > 0 ? "Slices pass through the peak. No streamline visits what is black."
                      : "No streamline was accepted.");
    brain_planes_plot(page, "log10 of /visits", &(voxel_list){count, voxels, affine}, visits);
    free(voxels);
    return SLUICE_OK;
}

sluice_status tracks_plot(FILE *page, sluice_context *context, const char *file) {
    SLUICE_TRY(connectivity_plot(page, context, file));
    sluice_input *input = NULL;
    sluice_extent extent;
    void *affine = NULL, *visits = NULL;
    SLUICE_TRY(sluice_input_open(file, NULL, &input));
    sluice_status status = sluice_input_read(input, "/affine", 2, SLUICE_F64, &extent, &affine);
    if (status == SLUICE_OK)
        status = sluice_input_read(input, "/visits", 3, SLUICE_F64, &extent, &visits);
    sluice_input_close(input);
    if (status == SLUICE_OK)
        status = draw_visits(page, extent.shape, visits, affine);
    free(affine);
    free(visits);
    return status;
}
