/* The other processes of a job, as /proc shows them. */
#ifndef SLUICE_PROCESSES_H
#define SLUICE_PROCESSES_H

#include "../base/machine.h"

#include <stdbool.h>
#include <sys/types.h>

/* As the process was started with it, or NULL. The caller frees it. */
char *process_variable(pid_t process, const char *name);

/* The nearest ancestor that was started without the variable, or -1 if none can be seen. */
pid_t process_that_set(pid_t descendant, const char *variable);

bool process_descends_from(pid_t process, pid_t ancestor);

/* A process that cannot be seen may use every CPU. */
cpu_mask process_cpus(pid_t process);

#endif
