/* Products from files to a file, under a host budget far below the operands' size.
 * Usage: test_datasets_gemm DEVICES */
#include "reading.h"

#include <stdlib.h>

static const char *devices;
static const int64_t host_budget = 8 * MIB;

/* C = 2 op(A) op(B) - 3 C_in, on integers small enough for f32 to be exact. */
enum { ALPHA = 2, BETA = -3 };

typedef struct {
    int64_t m, n, k;
    sluice_type type;
    sluice_order order;
    bool trans_a, trans_b, adds;
    fixture a, b, c_in; /* without shapes */
} file_product;

static bool is_stored_transposed(const file_product *wanted, bool transposed) {
    return transposed != (wanted->order == SLUICE_ORDER_FORTRAN);
}

static void write_operand(const char *name, fixture dataset, int64_t rows, int64_t columns,
                          bool transposed) {
    dataset.rank = 2;
    dataset.shape[transposed] = rows;
    dataset.shape[!transposed] = columns;
    file_write(name, &dataset);
}

static void write_operands(const file_product *wanted) {
    write_operand("a.h5", wanted->a, wanted->m, wanted->k,
                  is_stored_transposed(wanted, wanted->trans_a));
    write_operand("b.h5", wanted->b, wanted->k, wanted->n,
                  is_stored_transposed(wanted, wanted->trans_b));
    write_operand("c_in.h5", wanted->c_in, wanted->m, wanted->n,
                  is_stored_transposed(wanted, false));
}

/* Leaves c.h5 only if all went well. */
static sluice_status multiply(const file_product *wanted) {
    sluice_context *context = context_with(devices, host_budget);
    sluice_input_options options = {wanted->order};
    sluice_product product = {.trans_a = wanted->trans_a ? SLUICE_TRANS : SLUICE_NO_TRANS,
                              .trans_b = wanted->trans_b ? SLUICE_TRANS : SLUICE_NO_TRANS,
                              .alpha = ALPHA,
                              .beta = wanted->adds ? BETA : 0};
    ASSERT_OK(open_named(context, "a.h5", &options, wanted->type, &product.a));
    ASSERT_OK(open_named(context, "b.h5", &options, wanted->type, &product.b));
    if (wanted->adds)
        ASSERT_OK(open_named(context, "c_in.h5", &options, wanted->type, &product.c_in));
    sluice_output *output = NULL;
    remove("c.h5");
    ASSERT_OK(sluice_output_create("c.h5", &(sluice_output_options){wanted->order}, &output));
    ASSERT_OK(sluice_output_add(output, context, "/x",
                                &(sluice_extent){wanted->type, 2, {wanted->m, wanted->n}},
                                &product.c));
    sluice_status status = sluice_gemm(context, &product);
    CU_ASSERT(sluice_context_totals(context).peak_host_bytes <= host_budget);
    sluice_array *arrays[] = {product.a, product.b, product.c_in, product.c};
    for (size_t i = 0; i < COUNT(arrays); i++)
        CU_ASSERT(sluice_array_destroy(arrays[i]) == SLUICE_OK || status != SLUICE_OK);
    if (status == SLUICE_OK)
        status = sluice_output_commit(output);
    else
        sluice_output_abandon(output);
    ASSERT_OK(sluice_context_destroy(context));
    return status;
}

/* y += factor M x, for the matrix M of `rows` x `columns` in a file. */
static void add_product(double *y, double factor, const char *name, int64_t rows, int64_t columns,
                        bool transposed, const double *x) {
    double *values = reference_values(name, "/x");
    for (int64_t i = 0; i < rows; i++)
        for (int64_t j = 0; j < columns; j++)
            y[i] += factor * values[transposed ? j * rows + i : i * columns + j] * x[j];
    free(values);
}

/* Both sides times a random vector of integers, which is exact in f64. */
static void assert_exact(const file_product *wanted) {
    write_operands(wanted);
    ASSERT_OK(multiply(wanted));
    int64_t m = wanted->m, n = wanted->n, k = wanted->k, wrong_rows = 0;
    double *x = calloc(n + k + m, sizeof *x), *bx = x + n, *defect = bx + k;
    uint64_t state = 11;
    for (int64_t j = 0; j < n; j++)
        x[j] = 1 + (double)random_below(&state, 1000);
    add_product(bx, 1, "b.h5", k, n, is_stored_transposed(wanted, wanted->trans_b), x);
    add_product(defect, ALPHA, "a.h5", m, k, is_stored_transposed(wanted, wanted->trans_a), bx);
    if (wanted->adds)
        add_product(defect, BETA, "c_in.h5", m, n, is_stored_transposed(wanted, false), x);
    add_product(defect, -1, "c.h5", m, n, is_stored_transposed(wanted, false), x);
    for (int64_t i = 0; i < m; i++)
        wrong_rows += defect[i] != 0;
    CU_ASSERT_EQUAL(wrong_rows, 0);
    free(x);
}

static void contiguous_operands_of_five_budgets(void) {
    assert_exact(&(file_product){1201, 1103, 1099, SLUICE_F64, .adds = true});
}

static void every_transpose_in_both_orders(void) {
    for (int i = 0; i < 8; i++)
        assert_exact(&(file_product){613, 547, 431, SLUICE_F64,
                                     i & 4 ? SLUICE_ORDER_FORTRAN : SLUICE_ORDER_C, i & 1, i & 2,
                                     .adds = i % 3 == 0});
}

static void compressed_and_converted_operands(void) {
    assert_exact(
        &(file_product){1201, 1103, 701, SLUICE_F32, .trans_b = true, .adds = true,
                        .a = {.type = H5T_STD_I16BE, .chunk = {100, 128}, .filters = "sd"},
                        .b = {.type = H5T_IEEE_F32LE, .chunk = {64, 600}},
                        .c_in = {.type = H5T_STD_I32LE, .chunk = {90, 70}, .filters = "o"}});
}

static void skinny_and_empty_products(void) {
    assert_exact(&(file_product){3, 5, 200003, SLUICE_F64});
    assert_exact(&(file_product){200003, 1, 7, SLUICE_F64, .adds = true});
    assert_exact(&(file_product){40, 50, 0, SLUICE_F64, .adds = true});
}

static void corrupt_operand_leaves_no_output(void) {
    file_product wanted = {900, 800, 700, SLUICE_F64, .b = {.chunk = {100, 100}, .filters = "d"}};
    write_operands(&wanted);
    write_bytes("b.h5", file_size("b.h5") - 100, "not what was written", 20);
    ASSERT_FAILS(multiply(&wanted), SLUICE_ERROR_INPUT, "b.h5:/x is corrupt");
    CU_ASSERT_EQUAL(count_files("c.h5*"), 0);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(contiguous_operands_of_five_budgets), TEST_CASE(every_transpose_in_both_orders),
        TEST_CASE(compressed_and_converted_operands),   TEST_CASE(skinny_and_empty_products),
        TEST_CASE(corrupt_operand_leaves_no_output),
    };
    devices = argc > 1 ? argv[1] : "cpu";
    require_devices(devices);
    enter_temporary_folder();
    return RUN_TESTS(cases);
}
