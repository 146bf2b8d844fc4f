/* Usage: test_calls DEVICES
 * What calls do besides their arithmetic: the bytes they move, the memory they take, their errors.
 */
#include "dense.h"
#include "harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static const char *devices;
static const sluice_scalar zero = {0, 0}, one = {1, 0};

static bool has_one_card(sluice_context *context) {
    return sluice_device_count(context) == 2;
}

static int64_t bytes_of(dense x) {
    return x.rows * x.columns * sluice_type_size(x.type);
}

static void run_chain(const char *tile, const char *budget) {
    enum { N = 200, LINKS = 10 };
    sluice_context *context = open_context(devices, "tile", tile, "device-memory", budget, NULL);
    uint64_t seed = 1;
    dense a = dense_random(SLUICE_F64, N, N, true, 0, &seed);
    dense x = dense_random(SLUICE_F64, N, N, false, 0, &seed);
    dense expected = dense_op(x, SLUICE_NO_TRANS);
    sluice_array *factor = dense_wrap(context, a);
    sluice_array *ends[2] = {dense_wrap(context, x)};
    ASSERT_OK(sluice_array_scratch(context, sluice_array_extent(factor), &ends[1]));
    sluice_sequence *sequence = NULL;
    ASSERT_OK(sluice_sequence_create(context, &sequence));
    for (int i = 0; i < LINKS; i++) {
        sluice_transpose trans = i % 3 ? SLUICE_NO_TRANS : SLUICE_TRANS;
        sluice_gemm_async(sequence, SLUICE_NO_TRANS, trans, one, factor, ends[i % 2], zero,
                          ends[(i + 1) % 2]);
        dense before = dense_turned(expected, trans);
        expected = dense_product(a, before);
        free(before.data);
    }
    ASSERT_OK(sluice_sequence_wait(sequence));
    CU_ASSERT(!has_one_card(context) || sluice_context_totals(context).bytes_from_device == 0);
    sluice_flush(sequence, ends[0], NULL);
    ASSERT_OK(sluice_sequence_destroy(sequence));
    CU_ASSERT(dense_distance(x, expected) < 1e-12 * dense_norm(expected));
    sluice_totals totals = sluice_context_totals(context);
    if (has_one_card(context)) {
        CU_ASSERT_EQUAL(totals.bytes_to_device, bytes_of(a) + bytes_of(x));
        CU_ASSERT_EQUAL(totals.bytes_from_device, bytes_of(x));
    }
    ASSERT_OK(sluice_array_destroy(factor));
    ASSERT_OK(sluice_array_destroy(ends[0]));
    ASSERT_OK(sluice_array_destroy(ends[1]));
    ASSERT_OK(sluice_context_destroy(context));
    free(a.data);
    free(x.data);
    free(expected.data);
}

static void a_chain_sends_each_input_once_and_fetches_only_the_result(void) {
    run_chain("auto", "auto");
    run_chain("48", "auto");
    run_chain("auto", "1100K"); /* an eighth more than its arrays */
}

/* The normal equations: G = A'A, then G X = A'B, for a B that is A times known numbers. */
static void different_routines_chain_on_the_card_too(void) {
    enum { M = 300, N = 150, SIDES = 5 };
    sluice_context *context = open_context(devices, "device-memory", "1M", NULL);
    uint64_t seed = 2;
    dense a = dense_random(SLUICE_F64, M, N, true, 0, &seed);
    dense known = dense_random(SLUICE_F64, N, SIDES, true, 0, &seed);
    dense x = dense_random(SLUICE_F64, N, SIDES, false, 0, &seed);
    int64_t info = -1;
    sluice_array *arrays[6] = {dense_wrap(context, a), dense_wrap(context, known),
                               dense_wrap(context, x)};
    ASSERT_OK(
        sluice_array_scratch(context, &(sluice_extent){SLUICE_F64, 2, {M, SIDES}}, &arrays[3]));
    ASSERT_OK(sluice_array_scratch(context, &(sluice_extent){SLUICE_F64, 2, {N, N}}, &arrays[4]));
    ASSERT_OK(sluice_array_wrap(context, &(sluice_extent){SLUICE_I64, 1, {1}}, &info, NULL,
                                SLUICE_READ_WRITE, &arrays[5]));
    sluice_sequence *sequence = NULL;
    ASSERT_OK(sluice_sequence_create(context, &sequence));
    sluice_gemm_async(sequence, SLUICE_NO_TRANS, SLUICE_NO_TRANS, one, arrays[0], arrays[1], zero,
                      arrays[3]);
    sluice_gemm_async(sequence, SLUICE_TRANS, SLUICE_NO_TRANS, one, arrays[0], arrays[3], zero,
                      arrays[2]);
    sluice_syrk_async(sequence, SLUICE_UPPER, SLUICE_TRANS, one, arrays[0], zero, arrays[4]);
    sluice_potrf_async(sequence, SLUICE_UPPER, arrays[4], arrays[5]);
    sluice_potrs_async(sequence, SLUICE_UPPER, arrays[4], arrays[2]);
    ASSERT_OK(sluice_sequence_destroy(sequence));
    for (int i = 0; i < 6; i++)
        ASSERT_OK(sluice_array_destroy(arrays[i]));
    CU_ASSERT(info == 0 && dense_distance(x, known) < 1e-10);
    if (has_one_card(context)) {
        sluice_totals totals = sluice_context_totals(context);
        CU_ASSERT_EQUAL(totals.bytes_to_device, bytes_of(a) + bytes_of(known));
        CU_ASSERT_EQUAL(totals.bytes_from_device, bytes_of(x) + (int64_t)sizeof info);
    }
    ASSERT_OK(sluice_context_destroy(context));
    free(a.data);
    free(known.data);
    free(x.data);
}

static void a_copy_transposes_and_conjugates(void) {
    sluice_context *context = open_context(devices, "tile", "40", NULL);
    uint64_t seed = 3;
    for (int variant = 0; variant < 48; variant++) {
        sluice_transpose trans = (sluice_transpose)(SLUICE_NO_TRANS + variant / 16);
        dense from = dense_random((sluice_type)(variant % 4), 75, 43, variant & 4, 1, &seed);
        dense expected = dense_op(from, trans);
        dense to = dense_random(from.type, expected.rows, expected.columns, variant & 8, 2, &seed);
        sluice_array *arrays[] = {dense_wrap(context, from), dense_wrap(context, to)};
        sluice_sequence *sequence = NULL;
        ASSERT_OK(sluice_sequence_create(context, &sequence));
        sluice_copy_async(sequence, trans, arrays[0], arrays[1]);
        ASSERT_OK(sluice_sequence_destroy(sequence));
        ASSERT_OK(sluice_array_destroy(arrays[0]));
        ASSERT_OK(sluice_array_destroy(arrays[1]));
        CU_ASSERT(dense_distance(to, expected) == 0 && dense_gaps_are_intact(to));
        free(from.data);
        free(to.data);
        free(expected.data);
    }
    ASSERT_OK(sluice_context_destroy(context));
}

static sluice_blas_call square_call(sluice_routine routine, const dense *x, int64_t *pivots) {
    int64_t n = x[0].rows;
    for (int64_t i = 0; i < n; i++) {
        dense_set(x[0], i, i, (double)n);
        pivots[i] = n;
    }
    return (sluice_blas_call){routine,
                              x[0].type,
                              x[0].by_rows ? SLUICE_ROW_MAJOR : SLUICE_COL_MAJOR,
                              SLUICE_LEFT,
                              SLUICE_LOWER,
                              SLUICE_NO_TRANS,
                              SLUICE_NO_TRANS,
                              SLUICE_NON_UNIT,
                              n,
                              n,
                              n,
                              one,
                              one,
                              x[0].data,
                              x[1].data,
                              x[2].data,
                              n,
                              n,
                              n,
                              pivots,
                              NULL};
}

static void each_routine_names_the_least_budget_and_writes_nothing(void) {
    enum { N = 70 };
    static const char words[] = "the least device-memory that works is ";
    for (int variant = 0; variant < 2 * (SLUICE_GETRS + 1); variant++) {
        uint64_t seed = 4;
        dense x[3], before[3];
        int64_t pivots[N];
        for (int i = 0; i < 3; i++)
            x[i] = dense_random(SLUICE_F64, N, N, variant % 2, 0, &seed);
        sluice_blas_call call = square_call((sluice_routine)(variant / 2), x, pivots);
        for (int i = 0; i < 3; i++)
            before[i] = dense_clone(x[i]);
        sluice_context *context = open_context(devices, "device-memory", "1K", NULL);
        if (!sluice_device_describe(context, 0).computes) {
            ASSERT_FAILS(sluice_blas_run(context, &call), SLUICE_ERROR_INPUT, words);
            char least[32] = "";
            sscanf(strstr(sluice_last_error(), words) + strlen(words), "%31[0-9]", least);
            for (int i = 0; i < 3; i++)
                CU_ASSERT_EQUAL(memcmp(x[i].data, before[i].data, x[i].bytes), 0);
            ASSERT_OK(sluice_context_destroy(context));
            context = open_context(devices, "device-memory", least, NULL);
        }
        ASSERT_OK(sluice_blas_run(context, &call));
        ASSERT_OK(sluice_context_destroy(context));
        for (int i = 0; i < 3; i++) {
            free(x[i].data);
            free(before[i].data);
        }
    }
}

static void a_forecast_changes_nothing_and_a_trim_gives_memory_back(void) {
    enum { N = 90 };
    uint64_t seed = 5;
    dense x[3] = {dense_random(SLUICE_F64, N, N, false, 0, &seed)};
    int64_t pivots[N];
    sluice_blas_call call = square_call(SLUICE_GETRF, x, pivots);
    sluice_context *context = open_context(devices, "tile", "32", NULL);
    sluice_blas_forecast forecast;
    ASSERT_OK(sluice_blas_predict(context, &call, &forecast));
    CU_ASSERT(forecast.seconds > 0 && isfinite(forecast.seconds) && forecast.devices != 0);
    CU_ASSERT_EQUAL(sluice_context_totals(context).tasks, 0);
    for (int round = 0; round < 2; round++) {
        ASSERT_OK(sluice_blas_run(context, &call));
        CU_ASSERT(!has_one_card(context) || sluice_device_describe(context, 1).held > 0);
        sluice_context_trim(context);
        for (int d = 1; d < sluice_device_count(context); d++)
            CU_ASSERT_EQUAL(sluice_device_describe(context, d).held, 0);
    }
    ASSERT_OK(sluice_context_destroy(context));
    free(x[0].data);
}

static void a_solver_takes_a_leading_dimension_past_32_bits(void) {
    const int64_t leading = (1LL << 31) + 8;
    size_t bytes = (size_t)(leading + 8) * sizeof(double);
    double *x = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    CU_ASSERT_FATAL(x != MAP_FAILED);
    memcpy(x, (double[]){1, 2, 7, 10}, 4 * sizeof(double));
    memcpy(x + leading, (double[]){3, 4, 1, 2}, 4 * sizeof(double));
    int64_t pivots[2];
    sluice_context *context = open_context(devices, NULL);
    ASSERT_OK(sluice_dgetrf(context, SLUICE_COL_MAJOR, 2, 2, x, leading, pivots, NULL));
    ASSERT_OK(sluice_dgetrs(context, SLUICE_COL_MAJOR, SLUICE_NO_TRANS, 2, 2, x, leading, pivots,
                            x + 2, leading));
    CU_ASSERT(x[2] == 1 && x[3] == 2 && x[leading + 2] == 1 && x[leading + 3] == 0);
    ASSERT_OK(sluice_context_destroy(context));
    munmap(x, bytes);
}

/* In one piece, it overruns a buffer of OpenBLAS's. */
static void lu_takes_a_very_wide_matrix(void) {
    enum { M = 40, N = 200000 };
    double *a = calloc((size_t)M * N, sizeof *a);
    for (int64_t j = 0; j < N; j++)
        a[j * M + (j + 1) % M] = 2; /* the rows are rotated by one */
    int64_t pivots[M];
    sluice_context *context = open_context(devices, NULL);
    ASSERT_OK(sluice_dgetrf(context, SLUICE_COL_MAJOR, M, N, a, M, pivots, NULL));
    int64_t wrong = 0;
    for (int64_t at = 0; at < (int64_t)M * N; at++)
        wrong += a[at] != (at % M == at / M % M ? 2 : 0);
    CU_ASSERT_EQUAL(wrong, 0);
    ASSERT_OK(sluice_context_destroy(context));
    free(a);
}

static void a_pivot_that_is_no_row_gives_no_solution(void) {
    sluice_context *context = open_context(devices, NULL);
    double a[] = {1, 0, 0, 1}, b[] = {3, 4};
    sluice_array *arrays[3];
    ASSERT_OK(sluice_array_wrap(context, &(sluice_extent){SLUICE_F64, 2, {2, 2}}, a, NULL,
                                SLUICE_READ, &arrays[0]));
    int64_t pivots[] = {0, 1};
    ASSERT_OK(sluice_array_wrap(context, &(sluice_extent){SLUICE_I64, 1, {2}}, pivots, NULL,
                                SLUICE_READ, &arrays[1]));
    ASSERT_OK(sluice_array_wrap(context, &(sluice_extent){SLUICE_F64, 1, {2}}, b, NULL,
                                SLUICE_READ_WRITE, &arrays[2]));
    sluice_sequence *sequence = NULL;
    ASSERT_OK(sluice_sequence_create(context, &sequence));
    sluice_getrs_async(sequence, SLUICE_NO_TRANS, arrays[0], arrays[1], arrays[2]);
    sluice_status status = sluice_sequence_destroy(sequence);
    for (int i = 0; i < 3; i++)
        sluice_array_destroy(arrays[i]);
    CU_ASSERT(status == SLUICE_ERROR_INPUT || isnan(b[0]));
    ASSERT_OK(sluice_context_destroy(context));
}

static void wrong_arguments_on_pointers_are_named(void) {
    sluice_context *context = open_context(devices, NULL);
    const sluice_layout layout = SLUICE_COL_MAJOR;
    double x[16] = {1, 2, 2, 4};
    int64_t info = -1;
    ASSERT_FAILS(sluice_dtrsm(context, layout, 0, SLUICE_LOWER, SLUICE_TRANS, SLUICE_UNIT, 2, 2, 1,
                              x, 2, x + 4, 2),
                 SLUICE_ERROR_INPUT, "side is 0");
    ASSERT_FAILS(sluice_dtrsm(context, layout, SLUICE_LEFT, SLUICE_LOWER, SLUICE_TRANS, SLUICE_UNIT,
                              2, 2, 1, x, 2, x + 3, 2),
                 SLUICE_ERROR_INPUT, "B overlaps A");
    ASSERT_FAILS(
        sluice_zherk(context, layout, SLUICE_LOWER, SLUICE_TRANS, 1, 1, 1, x, 1, 1, x + 4, 1),
        SLUICE_ERROR_INPUT, "SLUICE_CONJ_TRANS");
    ASSERT_FAILS(sluice_dgemv(context, layout, SLUICE_TRANS, 2, 2, 1, x, 2, x + 4, 0, 1, x + 8, 1),
                 SLUICE_ERROR_INPUT, "increment of x");
    ASSERT_FAILS(sluice_dpotrf(context, layout, 'L', 2, x, 2, &info), SLUICE_ERROR_INPUT,
                 "uplo is 76");
    ASSERT_FAILS(sluice_dgetrf(context, layout, 2, 2, x, 2, NULL, &info), SLUICE_ERROR_INPUT,
                 "pivots is NULL");
    ASSERT_FAILS(
        sluice_dgetrs(context, layout, SLUICE_TRANS, 2, 1, x, 2, (int64_t[]){0, 1}, x + 4, 2),
        SLUICE_ERROR_INPUT, "pivots[0] is 0");
    ASSERT_FAILS(sluice_blas_run(context, &(sluice_blas_call){.routine = SLUICE_GETRS + 1}),
                 SLUICE_ERROR_INPUT, "not a sluice_routine");
    ASSERT_FAILS(sluice_dpotrf(context, layout, SLUICE_LOWER, 2, x, 2, NULL), SLUICE_ERROR_SINGULAR,
                 "minor of order 2");
    ASSERT_OK(sluice_context_destroy(context));
}

static void a_refused_call_on_arrays_fails_its_sequence(void) {
    sluice_context *context = open_context(devices, NULL);
    double values[6] = {0};
    sluice_array *fixed, *square, *single;
    ASSERT_OK(sluice_array_wrap(context, &(sluice_extent){SLUICE_F64, 2, {2, 3}}, values, NULL,
                                SLUICE_READ, &fixed));
    ASSERT_OK(sluice_array_scratch(context, &(sluice_extent){SLUICE_F64, 2, {3, 3}}, &square));
    ASSERT_OK(sluice_array_scratch(context, &(sluice_extent){SLUICE_F32, 2, {3, 3}}, &single));
    sluice_sequence *to = NULL;
#define ASSERT_REFUSED(call, words)                                                                \
    ASSERT_OK(sluice_sequence_create(context, &to));                                               \
    ASSERT_FAILS(call, SLUICE_ERROR_INPUT, words);                                                 \
    ASSERT_FAILS(sluice_sequence_destroy(to), SLUICE_ERROR_INPUT, words)
    ASSERT_REFUSED(sluice_syrk_async(to, SLUICE_LOWER, SLUICE_NO_TRANS, one, fixed, one, square),
                   "C is 3 x 3, and must be 2 x 2");
    ASSERT_REFUSED(sluice_potrs_async(to, SLUICE_LOWER, square, fixed), "B is read-only");
    ASSERT_REFUSED(sluice_potrs_async(to, SLUICE_LOWER, square, square), "B overlaps A");
    ASSERT_REFUSED(sluice_potrs_async(to, SLUICE_LOWER, square, single),
                   "A has another element type");
    ASSERT_REFUSED(sluice_potrs_async(to, SLUICE_LOWER, NULL, square), "A is NULL");
    ASSERT_REFUSED(sluice_getrf_async(to, square, single, NULL),
                   "pivots must be a writable i64 array of 3");
    ASSERT_OK(sluice_array_destroy(fixed));
    ASSERT_OK(sluice_array_destroy(square));
    ASSERT_OK(sluice_array_destroy(single));
    ASSERT_OK(sluice_context_destroy(context));
}

int main(int argc, char **argv) {
    devices = argc > 1 ? argv[1] : "sim";
    require_devices(devices);
    static const test_case cases[] = {
        TEST_CASE(a_chain_sends_each_input_once_and_fetches_only_the_result),
        TEST_CASE(different_routines_chain_on_the_card_too),
        TEST_CASE(a_copy_transposes_and_conjugates),
        TEST_CASE(each_routine_names_the_least_budget_and_writes_nothing),
        TEST_CASE(a_forecast_changes_nothing_and_a_trim_gives_memory_back),
        TEST_CASE(a_solver_takes_a_leading_dimension_past_32_bits),
        TEST_CASE(lu_takes_a_very_wide_matrix),
        TEST_CASE(a_pivot_that_is_no_row_gives_no_solution),
        TEST_CASE(wrong_arguments_on_pointers_are_named),
        TEST_CASE(a_refused_call_on_arrays_fails_its_sequence)};
    return RUN_TESTS(cases);
}
