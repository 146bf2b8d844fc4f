/* The statistics, in the form that the scans have. */
#include "correlate/regions.h"
#include "program.h"
#include "study.h"

#include <sizes.h>

enum { UNMASKED = -1, ENTRIES_AT_ONCE = 1 << 24 };

typedef struct {
    const char *path;
    sluice_statistic statistic;
    int masked_by; /* the p that must be within alpha, or else it is 0 */
    double untested;
    bool needs_components;
} result_kind;

static const result_kind kinds[] = {{"/effect", SLUICE_EFFECT, UNMASKED, 0, false},
                                    {"/t", SLUICE_T, UNMASKED, 0, false},
                                    {"/p", SLUICE_P, UNMASKED, 1, false},
                                    {"/p_fwe", SLUICE_P_FWE, UNMASKED, 1, false},
                                    {"/p_fdr", SLUICE_P_FDR, UNMASKED, 1, false},
                                    {"/t_fwe", SLUICE_T, SLUICE_P_FWE, 0, false},
                                    {"/t_fdr", SLUICE_T, SLUICE_P_FDR, 0, false},
                                    {"/component", SLUICE_COMPONENT, UNMASKED, 0, true},
                                    {"/p_component", SLUICE_P_COMPONENT, UNMASKED, 1, true},
                                    {"/t_component", SLUICE_T, SLUICE_P_COMPONENT, 0, true}};

typedef struct {
    const study *work;
    const result_kind *kind;
    cursor places, values, mask;
} result_source;

static double value_of(result_source *from, int64_t test) {
    int64_t count = from->work->test_count;
    if (from->kind->masked_by != UNMASKED &&
        cursor_get(&from->mask, from->kind->masked_by * count + test) > from->work->asked->alpha)
        return 0;
    return cursor_get(&from->values, from->kind->statistic * count + test);
}

static sluice_status fill_dense(result_source *from, sluice_array *array) {
    const study *work = from->work;
    cursor out = study_cursor(work, array, SLUICE_WRITE);
    for (int64_t place = 0, test = 0; place < work->form.rows * work->form.columns; place++) {
        bool is_tested = test < work->test_count && *cursor_integer(&from->places, test) == place;
        cursor_put(&out, place, is_tested ? value_of(from, test++) : from->kind->untested);
    }
    return cursor_end(&out, SLUICE_OK);
}

static sluice_status mirror(const study *work, sluice_array *upper, sluice_array *array) {
    sluice_array *lower = NULL;
    SLUICE_TRY(sluice_array_view(upper, NULL, (const int[]){1, 0}, &lower));
    cursor halves[] = {study_cursor(work, upper, SLUICE_READ),
                       study_cursor(work, lower, SLUICE_READ)};
    cursor out = study_cursor(work, array, SLUICE_WRITE);
    for (int64_t row = 0, place = 0; row < work->form.rows; row++)
        for (int64_t column = 0; column < work->form.columns; column++, place++)
            cursor_put(&out, place, cursor_get(&halves[column < row], place));
    return destroy_after(cursor_end(halves, cursor_end(halves + 1, cursor_end(&out, SLUICE_OK))),
                         lower);
}

static sluice_status write_dense(result_source *from) {
    const study *work = from->work;
    sluice_context *context = job_context(work->run);
    sluice_array *array = NULL, *upper = NULL;
    SLUICE_TRY(sluice_output_add(job_output(work->run), context, from->kind->path,
                                 &work->form.extent, &array));
    if (!work->form.is_symmetric)
        return destroy_after(fill_dense(from, array), array);
    sluice_status status = sluice_array_scratch(context, &work->form.extent, &upper);
    if (status == SLUICE_OK)
        status = fill_dense(from, upper);
    if (status == SLUICE_OK)
        status = mirror(work, upper, array);
    return destroy_after(destroy_after(status, upper), array);
}

/* Also counts each row's entries into the element of `indptr` after its own. */
static sluice_status write_entries(result_source *from, sluice_csr_writer *writer, int64_t first,
                                   int64_t count, int64_t *indptr) {
    const study *work = from->work;
    sluice_array *indices = NULL, *data = NULL;
    SLUICE_TRY(sluice_csr_writer_extend(writer, job_context(work->run), count, &indices, &data));
    cursor columns = study_cursor(work, indices, SLUICE_WRITE);
    cursor values = study_cursor(work, data, SLUICE_WRITE);
    for (int64_t i = 0; i < count; i++) {
        int64_t place = *cursor_integer(&from->places, first + i);
        indptr[place / work->form.columns + 1]++;
        *(int32_t *)cursor_element(&columns, i) = (int32_t)(place % work->form.columns);
        cursor_put(&values, i, value_of(from, first + i));
    }
    sluice_status status = cursor_end(&columns, cursor_end(&values, SLUICE_OK));
    return destroy_after(destroy_after(status, indices), data);
}

static sluice_status write_sparse(result_source *from) {
    const study *work = from->work;
    const scan_form *form = &work->form;
    int64_t *indptr = NULL;
    JOB_ALLOCATE(work->run, indptr, form->rows + 1);
    sluice_csr_writer *writer = NULL;
    SLUICE_TRY(sluice_csr_writer_create(
        job_output(work->run), from->kind->path,
        &(sluice_csr_form){form->rows, form->columns, form->extent.type, form->is_symmetric},
        &writer));
    for (int64_t first = 0; first < work->test_count; first += ENTRIES_AT_ONCE) {
        sluice_status status = write_entries(
            from, writer, first, least(ENTRIES_AT_ONCE, work->test_count - first), indptr);
        if (status != SLUICE_OK) {
            sluice_csr_writer_abandon(writer);
            return status;
        }
    }
    for (int64_t row = 0; row < form->rows; row++)
        indptr[row + 1] += indptr[row];
    return sluice_csr_writer_finish(writer, indptr);
}

static sluice_status write_result(const study *work, const result_kind *kind) {
    result_source from = {work, kind, study_cursor(work, work->places, SLUICE_READ),
                          study_cursor(work, work->statistics, SLUICE_READ),
                          study_cursor(work, work->statistics, SLUICE_READ)};
    sluice_status status = work->form.is_sparse ? write_sparse(&from) : write_dense(&from);
    return cursor_end(&from.places, cursor_end(&from.values, cursor_end(&from.mask, status)));
}

static sluice_status write_rows(const scan_form *form, sluice_output *output) {
    const sluice_space_info *rows = sluice_space_describe(form->space);
    SLUICE_TRY(sluice_space_save(form->space, output));
    if (rows->labels)
        SLUICE_TRY(regions_save(&(region_list){rows->rows, rows->labels, rows->names}, output));
    return form->targets ? sluice_space_save_targets(form->space, form->targets, output)
                         : SLUICE_OK;
}

static sluice_status write_null(const study *work, sluice_output *output) {
    const sluice_comparison *found = &work->found;
    SLUICE_TRY(sluice_output_write_list(output, "/null/t", SLUICE_F64, found->permutations,
                                        found->largest_t));
    SLUICE_TRY(sluice_output_set_real(output, "/null", "alpha", work->asked->alpha));
    if (!work->tests.nodes)
        return SLUICE_OK;
    SLUICE_TRY(sluice_output_set_real(output, "/null", "threshold", work->tests.threshold));
    return sluice_output_write_list(output, "/null/extent", SLUICE_I64, found->permutations,
                                    found->largest_extent);
}

sluice_status write_findings(study *work) {
    sluice_output *output = job_output(work->run);
    const sluice_extent *extent = &work->form.extent;
    for (const result_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++)
        if (work->tests.nodes || !kind->needs_components)
            SLUICE_TRY(write_result(work, kind));
    job_summarise_result(work->run, "/t", extent->rank, extent->shape, type_name(extent->type));
    summary_line(job_summary(work->run), "",
                 "and likewise /effect, /p, /p_fwe, /t_fwe, /p_fdr, /t_fdr%s",
                 work->tests.nodes ? ", /component, /p_component, /t_component" : "");
    SLUICE_TRY(sluice_output_set_integer(output, "/t", "degrees_of_freedom",
                                         sluice_model_describe(work->design.model)->degrees));
    if (work->form.space)
        SLUICE_TRY(write_rows(&work->form, output));
    SLUICE_TRY(
        sluice_output_write_strings(output, "/scans", work->design.listed, work->design.count));
    return write_null(work, output);
}
