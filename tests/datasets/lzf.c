/* LZF chunks, as h5py writes them, are read with no HDF5 plugin. */
#include "reading.h"

#include <dlfcn.h>

enum { FILTER_LZF = 32000, ROWS = 50, COLUMNS = 70, ELEMENTS = ROWS * COLUMNS };

static unsigned (*compress)(const void *data, unsigned bytes, void *encoded, unsigned capacity);
static double values[ELEMENTS];

/* A chunk that does not shrink fails the filter, and HDF5 stores it as it is. */
static size_t encode(unsigned flags, size_t parameter_count, const unsigned *parameters,
                     size_t bytes, size_t *capacity, void **buffer) {
    (void)flags, (void)parameter_count, (void)parameters;
    void *encoded = H5allocate_memory(bytes, false);
    size_t length = compress(*buffer, bytes, encoded, bytes);
    H5free_memory(length ? *buffer : encoded);
    if (length) {
        *buffer = encoded;
        *capacity = bytes;
    }
    return length;
}

static hid_t with_lzf(bool shuffled) {
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    if (shuffled)
        H5Pset_shuffle(creation);
    H5Pset_filter(creation, FILTER_LZF, H5Z_FLAG_OPTIONAL, 0, NULL);
    return creation;
}

static void write_compressed(hid_t creation, const char *later_filters) {
    H5Zregister(&(H5Z_class2_t){H5Z_CLASS_T_VERS, FILTER_LZF, 1, 0, "lzf", .filter = encode});
    file_write("a.h5", &(fixture){.rank = 2,
                                  {ROWS, COLUMNS},
                                  .chunk = {25, 35},
                                  .filters = later_filters,
                                  .creation = creation,
                                  .values = values});
    CU_ASSERT_FATAL(H5Zunregister(FILTER_LZF) >= 0);
}

/* The upper chunks shrink, and the lower ones are noise. */
static void choose_values(void) {
    uint64_t state = 1;
    for (int i = 0; i < ELEMENTS; i++)
        values[i] = i < ELEMENTS / 2 ? i % 11 : 1.0 / (double)(1 + random_below(&state, 1 << 30));
}

static void alone_and_with_other_filters(void) {
    for (int i = 0; i < 4; i++) {
        write_compressed(with_lzf(i & 1), i & 2 ? "f" : "");
        CU_ASSERT(file_size("a.h5") < (int64_t)sizeof values);
        assert_values("a.h5", NULL, values, ELEMENTS);
    }
    CU_ASSERT_STRING_EQUAL(described("a.h5", NULL).filters, "shuffle, lzf, fletcher32");
}

static void as_the_source_of_a_virtual_dataset(void) {
    write_compressed(with_lzf(true), "");
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    hid_t space = H5Screate_simple(2, (hsize_t[]){ROWS, COLUMNS}, NULL);
    H5Pset_virtual(creation, space, "a.h5", "/x", space);
    H5Sclose(space);
    file_write("v.h5",
               &(fixture){.rank = 2, {ROWS, COLUMNS}, .creation = creation, .unwritten = true});
    assert_values("v.h5", &(sluice_input_options){.follow_external = true}, values, ELEMENTS);
}

static void corrupt_chunk_is_located(void) {
    write_compressed(with_lzf(false), "");
    hid_t file = H5Fopen("a.h5", H5F_ACC_RDWR, H5P_DEFAULT);
    hid_t dataset = H5Dopen2(file, "/x", H5P_DEFAULT);
    const unsigned char copy_from_before_the_start[] = {0x3f, 0xff};
    CU_ASSERT(H5Dwrite_chunk(dataset, H5P_DEFAULT, 0, (hsize_t[]){0, 35}, 2,
                             copy_from_before_the_start) >= 0);
    H5Dclose(dataset);
    H5Fclose(file);
    ASSERT_REFUSED("a.h5", "(0, 35): the chunk is not valid LZF");
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(alone_and_with_other_filters),
        TEST_CASE(as_the_source_of_a_virtual_dataset),
        TEST_CASE(corrupt_chunk_is_located),
    };
    void *library = dlopen("liblzf.so.1", RTLD_NOW);
    if (!library)
        skip_tests("liblzf is not installed");
    *(void **)&compress = dlsym(library, "lzf_compress");
    choose_values();
    enter_temporary_folder();
    return RUN_TESTS(cases);
}
