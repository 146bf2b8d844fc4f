/* The scans stream past one at a time, so neither their number nor their size is bounded by memory:
 * first to merge their places, and then to fill a row of the values each. */
#include "entries.h"
#include "exchange/image_input.h"
#include "program.h"
#include "study.h"

#include <inttypes.h>
#include <math.h>
#include <sizes.h>

typedef struct {
    study *work;
    const double *mask;  /* of each row, or NULL */
    int64_t most_places; /* that can be tested */
    int64_t index;       /* of the current scan */
    cursor values;
} gathering;

typedef sluice_status scan_step(gathering *state, const scan *own);

static sluice_status with_scan(gathering *state, scan_step *step) {
    const study *work = state->work;
    scan own;
    sluice_status status = scan_open(work->design.names[state->index], work->asked->dataset,
                                     &job_options(work->run)->input, &own);
    if (status == SLUICE_OK)
        status = scan_compare(&own, &work->first);
    if (status == SLUICE_OK)
        status = step(state, &own);
    scan_close(&own);
    return status;
}

static sluice_status check_symmetry(gathering *state, const scan *own) {
    const double rounding = 1e-6;
    study *work = state->work;
    sluice_array *matrix = NULL, *turned = NULL;
    SLUICE_TRY(sluice_image_read(job_context(work->run), own->image, &matrix));
    sluice_status status = sluice_array_view(matrix, NULL, (const int[]){1, 0}, &turned);
    if (status != SLUICE_OK)
        return destroy_after(status, matrix);
    cursor rows = study_cursor(work, matrix, SLUICE_READ);
    cursor columns = study_cursor(work, turned, SLUICE_READ);
    for (int64_t i = 0; work->form.is_symmetric && i < own->form.rows * own->form.rows; i++) {
        double a = cursor_get(&rows, i), b = cursor_get(&columns, i);
        work->form.is_symmetric = !(fabs(a - b) > rounding * (fabs(a) + fabs(b)));
    }
    status = cursor_end(&columns, cursor_end(&rows, status));
    return destroy_after(destroy_after(status, turned), matrix);
}

static bool is_wanted(const gathering *state, const entries *at) {
    const scan_form *form = &state->work->form;
    if (isnan(at->value) || (state->mask && !(fabs(state->mask[at->row]) > 0)))
        return false;
    return !joins_own_rows(form) ||
           (form->is_symmetric ? at->column > at->row : at->column != at->row);
}

static sluice_status merge_places(gathering *state, const scan *own) {
    study *work = state->work;
    sluice_context *context = job_context(work->run);
    int64_t known = work->test_count, count = 0;
    int64_t added = own->image ? state->most_places : own->sparse.indptr[own->form.rows];
    sluice_array *earlier = work->places, *merged = NULL;
    SLUICE_TRY(sluice_array_scratch(
        context,
        &(sluice_extent){SLUICE_I64, 1, {most(1, least(known + added, state->most_places))}},
        &merged));
    cursor in = earlier ? study_cursor(work, earlier, SLUICE_READ) : (cursor){0};
    cursor out = study_cursor(work, merged, SLUICE_WRITE);
    entries at;
    entries_begin(context, own, &at);
    for (int64_t i = 0; i < known || at.place != PAST_ALL_PLACES;) {
        int64_t old = i < known ? *cursor_integer(&in, i) : PAST_ALL_PLACES;
        int64_t place = least(old, at.place);
        if (in.status != SLUICE_OK)
            break;
        if (place == old || is_wanted(state, &at))
            *cursor_integer(&out, count++) = place;
        i += place == old;
        if (place == at.place)
            entries_next(&at);
    }
    work->places = merged;
    work->test_count = count;
    return destroy_after(entries_end(&at, cursor_end(&in, cursor_end(&out, SLUICE_OK))), earlier);
}

static sluice_status check_value(sluice_transform transform, const entries *at) {
    const double largest_correlation = 1 + 1e-5;
    bool is_z = transform == SLUICE_AS_FISHER_Z;
    if (is_z ? !(fabs(at->value) > largest_correlation)
             : transform == SLUICE_AS_GIVEN || !(at->value < 0))
        return SLUICE_OK;
    return REFUSAL("%s has %g in row %" PRId64 ", column %" PRId64
                   ", which is %s; give --transform none",
                   at->of->name, at->value, at->row, at->column,
                   is_z ? "no correlation" : "no count to take the logarithm of");
}

static sluice_status fill_values(gathering *state, const scan *own) {
    const study *work = state->work;
    /* Dense correlations are exactly 0 only where a region or a voxel had no signal. */
    double absent = own->is_correlation && own->image ? NAN : 0;
    cursor places = study_cursor(work, work->places, SLUICE_READ);
    sluice_status status = SLUICE_OK;
    entries at;
    entries_begin(job_context(work->run), own, &at);
    for (int64_t test = 0; test < work->test_count && status == SLUICE_OK; test++) {
        int64_t place = *cursor_integer(&places, test);
        while (at.place < place)
            entries_next(&at);
        if (at.place == place)
            status = check_value(work->tests.transform, &at);
        cursor_put(&state->values, state->index * work->test_count + test,
                   at.place == place ? at.value : absent);
    }
    return entries_end(&at, cursor_end(&places, status));
}

static sluice_status read_mask(gathering *state, const sluice_image *mask) {
    study *work = state->work;
    sluice_space *space = NULL;
    double *values = NULL;
    JOB_ALLOCATE(work->run, values, work->form.rows);
    state->mask = values;
    SLUICE_TRY(sluice_space_create(work->first.image, &space));
    return tidy_after(sluice_space_sample(job_context(work->run), space, mask, false, values),
                      destroy_space, space);
}

static sluice_status find_places(gathering *state) {
    study *work = state->work;
    scan_form *form = &work->form;
    int64_t scans = work->design.count;
    if (joins_own_rows(form) && !form->is_sparse && !form->is_symmetric) {
        form->is_symmetric = true;
        for (state->index = 0; state->index < scans && form->is_symmetric; state->index++)
            SLUICE_TRY(with_scan(state, check_symmetry));
    }
    state->most_places =
        form->rows * (form->columns - joins_own_rows(form)) / (form->is_symmetric ? 2 : 1);
    for (state->index = 0; state->index < scans && work->test_count < state->most_places;
         state->index++)
        SLUICE_TRY(with_scan(state, merge_places));
    if (work->test_count > 0)
        return SLUICE_OK;
    return REFUSAL("the scans of %s are 0 wherever they could be tested%s; give other ones",
                   work->asked->design, state->mask ? " within the mask" : "");
}

sluice_status gather_scans(study *work, const sluice_image *mask) {
    gathering state = {.work = work};
    if (mask)
        SLUICE_TRY(explain("--mask", read_mask(&state, mask)));
    sluice_status status = find_places(&state);
    if (status != SLUICE_OK)
        return destroy_after(status, work->places);
    SLUICE_TRY(job_own_array(work->run, work->places));
    SLUICE_TRY(study_scratch(
        work, (sluice_extent){work->form.extent.type, 2, {work->design.count, work->test_count}},
        &work->values));
    state.values = study_cursor(work, work->values, SLUICE_WRITE);
    for (state.index = 0; state.index < work->design.count && status == SLUICE_OK; state.index++)
        status = with_scan(&state, fill_values);
    return cursor_end(&state.values, status);
}

sluice_status study_scratch(const study *work, sluice_extent extent, sluice_array **array) {
    SLUICE_TRY(sluice_array_scratch(job_context(work->run), &extent, array));
    return job_own_array(work->run, *array);
}
