/* CSR groups: written a piece at a time, compared through plain HDF5 calls, and read back. */
#include "sparse_matrix.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

static const sluice_output_options force = {.force = true};

static void finish_matrix(sluice_csr_writer *writer, int64_t total) {
    int64_t rows = total / WIDTH + 1, *indptr = malloc((rows + 1) * sizeof *indptr);
    for (int64_t row = 0; row <= rows; row++)
        indptr[row] = row < rows ? row * WIDTH : total;
    sluice_status status = sluice_csr_writer_finish(writer, indptr);
    free(indptr);
    ASSERT_OK(status);
}

/* The longest piece spans several nodes of HDF5's index, which lie between its chunks. */
static void pieces_of_any_length_join_up(void) {
    static const int64_t lists[][6] = {
        {0}, {10}, {1, 262143}, {262144, 1, 65535, 1, 65536}, {3000000}, {7, 300000, 9000001, 2}};
    for (size_t i = 0; i < COUNT(lists); i++) {
        sluice_output *output = NULL;
        sluice_output_options options = {.force = true, .order = i % 2};
        sluice_type type = i % 3 ? SLUICE_F32 : SLUICE_I32;
        ASSERT_OK(sluice_output_create("out.h5", &options, &output));
        int64_t total = 0, done = 0;
        for (const int64_t *piece = lists[i]; *piece; piece++)
            total += *piece;
        sluice_csr_writer *writer = start_matrix(output, "/matrix", type, total);
        for (const int64_t *piece = lists[i]; *piece; done += *piece++)
            add_piece(writer, done, *piece);
        finish_matrix(writer, total);
        ASSERT_OK(sluice_output_commit(output));
        assert_matrix("/matrix", type, total);
        CU_ASSERT(file_size("out.h5") < 10 * total + 32768);
    }
}

static void two_matrices_grow_in_turn(void) {
    uint64_t state = 5;
    enum { TOTAL = 1500000 };
    sluice_output *output = NULL;
    ASSERT_OK(sluice_output_create("out.h5", &force, &output));
    sluice_csr_writer *writers[] = {start_matrix(output, "/a", SLUICE_F32, TOTAL),
                                    start_matrix(output, "/b/c", SLUICE_I32, TOTAL)};
    for (int64_t done[2] = {0}; done[0] + done[1] < (int64_t)2 * TOTAL;) {
        int64_t which = random_below(&state, 2), left = TOTAL - done[which];
        int64_t count = 1 + random_below(&state, 200000);
        count = count < left ? count : left;
        if (count)
            add_piece(writers[which], done[which], count);
        done[which] += count;
    }
    finish_matrix(writers[0], TOTAL);
    finish_matrix(writers[1], TOTAL);
    ASSERT_OK(sluice_output_commit(output));
    assert_matrix("/a", SLUICE_F32, TOTAL);
    assert_matrix("/b/c", SLUICE_I32, TOTAL);
}

static void many_small_groups_make_a_small_file(void) {
    enum { GROUPS = 300 };
    sluice_output *output = NULL;
    ASSERT_OK(sluice_output_create("out.h5", &force, &output));
    for (int i = 0; i < GROUPS; i++) {
        char group[32];
        snprintf(group, sizeof group, "/windows/%06d", i);
        sluice_csr_writer *writer = start_matrix(output, group, SLUICE_F32, i + 1);
        add_piece(writer, 0, i + 1);
        finish_matrix(writer, i + 1);
    }
    ASSERT_OK(sluice_output_commit(output));
    assert_matrix("/windows/000000", SLUICE_F32, 1);
    assert_matrix("/windows/000299", SLUICE_F32, GROUPS);
    CU_ASSERT(file_size("out.h5") < (int64_t)GROUPS * 8192);
}

static void lack_of_room_leaves_nothing(void) {
    sluice_output *output = NULL;
    ASSERT_OK(sluice_output_create("full.h5", NULL, &output));
    ASSERT_OK(sluice_output_check_room(output, MIB));
    ASSERT_FAILS(sluice_output_check_room(output, INT64_MAX), SLUICE_ERROR_IO, "No space left");
    sluice_csr_writer *writer = start_matrix(output, "/matrix", SLUICE_F32, 0);
    add_piece(writer, 0, 400000);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){8 * MIB, usual.rlim_max});
    sluice_array *indices = NULL, *data = NULL;
    sluice_status status =
        sluice_csr_writer_extend(writer, shared_context(), 1000000, &indices, &data);
    setrlimit(RLIMIT_FSIZE, &usual);
    ASSERT_FAILS(status, SLUICE_ERROR_IO, "full.h5 needs 7.8 MiB");
    CU_ASSERT(!indices && !data);
    sluice_csr_writer_abandon(writer);
    ASSERT_FAILS(sluice_output_commit(output), SLUICE_ERROR_IO, "is not kept");
    CU_ASSERT_EQUAL(count_files("full.h5*"), 0);
}

static void unfinished_matrix_is_never_committed(void) {
    sluice_output *output = NULL;
    ASSERT_OK(sluice_output_create("bad.h5", NULL, &output));
    sluice_csr_writer *writer = NULL;
    ASSERT_FAILS(
        sluice_csr_writer_create(output, "/m", &(sluice_csr_form){2, 3, SLUICE_F32, true}, &writer),
        SLUICE_ERROR_INPUT, "as many rows");
    writer = start_matrix(output, "/m", SLUICE_F32, 5);
    add_piece(writer, 0, 5);
    ASSERT_FAILS(sluice_csr_writer_finish(writer, (int64_t[]){0, 4}), SLUICE_ERROR_INPUT,
                 "its 5 entries");
    ASSERT_FAILS(sluice_output_commit(output), SLUICE_ERROR_IO, "is not kept");
    CU_ASSERT_EQUAL(count_files("bad.h5*"), 0);
}

typedef struct {
    double rows;
    const char *triangle;
    double indptr[4], indices[3];
    const char *words; /* of the refusal, or NULL */
} foreign_matrix;

static sluice_status read_foreign(const foreign_matrix *made) {
    hid_t file = file_create("foreign.h5");
    file_add(file, &(fixture){"/m/data", H5T_STD_U8LE, .rank = 1, .shape = {3}});
    file_add(file, &(fixture){"/m/indices", H5T_STD_I64BE, .rank = 1, .shape = {3},
                              .values = made->indices});
    file_add(file, &(fixture){"/m/indptr", H5T_STD_I32LE, .rank = 1, .shape = {4},
                              .values = made->indptr});
    set_numbers(file, "/m", "shape", 2, (double[]){made->rows, 3});
    if (made->triangle)
        set_text(file, "/m", "triangle", made->triangle);
    H5Fclose(file);
    sluice_csr matrix;
    SLUICE_TRY(open_matrix("foreign.h5", "/m", &matrix));
    int32_t indices[3], data[3];
    sluice_status status = sluice_csr_read(&matrix, 0, 3, indices, SLUICE_I32, data);
    sluice_csr_close(&matrix);
    return status;
}

static void unsound_matrices_are_refused(void) {
    static const foreign_matrix cases[] = {
        {3, "upper", {0, 2, 3, 3}, {1, 2, 2}, NULL},
        {3, NULL, {0, 2, 2, 3}, {0, 2, 0}, NULL},
        {3, "upper", {0, 2, 3, 3}, {1, 2, 1}, "row 1 has the index 1"},
        {3, "full", {0, 2, 3, 3}, {2, 1, 1}, "row 0 has the index 1"},
        {3, "full", {0, 2, 3, 3}, {0, 1, 1e12}, "within 0 to 2"},
        {3, "full", {0, 2, 3, 3}, {-1, 1, 1}, "the index -1"},
        {3, "full", {0, 3, 2, 3}, {0, 1, 2}, "indptr does not rise"},
        {3, "full", {0, 1, 2, 4}, {0, 1, 2}, "its 3 entries"},
        {4, "full", {0, 1, 2, 3}, {0, 1, 2}, "4 values of indptr for 4 rows"},
        {3, "lower", {0, 1, 2, 3}, {0, 1, 2}, "\"lower\""},
        {-1, "full", {0, 1, 2, 3}, {0, 1, 2}, "its shape is -1 x 3"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        if (cases[i].words)
            ASSERT_FAILS(read_foreign(&cases[i]), SLUICE_ERROR_INPUT, cases[i].words);
        else
            ASSERT_OK(read_foreign(&cases[i]));
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(pieces_of_any_length_join_up),         TEST_CASE(two_matrices_grow_in_turn),
        TEST_CASE(many_small_groups_make_a_small_file),  TEST_CASE(lack_of_room_leaves_nothing),
        TEST_CASE(unfinished_matrix_is_never_committed), TEST_CASE(unsound_matrices_are_refused),
    };
    enter_temporary_folder();
    return RUN_TESTS(cases);
}
