/* From the voxels' fits to the volumes of a fibres file. */
#ifndef APPS_FIBRES_VOLUMES_H
#define APPS_FIBRES_VOLUMES_H

#include "job/job.h"

#include <sluice/images.h>

/* For sluice_fit_fibres() to fill. The job owns it. A budget too small to save it is refused. */
sluice_status fits_create(job *run, int64_t rows, sluice_array **fits);

sluice_status fits_save(job *run, const sluice_space *places, sluice_array *fits);

#endif
