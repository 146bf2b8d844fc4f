/* An input opens other files only when asked to, and then only if they are whole. */
#include "reading.h"

#include <sys/stat.h>
#include <unistd.h>

static const sluice_input_options follow = {.follow_external = true};
static const double values[] = {1, 2, 3, 4, 5, 6};

static void assert_refused_though_followed(const char *name, const char *words) {
    ASSERT_FAILS(try_reading(name, &follow), SLUICE_ERROR_INPUT, words);
}

static void external_link(void) {
    hid_t other = file_create_as("other.h5", 1024, false), file = file_create("a.h5");
    file_add(other, &(fixture){"/group/x", .rank = 1, {6}, .values = values});
    H5Fclose(other);
    H5Lcreate_external("other.h5", "/group", file, "/link", H5P_DEFAULT, H5P_DEFAULT);
    H5Lcreate_soft("/link/x", file, "/alias", H5P_DEFAULT, H5P_DEFAULT);
    H5Fclose(file);
    const char *const names[] = {"a.h5:/link/x", "a.h5:/alias", "a.h5:/link"};
    for (size_t i = 0; i < COUNT(names); i++) {
        ASSERT_REFUSED(names[i], "external link to other.h5:/group");
        ASSERT_MESSAGE_HAS("--follow-external");
        assert_values(names[i], &follow, values, COUNT(values));
    }
    unlink("other.h5");
    assert_refused_though_followed("a.h5:/link/x", "missing or unreadable");
}

static void external_storage(void) {
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_external(creation, "first.raw", 0, 16);
    H5Pset_external(creation, "second.raw", 8, H5F_UNLIMITED);
    file_write("a.h5", &(fixture){.rank = 1, {6}, .creation = creation, .values = values});
    ASSERT_REFUSED("a.h5", "has external storage");
    assert_values("a.h5", &follow, values, COUNT(values));
    CU_ASSERT_EQUAL(truncate("second.raw", 39), 0);
    assert_refused_though_followed("a.h5", "second.raw, which is missing or too short");
}

static void write_virtual(const char *name, const char *source) {
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    hid_t space = H5Screate_simple(1, (hsize_t[]){6}, NULL);
    H5Pset_virtual(creation, space, source, "/x", space);
    H5Sclose(space);
    file_write(name, &(fixture){.rank = 1, {6}, .creation = creation, .unwritten = true});
}

static void virtual_dataset(void) {
    CU_ASSERT_EQUAL(mkdir("folder", 0700), 0);
    file_write("folder/source.h5", &(fixture){.rank = 1, {6}, .values = values});
    write_virtual("folder/a.h5", "source.h5");
    ASSERT_REFUSED("folder/a.h5", "is a virtual dataset");
    assert_values("folder/a.h5", &follow, values, COUNT(values));

    write_virtual("folder/nested.h5", "a.h5");
    assert_refused_though_followed("folder/nested.h5", "in other files again");
    file_write("folder/source.h5", &(fixture){"/renamed", .rank = 1, {6}});
    assert_refused_though_followed("folder/a.h5", "source.h5:/x is missing");
    unlink("folder/source.h5");
    assert_refused_though_followed("folder/a.h5", "source.h5:/x is missing");
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(external_link),
        TEST_CASE(external_storage),
        TEST_CASE(virtual_dataset),
    };
    enter_temporary_folder();
    return RUN_TESTS(cases);
}
