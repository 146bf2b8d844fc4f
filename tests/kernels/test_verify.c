/* Usage: test_verify DEVICES
 * Checked products raise no alarm on hard data, and put right the bits that a sim flips. With a
 * card, the hard data also come at length. */
#include "families.h"
#include "forms.h"
#include "harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { A, B, C };
enum { BLOCKS = 4, PANELS = 3 }; /* of a usual product, in tiles of 70 */

static const char *devices;

/* C = alpha A B' + beta C */
typedef struct {
    sluice_blas_call call;
    dense x[3];
} product;

static product product_of(sluice_type type, int64_t m, int64_t n, int64_t k, double beta,
                          uint64_t seed) {
    bool by_rows = seed % 2;
    return (product){{.routine = SLUICE_GEMM,
                      .type = type,
                      .layout = by_rows ? SLUICE_ROW_MAJOR : SLUICE_COL_MAJOR,
                      .trans_a = SLUICE_NO_TRANS,
                      .trans_b = SLUICE_TRANS,
                      .m = m,
                      .n = n,
                      .k = k,
                      .alpha = {1, 0},
                      .beta = {beta, 0}},
                     {dense_random(type, m, k, by_rows, 0, &seed),
                      dense_random(type, n, k, by_rows, 1, &seed),
                      dense_random(type, m, n, by_rows, 2, &seed)}};
}

static void product_free(product p) {
    for (int i = A; i <= C; i++)
        free(p.x[i].data);
}

static sluice_status multiply(sluice_context *context, const product *p) {
    sluice_context_reset_counters(context);
    return call_in_form(context, BY_NAME, p->call, p->x, PAGEABLE);
}

static bool is_f32(sluice_type type) {
    return type == SLUICE_F32 || type == SLUICE_C64;
}

/* Exponents that probe the range of f64 are brought to that of f32. */
static void fill_factors(product *p, const family *kind) {
    double parameter = kind->parameter;
    if (is_f32(p->call.type) && fabs(parameter) >= 600 && fabs(parameter) < 1100)
        parameter = trunc(parameter / 8);
    for (int side = A; side <= B; side++) {
        dense x = p->x[side];
        FOR_ELEMENTS (i, l, x) {
            element e = {side == B, i, x.rows, l, x.columns, 1};
            double real = kind->value(e, parameter);
            e.seed++;
            dense_set(x, i, l,
                      CMPLX(real, has_imaginary_part(x.type) ? kind->value(e, parameter) : 0));
        }
    }
}

/* Gives the share of the work that ran on INT8 units. */
static double try_families(sluice_context *context, sluice_type type, int64_t m, int64_t n,
                           int64_t k) {
    static const sluice_scalar alphas[] = {{1, 0}, {-0.3, 1.7}, {1e-6, 0}, {3e5, -1}, {1, 0}};
    double flops = 0;
    double int8_flops = 0;
    for (const family *kind = families; kind->name; kind++) {
        int64_t index = kind - families + type;
        product p = product_of(type, m, n, k, index % 3 ? 0 : -1.5, (uint64_t)index);
        p.call.alpha = alphas[index % 5];
        fill_factors(&p, kind);
        sluice_status status = multiply(context, &p);
        sluice_totals totals = sluice_context_totals(context);
        if (status != SLUICE_OK || totals.corrections > 0)
            printf("\nan alarm on \"%s\" in type %d, with k = %lld: %s", kind->name, type,
                   (long long)k, status == SLUICE_OK ? "corrected" : sluice_last_error());
        CU_ASSERT(status == SLUICE_OK && totals.checks > 0 && totals.corrections == 0);
        flops += totals.flops;
        int8_flops += totals.int8_flops;
        product_free(p);
    }
    return int8_flops / flops;
}

static bool is_at_length(void) {
    return strcmp(devices, "cuda:0") == 0 || getenv("TEST_AT_LENGTH");
}

static void hard_data_raise_no_alarm(void) {
    sluice_context *tiled = open_context(devices, "verify", "1", "tile", "70", NULL);
    sluice_context *whole = open_context(devices, "verify", "1", "math", "native", NULL);
    for (sluice_type type = SLUICE_F32; type <= SLUICE_C128; type++) {
        try_families(tiled, type, 75, 33, 150);
        try_families(whole, type, 2, 1, 3000);
        if (is_at_length())
            try_families(whole, type, 97, 65, 4000);
    }
    ASSERT_OK(sluice_context_destroy(tiled));
    ASSERT_OK(sluice_context_destroy(whole));
}

static void int8_products_raise_no_alarm(void) {
    sluice_context *context = open_context(devices, "verify", "1", "math", "int8", NULL);
    CU_ASSERT(try_families(context, SLUICE_F64, 33, 40, 128) > 0.3);
    if (is_at_length())
        CU_ASSERT(try_families(context, SLUICE_F64, 97, 65, 4000) > 0.3);
    ASSERT_OK(sluice_context_destroy(context));
}

static product usual_product(sluice_type type, double beta, uint64_t seed) {
    return product_of(type, 110, 105, 210, beta, seed);
}

static dense by_plain_loops(const product *p) {
    dense b = dense_op(p->x[B], SLUICE_TRANS);
    dense sum = dense_product(p->x[A], b);
    FOR_ELEMENTS (i, j, sum)
        dense_set(sum, i, j, dense_get(sum, i, j) + p->call.beta.re * dense_get(p->x[C], i, j));
    free(b.data);
    return sum;
}

typedef struct {
    sluice_status status;
    sluice_totals totals;
    double error; /* the largest of the finite entries that are wanted; those are about 5 */
} outcome;

/* Leaves the product as it was. */
static outcome struck(sluice_context *context, product p, dense wanted, sluice_sim_behaviour how) {
    configure_sims(context, how);
    const dense result = dense_clone(p.x[C]);
    p.x[C] = result;
    outcome seen = {.status = multiply(context, &p)};
    seen.totals = sluice_context_totals(context);
    FOR_ELEMENTS (i, j, wanted) {
        double error = cabs(dense_get(result, i, j) - dense_get(wanted, i, j));
        if (isfinite(cabs(dense_get(wanted, i, j))))
            seen.error = fmax(seen.error, isnan(error) ? INFINITY : error);
    }
    free(result.data);
    return seen;
}

static sluice_sim_behaviour flipping(const char *operations, int operand, int bit, int64_t after) {
    return (sluice_sim_behaviour){.seed = (uint64_t)(64 * after + bit),
                                  .max_delay_us = 20,
                                  .fault = SLUICE_SIM_FLIP_BIT,
                                  .fault_after = after,
                                  .flip = {operations, operand, bit, 1}};
}

static sluice_context *open_sim(const char *verify, const char *math, const char *budget) {
    return open_context("sim", "verify", verify, "tile", "70", "math", math, "device-memory",
                        budget, NULL);
}

static int top_of_exponent(sluice_type type) {
    return is_f32(type) ? 30 : 62;
}

static bool is_right(outcome seen, sluice_type type) {
    return seen.status == SLUICE_OK && seen.error < 1000 * epsilon_of(type);
}

/* The smaller budget holds too few panels for one check to span them all. */
static void a_flip_in_any_task_is_put_right(void) {
    sluice_context *unchecked = open_sim("0", "native", "auto");
    sluice_context *checked[] = {open_sim("1", "native", "auto"), open_sim("1", "native", "500K")};
    for (int variant = 0; variant < 8; variant++) {
        sluice_type type = (sluice_type)(variant / 2);
        product p = usual_product(type, variant % 2 ? -2 : 0, (uint64_t)variant % 3);
        dense wanted = by_plain_loops(&p);
        for (int task = 0; task < BLOCKS * PANELS; task++) {
            int bit = top_of_exponent(type) + (task % 2 ? (is_f32(type) ? 32 : 64) : 0);
            sluice_sim_behaviour how = flipping("?gemm", 0, bit, task);
            CU_ASSERT_FALSE(is_right(struck(unchecked, p, wanted, how), type));
            outcome seen = struck(checked[task / 2 % 2], p, wanted, how);
            CU_ASSERT(is_right(seen, type));
            CU_ASSERT(seen.totals.corrections == 1 && seen.totals.checks >= BLOCKS);
        }
        free(wanted.data);
        product_free(p);
    }
    ASSERT_OK(sluice_context_destroy(unchecked));
    for (int i = 0; i < 2; i++)
        ASSERT_OK(sluice_context_destroy(checked[i]));
}

static void flips_that_pass_are_small(void) {
    sluice_context *context = open_sim("1", "native", "auto");
    for (sluice_type type = SLUICE_F32; type <= SLUICE_F64; type++) {
        product p = usual_product(type, 1, 1);
        dense wanted = by_plain_loops(&p);
        int bits = top_of_exponent(type) + 2;
        int64_t corrected = 0;
        double largest = 0;
        for (int bit = 0; bit < bits; bit++) {
            outcome seen = struck(context, p, wanted, flipping("?gemm", 0, bit, bit % 12));
            ASSERT_OK(seen.status);
            corrected += seen.totals.corrections;
            largest = fmax(largest, seen.error);
        }
        printf("\n    %lld of %d bits corrected; the others leave at most %.2g ",
               (long long)corrected, bits, largest);
        CU_ASSERT(largest < (is_f32(type) ? 0.5 : 4e-8));
        free(wanted.data);
        product_free(p);
    }
    ASSERT_OK(sluice_context_destroy(context));
}

static void a_flip_in_an_int8_product_is_put_right(void) {
    sluice_context *context = open_context("sim", "verify", "1", "math", "int8", NULL);
    for (int beta = 0; beta < 2; beta++) {
        product p = usual_product(SLUICE_F64, beta, 2);
        dense wanted = by_plain_loops(&p);
        outcome seen = struck(context, p, wanted, flipping("guarded dgemm", 0, 50, 0));
        CU_ASSERT(is_right(seen, SLUICE_F64));
        CU_ASSERT(seen.totals.corrections == 1 && seen.totals.int8_flops > 0);
        free(wanted.data);
        product_free(p);
    }
    ASSERT_OK(sluice_context_destroy(context));
}

/* It hides only its own 32 rows, which are all NaN here. */
static void a_nan_leaves_the_other_rows_checked(void) {
    sluice_context *context = open_sim("1", "native", "auto");
    product p = usual_product(SLUICE_F64, 0, 3);
    for (int64_t row = 0; row < 32; row++)
        dense_set(p.x[A], row, row, NAN);
    dense wanted = by_plain_loops(&p);
    int64_t corrected = 0;
    for (int bit = 45; bit < 64; bit++) {
        outcome seen = struck(context, p, wanted, flipping("dgemm", 0, bit, 0));
        CU_ASSERT(is_right(seen, SLUICE_F64));
        corrected += seen.totals.corrections;
    }
    CU_ASSERT(corrected > 0);
    free(wanted.data);
    product_free(p);
    ASSERT_OK(sluice_context_destroy(context));
}

static void a_device_that_keeps_flipping_fails_the_call(void) {
    sluice_context *context = open_sim("1", "native", "auto");
    for (int beta = 0; beta < 2; beta++) {
        product p = usual_product(SLUICE_F64, beta, 4);
        dense wanted = by_plain_loops(&p);
        sluice_sim_behaviour how = flipping("*gemm*", 0, 55, 0);
        how.flip.tasks = INT64_MAX;
        ASSERT_FAILS(struck(context, p, wanted, how).status, SLUICE_ERROR_DEVICE,
                     "failed its check again");
        CU_ASSERT(is_right(struck(context, p, wanted, (sluice_sim_behaviour){0}), SLUICE_F64));
        free(wanted.data);
        product_free(p);
    }
    ASSERT_OK(sluice_context_destroy(context));
}

/* In what it expects, in a panel that it has summed, and in a verdict. */
static void a_flip_in_the_check_leaves_no_wrong_result(void) {
    static const struct {
        const char *operation;
        int operand;
    } targets[] = {{"verify: expect", 0}, {"verify: expect", 1}, {"verify: judge", 2}};
    sluice_context *context = open_sim("1", "native", "auto");
    product p = usual_product(SLUICE_F64, 1, 5);
    dense wanted = by_plain_loops(&p);
    for (int i = 0; i < 3 * BLOCKS; i++) {
        outcome seen =
            struck(context, p, wanted,
                   flipping(targets[i % 3].operation, targets[i % 3].operand, 54, i / 3));
        if (!is_right(seen, SLUICE_F64))
            ASSERT_FAILS(seen.status, SLUICE_ERROR_DEVICE, "failed its check again");
    }
    free(wanted.data);
    product_free(p);
    ASSERT_OK(sluice_context_destroy(context));
}

static void a_checked_product_outlives_a_device(void) {
    product p = usual_product(SLUICE_F64, 0, 6);
    dense wanted = by_plain_loops(&p);
    for (int64_t after = 0; after < 30; after++) {
        sluice_context *context = open_context("sim,cpu", "verify", "1", "tile", "35", NULL);
        outcome seen = struck(
            context, p, wanted,
            (sluice_sim_behaviour){.fault = SLUICE_SIM_LOSE_DEVICE, .fault_after = 3 * after});
        CU_ASSERT(is_right(seen, SLUICE_F64) && seen.totals.corrections == 0);
        sluice_context_destroy(context);
    }
    free(wanted.data);
    product_free(p);
}

int main(int argc, char **argv) {
    static const test_case anywhere[] = {TEST_CASE(hard_data_raise_no_alarm),
                                         TEST_CASE(int8_products_raise_no_alarm)};
    static const test_case on_sim[] = {TEST_CASE(a_flip_in_any_task_is_put_right),
                                       TEST_CASE(flips_that_pass_are_small),
                                       TEST_CASE(a_flip_in_an_int8_product_is_put_right),
                                       TEST_CASE(a_nan_leaves_the_other_rows_checked),
                                       TEST_CASE(a_device_that_keeps_flipping_fails_the_call),
                                       TEST_CASE(a_flip_in_the_check_leaves_no_wrong_result),
                                       TEST_CASE(a_checked_product_outlives_a_device)};
    devices = devices_to_test(argc, argv);
    return RUN_TESTS(anywhere) | (strcmp(devices, "sim") == 0 ? RUN_TESTS(on_sim) : 0);
}
