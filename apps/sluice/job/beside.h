/* Further files that a job writes. */
#ifndef APPS_BESIDE_H
#define APPS_BESIDE_H

#include "job.h"

/* -o with `ending` in place of its own. The job owns `path`. */
sluice_status job_name_beside(job *run, const char *ending, const char **path);

/* Once the inputs are known: refuses a `path` that is one of them, or another output. `role`, such
 * as "--tck", labels it in messages. */
sluice_status job_check_destination(job *run, const char *role, const char *path);

/* After the start: checks and creates a file that the job commits after -o, or else removes. `role`
 * and `path` are kept. It is collective, but only the first rank has the file: the others get NULL.
 */
sluice_status job_add_file(job *run, const char *role, const char *path, sluice_new_file **file);

/* An output of this rank alone, which an interrupt removes and the caller checks and commits. */
sluice_status job_create_output(job *run, const char *path, uint64_t seed, bool force,
                                sluice_output **output);

#endif
