#include "scan.h"

#include "cleanup.h"

#include <out_of_memory.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double shell = 1000;
static const float planted_dispersion = 0.01F; /* about 6 degrees */

static sluice_status plant(sluice_context *cpu, const phantom_scan *scan, sluice_dwi_map map,
                           float *values) {
    const sluice_extent extent = sluice_dwi_map_extent(&scan->phantom, map);
    sluice_array *array = NULL;
    SLUICE_TRY(sluice_array_wrap(cpu, &extent, values, NULL, SLUICE_READ_WRITE, &array));
    sluice_status status = sluice_generate_dwi_map(cpu, array, &scan->phantom, map);
    return first_failure(status, sluice_array_destroy(array));
}

sluice_status scan_create(sluice_context *cpu, const int64_t *shape, phantom_scan *scan) {
    owned_field *planted = &scan->planted;
    scan->phantom = sluice_dwi_phantom_defaults();
    scan->phantom.layout = SLUICE_DWI_BRAIN;
    memcpy(scan->phantom.shape, shape, sizeof scan->phantom.shape);
    SLUICE_TRY(sluice_dwi_phantom_describe(&scan->phantom, &scan->truth));
    SLUICE_TRY(sluice_gradients_create(&shell, 1, SCAN_DIRECTIONS, &scan->gradients));
    SLUICE_TRY(fibres_create(shape, *scan->truth.affine, planted));
    SLUICE_TRY(plant(cpu, scan, SLUICE_DWI_DIRECTIONS, planted->directions));
    SLUICE_TRY(plant(cpu, scan, SLUICE_DWI_FRACTIONS, planted->fractions));
    for (int64_t fibre = 0; fibre < fibres_cells(&planted->view) * SLUICE_MAX_FIBRES; fibre++)
        planted->dispersions[fibre] = planted->fractions[fibre] > 0 ? planted_dispersion : 0;
    return fibres_list_voxels(&planted->view, &scan->voxels, &scan->voxel_count);
}

void scan_destroy(phantom_scan *scan) {
    sluice_gradients_free(&scan->gradients);
    fibres_destroy(&scan->planted);
    free(scan->voxels);
}

static sluice_extent image_extent(const phantom_scan *scan) {
    const int64_t *shape = scan->phantom.shape;
    return (sluice_extent){SLUICE_F32, 4, {shape[0], shape[1], shape[2], scan->gradients.count}};
}

static sluice_status fill_and_destroy(sluice_context *cpu, const phantom_scan *scan,
                                      sluice_array *image) {
    sluice_status status = sluice_generate_dwi(cpu, image, &scan->phantom, &scan->gradients);
    return first_failure(status, sluice_array_destroy(image));
}

sluice_status scan_make_signal(sluice_context *cpu, const phantom_scan *scan, float **signal) {
    const sluice_extent extent = image_extent(scan);
    int64_t volumes = scan->gradients.count;
    sluice_array *image = NULL;
    float *values = *signal = calloc(fibres_cells(&scan->planted.view) * volumes, sizeof *values);
    if (!values)
        return out_of_memory();
    SLUICE_TRY(sluice_array_wrap(cpu, &extent, values, NULL, SLUICE_READ_WRITE, &image));
    SLUICE_TRY(fill_and_destroy(cpu, scan, image));
    for (int64_t row = 0; row < scan->voxel_count; row++)
        memmove(values + row * volumes, values + scan->voxels[row] * volumes,
                volumes * sizeof *values);
    return SLUICE_OK;
}

static sluice_status write_image(sluice_context *cpu, const phantom_scan *scan, const char *path) {
    const sluice_extent extent = image_extent(scan);
    sluice_output *output = NULL;
    sluice_array *image = NULL;
    SLUICE_TRY(fibres_begin_file(&scan->planted.view, path, &output));
    sluice_status status = sluice_output_add(output, cpu, "/dwi", &extent, &image);
    return finish_output(output, status == SLUICE_OK ? fill_and_destroy(cpu, scan, image) : status);
}

static sluice_status write_table(const phantom_scan *scan, sluice_gradient_form form,
                                 const char *path) {
    sluice_new_file *file = NULL;
    SLUICE_TRY(sluice_new_file_create(path, false, &file));
    return finish_file(
        file, sluice_gradients_write(&scan->gradients, form, *scan->truth.affine, file, path));
}

sluice_status scan_write(sluice_context *cpu, const phantom_scan *scan, scan_files *files) {
    *files = (scan_files){scratch_file("dwi.h5"), scratch_file("mask.h5"), scratch_file("bvals"),
                          scratch_file("bvecs")};
    SLUICE_TRY(write_image(cpu, scan, files->dwi.text));
    SLUICE_TRY(write_table(scan, SLUICE_FSL_BVALS, files->bvals.text));
    SLUICE_TRY(write_table(scan, SLUICE_FSL_BVECS, files->bvecs.text));
    return fibres_write_mask(&scan->planted.view, scan->voxels, scan->voxel_count,
                             files->mask.text);
}

scan_files scan_files_in(const char *folder) {
    return (scan_files){path_in(folder, "data.nii.gz"), path_in(folder, "nodif_brain_mask.nii.gz"),
                        path_in(folder, "bvals"), path_in(folder, "bvecs")};
}
