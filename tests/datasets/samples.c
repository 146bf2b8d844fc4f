/* Files that MATLAB, netCDF and old and new versions of HDF5 wrote, from SLUICE_SAMPLE_DATA. */
#include "reading.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CLOUDS "netcdf4/20171025_2056.Cloud_Top_Height.nc"

static const sluice_input_options raw = {.raw = true};

/* Returns how many datasets were compared. */
static int compare_file(const char *file) {
    sluice_dataset_list list;
    ASSERT_OK(sluice_dataset_list_read(file, &raw, &list));
    int checked = 0;
    for (int64_t i = 0; i < list.count; i++) {
        const sluice_dataset_info *info = &list.datasets[i];
        char name[PATH_MAX];
        snprintf(name, sizeof name, "%s:%s", file, info->path);
        if (info->problem[0] || (info->rank > 0 && info->shape[0] == 0))
            continue;
        assert_matches_hdf5(name, &raw, info->type, strstr(file, ".mat"));
        checked++;
    }
    sluice_dataset_list_free(&list);
    return checked;
}

static void every_numeric_dataset_matches_hdf5(void) {
    const struct {
        const char *file;
        int datasets;
    } samples[] = {
        {"jhdf/fletcher32_datasets_latest.hdf5", 5},
        {"jhdf/float_special_values_latest.hdf5", 3},
        {"jhdf/hdf_v14_test1.hdf5", 2},
        {"jhdf/test_byteshuffle_compressed_datasets_earliest.hdf5", 5},
        {"jhdf/test_chunked_datasets_latest.hdf5", 7},
        {"jhdf/test_compressed_chunked_datasets_earliest.hdf5", 10},
        {"jhdf/test_compressed_chunked_datasets_latest.hdf5", 10},
        {"jhdf/test_fill_value_latest.hdf5", 6},
        {"matlab_v73/array.mat", 4},
        {"matlab_v73/logical.mat", 2},
        {"matlab_v73/partial.mat", 2},
        {"matlab_v73/simple.mat", 11},
        {"netcdf4/test_gold.nc", 25},
        {CLOUDS, 30},
    };
    for (size_t i = 0; i < COUNT(samples); i++)
        CU_ASSERT_EQUAL(compare_file(samples[i].file), samples[i].datasets);
}

/* H5Dread() is no reference here, since it decodes LZF through Sluice. */
static void lzf_from_h5py_counts_up(void) {
    double expected[7 * 5];
    for (size_t i = 0; i < COUNT(expected); i++)
        expected[i] = (double)i;
    assert_values("jhdf/test_compressed_chunked_datasets_latest.hdf5:/float/float64lzf", NULL,
                  expected, COUNT(expected));
}

static void matlab_variables_are_as_matlab_shows_them(void) {
    ASSERT_VALUES("matlab_v73/array.mat:/a2x2", NULL, 1, 3, 4, 2);
    sluice_dataset_info row = described("matlab_v73/array.mat:/a1x2", NULL);
    CU_ASSERT(row.shape[0] == 1 && row.shape[1] == 2);
    sluice_dataset_info empty = described("matlab_v73/array.mat:/empty", NULL);
    CU_ASSERT(empty.rank == 2 && empty.shape[0] == 0 && empty.shape[1] == 0);
}

static void matlab_variables_that_are_no_real_arrays(void) {
    ASSERT_REFUSED("matlab_v73/array.mat:/string", "MATLAB char");
    ASSERT_REFUSED("matlab_v73/complex.mat", "complex values");
    ASSERT_REFUSED("matlab_v73/sparse.mat:/sparse_eye", "full(x)");
    CU_ASSERT_EQUAL(compare_file("matlab_v73/sparse.mat"), 0);
}

/* The file holds its producer's statistics, from before the heights were rounded to 0.3 m. */
static void cloud_heights_agree_with_their_own_statistics(void) {
    double *heights = input_values(CLOUDS ":/HT", NULL);
    double *mean = reference_values(CLOUDS, "/mean_cloud_top_height");
    double *maximum = reference_values(CLOUDS, "/maximum_cloud_top_height");
    double sum = 0, highest = 0, known = 0;
    for (int i = 0; i < 300 * 500; i++)
        if (!isnan(heights[i])) {
            sum += heights[i];
            highest = fmax(highest, heights[i]);
            known++;
        }
    CU_ASSERT_DOUBLE_EQUAL(sum / known, *mean, 0.16);
    CU_ASSERT_DOUBLE_EQUAL(highest, *maximum, 0.16);
    free(heights);
    free(mean);
    free(maximum);
}

static void netcdf_that_has_no_values_or_is_not_hdf5(void) {
    ASSERT_REFUSED("netcdf4/test_gold.nc:/n_wavelength", "is a netCDF dimension");
    ASSERT_REFUSED("netcdf4/netcdf_dummy_file.nc", "classic netCDF-3");
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(every_numeric_dataset_matches_hdf5),
        TEST_CASE(lzf_from_h5py_counts_up),
        TEST_CASE(matlab_variables_are_as_matlab_shows_them),
        TEST_CASE(matlab_variables_that_are_no_real_arrays),
        TEST_CASE(cloud_heights_agree_with_their_own_statistics),
        TEST_CASE(netcdf_that_has_no_values_or_is_not_hdf5),
    };
    const char *folder = getenv("SLUICE_SAMPLE_DATA");
    if (!folder || chdir(folder) != 0 || file_size(CLOUDS) < 0)
        skip_tests("SLUICE_SAMPLE_DATA does not name a folder of sample files");
    return RUN_TESTS(cases);
}
