/* How a message tells where it arose. It is not installed. */
#ifndef SLUICE_BLAME_RANK_H
#define SLUICE_BLAME_RANK_H

#include <limits.h>
#include <sluice/ranks.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { BLAME_BYTES = HOST_NAME_MAX + 64 };

/* Copies `text`, with this rank and its host after the first line unless it names a rank already.
 */
static inline void blame_rank(const sluice_ranks *ranks, const char *text, char *blamed,
                              size_t size) {
    char host[HOST_NAME_MAX + 1] = "", where[BLAME_BYTES] = "";
    gethostname(host, HOST_NAME_MAX);
    if (!strstr(text, " (rank "))
        snprintf(where, sizeof where, " (rank %d of %d, on %s)", sluice_ranks_index(ranks),
                 sluice_ranks_count(ranks), host);
    int first_line = (int)strcspn(text, "\n");
    snprintf(blamed, size, "%.*s%s%s", first_line, text, where, text + first_line);
}

#endif
