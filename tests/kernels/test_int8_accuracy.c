/* Usage: test_int8_accuracy DEVICE
 * Products on INT8 units must be no less accurate than one untiled call of the device's own BLAS.
 * Each prints its share, and then its largest and RMS errors beside native's. */
#include "families.h"
#include "harness.h"
#include "true_product.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *devices;
static bool on_card;
static sluice_context *native, *untiled;

typedef struct {
    int64_t m, n, k;
} shape;

/* The product is A B'. */
typedef struct {
    dense a, b, tested, native;
} operands;

enum { A_BY_COLUMNS = 1, B_BY_COLUMNS = 2, C_BY_COLUMNS = 4, LAYOUTS = 8 };

static operands operands_of(shape size, int layout) {
    return (operands){dense_unset(size.m, size.k, !(layout & A_BY_COLUMNS)),
                      dense_unset(size.n, size.k, !(layout & B_BY_COLUMNS)),
                      dense_unset(size.m, size.n, !(layout & C_BY_COLUMNS)),
                      dense_unset(size.m, size.n, !(layout & C_BY_COLUMNS))};
}

static void operands_free(operands x) {
    free(x.a.data);
    free(x.b.data);
    free(x.tested.data);
    free(x.native.data);
}

static sluice_totals multiply(sluice_context *context, dense a, dense b, dense c) {
#pragma omp parallel for
    for (size_t at = 0; at < c.bytes / sizeof(double); at++)
        ((double *)c.data)[at] = NAN;
    sluice_context_reset_counters(context);
    ASSERT_OK(sluice_dgemm(context, c.by_rows ? SLUICE_ROW_MAJOR : SLUICE_COL_MAJOR,
                           a.by_rows == c.by_rows ? SLUICE_NO_TRANS : SLUICE_TRANS,
                           b.by_rows == c.by_rows ? SLUICE_TRANS : SLUICE_NO_TRANS, c.rows,
                           c.columns, a.columns, 1, (double *)a.data, a.leading, (double *)b.data,
                           b.leading, 0, (double *)c.data, c.leading));
    return sluice_context_totals(context);
}

static void invert(const family *kind, dense b, uint64_t seed) {
    int64_t k = b.columns, *pivots = malloc((size_t)k * sizeof *pivots);
    dense square = dense_unset(k, k, false);
    family_fill(kind, square, false, seed);
    FOR_ELEMENTS (i, j, b)
        *dense_f64(b, i, j) = i == j;
    ASSERT_OK(
        sluice_dgetrf(native, SLUICE_COL_MAJOR, k, k, (double *)square.data, k, pivots, NULL));
    ASSERT_OK(sluice_dgetrs(native, SLUICE_COL_MAJOR, SLUICE_NO_TRANS, k, b.rows,
                            (double *)square.data, k, pivots, (double *)b.data, k));
    free(square.data);
    free(pivots);
}

static void fill(const family *kind, operands *x) {
    const char *chosen = getenv("TEST_SEED"); /* for a search on other data */
    uint64_t seed = chosen ? strtoull(chosen, NULL, 10) : 0;
    family_fill(kind, x->a, false, seed);
    if (kind->traits & B_IS_A)
        x->b.data = x->a.data; /* no shape has more columns than rows */
    else if (kind->traits & B_INVERTS_A)
        invert(kind, x->b, seed);
    else
        family_fill(kind, x->b, true, seed);
}

static void check(sluice_context *context, const family *kind, operands x) {
    fill(kind, &x);
    sluice_totals one_call = multiply(native, x.a, x.b, x.native);
    CU_ASSERT(one_call.tasks == 1 && one_call.int8_flops == 0);
    sluice_totals totals = multiply(context, x.a, x.b, x.tested);
    double share = totals.int8_flops / totals.flops;
    comparison found = compare_products(x.a, x.b, x.tested, x.native);

    bool is_accurate =
        found.tested.largest <= found.native.largest && found.tested.rms <= found.native.rms &&
        found.astray == 0 &&
        (!(kind->traits & EXACT) || found.tested.largest + (double)found.different == 0);
    bool has_its_share = (bool[]){[ANY_SHARE] = share >= 0 && share <= 1,
                                  [ALL_OF_IT] = share == 1,
                                  [PART_OF_IT] = share > 0 && share < 1,
                                  [NONE_OF_IT] = share == 0}[kind->share];
    bool is_native_if_refused = share > 0 || context != untiled || found.different == 0;
    printf("\n    %-26s %5lld x %5lld x %6lld  share %.2f  largest %8.3g / %-8.3g  rms %8.3g / "
           "%-8.3g %s%s%s",
           kind->name, (long long)x.a.rows, (long long)x.b.rows, (long long)x.a.columns, share,
           found.tested.largest, found.native.largest, found.tested.rms, found.native.rms,
           is_accurate ? "" : "INACCURATE ", has_its_share ? "" : "WRONG SHARE ",
           is_native_if_refused ? "" : "NOT NATIVE'S ");
    CU_ASSERT(is_accurate && has_its_share && is_native_if_refused);
}

static void check_families(shape size, int needed_traits) {
    const int64_t longest_inverse = on_card ? 4096 : 1024;
    operands x = operands_of(size, 0);
    for (const family *kind = families; kind->name; kind++)
        if ((kind->traits & needed_traits) == needed_traits &&
            (!(kind->traits & B_INVERTS_A) || size.k <= longest_inverse))
            check(untiled, kind, x);
    operands_free(x);
}

static void check_one(sluice_context *context, const char *name, wanted_share share, shape size,
                      int layout) {
    family kind = *family_named(name);
    kind.share = share;
    operands x = operands_of(size, layout);
    check(context, &kind, x);
    operands_free(x);
}

static void short_sums_are_as_accurate_as_native(void) {
    check_families((shape){131, 97, 128}, 0);
}

static void square_products_are_as_accurate_as_native(void) {
    check_families(on_card ? (shape){4096, 4096, 4096} : (shape){200, 190, 384}, 0);
}

/* A library may cut such sums into parts, which makes them more accurate. */
static void long_sums_of_few_entries_are_as_accurate_as_native(void) {
    check_families(on_card ? (shape){128, 96, 32768} : (shape){40, 33, 4096}, 0);
    if (on_card)
        check_families((shape){1024, 512, 8192}, AT_LENGTH);
}

static void long_sums_of_many_entries_are_as_accurate_as_native(void) {
    check_families(on_card ? (shape){4096, 4096, 16384} : (shape){128, 128, 2048}, AT_LENGTH);
}

static void every_layout_is_as_accurate_as_native(void) {
    for (int layout = 0; layout < LAYOUTS; layout++) {
        check_one(untiled, "rows and columns scaled", ALL_OF_IT, (shape){75, 101, 333}, layout);
        check_one(untiled, "2^60 against zeros", NONE_OF_IT, (shape){75, 101, 333}, layout);
    }
}

/* All terms of an entry have the same residues, so their sums would pass 32 bits. */
static void sums_may_be_longer_than_int32_allows(void) {
    const shape size = {on_card ? 256 : 16, on_card ? 256 : 16, (1 << 18) + 5};
    const char *tiles[] = {"auto", "130944"}; /* the deepest panel that INT8 units take */
    for (int i = 0; i < 2; i++) {
        sluice_context *tiled = open_context(devices, "math", "int8", "tile", tiles[i], NULL);
        check_one(tiled, "constant integers", ALL_OF_IT, size, 0);
        ASSERT_OK(sluice_context_destroy(tiled));
    }
    check_one(untiled, "constant integers", ANY_SHARE, size, 0);
}

static void a_zero_has_no_exponent(void) {
    double a[] = {0x1p60, 1}, b[] = {0, 0x1p-60}, c = NAN;
    ASSERT_OK(sluice_dgemm(untiled, SLUICE_ROW_MAJOR, SLUICE_NO_TRANS, SLUICE_NO_TRANS, 1, 1, 2, 1,
                           a, 2, b, 1, 0, &c, 1));
    CU_ASSERT(c == 0x1p-60);
}

static void only_the_bad_blocks_run_natively(void) {
    sluice_context *tiled =
        open_context(devices, "math", "int8", "tile", on_card ? "2048" : "128", NULL);
    int64_t edge = sluice_context_settings(tiled)->tile;
    const char *names[] = {"one NaN", "one infinity", "2^60 against zeros",
                           "(2^60, 1) . (0, 2^-60)"};
    for (int i = 0; i < 4; i++)
        check_one(tiled, names[i], PART_OF_IT, (shape){3 * edge, 2 * edge, edge}, 0);
    ASSERT_OK(sluice_context_destroy(tiled));
}

static void cutting_the_sums_keeps_the_accuracy(void) {
    const char *names[] = {"p = 0", "p = 1", "positive", "integers of 17 bits"};
    const char *settings[][2] = {{"tile", on_card ? "2048" : "128"},
                                 {"device-memory", on_card ? "1G" : "4M"}};
    for (int s = 0; s < 2; s++) {
        sluice_context *tiled =
            open_context(devices, "math", "int8", settings[s][0], settings[s][1], NULL);
        for (int i = 0; i < 4; i++)
            check_one(tiled, names[i], ALL_OF_IT,
                      on_card ? (shape){4096, 4096, 8192} : (shape){200, 190, 1024}, 0);
        ASSERT_OK(sluice_context_destroy(tiled));
    }
}

static void auto_takes_only_large_products_on_a_card(void) {
    enum { LARGE = 24576 };
    const int64_t large_bytes = (int64_t)LARGE * LARGE * (int64_t)sizeof(double);
    sluice_context_trim(native);
    sluice_context_trim(untiled);
    sluice_context *automatic = open_context(devices, "math", "auto", NULL);
    check_one(automatic, "small integers", NONE_OF_IT, (shape){200, 190, 384}, 0);
    if (on_card && sluice_device_describe(automatic, 1).budget > 10 * large_bytes)
        check_one(automatic, "p = 0", ALL_OF_IT, (shape){LARGE, LARGE, LARGE}, 0);
    else
        printf("\n    no card has room for a large product ");
    ASSERT_OK(sluice_context_destroy(automatic));
}

int main(int argc, char **argv) {
    devices = devices_to_test(argc, argv);
    on_card = strstr(devices, "cuda");
    static const test_case cases[] = {
        TEST_CASE(short_sums_are_as_accurate_as_native),
        TEST_CASE(square_products_are_as_accurate_as_native),
        TEST_CASE(long_sums_of_few_entries_are_as_accurate_as_native),
        TEST_CASE(long_sums_of_many_entries_are_as_accurate_as_native),
        TEST_CASE(every_layout_is_as_accurate_as_native),
        TEST_CASE(sums_may_be_longer_than_int32_allows),
        TEST_CASE(a_zero_has_no_exponent),
        TEST_CASE(only_the_bad_blocks_run_natively),
        TEST_CASE(cutting_the_sums_keeps_the_accuracy),
        TEST_CASE(auto_takes_only_large_products_on_a_card)};
    sluice_settings settings = sluice_settings_default();
    settings.devices = devices;
    settings.tile = 1 << 30;
    settings.math = SLUICE_MATH_NATIVE;
    sluice_status status = sluice_context_create(&settings, &native);
    settings.math = SLUICE_MATH_INT8;
    if (status != SLUICE_OK || sluice_context_create(&settings, &untiled) != SLUICE_OK) {
        puts(sluice_last_error());
        return EXIT_FAILURE;
    }
    int outcome = RUN_TESTS(cases);
    sluice_context_destroy(native);
    sluice_context_destroy(untiled);
    return outcome;
}
