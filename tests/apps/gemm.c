/* `sluice gemm` against a triple loop. The inputs are small integers, so results are exact. */
#include "checks.h"
#include "matrices.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    bool trans_a, trans_b;
    double alpha, beta; /* beta is 0 where there is no addend.h5 */
    bool fortran;       /* every file then holds its matrix transposed */
    size_t element_bytes;
} expectation;

static const expectation plain = {.alpha = 1, .element_bytes = 8};

static double element(const matrix *of, bool transposed, int64_t row, int64_t column) {
    return transposed ? of->values[column * of->columns + row]
                      : of->values[row * of->columns + column];
}

static int64_t rows_of(const matrix *of, bool transposed) {
    return transposed ? of->columns : of->rows;
}

/* Whether c.h5 holds what a.h5, b.h5 and addend.h5 should give. */
static bool result_is(expectation wanted) {
    bool flip_a = wanted.trans_a != wanted.fortran, flip_b = wanted.trans_b != wanted.fortran;
    matrix a = read_matrix("a.h5", "/M"), b = read_matrix("b.h5", "/M");
    matrix c = read_matrix("c.h5", "/C");
    matrix addend = wanted.beta ? read_matrix("addend.h5", "/M") : (matrix){0};
    int64_t rows = rows_of(&a, flip_a), columns = rows_of(&b, !flip_b);
    bool right = rows_of(&c, wanted.fortran) == rows && rows_of(&c, !wanted.fortran) == columns &&
                 c.element_bytes == wanted.element_bytes;
    for (int64_t i = 0; right && i < rows; i++)
        for (int64_t j = 0; j < columns; j++) {
            double sum = 0;
            for (int64_t k = 0; k < rows_of(&b, flip_b); k++)
                sum += element(&a, flip_a, i, k) * element(&b, flip_b, k, j);
            sum *= wanted.alpha;
            if (addend.values)
                sum += wanted.beta * element(&addend, wanted.fortran, i, j);
            right &= element(&c, wanted.fortran, i, j) == sum;
        }
    free(a.values);
    free(b.values);
    free(c.values);
    free(addend.values);
    return right;
}

static void write_operands(int64_t rows, int64_t columns, int64_t depth) {
    enter_empty_folder();
    WRITE_MATRIX("a.h5", rows, depth);
    WRITE_MATRIX("b.h5", depth, columns);
    WRITE_MATRIX("addend.h5", rows, columns);
}

static void multiplies_odd_skinny_and_empty_shapes(void) {
    static const int64_t shapes[][3] = {{1, 1, 1},   {5, 2, 1}, {131, 67, 259}, {1, 3000, 7},
                                        {3, 1, 999}, {4, 5, 0}, {0, 5, 3}};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        write_operands(shapes[i][0], shapes[i][1], shapes[i][2]);
        SUCCEED("sluice gemm a.h5 b.h5:/M -o c.h5 --report r.html");
        CU_ASSERT(result_is(plain));
    }
}

static void takes_every_transpose_in_either_order(void) {
    for (int bits = 0; bits < 8; bits++) {
        expectation wanted = {bits & 1, bits & 2, 1, 1, bits & 4, 8};
        bool flip_a = wanted.trans_a != wanted.fortran, flip_b = wanted.trans_b != wanted.fortran;
        enter_empty_folder();
        WRITE_MATRIX("a.h5", flip_a ? 45 : 70, flip_a ? 70 : 45);
        WRITE_MATRIX("b.h5", flip_b ? 33 : 45, flip_b ? 45 : 33);
        WRITE_MATRIX("addend.h5", wanted.fortran ? 33 : 70, wanted.fortran ? 70 : 33);
        SUCCEED("sluice gemm a.h5 b.h5 --c addend.h5 -o c.h5 --tile 32 %s %s --order %s",
                wanted.trans_a ? "--trans-a" : "", wanted.trans_b ? "--trans-b" : "",
                wanted.fortran ? "fortran" : "c");
        CU_ASSERT(result_is(wanted));
    }
}

static void scales_and_leaves_its_inputs_alone(void) {
    write_operands(90, 50, 40);
    remember_folder();
    SUCCEED("sluice gemm a.h5 b.h5 --c addend.h5 --alpha -0.5 --beta 3 --tile 32 -o c.h5");
    CU_ASSERT(result_is((expectation){.alpha = -0.5, .beta = 3, .element_bytes = 8}));
    SUCCEED("sluice gemm a.h5 b.h5 --c addend.h5 --alpha 0 -o c.h5 --force");
    CU_ASSERT(result_is((expectation){.beta = 1, .element_bytes = 8}));
    SUCCEED("sluice gemm a.h5 b.h5 --c addend.h5 --beta 0 -o c.h5 --force");
    CU_ASSERT(result_is(plain));
    SUCCEED("rm c.h5");
    CU_ASSERT(folder_is_unchanged());
}

static void is_single_precision_only_if_every_input_is(void) {
    const expectation single = {.alpha = 1, .element_bytes = 4};
    enter_empty_folder();
    WRITE_MATRIX("a.h5", 60, 50, .type = H5T_IEEE_F32LE);
    WRITE_MATRIX("b.h5", 50, 40, .type = H5T_IEEE_F32BE);
    SUCCEED("sluice gemm a.h5 b.h5 -o c.h5");
    CU_ASSERT(result_is(single));
    SUCCEED("sluice gemm a.h5 b.h5 -o c.h5 --force --type f64");
    CU_ASSERT(result_is(plain));
    SUCCEED("rm b.h5");
    WRITE_MATRIX("b.h5", 50, 40, .type = H5T_STD_I16BE, .chunk = 16);
    SUCCEED("sluice gemm a.h5 b.h5 -o c.h5 --force");
    CU_ASSERT(result_is(plain));
    SUCCEED("sluice gemm a.h5 b.h5 -o c.h5 --force --type f32");
    CU_ASSERT(result_is(single));
}

static void is_right_under_any_settings(void) {
    static const char *const settings[] = {"--streams 0 --tile 100", "--streams 4 --movers 1",
                                           "--threads 1 --reproducible", "--host-memory 2M"};
    enter_empty_folder();
    WRITE_MATRIX("a.h5", 500, 300, .chunk = 48);
    WRITE_MATRIX("b.h5", 300, 450);
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        SUCCEED("sluice gemm a.h5 b.h5 -o c.h5 --force %s", settings[i]);
        CU_ASSERT(result_is(plain));
    }
}

static void math_is_chosen_and_its_share_reported(void) {
    write_operands(70, 60, 512);
    const char *command = "SLUICE_MATH=int8 sluice gemm a.h5 b.h5 -o c.h5 --force";
    CU_ASSERT_EQUAL(real_field(SUCCEED_AS_JSON("%s --json --math Native", command), "int8_share"),
                    0);
    CU_ASSERT(result_is(plain));
    CU_ASSERT_EQUAL(real_field(SUCCEED_AS_JSON("%s --json", command), "int8_share"), 1);
    CU_ASSERT(result_is(plain));
    ASSERT_HAS(SUCCEED("%s --type f32", command), "INT8 share", " 0.0% of the arithmetic");
    ASSERT_REFUSED(2, "sluice gemm a.h5 b.h5 -o d.h5 --math fast", "'fast'",
                   "native, auto or int8");
}

static void verified_blocks_are_counted(void) {
    write_operands(70, 60, 50);
    const char *command = "sluice gemm a.h5 b.h5 -o c.h5 --force --verify --tile 40";
    json_t *said = SUCCEED_AS_JSON("%s --devices sim,cpu --json", command);
    CU_ASSERT(result_is(plain));
    CU_ASSERT_EQUAL(json_integer_value(json_object_get(said, "blocks_checked")), 4);
    ASSERT_HAS(SUCCEED("%s", command), "4 checked, 0 corrected");
}

static void reproducible_runs_give_the_same_file(void) {
    enter_empty_folder();
    SUCCEED("sluice generate matrix --shape 300,300 --distribution normal -o a.h5");
    SUCCEED("sluice gemm a.h5 a.h5 --reproducible --tile 64 -o c.h5 && mv c.h5 first.h5");
    SUCCEED("sluice gemm a.h5 a.h5 --reproducible --tile 64 -o c.h5 && cmp c.h5 first.h5");
}

static void output_records_how_it_was_made(void) {
    write_operands(3, 4, 5);
    SUCCEED("sluice gemm a.h5 -o \"it's here.h5\" b.h5 --alpha=2");
    const char *file = "it's here.h5";
    CU_ASSERT_STRING_EQUAL(read_text_attribute(file, "command"),
                           "sluice gemm a.h5 -o 'it'\\''s here.h5' b.h5 --alpha=2");
    CU_ASSERT_STRING_EQUAL(read_text_attribute(file, "sluice_version"), sluice_version());
    CU_ASSERT_EQUAL(read_integer_attribute(file, "format_version"), 1);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(multiplies_odd_skinny_and_empty_shapes),
        TEST_CASE(takes_every_transpose_in_either_order),
        TEST_CASE(scales_and_leaves_its_inputs_alone),
        TEST_CASE(is_single_precision_only_if_every_input_is),
        TEST_CASE(is_right_under_any_settings),
        TEST_CASE(math_is_chosen_and_its_share_reported),
        TEST_CASE(verified_blocks_are_counted),
        TEST_CASE(reproducible_runs_give_the_same_file),
        TEST_CASE(output_records_how_it_was_made),
    };
    shell_set_up(argc, argv);
    return RUN_TESTS(cases);
}
