/* Quantities and users' text as the programs write them. */
#include "harness.h"
#include "text.h"
#include "units.h"

#include <string.h>

static void quantities_round_into_the_next_unit(void) {
    CU_ASSERT_STRING_EQUAL(format_bytes(1023).text, "1023 B");
    CU_ASSERT_STRING_EQUAL(format_bytes((1 << 20) - 1).text, "1.00 MiB");
    CU_ASSERT_STRING_EQUAL(format_bytes(INT64_MAX).text, "8.00 EiB");
    CU_ASSERT_STRING_EQUAL(format_rate(999.7e9, "FLOP").text, "1.00 TFLOP/s");
    CU_ASSERT_STRING_EQUAL(format_duration(0.0125).text, "12.5 ms");
    CU_ASSERT_STRING_EQUAL(format_duration(0.9999).text, "1.00 s");
    CU_ASSERT_STRING_EQUAL(format_duration(119.7).text, "2 min 00 s");
    CU_ASSERT_STRING_EQUAL(format_duration(7800).text, "2 h 10 min");
}

static const char *written_by(void (*write)(FILE *, const char *), const char *text) {
    static char written[256];
    FILE *stream = fmemopen(written, sizeof written, "w");
    write(stream, text);
    fclose(stream);
    return written;
}

static void only_printable_utf8_passes(void) {
    const char *printable = "\xc3\xa9 \xe8\x84\xb3 \xf0\x9f\xa7\xa0";
    CU_ASSERT_STRING_EQUAL(written_by(write_plain_text, printable), printable);
    /* An overlong form, a surrogate, a C1 control, and a character cut short. */
    CU_ASSERT_STRING_EQUAL(written_by(write_plain_text, "\xc0\xbc \xed\xa0\x80 \xc2\x9b \xe8\x84"),
                           "\\xc0\\xbc \\xed\\xa0\\x80 \\xc2\\x9b \\xe8\\x84");
    CU_ASSERT_STRING_EQUAL(written_by(write_plain_text, "a\nb"), "a\\x0ab");
    CU_ASSERT_STRING_EQUAL(written_by(write_plain_lines, "a\nb\r"), "a\nb\\x0d");
    CU_ASSERT_STRING_EQUAL(written_by(write_markup_text, "<'&\">"), "&#60;&#39;&#38;&#34;&#62;");
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(quantities_round_into_the_next_unit),
        TEST_CASE(only_printable_utf8_passes),
    };
    return RUN_TESTS(cases);
}
