/* The blocking calls on pointers: they check their arguments and wrap them as arrays. */
#include "stages.h"

#include <stdlib.h>

/* A matrix as it is stored: `count` lines of `length` elements that start `leading` apart. */
typedef struct {
    const char *data;
    int64_t count, length, leading;
    bool by_rows;
} lines;

static bool is_vector(const sluice_blas_call *call, int index) {
    return call->routine == SLUICE_GEMV && index != A;
}

static int64_t leading_of(const sluice_blas_call *call, int index) {
    return index == A ? call->lda : index == B ? call->ldb : call->ldc;
}

static lines lines_of(const sluice_blas_call *call, int index) {
    bool by_rows = call->layout == SLUICE_ROW_MAJOR || is_vector(call, index);
    int64_t leading = leading_of(call, index);
    return (lines){.data = index == A   ? call->a
                           : index == B ? call->b
                                        : call->c,
                   .count = signature_length(call, index, by_rows ? ROWS : COLUMNS),
                   .length = signature_length(call, index, by_rows ? COLUMNS : ROWS),
                   .leading =
                       is_vector(call, index) && leading != INT64_MIN ? llabs(leading) : leading,
                   .by_rows = by_rows};
}

/* Parts of one matrix interleave without meeting, so the lines themselves are compared. */
static bool share_elements(const lines *first, const lines *second, int64_t element_bytes) {
    const lines *pair[] = {first, second};
    uintptr_t start[2];
    uintptr_t last[2];
    for (int i = 0; i < 2; i++) {
        if (pair[i]->count == 0 || pair[i]->length == 0)
            return false;
        start[i] = (uintptr_t)pair[i]->data;
        last[i] = start[i] + (uintptr_t)((pair[i]->count - 1) * pair[i]->leading * element_bytes);
    }
    for (;;) {
        int low = start[1] < start[0];
        uintptr_t end = start[low] + (uintptr_t)(pair[low]->length * element_bytes);
        if (end > start[!low])
            return true;
        uintptr_t pitch = (uintptr_t)(pair[low]->leading * element_bytes);
        start[low] += ((start[!low] - end) / pitch + 1) * pitch;
        if (start[low] > last[low])
            return false;
    }
}

static sluice_status check_sizes(const sluice_blas_call *call, int index) {
    char name = signature_of(call)->names[index];
    lines x = lines_of(call, index);
    if (x.count < 0 || x.length < 0)
        return sluice_fail(SLUICE_ERROR_INPUT, "%c would be %lld x %lld: a size is negative", name,
                           (long long)signature_length(call, index, ROWS),
                           (long long)signature_length(call, index, COLUMNS));
    if (x.leading >= most(1, x.length))
        return SLUICE_OK;
    if (is_vector(call, index))
        return sluice_fail(SLUICE_ERROR_INPUT, "the increment of %c may not be %lld", name,
                           (long long)x.leading);
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "the leading dimension of %c is %lld, and must be at least %lld", name,
                       (long long)x.leading, (long long)most(1, x.length));
}

static sluice_status check(const sluice_blas_call *call) {
    if (call->routine < SLUICE_GEMM || call->routine > SLUICE_GETRS)
        return sluice_fail(SLUICE_ERROR_INPUT, "%d is not a sluice_routine", (int)call->routine);
    if (call->layout != SLUICE_ROW_MAJOR && call->layout != SLUICE_COL_MAJOR)
        return sluice_fail(SLUICE_ERROR_INPUT, "the layout is %d, which is not a sluice_layout",
                           (int)call->layout);
    SLUICE_TRY(signature_check_flags(call));
    for (int i = 0; i < MATRIX_COUNT; i++)
        if (takes(call, i))
            SLUICE_TRY(check_sizes(call, i));
    if (!(signature_of(call)->has & HAS_PIVOTS) || pivot_count(call) == 0)
        return SLUICE_OK;
    if (!call->pivots)
        return sluice_fail(SLUICE_ERROR_INPUT, "pivots is NULL");
    for (int64_t i = 0; call->routine == SLUICE_GETRS && i < call->n; i++)
        if (call->pivots[i] < 1 || call->pivots[i] > call->n)
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "pivots[%lld] is %lld, and must be from 1 to %lld", (long long)i,
                               (long long)call->pivots[i], (long long)call->n);
    return SLUICE_OK;
}

static sluice_status wrap_matrix(sluice_context *context, const sluice_blas_call *call, int index,
                                 call_arrays *arrays) {
    lines x = lines_of(call, index);
    int inner = x.by_rows;
    sluice_extent extent = {.type = call->type, .rank = 2};
    int64_t strides[2];
    extent.shape[inner] = x.length;
    extent.shape[!inner] = x.count;
    strides[inner] = 1;
    strides[!inner] = x.leading;
    sluice_access access = index == signature_of(call)->written ? SLUICE_READ_WRITE : SLUICE_READ;
    sluice_status status =
        sluice_array_wrap(context, &extent, x.data, strides, access, &arrays->matrices[index]);
    if (status != SLUICE_OK)
        return sluice_fail(status, "%c: %s", signature_of(call)->names[index], sluice_last_error());
    return leading_of(call, index) < 0
               ? sluice_array_scratch(context, &(sluice_extent){call->type, 1, {x.count}},
                                      &arrays->reversed[index])
               : SLUICE_OK;
}

static sluice_status wrap_integers(sluice_context *context, int64_t *data, int64_t count,
                                   bool is_written, sluice_array **array) {
    return sluice_array_wrap(context, &(sluice_extent){SLUICE_I64, 1, {count}}, data, NULL,
                             is_written ? SLUICE_READ_WRITE : SLUICE_READ, array);
}

/* What is not read is not wrapped, and may be NULL. */
static sluice_status wrap_all(sluice_context *context, const sluice_blas_call *call, int64_t *info,
                              call_arrays *arrays) {
    const signature *wanted = signature_of(call);
    SLUICE_TRY(wrap_matrix(context, call, wanted->written, arrays));
    sluice_array_watch(arrays->matrices[wanted->written], call->changed);
    if (is_rank_update(call->routine) || call->routine == SLUICE_POTRF)
        sluice_array_keep_to_triangle(arrays->matrices[wanted->written],
                                      call->uplo == SLUICE_LOWER);
    lines result = lines_of(call, wanted->written);
    for (int i = 0; i < MATRIX_COUNT && call_reads_inputs(call); i++) {
        if (!takes(call, i) || i == wanted->written)
            continue;
        SLUICE_TRY(wrap_matrix(context, call, i, arrays));
        lines input = lines_of(call, i);
        if (share_elements(&result, &input, sluice_type_size(call->type)))
            return sluice_fail(SLUICE_ERROR_INPUT, "%c overlaps %c", wanted->names[wanted->written],
                               wanted->names[i]);
    }
    if (wanted->has & HAS_PIVOTS)
        SLUICE_TRY(wrap_integers(context, call->pivots, pivot_count(call), wanted->has & HAS_INFO,
                                 &arrays->pivots));
    return wanted->has & HAS_INFO ? wrap_integers(context, info, 1, true, &arrays->info)
                                  : SLUICE_OK;
}

/* Gives `status`, unless a result is lost on its way home. */
static sluice_status unwrap_all(call_arrays *arrays, sluice_status status) {
    sluice_array *all[] = {arrays->matrices[A], arrays->matrices[B], arrays->matrices[C],
                           arrays->reversed[B], arrays->reversed[C], arrays->pivots,
                           arrays->info};
    for (size_t i = 0; i < sizeof all / sizeof(sluice_array *); i++) {
        sluice_status returned = sluice_array_destroy(all[i]);
        status = returned != SLUICE_OK ? returned : status;
    }
    return status;
}

static sluice_status report_info(const sluice_blas_call *call, int64_t info) {
    if (call->info)
        *call->info = info;
    if (info == 0)
        return SLUICE_OK;
    if (call->routine == SLUICE_POTRF)
        return sluice_fail(SLUICE_ERROR_SINGULAR,
                           "the leading minor of order %lld is not positive definite",
                           (long long)info);
    return sluice_fail(SLUICE_ERROR_SINGULAR,
                       "the matrix is singular: U(%lld, %lld) is exactly zero", (long long)info,
                       (long long)info);
}

sluice_status sluice_blas_run(sluice_context *context, const sluice_blas_call *call) {
    if (call->changed)
        *call->changed = false;
    SLUICE_TRY(check(call));
    blas_run run = {.context = context};
    call_arrays arrays = {0};
    int64_t info = 0;
    sluice_status status = wrap_all(context, call, &info, &arrays);
    if (status == SLUICE_OK)
        status = sluice_sequence_create(context, &run.sequence);
    if (status == SLUICE_OK)
        status = stages_run(&run, call, &arrays);
    sluice_status outcome = unwrap_all(&arrays, sluice_sequence_destroy(run.sequence));
    SLUICE_TRY(outcome == SLUICE_ERROR_INPUT ? SLUICE_ERROR_MEMORY : outcome); /* it had begun */
    SLUICE_TRY(status);
    return signature_of(call)->has & HAS_INFO ? report_info(call, info) : SLUICE_OK;
}

sluice_status sluice_blas_predict(sluice_context *context, const sluice_blas_call *call,
                                  sluice_blas_forecast *forecast) {
    *forecast = (sluice_blas_forecast){0};
    SLUICE_TRY(check(call));
    blas_run run = {.context = context};
    call_arrays arrays = {0};
    int64_t info = 0;
    sluice_status status = wrap_all(context, call, &info, &arrays);
    if (status == SLUICE_OK)
        status = stages_run(&run, call, &arrays);
    *forecast = run.forecast;
    return unwrap_all(&arrays, status);
}
