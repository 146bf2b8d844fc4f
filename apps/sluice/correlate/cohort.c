#include "cohort.h"

#include "windows.h"

#include <inttypes.h>
#include <sluice/results.h>
#include <string.h>

static const char matrices_path[] = "/windows/matrix";

static sluice_status read_integers(job *run, sluice_input *input, const char *path, int64_t count,
                                   const int64_t **values) {
    sluice_extent extent;
    void *read = NULL;
    SLUICE_TRY(sluice_input_read(input, path, 1, SLUICE_I64, &extent, &read));
    SLUICE_TRY(job_own_memory(run, read));
    *values = read;
    if (extent.shape[0] == count)
        return SLUICE_OK;
    return REFUSAL("%s:%s has %" PRId64 " values, but %s needs %" PRId64 "; correlate it again",
                   sluice_input_file(input), path, extent.shape[0], matrices_path, count);
}

static sluice_status read_regions(job *run, sluice_input *input, subject_file *subject) {
    region_list *regions = &subject->regions;
    regions->count = subject->matrices->shape[1];
    SLUICE_TRY(read_integers(run, input, "/labels", regions->count, &regions->labels));
    if (sluice_input_find(input, "/names") == SLUICE_OBJECT_NONE)
        return SLUICE_OK;
    char **names = NULL;
    int64_t count = 0;
    SLUICE_TRY(sluice_input_read_strings(input, "/names", &names, &count));
    SLUICE_TRY(job_own_memory(run, (void *)names));
    regions->names = (const char *const *)names;
    if (count == regions->count)
        return SLUICE_OK;
    return REFUSAL("%s has %" PRId64 " /names for %" PRId64 " /labels; give one for each",
                   subject->file, count, regions->count);
}

static sluice_status read_windows(job *run, sluice_input *input, subject_file *subject) {
    int64_t count = subject->matrices->shape[0];
    const int64_t *runs = NULL, *starts = NULL;
    SLUICE_TRY(read_integers(run, input, "/windows/run", count, &runs));
    SLUICE_TRY(read_integers(run, input, "/windows/start", count, &starts));
    JOB_ALLOCATE(run, subject->windows, count);
    for (int64_t i = 0; i < count; i++)
        subject->windows[i] = (sluice_window){.run = runs[i], .start = starts[i]};
    return SLUICE_OK;
}

static sluice_status read_settings(job *run, sluice_input *input, subject_file *subject) {
    SLUICE_TRY(sluice_input_get_text(input, matrices_path, "measure", &subject->measure));
    SLUICE_TRY(job_own_memory(run, subject->measure));
    SLUICE_TRY(sluice_input_get_text(input, "/windows", "taper", &subject->taper));
    SLUICE_TRY(job_own_memory(run, subject->taper));
    SLUICE_TRY(sluice_input_get_integers(input, matrices_path, "fisher_z", &subject->fisher_z, 1));
    SLUICE_TRY(sluice_input_get_integers(input, "/windows", "length", &subject->length, 1));
    SLUICE_TRY(sluice_input_get_integers(input, "/windows", "step", &subject->step, 1));
    if (!sluice_input_has_attribute(input, "/windows", "repetition_time"))
        return SLUICE_OK;
    return sluice_input_get_reals(input, "/windows", "repetition_time", &subject->repetition_time,
                                  1);
}

static sluice_status read_parts(job *run, sluice_input *input, subject_file *subject) {
    if (sluice_input_find(input, matrices_path) != SLUICE_OBJECT_DATASET)
        return REFUSAL("%s has no %s; make it by region, with sluice correlate --window FRAMES",
                       subject->file, matrices_path);
    sluice_dataset_info found;
    SLUICE_TRY(sluice_input_describe(input, matrices_path, 3, &found));
    SLUICE_TRY(job_adopt_input(run, "subject", &found, &subject->matrices));
    SLUICE_TRY(read_regions(run, input, subject));
    SLUICE_TRY(read_windows(run, input, subject));
    return read_settings(run, input, subject);
}

static short_text describe_settings(const subject_file *subject) {
    short_text words;
    snprintf(words.text, sizeof words.text,
             "%.20s%s in windows of %" PRId64 " frames, step %" PRId64 ", taper %.12s",
             subject->measure, subject->fisher_z ? " as Fisher z" : "", subject->length,
             subject->step, subject->taper);
    return words;
}

static sluice_status compare_subjects(const subject_file *subject, const subject_file *first) {
    SLUICE_TRY(regions_compare(&subject->regions, subject->file, &first->regions, first->file));
    short_text own = describe_settings(subject), expected = describe_settings(first);
    if (strcmp(own.text, expected.text) != 0)
        return REFUSAL("%s has %s, but %s has %s; correlate all with the same options",
                       subject->file, own.text, first->file, expected.text);
    if (!are_same_times(subject->repetition_time, first->repetition_time))
        return REFUSAL("the TR is %g s in %s and %g s in %s (0 is unknown), so their windows "
                       "differ; give subjects of one TR, or correlate again with --tr",
                       subject->repetition_time, subject->file, first->repetition_time,
                       first->file);
    return SLUICE_OK;
}

sluice_status read_subject(job *run, const char *name, const subject_file *first,
                           subject_file *subject) {
    sluice_input *input = NULL;
    subject->file = name;
    SLUICE_TRY(sluice_input_open(name, &job_options(run)->input, &input));
    sluice_status status = read_parts(run, input, subject);
    sluice_input_close(input);
    SLUICE_TRY(status);
    return compare_subjects(subject, first);
}
