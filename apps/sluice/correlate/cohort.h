/* The subjects of `sluice states`: outputs of `sluice correlate` whose windows can be compared. */
#ifndef APPS_CORRELATE_COHORT_H
#define APPS_CORRELATE_COHORT_H

#include "job/job.h"
#include "regions.h"

#include <sluice/series.h>

/* The job owns all that it points to. */
typedef struct {
    const char *file;
    const sluice_dataset_info *matrices;
    region_list regions;
    sluice_window *windows;
    char *measure, *taper;
    int64_t fisher_z, length, step;
    double repetition_time; /* or 0 */
} subject_file;

/* Before the job starts. Refuses a file that is not like `first`, which may be `subject` itself. */
sluice_status read_subject(job *run, const char *name, const subject_file *first,
                           subject_file *subject);

#endif
