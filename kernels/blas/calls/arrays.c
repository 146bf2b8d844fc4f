/* The calls on arrays: they take their sizes from the arrays, and check that these agree. */
#include "stages.h"

#include <string.h>

static sluice_status check_matrix(char name, const sluice_array *array, sluice_type type) {
    if (!array)
        return sluice_fail(SLUICE_ERROR_INPUT, "%c is NULL", name);
    const sluice_extent *extent = sluice_array_extent(array);
    if (extent->rank > 2)
        return sluice_fail(SLUICE_ERROR_INPUT, "%c has %d axes, and a matrix has 2", name,
                           extent->rank);
    if (extent->type != type)
        return sluice_fail(SLUICE_ERROR_INPUT, "%c has another element type than the result", name);
    return SLUICE_OK;
}

/* The first matrix that has a size settles it. */
static sluice_status take_sizes(sluice_blas_call *call, const call_arrays *arrays) {
    const char *names = signature_of(call)->names;
    call->m = call->n = call->k = -1;
    for (int i = 0; i < MATRIX_COUNT; i++) {
        if (!takes(call, i))
            continue;
        SLUICE_TRY(check_matrix(names[i], arrays->matrices[i], call->type));
        matrix x = matrix_of(arrays->matrices[i]);
        for (int axis = ROWS; axis <= COLUMNS; axis++) {
            char size = signature_size(call, i, axis);
            if (signature_length(call, i, axis) < 0)
                *(size == 'm' ? &call->m : size == 'n' ? &call->n : &call->k) = x.shape[axis];
        }
        int64_t rows = signature_length(call, i, ROWS),
                columns = signature_length(call, i, COLUMNS);
        if (x.shape[ROWS] != rows || x.shape[COLUMNS] != columns)
            return sluice_fail(
                SLUICE_ERROR_INPUT,
                "the shapes do not match: %c is %lld x %lld, and must be %lld x %lld", names[i],
                (long long)x.shape[ROWS], (long long)x.shape[COLUMNS], (long long)rows,
                (long long)columns);
    }
    return SLUICE_OK;
}

static sluice_status check_integers(const char *name, const sluice_array *array, int64_t count,
                                    bool is_written) {
    const sluice_extent *extent = array ? sluice_array_extent(array) : NULL;
    if (!extent || extent->type != SLUICE_I64 || extent->rank != 1 || extent->shape[0] != count ||
        (is_written && !sluice_array_is_writable(array)))
        return sluice_fail(SLUICE_ERROR_INPUT, "%s must be %s i64 array of %lld element%s", name,
                           is_written ? "a writable" : "an", (long long)count,
                           count == 1 ? "" : "s");
    return SLUICE_OK;
}

static sluice_status check_addend(const sluice_array *c, const sluice_array *addend) {
    const sluice_extent *wanted = sluice_array_extent(c), *given = sluice_array_extent(addend);
    if (given->type != wanted->type || given->rank != wanted->rank ||
        memcmp(given->shape, wanted->shape, (size_t)given->rank * sizeof(int64_t)) != 0)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the C that is added must have the type and the shape of C");
    if (sluice_array_overlaps(c, addend) && !sluice_array_same(c, addend))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "C overlaps the C that is added, but is not the same");
    return SLUICE_OK;
}

static sluice_status check(sluice_blas_call *call, const call_arrays *arrays) {
    const signature *wanted = signature_of(call);
    const sluice_array *result = arrays->matrices[wanted->written];
    char name = wanted->names[wanted->written];
    if (!result || !sluice_array_is_writable(result))
        return sluice_fail(SLUICE_ERROR_INPUT, "%c is %s", name, result ? "read-only" : "NULL");
    call->type = sluice_array_extent(result)->type;
    SLUICE_TRY(signature_check_flags(call));
    SLUICE_TRY(take_sizes(call, arrays));
    for (int i = 0; i < MATRIX_COUNT; i++)
        if (takes(call, i) && i != wanted->written &&
            sluice_array_overlaps(result, arrays->matrices[i]))
            return sluice_fail(SLUICE_ERROR_INPUT, "%c overlaps %c", name, wanted->names[i]);
    if (wanted->has & HAS_PIVOTS)
        SLUICE_TRY(
            check_integers("pivots", arrays->pivots, pivot_count(call), wanted->has & HAS_INFO));
    if (wanted->has & HAS_INFO)
        SLUICE_TRY(check_integers("info", arrays->info, 1, true));
    return arrays->addend ? check_addend(result, arrays->addend) : SLUICE_OK;
}

static sluice_status run_async(sluice_sequence *sequence, sluice_blas_call call,
                               call_arrays arrays) {
    blas_run run = {
        .context = sluice_sequence_context(sequence), .sequence = sequence, .is_async = true};
    sluice_status status = check(&call, &arrays);
    return sluice_sequence_report(sequence,
                                  status == SLUICE_OK ? stages_run(&run, &call, &arrays) : status);
}

sluice_status sluice_gemm_async(sluice_sequence *sequence, sluice_transpose trans_a,
                                sluice_transpose trans_b, sluice_scalar alpha, sluice_array *a,
                                sluice_array *b, sluice_scalar beta, sluice_array *c) {
    return run_async(sequence,
                     (sluice_blas_call){.routine = SLUICE_GEMM,
                                        .trans_a = trans_a,
                                        .trans_b = trans_b,
                                        .alpha = alpha,
                                        .beta = beta},
                     (call_arrays){.matrices = {a, b, c}});
}

sluice_status sluice_gemv_async(sluice_sequence *sequence, sluice_transpose trans,
                                sluice_scalar alpha, sluice_array *a, sluice_array *x,
                                sluice_scalar beta, sluice_array *y) {
    return run_async(
        sequence,
        (sluice_blas_call){.routine = SLUICE_GEMV, .trans_a = trans, .alpha = alpha, .beta = beta},
        (call_arrays){.matrices = {a, x, y}});
}

sluice_status sluice_symm_async(sluice_sequence *sequence, sluice_side side, sluice_uplo uplo,
                                sluice_scalar alpha, sluice_array *a, sluice_array *b,
                                sluice_scalar beta, sluice_array *c) {
    return run_async(
        sequence,
        (sluice_blas_call){
            .routine = SLUICE_SYMM, .side = side, .uplo = uplo, .alpha = alpha, .beta = beta},
        (call_arrays){.matrices = {a, b, c}});
}

sluice_status sluice_hemm_async(sluice_sequence *sequence, sluice_side side, sluice_uplo uplo,
                                sluice_scalar alpha, sluice_array *a, sluice_array *b,
                                sluice_scalar beta, sluice_array *c) {
    return run_async(
        sequence,
        (sluice_blas_call){
            .routine = SLUICE_HEMM, .side = side, .uplo = uplo, .alpha = alpha, .beta = beta},
        (call_arrays){.matrices = {a, b, c}});
}

sluice_status sluice_syrk_async(sluice_sequence *sequence, sluice_uplo uplo, sluice_transpose trans,
                                sluice_scalar alpha, sluice_array *a, sluice_scalar beta,
                                sluice_array *c) {
    return run_async(
        sequence,
        (sluice_blas_call){
            .routine = SLUICE_SYRK, .uplo = uplo, .trans_a = trans, .alpha = alpha, .beta = beta},
        (call_arrays){.matrices = {a, NULL, c}});
}

sluice_status sluice_herk_async(sluice_sequence *sequence, sluice_uplo uplo, sluice_transpose trans,
                                double alpha, sluice_array *a, double beta, sluice_array *c) {
    return run_async(sequence,
                     (sluice_blas_call){.routine = SLUICE_HERK,
                                        .uplo = uplo,
                                        .trans_a = trans,
                                        .alpha.re = alpha,
                                        .beta.re = beta},
                     (call_arrays){.matrices = {a, NULL, c}});
}

sluice_status sluice_syr2k_async(sluice_sequence *sequence, sluice_uplo uplo,
                                 sluice_transpose trans, sluice_scalar alpha, sluice_array *a,
                                 sluice_array *b, sluice_scalar beta, sluice_array *c) {
    return run_async(
        sequence,
        (sluice_blas_call){
            .routine = SLUICE_SYR2K, .uplo = uplo, .trans_a = trans, .alpha = alpha, .beta = beta},
        (call_arrays){.matrices = {a, b, c}});
}

sluice_status sluice_her2k_async(sluice_sequence *sequence, sluice_uplo uplo,
                                 sluice_transpose trans, sluice_scalar alpha, sluice_array *a,
                                 sluice_array *b, double beta, sluice_array *c) {
    return run_async(sequence,
                     (sluice_blas_call){.routine = SLUICE_HER2K,
                                        .uplo = uplo,
                                        .trans_a = trans,
                                        .alpha = alpha,
                                        .beta.re = beta},
                     (call_arrays){.matrices = {a, b, c}});
}

sluice_status sluice_trmm_async(sluice_sequence *sequence, sluice_side side, sluice_uplo uplo,
                                sluice_transpose trans, sluice_diag diag, sluice_scalar alpha,
                                sluice_array *a, sluice_array *b) {
    return run_async(sequence,
                     (sluice_blas_call){.routine = SLUICE_TRMM,
                                        .side = side,
                                        .uplo = uplo,
                                        .trans_a = trans,
                                        .diag = diag,
                                        .alpha = alpha},
                     (call_arrays){.matrices = {a, b}});
}

sluice_status sluice_trsm_async(sluice_sequence *sequence, sluice_side side, sluice_uplo uplo,
                                sluice_transpose trans, sluice_diag diag, sluice_scalar alpha,
                                sluice_array *a, sluice_array *b) {
    return run_async(sequence,
                     (sluice_blas_call){.routine = SLUICE_TRSM,
                                        .side = side,
                                        .uplo = uplo,
                                        .trans_a = trans,
                                        .diag = diag,
                                        .alpha = alpha},
                     (call_arrays){.matrices = {a, b}});
}

sluice_status sluice_potrf_async(sluice_sequence *sequence, sluice_uplo uplo, sluice_array *a,
                                 sluice_array *info) {
    return run_async(sequence, (sluice_blas_call){.routine = SLUICE_POTRF, .uplo = uplo},
                     (call_arrays){.matrices = {a}, .info = info});
}

sluice_status sluice_potrs_async(sluice_sequence *sequence, sluice_uplo uplo, sluice_array *a,
                                 sluice_array *b) {
    return run_async(sequence, (sluice_blas_call){.routine = SLUICE_POTRS, .uplo = uplo},
                     (call_arrays){.matrices = {a, b}});
}

sluice_status sluice_getrf_async(sluice_sequence *sequence, sluice_array *a, sluice_array *pivots,
                                 sluice_array *info) {
    return run_async(sequence, (sluice_blas_call){.routine = SLUICE_GETRF},
                     (call_arrays){.matrices = {a}, .pivots = pivots, .info = info});
}

sluice_status sluice_getrs_async(sluice_sequence *sequence, sluice_transpose trans, sluice_array *a,
                                 sluice_array *pivots, sluice_array *b) {
    return run_async(sequence, (sluice_blas_call){.routine = SLUICE_GETRS, .trans_a = trans},
                     (call_arrays){.matrices = {a, b}, .pivots = pivots});
}

sluice_status sluice_copy_async(sluice_sequence *sequence, sluice_transpose trans, sluice_array *a,
                                sluice_array *b) {
    return run_async(sequence,
                     (sluice_blas_call){.routine = (sluice_routine)COPY, .trans_a = trans},
                     (call_arrays){.matrices = {a, b}});
}

static sluice_status run_product(blas_run *run, const sluice_product *product) {
    sluice_blas_call call = {.routine = SLUICE_GEMM,
                             .trans_a = product->trans_a ? product->trans_a : SLUICE_NO_TRANS,
                             .trans_b = product->trans_b ? product->trans_b : SLUICE_NO_TRANS,
                             .alpha.re = product->alpha,
                             .beta.re = product->beta};
    call_arrays arrays = {.matrices = {product->a, product->b, product->c},
                          .addend = product->c_in};
    SLUICE_TRY(check(&call, &arrays));
    return stages_run(run, &call, &arrays);
}

sluice_status sluice_gemm(sluice_context *context, const sluice_product *product) {
    blas_run run = {.context = context};
    SLUICE_TRY(sluice_sequence_create(context, &run.sequence));
    sluice_sequence_report(run.sequence, run_product(&run, product));
    return sluice_sequence_destroy(run.sequence);
}

sluice_status sluice_gemm_explain(sluice_context *context, const sluice_product *product,
                                  sluice_gemm_plan *plan) {
    blas_run run = {.context = context};
    sluice_status status = run_product(&run, product);
    *plan = run.product;
    return status;
}
