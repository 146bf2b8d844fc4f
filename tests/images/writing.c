#include "cases.h"
#include "volumes.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

static void write_image(sluice_image_layout layout, sluice_array *values) {
    sluice_new_file *file = NULL;
    ASSERT_OK(sluice_new_file_create(layout.path, true, &file));
    ASSERT_OK(sluice_image_write(context, file, &layout, values));
    ASSERT_OK(sluice_new_file_commit(file));
}

static sluice_space *saved_and_loaded(const sluice_space *space) {
    sluice_output *output = NULL;
    ASSERT_OK(sluice_output_create("space.h5", &(sluice_output_options){.force = true}, &output));
    ASSERT_OK(sluice_space_save(space, output));
    ASSERT_OK(sluice_output_commit(output));
    sluice_input *input = NULL;
    sluice_space *loaded = NULL;
    ASSERT_OK(sluice_input_open("space.h5", NULL, &input));
    ASSERT_OK(sluice_space_load(input, sluice_space_describe(space)->rows, &loaded));
    sluice_input_close(input);
    return loaded;
}

static void assert_same_geometry(const nifti_1_header *wanted, const char *name) {
    nifti_1_header got;
    FILE *file = fopen(name, "rb");
    CU_ASSERT_EQUAL_FATAL(fread(&got, sizeof got, 1, file), 1);
    fclose(file);
    size_t first = offsetof(nifti_1_header, qform_code),
           end = offsetof(nifti_1_header, intent_name);
    CU_ASSERT_EQUAL(memcmp((char *)&got + first, (const char *)wanted + first, end - first), 0);
    for (int d = 0; d < 5; d++)
        CU_ASSERT_EQUAL(got.pixdim[d], wanted->pixdim[d]);
    CU_ASSERT_EQUAL(got.xyzt_units, wanted->xyzt_units);
}

void rows_return_to_their_voxels_with_the_same_header(void) {
    volume image = volume_new(7, 5, 6, 4);
    volume_randomise(&image, 8);
    memset(image.values + 40, 0, 400 * sizeof *image.values);
    image.header.quatern_c = 0.3f;
    image.header.pixdim[0] = -1;
    image.header.srow_x[1] = 0.123f;
    image.header.xyzt_units = NIFTI_UNITS_MICRON | NIFTI_UNITS_SEC;
    volume_save(&image, "a.nii");
    sluice_space *space = space_of("a.nii", NULL);
    sluice_array *rows = NULL;
    ASSERT_OK(read_run("a.nii", space, &rows));
    sluice_space *loaded = saved_and_loaded(space);
    const char *names[] = {[SLUICE_NIFTI] = "b.nii",
                           [SLUICE_NIFTI_GZIP] = "b.nii.gz",
                           [SLUICE_CIFTI_SCALARS] = "b.dscalar.nii",
                           [SLUICE_CIFTI_SERIES] = "b.dtseries.nii"};
    for (size_t format = 0; format < COUNT(names); format++) {
        write_image((sluice_image_layout){format, names[format], loaded, "<&>", NULL, 2}, rows);
        CU_ASSERT_EQUAL(check_rows(&image, names[format], NULL), 110);
    }
    assert_same_geometry(&image.header, "b.nii");
    sluice_image *scalars = open_image("b.dscalar.nii");
    CU_ASSERT_STRING_EQUAL(sluice_image_describe(scalars)->frame_names[3], "<&> 3");
    sluice_image_close(scalars);
    ASSERT_OK(sluice_array_destroy(rows));
    sluice_space_destroy(space);
    sluice_space_destroy(loaded);
    free(image.values);
}
