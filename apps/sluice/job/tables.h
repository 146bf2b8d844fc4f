/* Tables in text files that a job reads. */
#ifndef APPS_JOB_TABLES_H
#define APPS_JOB_TABLES_H

#include "job.h"

#include <sluice/tables.h>

/* Before the start. The job owns the table, spares its file, and names it in the summary under
 * `role`. */
sluice_status job_read_table(job *run, const char *role, const char *path, sluice_header header,
                             const sluice_table **table);

#endif
