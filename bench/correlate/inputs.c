#include "inputs.h"

#include "cleanup.h"
#include "sample.h"
#include "timing.h"

#include <isa-l/igzip_lib.h>
#include <math.h>
#include <sizes.h>
#include <sluice/images.h>
#include <sluice/monitor.h>
#include <stdlib.h>

/* The MNI template at 2 mm, and about as many voxels as its brain has. */
static const double template_grid[3] = {91, 109, 91}, template_voxels = 200000;

static sluice_status write_dataset(const char *path, const sluice_extent *extent,
                                   const void *values) {
    sluice_output *output = NULL;
    SLUICE_TRY(sluice_output_create(path, &(sluice_output_options){.force = true}, &output));
    return finish_output(output, sluice_output_write(output, "/values", extent, values));
}

/* 1 at the `voxels` places that are nearest to the centre, and else 0. */
static void fill_mask(const int64_t *grid, int64_t voxels, double *mask) {
    int64_t cells = grid[0] * grid[1] * grid[2];
    for (int64_t cell = 0; cell < cells; cell++) {
        mask[cell] = 0;
        for (int64_t axis = 2, rest = cell; axis >= 0; rest /= grid[axis--])
            mask[cell] -= pow(((double)(rest % grid[axis]) + 0.5) / (double)grid[axis] - 0.5, 2);
    }
    double cut = cut_that_keeps(mask, cells, voxels);
    for (int64_t cell = 0; cell < cells; cell++)
        mask[cell] = mask[cell] > cut && voxels-- > 0;
}

static sluice_status write_mask(int64_t voxels, input_files *files) {
    sluice_extent extent = {.type = SLUICE_F64, .rank = 3};
    for (int axis = 0; axis < 3; axis++)
        files->grid[axis] = extent.shape[axis] =
            llround(template_grid[axis] * cbrt((double)voxels / template_voxels));
    double *mask = malloc(files->grid[0] * files->grid[1] * files->grid[2] * sizeof *mask);
    if (!mask)
        return sluice_fail(SLUICE_ERROR_MEMORY, "no memory for the mask");
    fill_mask(files->grid, voxels, mask);
    files->mask = scratch_file("mask.h5");
    sluice_status status = write_dataset(files->mask.text, &extent, mask);
    free(mask);
    return status;
}

typedef struct {
    sluice_image_format format;
    const input_files *files;
} image_job;

static sluice_status write_in_space(sluice_context *context, const image_job *job,
                                    const sluice_space *space, sluice_array *series) {
    sluice_new_file *file = NULL;
    SLUICE_TRY(sluice_new_file_create(job->files->bold.text, false, &file));
    const sluice_image_layout layout = {.format = job->format, .space = space, .title = "bold"};
    return finish_file(file, sluice_image_write(context, file, &layout, series));
}

static sluice_status write_image(sluice_context *context, sluice_array *series, const void *self) {
    const image_job *job = self;
    sluice_image *mask = NULL;
    sluice_space *space = NULL;
    SLUICE_TRY(sluice_image_open(job->files->mask.text, SLUICE_IMAGE_OVERLAY, NULL, &mask));
    sluice_status status = sluice_space_create(mask, &space);
    if (status == SLUICE_OK)
        status = sluice_space_mask(context, space, mask, false);
    if (status == SLUICE_OK)
        status = write_in_space(context, job, space, series);
    sluice_space_destroy(space);
    sluice_image_close(mask);
    return status;
}

sluice_status inputs_write(const bold_data *bold, file_format format, input_files *files) {
    static const char *const names[FORMAT_COUNT] = {"bold.h5", "bold.nii", "bold.nii.gz"};
    *files = (input_files){.bold = scratch_file(names[format])};
    if (format == FORMAT_HDF5)
        return write_dataset(files->bold.text,
                             &(sluice_extent){SLUICE_F32, 2, {bold->voxels, bold->frames}},
                             bold->values);
    SLUICE_TRY(write_mask(bold->voxels, files));
    const image_job job = {format == FORMAT_GZIP ? SLUICE_NIFTI_GZIP : SLUICE_NIFTI, files};
    return bold_use_on_cpu(bold, write_image, &job);
}

static bool inflates(FILE *file) {
    static uint8_t packed[256 * KIB], plain[MIB];
    static struct inflate_state state;
    isal_inflate_init(&state);
    state.crc_flag = ISAL_GZIP;
    while (state.block_state != ISAL_BLOCK_FINISH) {
        if (state.avail_in == 0) {
            state.next_in = packed;
            state.avail_in = (uint32_t)fread(packed, 1, sizeof packed, file);
        }
        bool is_drained = state.avail_in == 0;
        state.next_out = plain;
        state.avail_out = sizeof plain;
        if (isal_inflate(&state) != ISAL_DECOMP_OK || (is_drained && state.next_out == plain))
            break;
    }
    return state.block_state == ISAL_BLOCK_FINISH;
}

sluice_status time_inflating(const char *path, double *seconds) {
    double start = start_clock();
    FILE *file = fopen(path, "rbe");
    bool is_whole = file && inflates(file);
    if (file)
        fclose(file);
    *seconds = sluice_seconds() - start;
    return is_whole ? SLUICE_OK : sluice_fail(SLUICE_ERROR_IO, "cannot inflate %s", path);
}
