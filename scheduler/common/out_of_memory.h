/* For every folder of the project. It is not installed. */
#ifndef SLUICE_OUT_OF_MEMORY_H
#define SLUICE_OUT_OF_MEMORY_H

#include <sluice/status.h>

static inline sluice_status out_of_memory(void) {
    sluice_fail(SLUICE_ERROR_MEMORY, "the host is out of memory");
    return SLUICE_ERROR_MEMORY;
}

#endif
