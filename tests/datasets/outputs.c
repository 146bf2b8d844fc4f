/* An output is complete under its name, or not there at all. */
#include "reading.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static const sluice_output_options force = {.force = true};
static const sluice_extent matrix = {SLUICE_F64, 2, {2, 3}};

static sluice_output *start_afresh(const sluice_output_options *options) {
    unlink("out.h5");
    sluice_output *output = NULL;
    ASSERT_OK(sluice_output_create("out.h5", options, &output));
    return output;
}

static sluice_array *add(sluice_output *output, const char *name, const sluice_extent *extent) {
    sluice_array *array = NULL;
    ASSERT_OK(sluice_output_add(output, shared_context(), name, extent, &array));
    return array;
}

/* Element (i, j) is first + 10 i + j. */
static sluice_array *add_matrix(sluice_output *output, const char *name, double first) {
    sluice_array *array = add(output, name, &matrix);
    sluice_tile tile;
    sluice_hold *hold = NULL;
    ASSERT_OK(sluice_array_acquire(array, NULL, SLUICE_WRITE, &tile, &hold));
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 3; j++)
            ((double *)tile.data)[i * tile.strides[0] + j * tile.strides[1]] = first + 10 * i + j;
    sluice_array_release(hold);
    return array;
}

static void assert_stored(const char *path, const double *expected) {
    double *values = reference_values("out.h5", path);
    for (int i = 0; i < 6; i++)
        CU_ASSERT_EQUAL(values[i], expected[i]);
    free(values);
}

static void datasets_appear_at_the_commit(void) {
    sluice_output *output = start_afresh(NULL);
    ASSERT_OK(sluice_array_destroy(add_matrix(output, "/C", 0)));
    ASSERT_OK(sluice_array_destroy(add(output, "/none", &(sluice_extent){SLUICE_F32, 2, {0, 3}})));
    ASSERT_OK(sluice_array_destroy(add_matrix(output, "/state/u", 100)));
    CU_ASSERT(file_size("out.h5") < 0 && file_size(sluice_output_temporary(output)) > 0);
    ASSERT_OK(sluice_output_commit(output));
    CU_ASSERT_EQUAL(count_files("out.h5*"), 1);
    assert_stored("/C", (double[]){0, 1, 2, 10, 11, 12});
    assert_stored("/state/u", (double[]){100, 101, 102, 110, 111, 112});
    CU_ASSERT_EQUAL(described("out.h5:/none", NULL).shape[1], 3);
    CU_ASSERT(file_size("out.h5") < MIB / 8);
}

static void fortran_order_is_stored_reversed(void) {
    sluice_output *output = start_afresh(&(sluice_output_options){.order = SLUICE_ORDER_FORTRAN});
    ASSERT_OK(sluice_array_destroy(add_matrix(output, "/C", 0)));
    ASSERT_OK(sluice_output_commit(output));
    CU_ASSERT_EQUAL(described("out.h5", NULL).shape[0], 3);
    assert_stored("/C", (double[]){0, 10, 1, 11, 2, 12});
}

static void read_root_attribute(const char *name, void *value) {
    hid_t file = H5Fopen("out.h5", H5F_ACC_RDONLY, H5P_DEFAULT);
    hid_t attribute = H5Aopen(file, name, H5P_DEFAULT), type = H5Aget_type(attribute);
    CU_ASSERT_FATAL(H5Aread(attribute, type, value) >= 0);
    H5Tclose(type);
    H5Aclose(attribute);
    H5Fclose(file);
}

static void assert_root_text(const char *name, const char *expected) {
    char *text = NULL;
    read_root_attribute(name, (void *)&text);
    CU_ASSERT(text && strcmp(text, expected) == 0);
    H5free_memory(text);
}

static void root_attributes_say_how_it_was_made(void) {
    static char command[100000]; /* longer than an attribute's 64 KiB */
    memset(command, 'x', sizeof command - 1);
    sluice_output_options options = {.command = command, .seed = UINT64_MAX};
    ASSERT_OK(sluice_output_commit(start_afresh(&options)));
    assert_root_text("command", command);
    assert_root_text("sluice_version", sluice_version());
    int32_t format_version = 0;
    uint64_t seed = 0;
    read_root_attribute("format_version", &format_version);
    read_root_attribute("seed", &seed);
    CU_ASSERT(format_version == 1 && seed == UINT64_MAX);
}

static void every_type_is_stored_as_itself(void) {
    const char *const names[] = {"f32", "f64", "complex f32", "complex f64", "u8", "i32", "i64"};
    for (sluice_type type = SLUICE_F32; type <= SLUICE_I64; type++) {
        sluice_output *output = start_afresh(NULL);
        ASSERT_OK(sluice_array_destroy(add(output, "/x", &(sluice_extent){type, 3, {2, 3, 4}})));
        ASSERT_OK(sluice_output_commit(output));
        sluice_dataset_list list;
        ASSERT_OK(sluice_dataset_list_read("out.h5", NULL, &list));
        CU_ASSERT_STRING_EQUAL(list.datasets[0].stored_type, names[type]);
        sluice_dataset_list_free(&list);
    }
}

static void existing_file_is_replaced_only_by_a_forced_commit(void) {
    unlink("out.h5");
    write_bytes("out.h5", 0, "old", 3);
    sluice_output *output = NULL;
    ASSERT_FAILS(sluice_output_create("out.h5", NULL, &output), SLUICE_ERROR_INPUT, "--force");
    ASSERT_OK(sluice_output_create("out.h5", &force, &output));
    sluice_output_abandon(output);
    CU_ASSERT(file_size("out.h5") == 3 && count_files("out.h5*") == 1);
    ASSERT_OK(sluice_output_create("out.h5", &force, &output));
    ASSERT_OK(sluice_output_commit(output));
    assert_root_text("command", "");
}

static void file_that_appears_meanwhile_is_kept(void) {
    sluice_output *output = start_afresh(NULL);
    write_bytes("out.h5", 0, "new", 3);
    ASSERT_FAILS(sluice_output_commit(output), SLUICE_ERROR_INPUT, "out.h5 exists");
    CU_ASSERT(file_size("out.h5") == 3 && count_files("out.h5*") == 1);
}

static void input_is_known_under_any_name(void) {
    write_bytes("in.h5", 0, "input", 5);
    CU_ASSERT(link("in.h5", "hard.h5") == 0 && symlink("in.h5", "soft.h5") == 0);
    const char *const names[] = {"in.h5", "./in.h5", "hard.h5", "soft.h5"};
    for (size_t i = 0; i < COUNT(names); i++)
        ASSERT_FAILS(sluice_refuse_same_file(names[i], "in.h5"), SLUICE_ERROR_INPUT, "same file");
    ASSERT_OK(sluice_refuse_same_file("another.h5", "in.h5"));
}

static struct stat write_new_file(const char *path) {
    sluice_new_file *file = NULL;
    ASSERT_OK(sluice_new_file_create(path, true, &file));
    CU_ASSERT_EQUAL(write(sluice_new_file_descriptor(file), "newer", 5), 5);
    ASSERT_OK(sluice_new_file_commit(file));
    struct stat status = {0};
    CU_ASSERT_EQUAL(stat(path, &status), 0);
    return status;
}

static void link_is_written_through(void) {
    write_bytes("target", 0, "old", 3);
    CU_ASSERT_EQUAL(symlink("target", "link"), 0);
    write_new_file("link");
    CU_ASSERT_EQUAL(file_size("target"), 5);
}

static void permissions_are_the_umasks_or_the_replaced_files(void) {
    umask(027);
    CU_ASSERT_EQUAL(write_new_file("fresh").st_mode & 0777, 0640);
    const mode_t modes[] = {0400, 0600, 0664};
    for (size_t i = 0; i < COUNT(modes); i++) {
        CU_ASSERT_EQUAL(chmod("fresh", modes[i]), 0);
        sluice_output *output = NULL;
        ASSERT_OK(sluice_output_create("fresh", &force, &output));
        struct stat status;
        CU_ASSERT(stat(sluice_output_temporary(output), &status) == 0 && !(status.st_mode & 077));
        ASSERT_OK(sluice_output_commit(output));
        CU_ASSERT(stat("fresh", &status) == 0 && (status.st_mode & 0777) == modes[i]);
    }
}

static void names_that_cannot_be_files(void) {
    sluice_output *output = NULL;
    ASSERT_FAILS(sluice_output_create("no/out.h5", NULL, &output), SLUICE_ERROR_INPUT,
                 "cannot create no/out.h5");
    ASSERT_FAILS(sluice_output_create(".", &force, &output), SLUICE_ERROR_INPUT, "a directory");
    CU_ASSERT_EQUAL(mkfifo("pipe", 0600), 0);
    ASSERT_FAILS(sluice_output_create("pipe", &force, &output), SLUICE_ERROR_INPUT,
                 "not a regular file");
}

static void space_is_reserved_or_refused_up_front(void) {
    sluice_output *output = start_afresh(NULL);
    sluice_array *array = NULL;
    ASSERT_FAILS(sluice_output_add(output, shared_context(), "/huge",
                                   &(sluice_extent){SLUICE_C128, 1, {(int64_t)1 << 47}}, &array),
                 SLUICE_ERROR_IO, "No space left");
    ASSERT_OK(sluice_array_destroy(add(output, "/C", &(sluice_extent){SLUICE_U8, 1, {8 * MIB}})));
    struct stat status;
    CU_ASSERT(stat(sluice_output_temporary(output), &status) == 0 &&
              status.st_blocks * 512 >= 8 * MIB);
    ASSERT_FAILS(sluice_output_add(output, shared_context(), "/C", &matrix, &array),
                 SLUICE_ERROR_INPUT, "cannot add the dataset \"/C\"");
    sluice_output_abandon(output);
    CU_ASSERT_EQUAL(count_files("out.h5*"), 0);
}

static void failed_write_is_never_committed(void) {
    sluice_output *output = start_afresh(NULL);
    sluice_array *array = add_matrix(output, "/C", 0);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1024, usual.rlim_max});
    sluice_status status = sluice_array_destroy(array);
    setrlimit(RLIMIT_FSIZE, &usual);
    ASSERT_FAILS(status, SLUICE_ERROR_IO, "out.h5");
    ASSERT_FAILS(sluice_output_commit(output), SLUICE_ERROR_IO, "a write to it has failed");
    CU_ASSERT_EQUAL(count_files("out.h5*"), 0);
}

static void array_that_is_left_stops_the_commit(void) {
    sluice_output *output = start_afresh(NULL);
    sluice_array *array = add_matrix(output, "/C", 0);
    ASSERT_FAILS(sluice_output_commit(output), SLUICE_ERROR_INPUT, "still has an array");
    ASSERT_OK(sluice_array_destroy(array));
    CU_ASSERT_EQUAL(count_files("out.h5*"), 0);
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(datasets_appear_at_the_commit),
        TEST_CASE(fortran_order_is_stored_reversed),
        TEST_CASE(root_attributes_say_how_it_was_made),
        TEST_CASE(every_type_is_stored_as_itself),
        TEST_CASE(existing_file_is_replaced_only_by_a_forced_commit),
        TEST_CASE(file_that_appears_meanwhile_is_kept),
        TEST_CASE(input_is_known_under_any_name),
        TEST_CASE(link_is_written_through),
        TEST_CASE(permissions_are_the_umasks_or_the_replaced_files),
        TEST_CASE(names_that_cannot_be_files),
        TEST_CASE(space_is_reserved_or_refused_up_front),
        TEST_CASE(failed_write_is_never_committed),
        TEST_CASE(array_that_is_left_stops_the_commit),
    };
    enter_temporary_folder();
    return RUN_TESTS(cases);
}
