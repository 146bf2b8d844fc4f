/* An input opens other files only when asked to, and then only if they are whole. */
#include "reading.h"

#include <sys/stat.h>
#include <unistd.h>

static const sluice_input_options follow = {.follow_external = true};
static const double values[] = {1, 2, 3, 4, 5, 6};

static void assert_refused_though_followed(const char *name, const char *words) {
    ASSERT_FAILS(try_reading(name, &follow), SLUICE_ERROR_INPUT, words);
}

static void assert_spared(const char *name, const char *file) {
    sluice_dataset_info info;
    ASSERT_OK(sluice_dataset_describe(name, 1, &follow, &info));
    ASSERT_FAILS(sluice_refuse_input_files(file, &info), SLUICE_ERROR_INPUT, "never changed");
    write_bytes("unrelated", 0, "text", 4);
    ASSERT_OK(sluice_refuse_input_files("unrelated", &info));
    sluice_dataset_info_free(&info);
}

static void write_link(const char *name, const char *target) {
    hid_t file = file_create(name);
    H5Lcreate_external(target, "/x", file, "/x", H5P_DEFAULT, H5P_DEFAULT);
    H5Fclose(file);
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
    assert_spared("a.h5", "first.raw");
    assert_spared("a.h5", "second.raw");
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
    assert_spared("folder/a.h5", "folder/source.h5");

    write_virtual("folder/nested.h5", "a.h5");
    assert_refused_though_followed("folder/nested.h5", "in other files again");
    file_write("folder/source.h5", &(fixture){"/renamed", .rank = 1, {6}});
    assert_refused_though_followed("folder/a.h5", "source.h5:/x is missing");
    unlink("folder/source.h5");
    assert_refused_though_followed("folder/a.h5", "source.h5:/x is missing");
}

static void every_file_on_the_way_is_spared(void) {
    CU_ASSERT_EQUAL(mkdir("chain", 0700), 0);
    file_write("chain/end.h5", &(fixture){.rank = 1, {6}});
    write_link("chain/middle.h5", "end.h5");
    write_link("chain/link.h5", "middle.h5");
    write_virtual("chain/virtual.h5", "middle.h5");
    const char *const starts[] = {"chain/link.h5", "chain/virtual.h5"};
    for (size_t i = 0; i < COUNT(starts); i++) {
        assert_spared(starts[i], starts[i]);
        assert_spared(starts[i], "chain/middle.h5");
        assert_spared(starts[i], "chain/end.h5");
    }
}

static void add_neighbour(const char *name) {
    hid_t file = H5Fopen(name, H5F_ACC_RDWR, H5P_DEFAULT);
    file_add(file, &(fixture){"/neighbour", .rank = 1, {6}});
    H5Fclose(file);
}

static void bare_name_does_not_fall_on_a_neighbour(void) {
    file_write("source.h5", &(fixture){.rank = 1, {6}});
    write_link("link.h5", "source.h5");
    write_virtual("virtual.h5", "source.h5");
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_external(creation, "values.raw", 0, H5F_UNLIMITED);
    file_write("storage.h5", &(fixture){.rank = 1, {6}, .creation = creation});
    const char *const names[] = {"link.h5", "virtual.h5", "storage.h5"};
    for (size_t i = 0; i < COUNT(names); i++) {
        add_neighbour(names[i]);
        sluice_dataset_info info;
        ASSERT_FAILS(sluice_dataset_describe(names[i], 1, NULL, &info), SLUICE_ERROR_INPUT,
                     "has 2 datasets that could be meant");
        ASSERT_MESSAGE_HAS("--follow-external");
    }
}

static void linked_groups_are_searched_once(void) {
    hid_t near = file_create("near.h5"), far = file_create("far.h5");
    file_add(far, &(fixture){.rank = 1, {6}, .values = values});
    H5Lcreate_external("far.h5", "/", near, "/there", H5P_DEFAULT, H5P_DEFAULT);
    H5Lcreate_external("far.h5", "/", near, "/again", H5P_DEFAULT, H5P_DEFAULT);
    H5Lcreate_external("near.h5", "/", far, "/back", H5P_DEFAULT, H5P_DEFAULT);
    H5Fclose(near);
    H5Fclose(far);
    assert_values("near.h5", &follow, values, COUNT(values));
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(external_link),
        TEST_CASE(external_storage),
        TEST_CASE(virtual_dataset),
        TEST_CASE(every_file_on_the_way_is_spared),
        TEST_CASE(bare_name_does_not_fall_on_a_neighbour),
        TEST_CASE(linked_groups_are_searched_once),
    };
    enter_temporary_folder();
    return RUN_TESTS(cases);
}
