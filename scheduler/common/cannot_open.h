/* For every folder of the project. It is not installed. */
#ifndef SLUICE_CANNOT_OPEN_H
#define SLUICE_CANNOT_OPEN_H

#include <errno.h>
#include <sluice/status.h>
#include <string.h>

/* After a call on an input's name has set errno. The name is to blame unless the machine is. */
static inline sluice_status cannot_open(const char *name) {
    sluice_status status = SLUICE_ERROR_INPUT;
    if (errno == ENOMEM)
        status = SLUICE_ERROR_MEMORY;
    else if (errno == EIO || errno == EMFILE || errno == ENFILE)
        status = SLUICE_ERROR_IO;
    sluice_fail(status, "cannot open %s: %s", name, strerror(errno));
    return status;
}

#endif
