/* Outputs that several ranks share, compared through plain HDF5 calls. */
#include "ranks_harness.h"
#include "sparse_matrix.h"

#include <limits.h>
#include <signal.h>
#include <sluice/diffusion.h>
#include <sluice/tables.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static sluice_ranks *world;

static bool is_first(void) {
    return sluice_ranks_index(world) == 0;
}

static bool is_last(void) {
    return sluice_ranks_index(world) == sluice_ranks_count(world) - 1;
}

static void meet(void) {
    ASSERT_OK(sluice_ranks_agree(world, SLUICE_OK));
}

static sluice_portion own_portion(int64_t length) {
    return sluice_portion_of(length, 1, sluice_ranks_count(world), sluice_ranks_index(world));
}

static void enter_first_ranks_folder(void) {
    char folder[PATH_MAX];
    CU_ASSERT_FATAL(getcwd(folder, sizeof folder) != NULL);
    ASSERT_OK(sluice_ranks_broadcast(world, 0, folder, sizeof folder));
    CU_ASSERT_FATAL(chdir(folder) == 0);
}

static sluice_output *start(const char *name, sluice_order order) {
    enter_first_ranks_folder();
    sluice_output *output = NULL;
    ASSERT_OK(sluice_output_create(
        name, &(sluice_output_options){.order = order, .force = true, .ranks = world}, &output));
    return output;
}

static void assert_nothing_left(void) {
    meet();
    CU_ASSERT_EQUAL(count_files("bad.h5*") + count_files(".[a-z]*"), 0);
}

/* Each rank has some columns, so that all of them write into the same pages. Element (i, j) is
 * 1 + i columns + j. */
static sluice_status fill_and_destroy(sluice_array *array) {
    const int64_t *shape = sluice_array_extent(array)->shape;
    sluice_portion own = own_portion(shape[1]);
    if (own.count > 0 && shape[0] > 0) {
        sluice_tile tile;
        sluice_hold *hold = NULL;
        const sluice_box box = {{0, own.first}, {shape[0], own.first + own.count}};
        ASSERT_OK(sluice_array_acquire(array, &box, SLUICE_WRITE, &tile, &hold));
        for (int64_t i = 0; i < shape[0]; i++)
            for (int64_t j = 0; j < own.count; j++)
                ((double *)tile.data)[i * tile.strides[0] + j * tile.strides[1]] =
                    (double)(1 + i * shape[1] + own.first + j);
        sluice_array_release(hold);
    }
    return sluice_array_destroy(array);
}

static sluice_array *add(sluice_output *output, const char *name, const int64_t *shape) {
    sluice_array *array = NULL;
    ASSERT_OK(sluice_output_add(output, shared_context(), name,
                                &(sluice_extent){SLUICE_F64, 2, {shape[0], shape[1]}}, &array));
    return array;
}

static void assert_filled(const char *name, const int64_t *shape, sluice_order order) {
    double *values = reference_values("out.h5", name);
    int64_t wrong = 0;
    for (int64_t i = 0; i < shape[0]; i++)
        for (int64_t j = 0; j < shape[1]; j++)
            wrong += values[order == SLUICE_ORDER_C ? i * shape[1] + j : j * shape[0] + i] !=
                     (double)(1 + i * shape[1] + j);
    CU_ASSERT_EQUAL(wrong, 0);
    free(values);
}

/* So that HDF5 cannot take it for a gap between two of its records. */
static void assert_starts_a_page(const char *name) {
    hid_t file = H5Fopen("out.h5", H5F_ACC_RDONLY, H5P_DEFAULT);
    hid_t dataset = H5Dopen2(file, name, H5P_DEFAULT);
    CU_ASSERT(H5Dget_storage_size(dataset) == 0 || H5Dget_offset(dataset) % 4096 == 0);
    H5Dclose(dataset);
    H5Fclose(file);
}

/* Rank 0 goes on changing the records around each array after the others have filled it. */
static void arrays_of_any_length_keep_what_each_rank_wrote(void) {
    static const int64_t shapes[][2] = {{1, 1},  {2, 3},   {0, 4}, {1, 7},  {5, 9},
                                        {7, 73}, {32, 16}, {3, 5}, {1, 60}, {300, 211}};
    for (sluice_order order = SLUICE_ORDER_C; order <= SLUICE_ORDER_FORTRAN; order++) {
        sluice_output *output = start("out.h5", order);
        sluice_array *arrays[COUNT(shapes)];
        char names[COUNT(shapes)][16];
        for (size_t i = 0; i < COUNT(shapes); i++) {
            snprintf(names[i], sizeof names[i], "/g%zu/x", i);
            arrays[i] = add(output, names[i], shapes[i]);
        }
        for (size_t i = 0; i < COUNT(shapes); i++) {
            ASSERT_OK(sluice_output_set_integer(output, names[i], "before", 1));
            ASSERT_OK(fill_and_destroy(arrays[i]));
            meet();
            ASSERT_OK(sluice_output_set_text(output, names[i], "after", "all ranks"));
        }
        ASSERT_OK(sluice_output_commit(output));
        for (size_t i = 0; i < COUNT(shapes); i++) {
            assert_filled(names[i], shapes[i], order);
            assert_starts_a_page(names[i]);
        }
        CU_ASSERT_EQUAL(count_files("out.h5*"), 1);
    }
}

static void values_are_rank_zeros(void) {
    sluice_output *output = start("out.h5", SLUICE_ORDER_FORTRAN);
    const double values[] = {1, 2, 3, 4, 5, 6};
    ASSERT_OK(sluice_output_write(output, "/x", &(sluice_extent){SLUICE_F64, 2, {2, 3}},
                                  is_first() ? values : NULL));
    ASSERT_OK(sluice_output_commit(output));
    assert_filled("/x", (int64_t[]){2, 3}, SLUICE_ORDER_FORTRAN);
}

static void refusals_reach_every_rank(void) {
    sluice_output *output = start("out.h5", SLUICE_ORDER_C);
    sluice_array *array = NULL;
    ASSERT_FAILS(sluice_output_add(output, shared_context(), "/x",
                                   &(sluice_extent){SLUICE_F64, 1, {(int64_t)1 << 46}}, &array),
                 SLUICE_ERROR_IO, "out.h5 needs");
    ASSERT_OK(sluice_output_commit(output));
    ASSERT_FAILS(sluice_output_create("out.h5", &(sluice_output_options){.ranks = world}, &output),
                 SLUICE_ERROR_INPUT, "--force");
    CU_ASSERT(!array && !output);
}

static void folder_must_be_shared(void) {
    sluice_output_abandon(start("bad.h5", SLUICE_ORDER_C));
    meet();
    if (is_last())
        CU_ASSERT_FATAL(mkdir("elsewhere", 0700) == 0 && chdir("elsewhere") == 0);
    sluice_output *output = NULL;
    ASSERT_FAILS(sluice_output_create("bad.h5", &(sluice_output_options){.ranks = world}, &output),
                 SLUICE_ERROR_INPUT, "bad.h5 must be on a file system that all ranks share");
    assert_nothing_left();
}

static void sizes_must_be_the_same(void) {
    sluice_output *output = start("bad.h5", SLUICE_ORDER_C);
    sluice_array *array = NULL;
    ASSERT_FAILS(sluice_output_add(output, shared_context(), "/x",
                                   &(sluice_extent){SLUICE_F64, 1, {9 + is_last()}}, &array),
                 SLUICE_ERROR_INPUT, "differ on the size of bad.h5:/x");
    ASSERT_FAILS(sluice_output_commit(output), SLUICE_ERROR_IO, "is not kept");
    assert_nothing_left();
}

/* Returns the limit as it was. */
static struct rlimit limit_last_rank(rlim_t file_bytes) {
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    if (is_last())
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){file_bytes, usual.rlim_max});
    return usual;
}

static void one_ranks_failed_write_stops_the_commit(void) {
    sluice_output *output = start("bad.h5", SLUICE_ORDER_C);
    sluice_array *array = add(output, "/x", (int64_t[]){1000, 300});
    struct rlimit usual = limit_last_rank(MIB);
    sluice_status status = fill_and_destroy(array);
    setrlimit(RLIMIT_FSIZE, &usual);
    CU_ASSERT_EQUAL(status, is_last() ? SLUICE_ERROR_IO : SLUICE_OK);
    ASSERT_FAILS(sluice_output_commit(output), SLUICE_ERROR_IO, "is not kept");
    assert_nothing_left();
}

/* Streams this rank's rows in seeded pieces, and gives their indptr for the caller to free. */
static int64_t *add_rows(sluice_csr_writer *writer, sluice_portion rows, int64_t total) {
    int64_t *indptr = calloc(rows.count + 1, sizeof *indptr), first = rows.first * WIDTH;
    for (int64_t row = 1; row <= rows.count; row++)
        indptr[row] = first + row * WIDTH < total ? row * WIDTH : total - first;
    uint64_t seed = 1 + rows.first;
    for (int64_t done = 0, left = indptr[rows.count]; left > 0;) {
        int64_t count = 1 + random_below(&seed, left);
        add_piece(writer, first + done, count);
        done += count;
        left -= count;
    }
    return indptr;
}

static void blocks_of_rows_join_up(void) {
    static const int64_t totals[] = {0, 10, 2500, 262144, 262145, 1500001};
    sluice_output *output = start("out.h5", SLUICE_ORDER_FORTRAN);
    char groups[COUNT(totals)][16];
    for (size_t i = 0; i < COUNT(totals); i++) {
        snprintf(groups[i], sizeof groups[i], "/m%zu", i);
        sluice_csr_writer *writer = start_matrix(output, groups[i], SLUICE_F32, totals[i]);
        sluice_portion rows = own_portion(totals[i] / WIDTH + 1);
        int64_t *indptr = add_rows(writer, rows, totals[i]);
        int64_t sent = sluice_ranks_bytes_sent(world);
        sluice_status status = sluice_csr_writer_finish_rows(writer, rows.count, indptr);
        free(indptr);
        ASSERT_OK(status);
        CU_ASSERT(sluice_ranks_bytes_sent(world) - sent < 1000);
    }
    ASSERT_OK(sluice_output_commit(output));
    for (size_t i = 0; i < COUNT(totals) && is_last(); i++) {
        assert_matrix(groups[i], SLUICE_F32, totals[i]);
        char data[32];
        snprintf(data, sizeof data, "out.h5:/m%zu/data", i);
        CU_ASSERT_STRING_EQUAL(described(data, NULL).layout,
                               totals[i] > 262144 ? "chunked" : "contiguous");
    }
    assert_nothing_left();
}

static void wrong_blocks_are_refused_by_all(void) {
    sluice_output *output = start("bad.h5", SLUICE_ORDER_C);
    sluice_csr_writer *writer = start_matrix(output, "/a", SLUICE_F32, 5);
    add_piece(writer, 0, 5);
    ASSERT_FAILS(sluice_csr_writer_finish(writer, (int64_t[]){0, 5 - is_last()}),
                 SLUICE_ERROR_INPUT, "its 5 entries");
    writer = start_matrix(output, "/b", SLUICE_F32, 5);
    ASSERT_FAILS(sluice_csr_writer_finish_rows(writer, 0, (int64_t[]){0}), SLUICE_ERROR_INPUT,
                 "has 1 rows, but was given 0");
    ASSERT_FAILS(sluice_output_commit(output), SLUICE_ERROR_IO, "is not kept");
    assert_nothing_left();
}

static void lack_of_room_on_one_rank_leaves_nothing(void) {
    sluice_output *output = start("bad.h5", SLUICE_ORDER_C);
    sluice_csr_writer *writer = start_matrix(output, "/m", SLUICE_F32, 0);
    add_piece(writer, 0, 1000);
    sluice_array *indices = NULL, *data = NULL;
    struct rlimit usual = limit_last_rank(MIB);
    sluice_status status =
        is_last() ? sluice_csr_writer_extend(writer, shared_context(), 1000000, &indices, &data)
                  : SLUICE_OK;
    setrlimit(RLIMIT_FSIZE, &usual);
    ASSERT_FAILS(sluice_ranks_agree(world, status), SLUICE_ERROR_IO, "bad.h5 needs");
    sluice_csr_writer_abandon(writer);
    sluice_output_abandon(output);
    assert_nothing_left();
}

static sluice_new_file *start_file(const char *name) {
    enter_first_ranks_folder();
    sluice_new_file *file = NULL;
    if (is_first())
        ASSERT_OK(sluice_new_file_create(name, true, &file));
    return file;
}

/* Rank r has r rows, of 10 times its number. */
static sluice_status put_own_rows(sluice_table_writer *table, const void *unused) {
    (void)unused;
    for (int64_t own = sluice_ranks_index(world), row = 0; row < own; row++) {
        sluice_table_put_integer(table, 10 * own);
        SLUICE_TRY(sluice_table_end_row(table));
    }
    return SLUICE_OK;
}

static void parts_of_a_table_follow_each_other(void) {
    static const char expected[] = "10\n20\n20\n30\n30\n30\n40\n40\n40\n40\n";
    sluice_new_file *file = start_file("parts.csv");
    ASSERT_OK(sluice_table_write_parts(file, "parts.csv", world, put_own_rows, NULL));
    if (!is_first())
        return;
    char text[sizeof expected] = "";
    int64_t count = sluice_ranks_count(world), bytes = 3 * count * (count - 1) / 2;
    CU_ASSERT_EQUAL(pread(sluice_new_file_descriptor(file), text, sizeof text, 0), bytes);
    CU_ASSERT(strncmp(text, expected, bytes) == 0);
    sluice_new_file_abandon(file);
}

static void a_part_must_have_the_length_that_it_announced(void) {
    static const float points[6] = {0};
    sluice_new_file *file = start_file("bad.tck");
    sluice_tck_writer *writer = NULL;
    ASSERT_OK(sluice_tck_writer_create_part(file, "bad.tck", 0.5, &(sluice_tck_part){world, 1, 2},
                                            &writer));
    ASSERT_OK(sluice_tck_writer_add(points, is_last() ? 1 : 2, writer));
    ASSERT_FAILS(sluice_ranks_agree(world, sluice_tck_writer_finish(writer)), SLUICE_ERROR_IO,
                 "bad.tck differs by -12 bytes");
    sluice_new_file_abandon(file);
}

int main(void) {
    static const test_case cases[] = {TEST_CASE(arrays_of_any_length_keep_what_each_rank_wrote),
                                      TEST_CASE(values_are_rank_zeros),
                                      TEST_CASE(refusals_reach_every_rank),
                                      TEST_CASE(folder_must_be_shared),
                                      TEST_CASE(sizes_must_be_the_same),
                                      TEST_CASE(one_ranks_failed_write_stops_the_commit),
                                      TEST_CASE(blocks_of_rows_join_up),
                                      TEST_CASE(parts_of_a_table_follow_each_other),
                                      TEST_CASE(a_part_must_have_the_length_that_it_announced),
                                      TEST_CASE(wrong_blocks_are_refused_by_all),
                                      TEST_CASE(lack_of_room_on_one_rank_leaves_nothing)};
    signal(SIGXFSZ, SIG_IGN);
    enter_temporary_folder();
    return run_on_ranks(&world, cases, COUNT(cases));
}
