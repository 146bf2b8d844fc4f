/* Further files that a job writes. */
#ifndef APPS_BESIDE_H
#define APPS_BESIDE_H

#include "job.h"

/* -o with `ending` in place of its own. The job owns `path`. */
sluice_status job_name_beside(job *run, const char *ending, const char **path);

/* After the start: a file that `role`, such as "--tck", labels in messages. It is refused where it
 * is another output. The job owns it. `role` and `path` are kept. */
sluice_status job_add_file(job *run, const char *role, const char *path, sluice_new_file **file);

/* As the work's last step. */
sluice_status job_commit_files(void);

#endif
