/* From the voxels' fits to the volumes of a fibres file. */
#ifndef APPS_FIBRES_VOLUMES_H
#define APPS_FIBRES_VOLUMES_H

#include "job/job.h"

#include <sluice/images.h>

typedef struct {
    const sluice_space *space;
    sluice_array *fits; /* for sluice_fit_fibres() to fill */
    float *staging;     /* room for the fibres of every row */
} fit_volumes;

/* Before the fit, so that a budget that is too small is refused early. The job owns the parts. */
sluice_status fit_volumes_create(job *run, const sluice_space *space, fit_volumes *volumes);

sluice_status fit_volumes_save(job *run, const fit_volumes *volumes);

#endif
