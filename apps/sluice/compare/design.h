/* The design table as a model and a list of scans. */
#ifndef APPS_COMPARE_DESIGN_H
#define APPS_COMPARE_DESIGN_H

#include "arguments.h"
#include "job/job.h"

typedef struct {
    int64_t count;
    const char **listed; /* each scan's name as the table has it */
    const char **names;  /* and from the current folder */
    sluice_model *model;
} study_design;

/* Before the start. The job owns all of it, and its summary tells the model. */
sluice_status read_design(job *run, const compare_arguments *asked, study_design *design);

#endif
