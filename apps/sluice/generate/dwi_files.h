/* What `sluice generate dwi` and `sluice generate cohort` write. */
#ifndef APPS_DWI_FILES_H
#define APPS_DWI_FILES_H

#include "dwi_arguments.h"

typedef struct {
    sluice_gradients gradients;
    sluice_dwi_truth truth;
    sluice_extent extent; /* of /dwi */
} dwi_plan;

/* Before the start. The job owns `plan`. */
sluice_status plan_dwi(job *run, const dwi_arguments *asked, const dwi_plan **plan);

/* The gradient tables beside -o, and their lines in the summary. */
sluice_status add_gradient_files(job *run, const dwi_plan *plan);

/* All of a subject's file. */
sluice_status save_subject(sluice_context *context, const dwi_plan *plan,
                           const sluice_dwi_phantom *phantom, sluice_output *output);

/* What that writes, for the progress. */
double subject_bytes(const dwi_plan *plan, const sluice_dwi_phantom *phantom);

void summarise_phantom(summary *said, const dwi_plan *plan, const sluice_dwi_phantom *phantom);

#endif
