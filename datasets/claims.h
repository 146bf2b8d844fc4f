/* How a later run tells the temporary of one that was killed from one that is being written.
 *
 * NAME.partial-SXXXXX has a claim beside it, .NAME.partial-S, which names it, and which its owner
 * keeps locked. S has few values, so the claims are found without reading the folder. The lock is
 * not on the temporary, where NFS would set it against one that HDF5 can be told to take. */
#ifndef DATASETS_CLAIMS_H
#define DATASETS_CLAIMS_H

#include <limits.h>

enum { SUFFIX_DIGITS = 6, TEMPORARY_BYTES = PATH_MAX + 16 };

/* Removes the stale temporaries whose names differ from this one in the suffix alone. */
void claims_clear_stale(const char *temporary);

/* Sets the first digit of the suffix, before the temporary is made. Gives a descriptor to keep open
 * for as long as that exists; or -1, and then no later run removes it. */
int claim_take(char *temporary);

/* Async-signal-safe. */
void claim_remove(const char *temporary);

#endif
