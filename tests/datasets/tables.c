/* A table gives the same values however it was saved, or an error with the cure. */
#include "texts.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static sluice_status read_series(const char *text, sluice_header header,
                                 sluice_region_table *series) {
    return sluice_region_table_read(saved_as("in.txt", text), header, series);
}

/* Three frames of three regions. `names` has the first and the last, or is NULL. */
static void assert_read(const char *text, sluice_header header, const char *names) {
    static const double expected[] = {1.5, -0.25, 1000, 2, 0.125, -3.5, 3.25, 4, 0.5};
    sluice_region_table series;
    sluice_status status = read_series(text, header, &series);
    char found[64] = "";
    if (series.names)
        snprintf(found, sizeof found, "%s|%s", series.names[0], series.names[series.regions - 1]);
    bool right = status == SLUICE_OK && series.regions == 3 && series.frames == 3 &&
                 strcmp(found, names ? names : "") == 0;
    for (int i = 0; right && i < 9; i++)
        right = series.values[i] == expected[i];
    if (!right)
        printf("\n%s\ngave %s %s\n", text, found, status == SLUICE_OK ? "" : sluice_last_error());
    CU_ASSERT(right);
    sluice_region_table_free(&series);
}

#define ROWS "1.5,2,3.25\n-0.25,0.125,4\n1e3,-3.5,.5\n"
#define TAB_ROWS "1.5\t2\t3.25\n-0.25\t0.125\t4\n1e3\t-3.5\t.5\n"
#define SPACED_ROWS "  1.5  2 \t3.25 \n -0.25 0.125 4\n 1E+03 -3.5 +0.5"
#define NUMBERED_ROWS "0,1.5,2,3.25\n1,-0.25,0.125,4\n2,1e3,-3.5,.5\n"

static void every_way_of_saving_gives_the_same_values(void) {
    static const char *const cases[][2] = {
        {ROWS, NULL},
        {TAB_ROWS, NULL},
        {SPACED_ROWS, NULL},
        {"# from 3dTstat\n#\n" SPACED_ROWS "\n# the end\n", NULL},
        {"a,b,c\n" ROWS, "a|c"},
        {"\xef\xbb\xbf\"a, \"\"left\"\"\",b,Précuneus\r\n" ROWS, "a, \"left\"|Précuneus"},
        {"a,b,c\r1.5,2,3.25\r-0.25,0.125,4\r1000,-3.5,.5", "a|c"},
        {"\n\na , b , c ,\n,,,\n1.5, 2, 3.25,\n\n\"-0.25\",0.125,4,,\n1e3,-3.5,.5\n,,\n", "a|c"},
        {"\u00a0a \u00a0,b,c\u00a0\n1.5\u00a0,2,3.25\n-0.25,0.125,4\n1e3,-3.5,.5\n\u00a0\n", "a|c"},
        {"Left a\tb, c\tRight; a\n" TAB_ROWS, "Left a|Right; a"},
        {"a;b;c\n1,5;2;3,25\n-0,25;0,125;4\n1000;-3,5;0,5\n", "a|c"},
        {"sep=;\na;b;c\n1.5;2;3.25\n-0.25;0.125;4\n1000;-3.5;0.5\n", "a|c"},
        {"a,b,c\n\"1,5\",2,\"3,25\"\n\"-0,25\",\"0,125\",4\n1000,\"-3,5\",\"0,5\"\n", "a|c"},
        {"Subject 12,,\nRun 1\n\na,b,c\n" ROWS, "a|c"},
        {",a,b,c\n" NUMBERED_ROWS, "a|c"},
        {"#,a,b,c\n" NUMBERED_ROWS, "a|c"},
        {"Unnamed: 0,a,b,c\n" NUMBERED_ROWS, "a|c"},
        {",0,1,2\n" NUMBERED_ROWS, "0|2"},
        {"0,1,2\n" ROWS, "0|2"},
        {"1.0,5.0,17.0\n" ROWS, "1.0|17.0"},
        {"# a,b,c\n" ROWS, "a|c"},
        {"#2001\t#2002\t#2101\n" TAB_ROWS, "2001|2101"},
        {"\"a\" \"b b\" \"c\"\n\"1\" 1.5 2 3.25\n\"2\" -0.25 0.125 4\n\"3\" 1000 -3.5 0.5\n",
         "a|c"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_read(cases[i][0], SLUICE_HEADER_AUTO, cases[i][1]);
    assert_read("30,10,20\n" ROWS, SLUICE_HEADER_YES, "30|20");
    assert_read("# a b c\n" SPACED_ROWS, SLUICE_HEADER_YES, "a|c");
    assert_read("# a,b,c\n" ROWS, SLUICE_HEADER_NO, NULL);
}

static void what_is_wrong_or_unclear_is_named(void) {
    static const char *const cases[][2] = {
        {"", "has no rows of values"},
        {"a,b\n", "has no rows of values"},
        {"30,10,20\n" ROWS, "--header yes"},
        {"1,2,3\n9,4,7\n8,8,2\n", "--header yes"},
        {"1.5,2.5x,3\n" ROWS, "both text and fractions"},
        {"a,b,c\n" ROWS "1,2\n", "2 cells on line 5"},
        {"a,b,c\n" ROWS "1,2,3,4\n", "but 4 on line 5"},
        {"a,b,c\n\n1,n/a,3\n" ROWS, "line 3, column 2 (b): \"n/a\" is a missing value"},
        {",a,b,c\n" NUMBERED_ROWS "3,1,2,\n", "line 5, column 4 (c)"},
        {"a,b,c\n" ROWS "#DIV/0!,1,2\n", "\"#DIV/0!\" is not a number"},
        {"a,b,c\n" ROWS "-Inf,1,2\n", "\"-Inf\" is not finite"},
        {"a,b,c\n" ROWS "0x10,1,2\n", "\"0x10\" is not a number"},
        {"a,b,c\n" ROWS "1e999,1,2\n", "\"1e999\" is not a number"},
        {"a;b\n1,234;2\n5;6,789\n", "for decimals or for thousands"},
        {"a;b\n1,5;2.500\n", "\"2.500\" has a mark"},
        {"a;b\n1,500;2.5\n", "\"1,500\" has a mark"},
        {"#DIV/0!,1.5,2\n" ROWS, "both text and fractions"},
        {"0,25\n-1,5\n3,125\n", "or one with a decimal comma"},
        {"a,b,c\n" ROWS "1,\"2,3\n" ROWS, "quote on line 5"},
        {"a,b\n1,2\ncaf\xe9,3\n", "line 3 has the byte 0xe9"},
        {"0,.1\n1,.5\n2,.2\n3,.7\n4,.1\n5,.3\n6,.9\n7,.2\n", "column 1 rises evenly"},
    };
    sluice_region_table series;
    for (size_t i = 0; i < COUNT(cases); i++)
        ASSERT_FAILS(read_series(cases[i][0], SLUICE_HEADER_AUTO, &series), SLUICE_ERROR_INPUT,
                     cases[i][1]);
    CU_ASSERT_EQUAL(truncate("in.txt", SLUICE_MAX_TABLE_BYTES + 1), 0);
    ASSERT_FAILS(sluice_region_table_read("in.txt", SLUICE_HEADER_AUTO, &series),
                 SLUICE_ERROR_INPUT, "may have 256 MiB");
    ASSERT_FAILS(sluice_region_table_read(".", SLUICE_HEADER_AUTO, &series), SLUICE_ERROR_INPUT,
                 "not a regular file");
}

static void times_are_left_out_and_an_empty_region_is_nan(void) {
    sluice_region_table series;
    ASSERT_OK(read_series("Time (s),a,b\n0,1,\n.72,5,\n1.44,2,\n2.16,7,\n2.88,1,\n3.6,3,\n4.32,9,\n"
                          "5.04,2,\n",
                          SLUICE_HEADER_AUTO, &series));
    CU_ASSERT_FATAL(series.regions == 2 && series.frames == 8);
    CU_ASSERT(series.values[1] == 5 && isnan(series.values[8]) && isnan(series.values[15]));
    CU_ASSERT_STRING_EQUAL(series.names[0], "a");
    sluice_region_table_free(&series);
}

static void text_cells_are_kept_and_columns_found(void) {
    sluice_table table;
    ASSERT_OK(sluice_table_read(
        saved_as("design.csv",
                 "file,Age Group,age,x,x\n\"my\nfile.h5\",old,71.5,,1\n#2,young,20,,\n"),
        SLUICE_HEADER_YES, &table));
    CU_ASSERT_FATAL(table.rows == 2 && table.columns == 5);
    CU_ASSERT_STRING_EQUAL(table.cells[0], "my\nfile.h5");
    CU_ASSERT_STRING_EQUAL(table.cells[5], "#2");
    int64_t column = 0;
    ASSERT_OK(sluice_table_find(&table, "age_group", &column));
    CU_ASSERT_EQUAL(column, 1);
    ASSERT_FAILS(sluice_table_find(&table, "agee", &column), SLUICE_ERROR_INPUT,
                 "the nearest name is age");
    ASSERT_FAILS(sluice_table_find(&table, "x", &column), SLUICE_ERROR_INPUT, "4 and 5");
    sluice_table_free(&table);
    CU_ASSERT(sluice_is_table_name("a.1d") && !sluice_is_table_name("csv"));
}

typedef struct {
    sluice_new_file *file;
    sluice_table_writer *writer;
} new_table;

static new_table start_table(const char *path) {
    new_table table = {0};
    ASSERT_OK(sluice_new_file_create(path, true, &table.file));
    ASSERT_OK(sluice_table_writer_create(table.file, path, &table.writer));
    return table;
}

static void finish_table(new_table table) {
    ASSERT_OK(sluice_table_writer_finish(table.writer));
    ASSERT_OK(sluice_new_file_commit(table.file));
}

static void written_text_stays_text(void) {
    static const char *const texts[] = {"plain", "", "a,\"b\"", "=1+1", " @x", "-a", "-1", "a\nb"};
    new_table table = start_table("out.csv");
    for (size_t i = 0; i < COUNT(texts); i++)
        sluice_table_put_text(table.writer, texts[i]);
    sluice_table_put_integer(table.writer, INT64_MIN);
    sluice_table_put_f64(table.writer, NAN);
    ASSERT_OK(sluice_table_end_row(table.writer));
    finish_table(table);
    char written[128] = "";
    FILE *file = fopen("out.csv", "r");
    CU_ASSERT(fread(written, 1, sizeof written - 1, file) > 0);
    fclose(file);
    CU_ASSERT_STRING_EQUAL(written, "plain,\"\",\"a,\"\"b\"\"\",'=1+1,\"' @x\",'-a,-1,\"a\nb\","
                                    "-9223372036854775808,NaN\n");
}

static void written_numbers_come_back(void) {
    enum { FRAMES = 500 };
    double values[FRAMES];
    uint64_t state = 11;
    new_table table = start_table("out.tsv");
    for (int i = 0; i < FRAMES; i++) {
        values[i] = ldexp((double)random_below(&state, 1 << 30) / 7 - 1e7, i % 200 - 130);
        sluice_table_put_f64(table.writer, values[i]);
        sluice_table_put_f32(table.writer, (float)values[i]);
        ASSERT_OK(sluice_table_end_row(table.writer));
    }
    finish_table(table);
    sluice_region_table series;
    ASSERT_OK(sluice_region_table_read("out.tsv", SLUICE_HEADER_AUTO, &series));
    CU_ASSERT_FATAL(series.regions == 2 && series.frames == FRAMES);
    for (int i = 0; i < FRAMES; i++)
        CU_ASSERT(series.values[i] == values[i] &&
                  (float)series.values[FRAMES + i] == (float)values[i]);
    sluice_region_table_free(&series);
}

static sluice_status put_until(sluice_table_writer *writer, const void *data, int64_t first,
                               int64_t end) {
    for (int64_t item = first; item < end; item++) {
        if (item >= *(const int64_t *)data)
            return sluice_fail(SLUICE_ERROR_INPUT, "there is no item %d.", (int)item);
        sluice_table_put_integer(writer, item);
        SLUICE_TRY(sluice_table_end_row(writer));
    }
    return SLUICE_OK;
}

static void rows_fail_with_their_first_failure(void) {
    sluice_context *context = open_context("cpu", "threads", "3", NULL);
    new_table table = start_table("out.csv");
    ASSERT_FAILS(sluice_table_put_rows(table.writer, context, 100, put_until, &(int64_t){40}),
                 SLUICE_ERROR_INPUT, "there is no item 40.");
    finish_table(table);
    ASSERT_OK(sluice_context_destroy(context));
}

/* Seeded scraps of tables: each is refused, or is read as whole rows. */
static void any_text_is_read_or_refused(void) {
    static const char *const scraps[] = {"1", "2.5", "a",  "n/a", ",",  ",", ";", "\t",
                                         " ", "\n",  "\n", "\r",  "\"", "#", "0", "-"};
    uint64_t state = 3;
    for (int trial = 0; trial < 3000; trial++) {
        char text[128] = "", *end = text;
        for (int64_t i = random_below(&state, 24); i > 0; i--)
            end = stpcpy(end, scraps[random_below(&state, COUNT(scraps))]);
        sluice_table table;
        sluice_status status = sluice_table_read(saved_as("in.txt", text), trial % 3, &table);
        size_t length = 0;
        for (int64_t i = 0; i < table.rows * table.columns; i++)
            length += strlen(table.cells[i]);
        CU_ASSERT(status == SLUICE_ERROR_INPUT ||
                  (table.rows > 0 && table.columns > 0 && length <= strlen(text)));
        sluice_table_free(&table);
    }
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(every_way_of_saving_gives_the_same_values),
        TEST_CASE(what_is_wrong_or_unclear_is_named),
        TEST_CASE(times_are_left_out_and_an_empty_region_is_nan),
        TEST_CASE(text_cells_are_kept_and_columns_found),
        TEST_CASE(written_text_stays_text),
        TEST_CASE(written_numbers_come_back),
        TEST_CASE(rows_fail_with_their_first_failure),
        TEST_CASE(any_text_is_read_or_refused),
    };
    enter_temporary_folder();
    return RUN_TESTS(cases);
}
