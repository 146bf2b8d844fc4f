/* From the voxels' fits to the volumes of a fibres file, a few planes at a time. */
#ifndef APPS_FIBRES_VOLUMES_H
#define APPS_FIBRES_VOLUMES_H

#include "job/job.h"

#include <sluice/images.h>

/* `fits` has a sluice_voxel_fit for each row of `space`, whose voxels ascend. */
sluice_status save_fits(job *run, const sluice_space_info *space, sluice_array *fits);

#endif
