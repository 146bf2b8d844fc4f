/* The steps of `sluice compare`, and what they hand on. */
#ifndef APPS_COMPARE_STUDY_H
#define APPS_COMPARE_STUDY_H

#include "design.h"
#include "scan.h"
#include "slabs/cursor.h"

typedef struct {
    job *run;
    const compare_arguments *asked;
    study_design design;
    scan first;     /* not open with --states */
    scan_form form; /* of the results. Of a symmetric matrix, the upper triangle is tested. */
    int64_t test_count;
    sluice_array *places; /* i64: of each test, ascending; it may be longer */
    sluice_array *values; /* scans x tests */
    sluice_tests tests;
    sluice_array *statistics;
    sluice_comparison found;
} study;

/* Before the start, either of these checks the inputs, and sets `form` and the transform. The
 * second also reads the values, and leaves them for the caller to wrap. */
sluice_status check_scans(study *work);
sluice_status read_state_values(study *work, const double **values);

/* Finds the places at which some scan has a value, and reads all scans there. */
sluice_status gather_scans(study *work, const sluice_image *mask);

/* Gives the tests their nodes, if they are edges or voxels. */
sluice_status connect_tests(study *work);

sluice_status summarise_findings(study *work);
sluice_status write_findings(study *work);

/* A scratch array that the job owns. */
sluice_status study_scratch(const study *work, sluice_extent extent, sluice_array **array);

static inline cursor study_cursor(const study *work, sluice_array *array, sluice_access access) {
    return cursor_on(job_context(work->run), array, access);
}

#endif
