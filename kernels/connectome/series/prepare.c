/* From runs to a series: each slab of rows goes through all of its steps before the next. */
#include "basis.h"
#include "slabs.h"

#include <array_parts.h>
#include <inttypes.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <sluice/matrix.h>
#include <stdlib.h>

enum { MOST_FRAMES = 1 << 24 };

typedef struct {
    sluice_array *bold;
    run_span span;
    cleaning_basis basis;
    sluice_array *picks;                            /* if frames are censored */
    sluice_array *vectors, *centred, *coefficients; /* if there is more to remove than the mean */
} run_state;

typedef struct {
    sluice_series *series;
    run_state *runs;
    sluice_array *spreads;
    slab_pass pass;
} preparation;

static int64_t kept_frames(const sluice_run *run) {
    int64_t recorded = sluice_array_extent(run->bold)->shape[1], kept = recorded;
    for (int64_t t = 0; run->cleaning.censored && t < recorded; t++)
        kept -= run->cleaning.censored[t];
    return kept;
}

static sluice_status check_run(const sluice_run *run, int64_t rows) {
    const sluice_extent *extent = run->bold ? sluice_array_extent(run->bold) : NULL;
    if (!extent || extent->rank != 2 || extent->type > SLUICE_F64 || extent->shape[0] < 1)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "a run is an f32 or f64 array of rows x frames, with at least one row");
    if (rows > 0 && extent->shape[0] != rows)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "it has %" PRId64 " rows, and the first has %" PRId64, extent->shape[0],
                           rows);
    if (kept_frames(run) < 2)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%" PRId64 " of its %" PRId64
                           " frames are kept, and a correlation needs at least 2",
                           kept_frames(run), extent->shape[1]);
    return SLUICE_OK;
}

static sluice_status in_run(const sluice_series_source *source, int64_t index,
                            sluice_status status) {
    return status == SLUICE_OK || source->run_count == 1
               ? status
               : sluice_fail(status, "run %" PRId64 ": %s", index + 1, sluice_last_error());
}

static sluice_status measure_source(const sluice_series_source *source, sluice_extent *extent) {
    if (!source->runs || source->run_count < 1)
        return sluice_fail(SLUICE_ERROR_INPUT, "a series needs at least one run");
    if ((unsigned)source->measure > SLUICE_COVARIANCE)
        return sluice_fail(SLUICE_ERROR_INPUT, "%d is not a measure", (int)source->measure);
    *extent = (sluice_extent){.type = source->in_double ? SLUICE_F64 : SLUICE_F32, .rank = 2};
    for (int64_t i = 0; i < source->run_count; i++) {
        SLUICE_TRY(in_run(source, i, check_run(&source->runs[i], extent->shape[0])));
        extent->shape[0] = sluice_array_extent(source->runs[i].bold)->shape[0];
        extent->shape[1] += kept_frames(&source->runs[i]);
    }
    if (extent->shape[1] > MOST_FRAMES)
        return sluice_fail(SLUICE_ERROR_INPUT, "a series has at most %d frames, not %" PRId64,
                           MOST_FRAMES, extent->shape[1]);
    return SLUICE_OK;
}

static sluice_status open_run(sluice_series *series, const sluice_run *given, int64_t first,
                              run_state *run) {
    sluice_context *context = series->context;
    int64_t rows = series->info.rows, *times = series->times + first, kept = 0;
    int64_t recorded = sluice_array_extent(given->bold)->shape[1];
    for (int64_t t = 0; t < recorded; t++)
        if (!given->cleaning.censored || !given->cleaning.censored[t])
            times[kept++] = t;
    run->bold = given->bold;
    run->span = (run_span){first, kept, recorded};
    if (kept < recorded)
        SLUICE_TRY(wrap_list(context, SLUICE_I64, times, kept, SLUICE_READ, &run->picks));
    SLUICE_TRY(cleaning_basis_of(context, &given->cleaning, recorded, times, kept, &run->basis));
    series->info.regressors += run->basis.regressors;
    int64_t count = run->basis.count;
    if (count == 0)
        return SLUICE_OK;
    SLUICE_TRY(sluice_array_wrap(context, &(sluice_extent){SLUICE_F64, 2, {count, kept}},
                                 run->basis.vectors, NULL, SLUICE_READ, &run->vectors));
    SLUICE_TRY(sluice_array_scratch(context, &(sluice_extent){SLUICE_F64, 2, {rows, count}},
                                    &run->coefficients));
    return sluice_array_scratch(context, &(sluice_extent){SLUICE_F64, 2, {rows, kept}},
                                &run->centred);
}

static void close_run(run_state *run) {
    sluice_array *arrays[] = {run->picks, run->vectors, run->centred, run->coefficients};
    for (size_t i = 0; i < sizeof arrays / sizeof(sluice_array *); i++)
        sluice_array_destroy(arrays[i]);
    free(run->basis.vectors);
}

static void submit_fit(const slab_pass *pass, const run_state *run) {
    const sluice_scalar zero = {0, 0}, one = {1, 0}, minus_one = {-1, 0};
    sluice_sequence *sequence = pass->sequence;
    sluice_box centred_box = slab_of(pass, run->centred, SLUICE_READ).box;
    sluice_box coefficient_box = slab_of(pass, run->coefficients, SLUICE_READ).box;
    sluice_array *centred = NULL, *coefficients = NULL;
    sluice_status status = sluice_array_view(run->centred, &centred_box, NULL, &centred);
    if (status == SLUICE_OK)
        status = sluice_array_view(run->coefficients, &coefficient_box, NULL, &coefficients);
    if (sluice_sequence_report(sequence, status) == SLUICE_OK) {
        bool is_left = run->basis.is_what_is_left;
        sluice_gemm_async(sequence, SLUICE_NO_TRANS, SLUICE_TRANS, one, centred, run->vectors, zero,
                          coefficients);
        sluice_gemm_async(sequence, SLUICE_NO_TRANS, SLUICE_NO_TRANS, is_left ? one : minus_one,
                          coefficients, run->vectors, is_left ? zero : one, centred);
        sluice_discard(sequence, coefficients, NULL);
    }
    sluice_array_destroy(centred);
    sluice_array_destroy(coefficients);
    slab_pass_rejoin(pass);
}

static void submit_run(const preparation *work, const run_state *run) {
    const slab_pass *pass = &work->pass;
    const sluice_series *series = work->series;
    standardising step = {.in = slab_of(pass, run->bold, SLUICE_READ),
                          .spreads = slab_of(pass, work->spreads, SLUICE_WRITE),
                          .picks = run->picks};
    sluice_box read = step.in.box;
    if (run->centred) {
        step.out = slab_of(pass, run->centred, SLUICE_WRITE);
        step.scaling = ONLY_CENTRED;
        submit_standardising(pass->sequence, &step);
        submit_fit(pass, run);
        step = (standardising){.in = slab_of(pass, run->centred, SLUICE_READ),
                               .spreads = slab_of(pass, work->spreads, SLUICE_READ_WRITE),
                               .is_residual = true};
    }
    step.out = slab_of(pass, series->values, SLUICE_WRITE);
    step.out.box.lo[1] = run->span.first;
    step.out.box.hi[1] = run->span.first + run->span.count;
    step.ranked = series->measure == SLUICE_SPEARMAN;
    step.scaling = series->run_count == 1                 ? UNIT_NORM
                   : series->measure == SLUICE_COVARIANCE ? ONLY_CENTRED
                                                          : UNIT_VARIANCE;
    submit_standardising(pass->sequence, &step);
    sluice_evict(pass->sequence, run->bold, &read);
    if (run->centred)
        sluice_discard(pass->sequence, run->centred, &step.in.box);
}

static sluice_status run_pass(preparation *work, sluice_portion own) {
    sluice_series *series = work->series;
    slab_demand demand = {.in = work->runs->bold, .rows = &own};
    int64_t longest = 0;
    for (const run_state *run = work->runs; run < work->runs + series->run_count; run++) {
        longest = most(longest, run->span.recorded);
        demand.row_flops += 4 * (double)run->basis.count * (double)run->span.count;
    }
    demand.fixed_bytes = 8 * longest;
    demand.row_bytes =
        8 * longest + 8 * series->info.frames +
        standardise_workspace(1, series->info.frames, series->measure == SLUICE_SPEARMAN);
    slab_pass *pass = &work->pass;
    SLUICE_TRY(slab_pass_begin(series->context, &demand, pass));
    bool will_stream = array_bytes(series->values) > pass->members.info.tile_room / 3;
    while (slab_pass_next(pass)) {
        for (int64_t i = 0; i < series->run_count; i++)
            submit_run(work, &work->runs[i]);
        sluice_operand spreads = slab_of(pass, work->spreads, SLUICE_WRITE);
        if (series->run_count > 1)
            submit_standardising(
                pass->sequence,
                &(standardising){.out = slab_of(pass, series->values, SLUICE_READ_WRITE),
                                 .spreads = spreads,
                                 .scaling = UNIT_NORM});
        sluice_evict(pass->sequence, work->spreads, &spreads.box);
        sluice_box made = slab_of(pass, series->values, SLUICE_READ).box;
        if (will_stream)
            sluice_spill(pass->sequence, series->values, &made);
    }
    return slab_pass_end(pass);
}

static sluice_status prepare(preparation *work, const sluice_series_source *source) {
    sluice_series *series = work->series;
    if (!work->runs)
        return out_of_memory();
    for (int64_t i = 0, first = 0; i < source->run_count; first += series->runs[i++].count) {
        SLUICE_TRY(in_run(source, i, open_run(series, &source->runs[i], first, &work->runs[i])));
        series->runs[i] = work->runs[i].span;
    }
    SLUICE_TRY(wrap_list(series->context, SLUICE_F64, series->spreads, series->info.rows,
                         SLUICE_READ_WRITE, &work->spreads));
    return run_pass(work, series_part_of(series, source->ranks, sluice_ranks_index(source->ranks)));
}

/* Destroy `series` whatever the result. */
static sluice_status make_own_part(sluice_context *context, const sluice_series_source *source,
                                   sluice_series **series) {
    sluice_extent extent = {0};
    SLUICE_TRY(measure_source(source, &extent));
    preparation work = {.runs = calloc(source->run_count, sizeof *work.runs)};
    sluice_status status =
        series_new(context, source->measure, &extent, source->run_count, &work.series);
    if (status == SLUICE_OK)
        status = prepare(&work, source);
    for (int64_t i = 0; work.runs && i < source->run_count; i++)
        close_run(&work.runs[i]);
    free(work.runs);
    sluice_array_destroy(work.spreads);
    *series = work.series;
    return status;
}

sluice_status sluice_series_create(sluice_context *context, const sluice_series_source *source,
                                   sluice_series **series) {
    sluice_series *made = NULL;
    sluice_status status = sluice_ranks_agree(source->ranks, make_own_part(context, source, &made));
    if (status == SLUICE_OK)
        status = series_share(made, source->ranks);
    if (status == SLUICE_OK)
        series_count_dead_rows(made);
    return series_hand_over(made, status, series);
}
