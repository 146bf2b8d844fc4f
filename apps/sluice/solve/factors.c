#include "factors.h"

#include "job/progress.h"

#include <math.h>
#include <sluice/datasets.h>
#include <sluice/monitor.h>
#include <stdlib.h>

/* LU runs fastest on columns. Cholesky takes either order, so its copy need not transpose. */
static sluice_status create_values(factors *made, const sluice_array *a) {
    sluice_array *scratch = NULL;
    SLUICE_TRY(sluice_array_scratch(made->context, sluice_array_extent(a), &scratch));
    bool by_columns = made->method == BY_LU || sluice_array_inner_axis(a) == 0;
    sluice_status status =
        sluice_array_view(scratch, NULL, by_columns ? (const int[]){1, 0} : NULL, &made->values);
    sluice_array_destroy(scratch);
    return status;
}

/* Planning a product of as many operations opens the cards, if the factors are worth them. */
static sluice_status open_cards_if_due(const factors *made, sluice_array *a) {
    int64_t n = sluice_array_extent(a)->shape[0];
    sluice_array *part = NULL;
    SLUICE_TRY(sluice_array_view(
        a, &(sluice_box){.hi = {n, 1 + (n - 1) / (made->method == BY_LU ? 3 : 6)}}, NULL, &part));
    const sluice_product alike = {
        .a = part, .b = part, .trans_b = SLUICE_TRANS, .c = made->values, .alpha = 1};
    sluice_gemm_explain(made->context, &alike, &(sluice_gemm_plan){0});
    return sluice_array_destroy(part);
}

static bool card_holds_both(const factors *made) {
    const double copies_with_margin = 2.25;
    double bytes = extent_bytes(sluice_array_extent(made->values));
    for (int card = 1; card < sluice_device_count(made->context); card++) {
        sluice_device_info info = sluice_device_describe(made->context, card);
        if (info.computes && (double)info.tile_room >= copies_with_margin * bytes)
            return true;
    }
    return false;
}

/* A is copied on a card where both can stay, and else by all cores. */
static sluice_status factorise(const factors *made, sluice_array *a, sluice_array *info) {
    SLUICE_TRY(open_cards_if_due(made, a));
    bool on_card = card_holds_both(made);
    if (!on_card)
        SLUICE_TRY(sluice_dataset_copy(made->context, a, made->values));
    sluice_sequence *sequence = NULL;
    SLUICE_TRY(sluice_sequence_create(made->context, &sequence));
    if (on_card)
        sluice_copy_async(sequence, SLUICE_NO_TRANS, a, made->values);
    if (made->method == BY_LU)
        sluice_getrf_async(sequence, made->values, made->pivots, info);
    else
        sluice_potrf_async(sequence, SLUICE_LOWER, made->values, info);
    sluice_flush(sequence, info, NULL);
    return sluice_sequence_destroy(sequence);
}

sluice_status factors_create(sluice_context *context, solve_method method, sluice_array *a,
                             factors *made, int64_t *info) {
    *made = (factors){.context = context, .method = method};
    const sluice_extent pivots = {SLUICE_I64, 1, {sluice_array_extent(a)->shape[0]}};
    SLUICE_TRY(create_values(made, a));
    if (method == BY_LU)
        SLUICE_TRY(sluice_array_scratch(context, &pivots, &made->pivots));
    sluice_array *wrapped = NULL;
    SLUICE_TRY(sluice_array_wrap(context, &(sluice_extent){SLUICE_I64, 1, {1}}, info, NULL,
                                 SLUICE_READ_WRITE, &wrapped));
    return destroy_after(factorise(made, a, wrapped), wrapped);
}

sluice_status factors_destroy(sluice_status status, factors *held) {
    status = destroy_after(destroy_after(status, held->values), held->pivots);
    *held = (factors){0};
    return status;
}

sluice_status factors_solve(const factors *held, sluice_transpose trans, sluice_array *b,
                            sluice_array *x) {
    sluice_sequence *sequence = NULL;
    SLUICE_TRY(sluice_sequence_create(held->context, &sequence));
    if (b)
        sluice_copy_async(sequence, SLUICE_NO_TRANS, b, x);
    if (held->method == BY_LU)
        sluice_getrs_async(sequence, trans, held->values, held->pivots, x);
    else
        sluice_potrs_async(sequence, SLUICE_LOWER, held->values, x);
    sluice_flush(sequence, x, NULL);
    return sluice_sequence_destroy(sequence);
}

enum { TRIAL_COLUMNS = 4 };

/* Replaces each element by `size` with its sign, and gives the largest magnitude that there was. */
static sluice_status take_signs(sluice_array *trials, double size, double *largest) {
    sluice_tile tile;
    sluice_hold *hold = NULL;
    SLUICE_TRY(sluice_array_acquire(trials, NULL, SLUICE_READ_WRITE, &tile, &hold));
    float *singles = tile.data;
    double *doubles = tile.data;
    *largest = 0;
    for (int64_t i = 0; i < tile.shape[0] * tile.shape[1]; i++) {
        double value = tile.type == SLUICE_F32 ? singles[i] : doubles[i];
        *largest = isnan(value) ? INFINITY : fmax(*largest, fabs(value));
        if (tile.type == SLUICE_F32)
            singles[i] = (float)copysign(size, value);
        else
            doubles[i] = copysign(size, value);
    }
    sluice_array_release(hold);
    return SLUICE_OK;
}

/* One step of Hager's method from random signs, since each solve reads all of the factors. For any
 * signs s, the largest element of inverse(A') s is at most the 1-norm of inverse(A). */
static sluice_status estimate(const factors *held, sluice_array *trials, double norm,
                              double *rcond) {
    double size = sqrt(norm), largest = 0; /* so that neither side overflows or underflows */
    SLUICE_TRY(sluice_generate(held->context, trials, SLUICE_UNIFORM, 0));
    SLUICE_TRY(take_signs(trials, size, &largest));
    SLUICE_TRY(factors_solve(held, SLUICE_NO_TRANS, NULL, trials));
    SLUICE_TRY(take_signs(trials, size, &largest));
    if (isfinite(largest)) {
        SLUICE_TRY(factors_solve(held, SLUICE_TRANS, NULL, trials));
        SLUICE_TRY(take_signs(trials, size, &largest));
    }
    *rcond = fmin(1 / (size * largest), 1);
    return SLUICE_OK;
}

sluice_status factors_estimate_rcond(const factors *held, double norm, double *rcond) {
    sluice_extent extent = *sluice_array_extent(held->values);
    extent.shape[1] = TRIAL_COLUMNS;
    void *values = calloc(extent.shape[0] * TRIAL_COLUMNS, sluice_type_size(extent.type));
    if (!values)
        return sluice_fail(SLUICE_ERROR_MEMORY, "no memory to estimate the condition number");
    sluice_array *trials = NULL;
    sluice_status status =
        sluice_array_wrap(held->context, &extent, values, NULL, SLUICE_READ_WRITE, &trials);
    if (status == SLUICE_OK)
        status = destroy_after(estimate(held, trials, norm, rcond), trials);
    free(values);
    return status;
}
