/* What this process may use of the machine. */
#ifndef SLUICE_MACHINE_H
#define SLUICE_MACHINE_H

#include "cpus.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    cpu_mask allowed;
    int cores;                /* that the cgroup's quota pays for */
    int64_t memory;           /* RAM, or the cgroup's limit */
    int64_t available_memory; /* of that, now */
} machine_limits;

/* For one of `ranks` that share the node evenly. `root` is put before /proc and /sys: "" except
 * for a mock machine. */
machine_limits machine_read_limits(const char *root, int ranks);

void machine_cpu_model(char *model, size_t bytes);

#endif
