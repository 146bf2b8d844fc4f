/* Each scan's row of an output of `sluice states`. */
#include "program.h"
#include "study.h"

#include <inttypes.h>
#include <limits.h>
#include <patterns.h>
#include <string.h>

static const char subjects_path[] = "/states/subjects";

typedef struct {
    const char *file;
    char **names; /* as sluice states was given them, in a folder that is not known */
    int64_t count;
} fitted_scans;

typedef enum { BESIDE_STATES, FROM_HERE, AS_WRITTEN, MATCHINGS } matching;

static bool is_match(const study *work, int64_t row, const fitted_scans *fitted, const char *name,
                     matching way) {
    if (way == AS_WRITTEN)
        return strcmp(name, work->design.listed[row]) == 0;
    const char *slash = strrchr(fitted->file, '/');
    int folder =
        way == BESIDE_STATES && slash && *name != '/' ? (int)(slash - fitted->file) + 1 : 0;
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", folder, fitted->file, name);
    return sluice_refuse_same_file(path, work->design.names[row]) != SLUICE_OK;
}

static sluice_status find_scan(const study *work, int64_t row, const fitted_scans *fitted,
                               int64_t *found) {
    for (matching way = 0; way < MATCHINGS; way++)
        for (*found = 0; *found < fitted->count; ++*found)
            if (is_match(work, row, fitted, fitted->names[*found], way))
                return SLUICE_OK;
    return REFUSAL("%s, in row %" PRId64 " of %s, is not among the scans that %s was fitted to, "
                   "such as %s; run sluice states on all the scans together",
                   work->design.listed[row], row + 1, work->asked->design, fitted->file,
                   fitted->count > 0 ? fitted->names[0] : "none");
}

static sluice_status pick_rows(study *work, const fitted_scans *fitted, const double *all,
                               const double **values) {
    int64_t tests = work->test_count, *taken_by = NULL;
    double *picked = NULL;
    JOB_ALLOCATE(work->run, picked, work->design.count * tests);
    JOB_ALLOCATE(work->run, taken_by, fitted->count);
    *values = picked;
    for (int64_t row = 0, found = 0; row < work->design.count; row++) {
        SLUICE_TRY(find_scan(work, row, fitted, &found));
        if (taken_by[found])
            return REFUSAL("rows %" PRId64 " and %" PRId64 " of %s are the same scan, %s; list "
                           "each once",
                           taken_by[found], row + 1, work->asked->design, fitted->names[found]);
        taken_by[found] = row + 1;
        SLUICE_TRY(job_spare_file(work->run, work->design.names[row]));
        memcpy(picked + row * tests, all + found * tests, tests * sizeof *all);
    }
    return SLUICE_OK;
}

static sluice_status read_parts(study *work, sluice_input *input, const double **values) {
    fitted_scans fitted = {.file = sluice_input_file(input)};
    const char *path = sluice_input_path(input);
    if (!path[1])
        path = work->asked->dataset ? work->asked->dataset : "/states/dwell";
    SLUICE_TRY(job_spare_file(work->run, fitted.file));
    if (!matches("/states/dwell|/states/dwell_seconds|/states/occupancy|/states/visits|"
                 "/states/transitions",
                 path))
        return REFUSAL("--states takes /states/dwell, dwell_seconds, occupancy, visits or "
                       "transitions, not %s",
                       path);
    SLUICE_TRY(sluice_input_read_strings(input, subjects_path, &fitted.names, &fitted.count));
    SLUICE_TRY(job_own_memory(work->run, (void *)fitted.names));
    sluice_extent stored;
    void *all = NULL;
    int rank = strstr(path, "transitions") ? 3 : 2;
    SLUICE_TRY(sluice_input_read(input, path, rank, SLUICE_F64, &stored, &all));
    SLUICE_TRY(job_own_memory(work->run, all));
    work->form = (scan_form){.extent = {SLUICE_F64, rank - 1, {stored.shape[1], stored.shape[2]}},
                             .rows = stored.shape[1],
                             .columns = rank == 3 ? stored.shape[2] : 1};
    work->test_count = work->form.rows * work->form.columns;
    if (stored.shape[0] != fitted.count || work->test_count == 0)
        return REFUSAL("%s:%s has no row of values for each of %s; run sluice states again",
                       fitted.file, path, subjects_path);
    job_summarise_input(work->run, "states",
                        &(file_content){fitted.file, path, rank, stored.shape, "f64", NULL});
    return pick_rows(work, &fitted, all, values);
}

sluice_status read_state_values(study *work, const double **values) {
    if (work->asked->transform == SLUICE_AS_FISHER_Z)
        return REFUSAL("states are no correlations; leave out --transform fisher");
    if (work->asked->transform != TRANSFORM_BY_MEASURE)
        work->tests.transform = work->asked->transform;
    sluice_input *input = NULL;
    SLUICE_TRY(sluice_input_open(work->asked->states, &job_options(work->run)->input, &input));
    sluice_status status = read_parts(work, input, values);
    sluice_input_close(input);
    return status;
}
