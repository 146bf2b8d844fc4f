/* `sluice generate matrix`. */
#include "checks.h"
#include "matrices.h"

#include <math.h>
#include <stdlib.h>

enum { ROWS = 400, COLUMNS = 250, COUNT = ROWS * COLUMNS };

static matrix generate(const char *options) {
    enter_empty_folder();
    SUCCEED("sluice generate matrix --shape %d,%d -o a.h5 %s", ROWS, COLUMNS, options);
    return read_matrix("a.h5", "/A");
}

static int count_equal(const matrix *first, const char *options, bool transposed) {
    matrix second = generate(options);
    CU_ASSERT_EQUAL(second.rows, transposed ? COLUMNS : ROWS);
    int equal = 0;
    for (int i = 0; i < COUNT; i++)
        equal +=
            first->values[i] == second.values[transposed ? i % COLUMNS * ROWS + i / COLUMNS : i];
    free(second.values);
    return equal;
}

static void values_depend_on_the_seed_alone(void) {
    matrix first = generate("--seed 7");
    CU_ASSERT_EQUAL(read_integer_attribute("a.h5", "seed"), 7);
    CU_ASSERT_EQUAL(count_equal(&first, "--seed 7 --host-memory 512K --threads 1", false), COUNT);
    CU_ASSERT_EQUAL(count_equal(&first, "--seed 7 --devices sim", false), COUNT);
    CU_ASSERT_EQUAL(count_equal(&first, "--seed 7 --order fortran", true), COUNT);
    CU_ASSERT_EQUAL(count_equal(&first, "--seed 8", false), 0);
    free(first.values);
}

static void each_distribution_has_its_mean_square(void) {
    static const struct {
        const char *option;
        double mean_square;
    } expected[] = {{"", 1.0 / 3},
                    {"--distribution normal", 1},
                    {"--distribution integers", 60.0 / 9},
                    {"--distribution identity", 1.0 / ROWS}};
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++) {
        matrix values = generate(expected[i].option);
        double sum = 0;
        for (int j = 0; j < COUNT; j++)
            sum += values.values[j] * values.values[j];
        CU_ASSERT(fabs(sum / COUNT / expected[i].mean_square - 1) < 0.03);
        free(values.values);
    }
}

static void a_positive_definite_matrix_is_symmetric_and_dominant(void) {
    enum { ORDER = 530 };
    enter_empty_folder();
    ASSERT_REFUSED(2, "sluice generate matrix --shape 3,4 --distribution positive-definite -o a.h5",
                   "square");
    SUCCEED("sluice generate matrix --shape %d,%d --distribution positive-definite --host-memory "
            "512K -o a.h5",
            ORDER, ORDER);
    matrix a = read_matrix("a.h5", "/A");
    int wrong = 0;
    for (int i = 0; i < ORDER; i++) {
        double sum = 0;
        for (int j = 0; j < ORDER; j++) {
            wrong += a.values[i * ORDER + j] != a.values[j * ORDER + i];
            sum += i == j ? 0 : fabs(a.values[i * ORDER + j]);
        }
        wrong += a.values[i * ORDER + i] != ORDER || fabs(sum / ORDER - 0.5) > 0.1;
    }
    CU_ASSERT_EQUAL(wrong, 0);
    free(a.values);
}

static void takes_a_type_and_a_name(void) {
    enter_empty_folder();
    json_t *said = SUCCEED_AS_JSON(
        "sluice generate matrix --shape 3,5 --type f32 --name /model/W --seed 9 -o a.h5 --json");
    CU_ASSERT(has_fields(said, "{'seed': 9, 'distribution': 'uniform', 'bytes_written': 60}"));
    matrix written = read_matrix("a.h5", "/model/W");
    CU_ASSERT(written.rows == 3 && written.columns == 5 && written.element_bytes == 4);
    free(written.values);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(values_depend_on_the_seed_alone),
        TEST_CASE(each_distribution_has_its_mean_square),
        TEST_CASE(a_positive_definite_matrix_is_symmetric_and_dominant),
        TEST_CASE(takes_a_type_and_a_name),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
