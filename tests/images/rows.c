#include "cases.h"
#include "volumes.h"

#include <math.h>
#include <sluice/monitor.h>
#include <stdlib.h>
#include <string.h>

/* Voxels of every kind: live, background of zeros, NaN or both, and those that start late. */
static int64_t plant_background(const volume *image, uint64_t seed, bool late_starts) {
    int64_t frames = image->header.dim[4], live = 0;
    volume_randomise(image, seed);
    for (double *at = image->values; at < image->values + volume_count(image); at += frames) {
        int64_t kind = random_below(&seed, late_starts ? 7 : 4);
        int64_t start = kind < 2 ? 0 : kind < 5 ? frames : random_below(&seed, frames);
        for (int64_t t = 0; t < start; t++)
            at[t] = kind % 2 || (kind == 4 && t > frames / 2) ? NAN : 0;
        live += start < frames;
    }
    return live;
}

static void save_hdf5(const volume *image, const char *name, hsize_t chunk) {
    const short *dim = image->header.dim;
    fixture dataset = {.type = H5T_IEEE_F32LE,
                       .rank = 4,
                       .shape = {dim[1], dim[2], dim[3], dim[4]},
                       .filters = chunk ? "d" : NULL,
                       .values = image->values};
    for (int d = 0; d < 4; d++)
        dataset.chunk[d] = chunk < dataset.shape[d] ? chunk : dataset.shape[d];
    file_write(name, &dataset);
}

static int64_t save_mask(const volume *image, uint64_t seed) {
    const short *dim = image->header.dim;
    volume mask = volume_new(dim[1], dim[2], dim[3], (int)(seed % 2));
    int64_t inside = 0;
    for (int64_t n = 0; n < volume_count(&mask); n++) {
        int64_t kind = n ? random_below(&seed, 4) : 2;
        mask.values[n] = (double[]){0, NAN, -0.5, 3}[kind];
        inside += kind >= 2;
    }
    volume_finish(&mask, "mask.nii");
    return inside;
}

void every_format_gives_the_same_rows_on_any_budget(void) {
    sluice_context *usual = context;
    for (uint64_t seed = 0; seed < 12; seed++) {
        uint64_t state = seed;
        int i = 2 + (int)random_below(&state, 20), j = 1 + (int)random_below(&state, 20);
        int k = 2 + (int)random_below(&state, 12), frames = 1 + (int)random_below(&state, 150);
        context = open_context(devices, "host-memory", seed % 3 ? "3M" : "200M", NULL);
        volume image = volume_new(i, j, k, frames);
        int64_t live = plant_background(&image, seed, seed % 2), inside = save_mask(&image, seed);
        volume_save(&image, "a.nii");
        image.gzip_members = 1 + (int)seed / 4;
        volume_save(&image, "a.nii.gz");
        save_hdf5(&image, "a.h5", 0);
        save_hdf5(&image, "chunked.h5", 7);
        const char *names[] = {"a.nii", "a.nii.gz", "a.h5", "chunked.h5"};
        for (size_t n = 0; n < COUNT(names); n++) {
            CU_ASSERT_EQUAL(check_rows(&image, names[n], NULL), live);
            CU_ASSERT_EQUAL(check_rows(&image, names[n], "mask.nii"), inside);
        }
        free(image.values);
        ASSERT_OK(sluice_context_destroy(context));
    }
    context = usual;
}

void an_image_larger_than_the_budget_spills(void) {
    sluice_context *usual = context;
    context = open_context(devices, "host-memory", "1M", NULL);
    volume image = volume_new(20, 21, 22, 100);
    int64_t live = plant_background(&image, 7, true);
    memset(image.values, 0, 100 * sizeof *image.values);
    for (int gzipped = 0; gzipped < 2; gzipped++) {
        image.gzip_members = gzipped;
        volume_save(&image, "a.nii");
        CU_ASSERT(live - check_rows(&image, "a.nii", NULL) <= 1);
    }
    sluice_totals totals = sluice_context_totals(context);
    CU_ASSERT(totals.peak_host_bytes <= 1 << 20 && totals.bytes_written > 1 << 20);
    free(image.values);
    ASSERT_OK(sluice_context_destroy(context));
    context = usual;
}

void a_compressed_image_that_fits_is_read_once(void) {
    volume image = volume_new(9, 10, 11, 30);
    int64_t live = plant_background(&image, 3, true);
    save_hdf5(&image, "chunked.h5", 7);
    sluice_context_reset_counters(context);
    CU_ASSERT_EQUAL(check_rows(&image, "chunked.h5", NULL), live);
    CU_ASSERT_EQUAL(sluice_context_totals(context).bytes_read, 4 * volume_count(&image));
    free(image.values);
}

void a_minc_image_is_refused(void) {
    file_write("a.mnc", &(fixture){"/minc-2.0/image/0/image", .rank = 4, .shape = {5, 2, 3, 4}});
    assert_refused("a.mnc", "a.mnc is a MINC image");
}

void runs_share_the_voxels_that_any_of_them_has(void) {
    enum { RUNS = 3 };
    volume images[RUNS];
    sluice_image *runs[RUNS];
    for (int r = 0; r < RUNS; r++) {
        images[r] = volume_new(4, 5, 6, 10 + r);
        images[r].gzip_members = r;
        for (int n = 0; n < 10 + r; n++) /* the last run is all background */
            images[r].values[(7 + 50 * r) * (10 + r) + n] = r < 2 ? (double)n : NAN;
        char name[] = {(char)('a' + r), '\0'};
        volume_save(&images[r], name);
        runs[r] = open_image(name);
    }
    sluice_space *space = space_of("a", NULL);
    sluice_array *arrays[RUNS];
    ASSERT_OK(sluice_image_read_rows(context, (const sluice_image **)runs, RUNS, space, arrays));
    CU_ASSERT_EQUAL(sluice_space_describe(space)->rows, 2);
    CU_ASSERT_EQUAL(sluice_space_describe(space)->background, 118);
    for (int r = 0; r < RUNS; r++) {
        check_array(&images[r], space, arrays[r]);
        sluice_image_close(runs[r]);
    }
    images[0].header.srow_z[3] += 2;
    volume_save(&images[0], "moved");
    ASSERT_FAILS(read_run("moved", space, arrays), SLUICE_ERROR_INPUT, "0 0 2 -28]");
    sluice_space_destroy(space);
    space = space_of("c", NULL);
    ASSERT_FAILS(read_run("c", space, arrays), SLUICE_ERROR_INPUT, "zero or NaN in every frame");
    sluice_space_destroy(space);
    for (int r = 0; r < RUNS; r++)
        free(images[r].values);
}

void a_dataset_of_rows_takes_a_vector_as_its_mask(void) {
    hid_t file = file_create("rows.h5");
    file_add(file, &(fixture){"/bold", H5T_STD_I16BE, .rank = 2, .shape = {4, 9}});
    file_add(file, &(fixture){"/mask", .rank = 1, .shape = {4}, .values = (double[]){0, 1, 0, 1}});
    H5Fclose(file);
    sluice_image *mask = NULL;
    ASSERT_OK(sluice_image_open("rows.h5", SLUICE_IMAGE_OVERLAY, NULL, &mask));
    CU_ASSERT_STRING_EQUAL(sluice_image_describe(mask)->name, "rows.h5:/mask");
    sluice_image_close(mask);
    double *stored = reference_values("rows.h5", "/bold");
    for (int masked = 0; masked < 2; masked++) {
        sluice_space *space = space_of("rows.h5", masked ? "rows.h5:/mask" : NULL);
        sluice_array *array = NULL;
        ASSERT_OK(read_run("rows.h5", space, &array));
        CU_ASSERT_EQUAL(sluice_array_extent(array)->type, SLUICE_F32);
        CU_ASSERT_EQUAL(sluice_array_extent(array)->shape[0], masked ? 2 : 4);
        double *values = array_values(array);
        for (int t = 0; t < 9; t++)
            CU_ASSERT_EQUAL(values[9 + t], stored[(masked ? 27 : 9) + t]);
        free(values);
        ASSERT_OK(sluice_array_destroy(array));
        sluice_space_destroy(space);
    }
    free(stored);
}
