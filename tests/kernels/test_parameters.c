/* A model's parameters by name. */
#include "harness.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { HALF_LIFE, SHIFT, REACH, SHAPE, ENTRY_COUNT };

static const char *const shapes[] = {"ball", "box", NULL};
static const sluice_parameter entries[ENTRY_COUNT] = {
    {"salt.half_life", "hours", 2, 0.25, INFINITY, SLUICE_FITTED, false, "", NULL},
    {"salt.shift", "", 0.5, -1e300, 1e300, SLUICE_FITTED, false, "", NULL},
    {"reach", "patches", 1, 0, 4, SLUICE_CHOSEN, true, "", NULL},
    {"shape", "", 0, 0, 1, SLUICE_CHOSEN, true, "", shapes}};
static const sluice_parameter_table table = {entries, ENTRY_COUNT};

static sluice_parameters *defaults(void) {
    sluice_parameters *made = NULL;
    ASSERT_OK(sluice_parameters_create(&table, &made));
    return made;
}

static double parsed(int index, const char *text) {
    sluice_parameters *parameters = defaults();
    ASSERT_OK(sluice_parameters_parse(parameters, entries[index].name, text));
    double value = sluice_parameters_values(parameters)[index];
    sluice_parameters_destroy(parameters);
    return value;
}

static void assert_refused(int index, const char *text, const char *words) {
    sluice_parameters *parameters = defaults();
    ASSERT_FAILS(sluice_parameters_parse(parameters, entries[index].name, text), SLUICE_ERROR_INPUT,
                 words);
    CU_ASSERT(strstr(sluice_last_error(), entries[index].name) != NULL);
    CU_ASSERT(sluice_parameters_values(parameters)[index] == entries[index].standard);
    sluice_parameters_destroy(parameters);
}

static void a_copy_goes_its_own_way(void) {
    sluice_parameters *first = defaults(), *copy = NULL;
    ASSERT_OK(sluice_parameters_set(first, "REACH", 3));
    ASSERT_OK(sluice_parameters_copy(first, &copy));
    ASSERT_OK(sluice_parameters_set(first, "reach", 4));
    sluice_parameters_destroy(first);
    CU_ASSERT(sluice_parameters_table(copy) == &table);
    const double *values = sluice_parameters_values(copy);
    CU_ASSERT(values[HALF_LIFE] == 2 && values[REACH] == 3 && values[SHAPE] == 0);
    sluice_parameters_destroy(copy);
}

static void text_becomes_its_value(void) {
    CU_ASSERT(parsed(HALF_LIFE, " 1.5e1 ") == 15);
    CU_ASSERT(parsed(HALF_LIFE, "0.25 Hours") == 0.25);
    CU_ASSERT(parsed(HALF_LIFE, "inf") == INFINITY);
    CU_ASSERT(parsed(REACH, "4.0") == 4);
    CU_ASSERT(parsed(SHAPE, "Box") == 1);
    CU_ASSERT(!signbit(parsed(SHIFT, "-0")));
}

static void a_refusal_gives_the_value_the_limits_and_the_unit(void) {
    assert_refused(HALF_LIFE, "0.2", "is '0.2'; give a number from 0.25 to inf, in hours");
    assert_refused(HALF_LIFE, "1,5", "point for decimals");
    assert_refused(HALF_LIFE, "30 min", "in hours, with nothing after");
    assert_refused(HALF_LIFE, "1e999", "'1e999'");
    assert_refused(HALF_LIFE, "nan", "'nan'");
    assert_refused(SHIFT, "", "''");
    assert_refused(SHIFT, "inf", "from -1e+300 to 1e+300");
    assert_refused(REACH, "1.5", "a whole number from 0 to 4");
    assert_refused(SHAPE, "1", "one of: ball, box");
    assert_refused(SHAPE, "boxes", "one of: ball, box");
}

static void numbers_are_checked_as_text_is(void) {
    sluice_parameters *parameters = defaults();
    ASSERT_FAILS(sluice_parameters_set(parameters, "reach", 4.1), SLUICE_ERROR_INPUT, "'4.1'");
    ASSERT_FAILS(sluice_parameters_set(parameters, "shape", 2), SLUICE_ERROR_INPUT, "ball, box");
    ASSERT_FAILS(sluice_parameters_set(parameters, "salt.shift", NAN), SLUICE_ERROR_INPUT, "nan");
    ASSERT_FAILS(sluice_parameters_set(parameters, NULL, 1), SLUICE_ERROR_INPUT, "NULL");
    ASSERT_FAILS(sluice_parameters_set(parameters, "slat.halflife", 1), SLUICE_ERROR_INPUT,
                 "'slat.halflife'; the nearest name is salt.half_life");
    sluice_parameters_destroy(parameters);
}

/* The value in a refusal is as short as it can be, and is the same number. */
static void numbers_in_messages_read_back_exactly(void) {
    sluice_parameters *parameters = defaults();
    uint64_t state = 1;
    for (int i = 0; i < 2000; i++) {
        double value = -ldexp((double)(random_below(&state, 1LL << 53) + 1),
                              (int)random_below(&state, 1800) - 1000);
        char text[64] = "";
        ASSERT_FAILS(sluice_parameters_set(parameters, "reach", value), SLUICE_ERROR_INPUT, "is '");
        sscanf(sluice_last_error(), "reach is '%63[^']", text);
        CU_ASSERT(parsed(SHIFT, text) == value);
    }
    sluice_parameters_destroy(parameters);
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(a_copy_goes_its_own_way),
        TEST_CASE(text_becomes_its_value),
        TEST_CASE(a_refusal_gives_the_value_the_limits_and_the_unit),
        TEST_CASE(numbers_are_checked_as_text_is),
        TEST_CASE(numbers_in_messages_read_back_exactly),
    };
    return RUN_TESTS(cases);
}
