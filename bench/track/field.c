#include "field.h"

#include "cleanup.h"

#include <out_of_memory.h>
#include <stdlib.h>
#include <string.h>

sluice_status fibres_create(const int64_t *shape, const double *affine, owned_field *field) {
    fibres_destroy(field);
    sluice_fibre_field *view = &field->view;
    memcpy(view->shape, shape, sizeof view->shape);
    memcpy(view->affine, affine, sizeof view->affine);
    view->fibre_count = SLUICE_MAX_FIBRES;
    int64_t fibres = fibres_cells(view) * SLUICE_MAX_FIBRES;
    view->directions = field->directions = calloc(3 * fibres, sizeof(float));
    view->fractions = field->fractions = calloc(fibres, sizeof(float));
    view->dispersions = field->dispersions = calloc(fibres, sizeof(float));
    return view->directions && view->fractions && view->dispersions ? SLUICE_OK : out_of_memory();
}

void fibres_destroy(owned_field *field) {
    free(field->directions);
    free(field->fractions);
    free(field->dispersions);
    *field = (owned_field){0};
}

sluice_status fibres_list_voxels(const sluice_fibre_field *field, int64_t **voxels,
                                 int64_t *count) {
    if (!(*voxels = calloc(fibres_cells(field), sizeof **voxels)))
        return out_of_memory();
    *count = 0;
    for (int64_t voxel = 0; voxel < fibres_cells(field); voxel++)
        if (field->fractions[voxel * SLUICE_MAX_FIBRES] > 0)
            (*voxels)[(*count)++] = voxel;
    return SLUICE_OK;
}

sluice_status fibres_begin_file(const sluice_fibre_field *field, const char *path,
                                sluice_output **output) {
    double affine[4][4] = {[3][3] = 1};
    memcpy(affine, field->affine, sizeof field->affine);
    SLUICE_TRY(sluice_output_create(path, &(sluice_output_options){.force = true}, output));
    sluice_status status =
        sluice_output_write(*output, "/affine", &(sluice_extent){SLUICE_F64, 2, {4, 4}}, affine);
    return status == SLUICE_OK ? status : finish_output(*output, status);
}

static sluice_status write_volumes(const sluice_fibre_field *field, sluice_output *output) {
    const int64_t *shape = field->shape;
    sluice_extent extent = {SLUICE_F32, 5, {shape[0], shape[1], shape[2], SLUICE_MAX_FIBRES, 3}};
    SLUICE_TRY(sluice_output_write(output, "/directions", &extent, field->directions));
    extent.rank--;
    SLUICE_TRY(sluice_output_write(output, "/fractions", &extent, field->fractions));
    return sluice_output_write(output, "/dispersions", &extent, field->dispersions);
}

sluice_status fibres_write(const sluice_fibre_field *field, const char *path) {
    sluice_output *output = NULL;
    SLUICE_TRY(fibres_begin_file(field, path, &output));
    return finish_output(output, write_volumes(field, output));
}

sluice_status fibres_write_mask(const sluice_fibre_field *field, const int64_t *voxels,
                                int64_t count, const char *path) {
    const sluice_extent extent = {
        SLUICE_U8, 3, {field->shape[0], field->shape[1], field->shape[2]}};
    sluice_output *output = NULL;
    SLUICE_TRY(fibres_begin_file(field, path, &output));
    uint8_t *mask = calloc(fibres_cells(field), 1);
    for (int64_t i = 0; mask && i < count; i++)
        mask[voxels[i]] = 1;
    sluice_status status =
        mask ? sluice_output_write(output, "/mask", &extent, mask) : out_of_memory();
    free(mask);
    return finish_output(output, status);
}
