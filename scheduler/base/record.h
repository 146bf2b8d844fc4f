/* Bookkeeping memory, and failures as shared records. */
#ifndef SLUICE_RECORD_H
#define SLUICE_RECORD_H

#include <out_of_memory.h>
#include <sluice/status.h>
#include <stdbool.h>
#include <stddef.h>

/* Never NULL, because a half-planned task cannot be undone: when malloc fails, a reserve is given
 * up and records_available() turns false, which stops new work. */
void *record_new(size_t bytes);
bool records_available(void);

typedef struct {
    _Atomic int references;
    sluice_status status;
    char message[];
} failure;

/* The calling thread's last error; NULL for SLUICE_OK. */
failure *failure_from(sluice_status status);
failure *failure_share(failure *shared);
void failure_release(failure *shared);

/* Keeps the first failure in `*first`. */
void failure_keep(failure **first, failure *another);
void failure_note(failure **first, sluice_status status);

/* Makes it the calling thread's last error; SLUICE_OK for NULL. */
sluice_status failure_raise(const failure *shared);

#endif
