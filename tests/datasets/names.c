/* What FILE and FILE:/dataset mean, and what is said when they mean nothing. */
#include "reading.h"

#include <string.h>

static void write_mixed_file(const char *name) {
    hid_t file = file_create(name);
    file_add(file, &(fixture){"/A", .rank = 2, {3, 4}});
    file_add(file, &(fixture){"/run/B", H5T_IEEE_F32LE, .rank = 2, {5, 6}});
    file_add(file, &(fixture){"/run/steps", .rank = 1, {7}});
    file_add(file, &(fixture){"/title", H5T_C_S1, .rank = 1, {2}, .unwritten = true});
    H5Lcreate_soft("/run/B", file, "/alias", H5P_DEFAULT, H5P_DEFAULT);
    H5Lcreate_hard(file, "/", file, "/run/up", H5P_DEFAULT, H5P_DEFAULT);
    H5Fclose(file);
}

static void assert_means(const char *name, int rank, const char *file, const char *path) {
    sluice_dataset_info info;
    ASSERT_OK(sluice_dataset_describe(name, rank, NULL, &info));
    CU_ASSERT_STRING_EQUAL(info.file, file);
    CU_ASSERT_STRING_EQUAL(info.path, path);
    sluice_dataset_info_free(&info);
}

static void assert_means_nothing(const char *name, int rank, const char *words) {
    sluice_dataset_info info;
    ASSERT_FAILS(sluice_dataset_describe(name, rank, NULL, &info), SLUICE_ERROR_INPUT, words);
    CU_ASSERT(!info.file && !info.path);
}

static void datasets_by_name(void) {
    write_mixed_file("a.h5");
    assert_means("a.h5:/run/B", 2, "a.h5", "/run/B");
    assert_means("a.h5:A", 2, "a.h5", "/A");
    assert_means("a.h5:/alias", 2, "a.h5", "/alias");
    CU_ASSERT_EQUAL(described("a.h5:/run/B", NULL).type, SLUICE_F32);
    CU_ASSERT_EQUAL(described("a.h5:/A", NULL).type, SLUICE_F64);
}

static void file_names_may_hold_colons(void) {
    write_mixed_file("12:30.h5");
    assert_means("12:30.h5:/A", 2, "12:30.h5", "/A");
    assert_means("12:30.h5", 1, "12:30.h5", "/run/steps");
}

static void bare_file_needs_exactly_one_fit(void) {
    write_mixed_file("a.h5");
    assert_means("a.h5", 1, "a.h5", "/run/steps");
    assert_means_nothing("a.h5", 2, "a.h5 has 2 2-D datasets");
    ASSERT_MESSAGE_HAS("/A  3 x 4  f64");
    ASSERT_MESSAGE_HAS("/run/B  5 x 6  f32");
    assert_means_nothing("a.h5", 3, "no readable 3-D dataset");
    H5Fclose(file_create("none.h5"));
    assert_means_nothing("none.h5", 2, "holds no datasets");
}

static void missing_dataset_lists_the_others(void) {
    write_mixed_file("a.h5");
    const char *const names[] = {"a.h5:/C", "a.h5:/no/such/path", "a.h5:/A/x"};
    for (size_t i = 0; i < COUNT(names); i++) {
        assert_means_nothing(names[i], 2, "a.h5 has no dataset /");
        ASSERT_MESSAGE_HAS("/run/B  5 x 6");
    }
}

static void wrong_rank_shows_the_shape(void) {
    write_mixed_file("a.h5");
    assert_means_nothing("a.h5:/run/steps", 2, "a.h5:/run/steps is 1-D (7), but a 2-D");
    file_write("six.h5", &(fixture){.rank = 6, {1, 2, 1, 2, 1, 2}});
    assert_means_nothing("six.h5", SLUICE_ANY_RANK, "has 6 axes");
}

static void long_listings_are_cut_short(void) {
    hid_t file = file_create("many.h5");
    for (int i = 0; i < 100; i++) {
        char path[16];
        snprintf(path, sizeof path, "/m%03d", i);
        file_add(file, &(fixture){path, .rank = 2, {1, 1}});
    }
    H5Fclose(file);
    assert_means_nothing("many.h5", 2, "and 88 more");
}

static void lists_hold_each_path_once(void) {
    write_mixed_file("a.h5");
    sluice_dataset_list list;
    ASSERT_OK(sluice_dataset_list_read("a.h5", NULL, &list));
    const char *const paths[] = {"/A", "/alias", "/run/B", "/run/steps", "/title"};
    CU_ASSERT_EQUAL_FATAL(list.count, COUNT(paths));
    for (size_t i = 0; i < COUNT(paths); i++) {
        CU_ASSERT_STRING_EQUAL(list.datasets[i].path, paths[i]);
        CU_ASSERT_EQUAL(list.datasets[i].problem[0] != '\0', i == 4);
        CU_ASSERT_EQUAL(list.datasets[i].is_alias, i == 1);
    }
    sluice_dataset_list_free(&list);
}

static void group_stands_for_what_is_under_it(void) {
    hid_t file = file_create("a.h5");
    file_add(file, &(fixture){"/first/u", .rank = 2, {2, 2}});
    file_add(file, &(fixture){"/second/u", .rank = 2, {2, 2}});
    H5Fclose(file);
    assert_means("a.h5:/second/", 2, "a.h5", "/second/u");
}

/* /data/u, and a group /cur whose soft links have these targets, named a, b and so on. */
static void write_links(const char *const *targets, size_t count) {
    hid_t file = file_create("a.h5");
    file_add(file, &(fixture){"/data/u", .rank = 2, {2, 2}});
    file_add(file, &(fixture){"/cur/steps", .rank = 1, {7}});
    for (size_t i = 0; i < count; i++) {
        char path[16];
        snprintf(path, sizeof path, "/cur/%c", (char)('a' + i));
        H5Lcreate_soft(targets[i], file, path, H5P_DEFAULT, H5P_DEFAULT);
    }
    H5Fclose(file);
}

static void soft_links_lead_out_of_a_group(void) {
    write_links((const char *[]){"/data/u"}, 1);
    assert_means("a.h5:/cur", 2, "a.h5", "/cur/a");
    write_links((const char *[]){"/data"}, 1);
    assert_means("a.h5:/cur", 2, "a.h5", "/cur/a/u");
}

static void links_to_one_dataset_are_one_candidate(void) {
    write_links((const char *[]){"/data/u", "/data/u", "/data", "/cur", "/"}, 5);
    assert_means("a.h5", 2, "a.h5", "/data/u");
    assert_means("a.h5:/cur", 2, "a.h5", "/cur/a");
    assert_means("a.h5:/cur", 1, "a.h5", "/cur/steps");
}

static void dangling_link_might_have_been_meant(void) {
    const char *const targets[] = {"/gone", "/gone/too", "/cur/a"};
    for (size_t i = 0; i < COUNT(targets); i++) {
        write_links(&targets[i], 1);
        assert_means_nothing("a.h5:/cur/a", 2, "a.h5 has no dataset /cur/a");
        assert_means_nothing("a.h5", 2, "could be meant; name one, as a.h5:/data/u");
        ASSERT_MESSAGE_HAS("is a soft link to /");
    }
}

static void empty_dataset_opens(void) {
    file_write("a.h5", &(fixture){.rank = 2, {0, 4}});
    sluice_array *array = NULL;
    ASSERT_OK(open_named(shared_context(), "a.h5", NULL, SLUICE_F64, &array));
    const sluice_extent *extent = sluice_array_extent(array);
    CU_ASSERT(extent->shape[0] == 0 && extent->shape[1] == 4);
    ASSERT_OK(sluice_array_destroy(array));
}

static void dataset_replaced_since_it_was_described(void) {
    file_write("a.h5", &(fixture){.rank = 2, {3, 4}});
    sluice_dataset_info info;
    ASSERT_OK(sluice_dataset_describe("a.h5", 2, NULL, &info));
    file_write("a.h5", &(fixture){.rank = 2, {4, 3}});
    sluice_array *array = NULL;
    ASSERT_FAILS(sluice_dataset_open(shared_context(), &info, SLUICE_F64, &array),
                 SLUICE_ERROR_INPUT, "changed its shape");
    sluice_dataset_info_free(&info);
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(datasets_by_name),
        TEST_CASE(file_names_may_hold_colons),
        TEST_CASE(bare_file_needs_exactly_one_fit),
        TEST_CASE(missing_dataset_lists_the_others),
        TEST_CASE(wrong_rank_shows_the_shape),
        TEST_CASE(long_listings_are_cut_short),
        TEST_CASE(lists_hold_each_path_once),
        TEST_CASE(soft_links_lead_out_of_a_group),
        TEST_CASE(links_to_one_dataset_are_one_candidate),
        TEST_CASE(dangling_link_might_have_been_meant),
        TEST_CASE(group_stands_for_what_is_under_it),
        TEST_CASE(empty_dataset_opens),
        TEST_CASE(dataset_replaced_since_it_was_described),
    };
    enter_temporary_folder();
    return RUN_TESTS(cases);
}
