/* A folder for a benchmark's own files, which are large: it goes on SIGINT, SIGTERM and SIGHUP too.
 * There is one at a time. */
#ifndef BENCH_SCRATCH_H
#define BENCH_SCRATCH_H

#include <limits.h>
#include <sluice/status.h>

typedef struct {
    char text[PATH_MAX];
} scratch_path;

scratch_path path_in(const char *parent, const char *name);

sluice_status scratch_create(const char *parent);

scratch_path scratch_file(const char *name);

/* With the files in it. */
void scratch_remove(void);

#endif
