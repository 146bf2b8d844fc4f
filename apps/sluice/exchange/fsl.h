/* Import and export of the results of FSL's bedpostx and probtrackx2. */
#ifndef APPS_EXCHANGE_FSL_H
#define APPS_EXCHANGE_FSL_H

#include "job/job.h"

#include <sluice/diffusion.h>

sluice_status import_bedpostx(job *run, const char *folder);

/* `reference` may be NULL. */
sluice_status import_dot(job *run, const char *path, const char *reference);

/* After the start, which gave `file`. */
sluice_status export_dot(job *run, const sluice_csr *matrix, const sluice_space *seeds,
                         const sluice_space *targets, sluice_new_file *file);

#endif
