/* Generated values follow their distribution, and depend on nothing but seed and place. */
#include "reading.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 701, COLUMNS = 1031, ELEMENTS = ROWS * COLUMNS };

/* Row-major, for the caller to free. */
static double *generated(sluice_type type, int64_t rows, int64_t columns,
                         sluice_distribution distribution, uint64_t seed) {
    void *memory = malloc(rows * columns * sizeof(double));
    sluice_array *array = NULL;
    ASSERT_OK(sluice_array_wrap(shared_context(), &(sluice_extent){type, 2, {rows, columns}},
                                memory, NULL, SLUICE_READ_WRITE, &array));
    ASSERT_OK(sluice_generate(shared_context(), array, distribution, seed));
    double *values = array_values(array, NULL);
    ASSERT_OK(sluice_array_destroy(array));
    free(memory);
    return values;
}

static void assert_words(const double *values, const uint32_t *words) {
    for (int i = 0; i < 4; i++)
        CU_ASSERT_EQUAL(values[i], ldexp(words[i] >> 7, -24) - 1);
}

/* The words are Random123's: the key is the seed, the counter (column / 4, 0, row, 0). */
static void the_stream_is_philox(void) {
    double *values = generated(SLUICE_F32, 3, 8, SLUICE_UNIFORM, 0);
    assert_words(values, (uint32_t[]){0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
    free(values);
    values = generated(SLUICE_F32, 3, 8, SLUICE_UNIFORM, 0x0123456789abcdef);
    assert_words(values + 20, (uint32_t[]){0xff630fe1, 0x6b049a7d, 0x3bc08ddb, 0x96d15ef7});
    free(values);
}

static void moments_are_those_of_the_distribution(void) {
    const struct {
        sluice_distribution distribution;
        double variance, fourth_moment, bound;
    } laws[] = {
        {SLUICE_UNIFORM, 1.0 / 3, 1.0 / 5, 1},
        {SLUICE_NORMAL, 1, 3, 7},
        {SLUICE_INTEGERS, 60.0 / 9, 708.0 / 9, 4},
    };
    for (size_t i = 0; i < 2 * COUNT(laws); i++) {
        double *values =
            generated(i % 2 ? SLUICE_F32 : SLUICE_F64, ROWS, COLUMNS, laws[i / 2].distribution, 5);
        double sum = 0, squares = 0, fourths = 0, neighbours = 0, largest = 0;
        for (int at = 0; at < ELEMENTS; at++) {
            double x = values[at];
            sum += x;
            squares += x * x;
            fourths += x * x * x * x;
            neighbours += x * (values[(at + 1) % ELEMENTS] + values[(at + COLUMNS) % ELEMENTS]);
            largest = fmax(largest, fabs(x));
        }
        double variance = laws[i / 2].variance, tolerance = 7 / sqrt(ELEMENTS);
        CU_ASSERT_DOUBLE_EQUAL(sum / ELEMENTS / sqrt(variance), 0, tolerance);
        CU_ASSERT_DOUBLE_EQUAL(squares / ELEMENTS / variance, 1, tolerance);
        CU_ASSERT_DOUBLE_EQUAL(fourths / ELEMENTS / laws[i / 2].fourth_moment, 1, 3 * tolerance);
        CU_ASSERT_DOUBLE_EQUAL(neighbours / ELEMENTS / variance, 0, tolerance);
        CU_ASSERT(largest <= laws[i / 2].bound);
        free(values);
    }
}

static void identity(void) {
    double *values = generated(SLUICE_F64, 3, 5, SLUICE_IDENTITY, 0);
    for (int i = 0; i < 15; i++)
        CU_ASSERT_EQUAL(values[i], i / 5 == i % 5);
    free(values);
}

/* A small budget cuts the file into tiles, whose edges fall inside Philox's groups of four. */
static void files_in_either_order_equal_memory(void) {
    double *expected = generated(SLUICE_F64, ROWS, COLUMNS, SLUICE_NORMAL, 9);
    sluice_context *context = context_with("cpu", 4 * MIB);
    for (sluice_order order = SLUICE_ORDER_C; order <= SLUICE_ORDER_FORTRAN; order++) {
        sluice_output *output = NULL;
        sluice_array *array = NULL;
        ASSERT_OK(sluice_output_create("a.h5", &(sluice_output_options){order, true}, &output));
        ASSERT_OK(sluice_output_add(output, context, "/x",
                                    &(sluice_extent){SLUICE_F64, 2, {ROWS, COLUMNS}}, &array));
        ASSERT_OK(sluice_generate(context, array, SLUICE_NORMAL, 9));
        ASSERT_OK(sluice_array_destroy(array));
        ASSERT_OK(sluice_output_commit(output));
        assert_values("a.h5", &(sluice_input_options){order}, expected, ELEMENTS);
    }
    CU_ASSERT(sluice_context_totals(context).tasks > 4);
    ASSERT_OK(sluice_context_destroy(context));
    free(expected);
}

static void only_matrices_of_floats(void) {
    sluice_array *array = NULL;
    ASSERT_OK(
        sluice_array_scratch(shared_context(), &(sluice_extent){SLUICE_I32, 2, {2, 2}}, &array));
    ASSERT_FAILS(sluice_generate(shared_context(), array, SLUICE_UNIFORM, 0), SLUICE_ERROR_INPUT,
                 "f32 or f64");
    ASSERT_OK(sluice_array_destroy(array));
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(the_stream_is_philox),
        TEST_CASE(moments_are_those_of_the_distribution),
        TEST_CASE(identity),
        TEST_CASE(files_in_either_order_equal_memory),
        TEST_CASE(only_matrices_of_floats),
    };
    enter_temporary_folder();
    return RUN_TESTS(cases);
}
