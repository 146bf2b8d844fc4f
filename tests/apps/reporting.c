/* What a run says about itself: the summary, --json, --report and --trace. */
#include "checks.h"
#include "matrices.h"

#include <string.h>

enum { EDGE = 256, MATRIX_BYTES = EDGE * EDGE * 8 };

#define SQUARE "sluice gemm a.h5 b.h5 --tile 64 -o c.h5"

static void write_operands(void) {
    enter_empty_folder();
    WRITE_MATRIX("a.h5", EDGE, EDGE);
    WRITE_MATRIX("b.h5", EDGE, EDGE);
}

/* The first of the list, to which a run can be kept so that it is sure to get work. */
static const char *first_device(void) {
    static char name[32];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(tested_devices(), ","), tested_devices());
    return name;
}

static bool first_device_is_card(void) {
    return strcmp(first_device(), "cpu") != 0;
}

static void summary_names_each_matrix_and_its_shape(void) {
    enter_empty_folder();
    WRITE_MATRIX("a.h5", 30, 20, .type = H5T_STD_I16BE);
    WRITE_MATRIX("b.h5", 10, 20, .path = "/weights");
    ASSERT_HAS(SUCCEED("sluice gemm a.h5 b.h5 --trans-b --alpha 2 -o c.h5"),
               "a.h5:/M, 30 x 20, i16 big-endian", "b.h5:/weights, 10 x 20, f64", "2 A B^T",
               "c.h5:/C, 30 x 10, f64", first_device(), "FLOP/s");
}

static void json_has_a_count_for_each_listed_device(void) {
    write_operands();
    json_t *said = SUCCEED_AS_JSON(SQUARE " --json");
    CU_ASSERT(json_real_value(json_object_get(said, "seconds")) > 0);
    CU_ASSERT(has_fields(said, "{'cpu_reason': null, 'lost_devices': [], 'flops': 33554432.0, "
                               "'results': [{'file': "
                               "'c.h5', 'dataset': '/C', 'shape': [256, 256], 'type': 'f64'}]}"));
    json_t *tasks = json_object_get(said, "tasks");
    size_t listed = 1;
    for (const char *letter = tested_devices(); *letter; letter++)
        listed += *letter == ',';
    CU_ASSERT_EQUAL(json_object_size(tasks), listed);
    int64_t total = 0;
    for (void *at = json_object_iter(tasks); at; at = json_object_iter_next(tasks, at))
        total += json_integer_value(json_object_iter_value(at));
    CU_ASSERT(total >= 16);
    CU_ASSERT(integer_field(said, "bytes_read") >= 2L * MATRIX_BYTES);
    CU_ASSERT_EQUAL(integer_field(said, "bytes_written"), MATRIX_BYTES);
}

static void json_counts_what_crosses_the_link(void) {
    write_operands();
    json_t *said =
        SUCCEED_AS_JSON(SQUARE " --json --device-memory 256M --devices %s", first_device());
    if (!first_device_is_card()) {
        CU_ASSERT(has_fields(
            said, "{'bytes_to_device': 0, 'bytes_from_device': 0, 'peak_device_bytes': 0}"));
        return;
    }
    CU_ASSERT(integer_field(said, "bytes_to_device") >= 2L * MATRIX_BYTES);
    CU_ASSERT_EQUAL(integer_field(said, "bytes_from_device"), MATRIX_BYTES);
    CU_ASSERT(integer_field(said, "peak_device_bytes") > 0);
    CU_ASSERT(integer_field(said, "peak_device_bytes") <= 256 << 20);
}

static void options_override_variables(void) {
    write_operands();
    json_t *said = SUCCEED_AS_JSON("SLUICE_TILE=128 sluice gemm a.h5 b.h5 -o c.h5 --json");
    CU_ASSERT(has_fields(json_object_get(said, "plan"), "{'block': [128, 128]}"));
    said = SUCCEED_AS_JSON("SLUICE_TILE=nonsense " SQUARE " --json --force");
    CU_ASSERT(has_fields(json_object_get(said, "plan"), "{'block': [64, 64]}"));
}

static void auto_without_a_card_says_why(void) {
    write_operands();
    const char *automatic = "CUDA_VISIBLE_DEVICES= " SQUARE " --devices auto --force";
    ASSERT_HAS(SUCCEED("%s", automatic), "CPU only");
    json_t *said = SUCCEED_AS_JSON("%s --json", automatic);
    CU_ASSERT(json_string_length(json_object_get(said, "cpu_reason")) > 0);
    CU_ASSERT(integer_field(json_object_get(said, "tasks"), "cpu") > 0);
}

static void report_stands_alone_and_shows_each_lane(void) {
    write_operands();
    SUCCEED(SQUARE " --report r.html --streams 2 --devices %s", first_device());
    SUCCEED("grep -q 'aria-label=.The result' r.html && grep -q '</html>' r.html");
    SUCCEED("! grep -E '<script|<link|src=|href=|url\\(|@import' r.html");
    const char *labels = SUCCEED("grep -o '>[^<]*</text>' r.html");
    ASSERT_HAS(labels, ">compute<", ">file read<", ">file write<", first_device());
    if (first_device_is_card())
        ASSERT_HAS(labels, " stream 0<", " stream 1<", " mover ");
}

static void trace_is_in_chrome_format(void) {
    write_operands();
    SUCCEED("SLUICE_TRACE=t.json " SQUARE);
    json_t *trace = json_load_file("t.json", 0, NULL);
    CU_ASSERT(json_array_size(json_object_get(trace, "traceEvents")) >= 16);
    json_decref(trace);
}

static void names_stay_text(void) {
    enter_empty_folder();
    WRITE_MATRIX("<b>\"\xc3\xa9\xff\033[2J&.h5", 4, 4, .path = "/<i>");
    const char *square = "sluice gemm ./*J*.h5 ./*J*.h5 -o '<u>.h5' --force";
    ASSERT_HAS(SUCCEED("%s --report r.html", square), "<b>\"\xc3\xa9\\xff\\x1b[2J&.h5:/<i>");
    SUCCEED("! grep -E '<[biu]>' r.html");
    ASSERT_HAS(SUCCEED("grep '<th>A<' r.html"),
               "&#60;b&#62;&#34;\xc3\xa9\\xff\\x1b[2J&#38;.h5:/&#60;i&#62;");
    json_t *input =
        json_array_get(json_object_get(SUCCEED_AS_JSON("%s --json", square), "inputs"), 0);
    CU_ASSERT_STRING_EQUAL(json_string_value(json_object_get(input, "file")),
                           "./<b>\"\xc3\xa9\\xff\033[2J&.h5");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(summary_names_each_matrix_and_its_shape),
        TEST_CASE(json_has_a_count_for_each_listed_device),
        TEST_CASE(json_counts_what_crosses_the_link),
        TEST_CASE(options_override_variables),
        TEST_CASE(auto_without_a_card_says_why),
        TEST_CASE(report_stands_alone_and_shows_each_lane),
        TEST_CASE(trace_is_in_chrome_format),
        TEST_CASE(names_stay_text),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
