/* For every folder of the project. It is not installed. */
#ifndef SLUICE_PATTERNS_H
#define SLUICE_PATTERNS_H

#include <fnmatch.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* `patterns` are the program's own, for fnmatch(), with | between them. FNM_EXTMATCH will not do:
 * it allocates, and its failure looks like a mismatch. */
static inline bool matches_with(const char *patterns, const char *text, int flags) {
    for (;;) {
        char pattern[64];
        int length = (int)strcspn(patterns, "|");
        snprintf(pattern, sizeof pattern, "%.*s", length, patterns);
        if (fnmatch(pattern, text, flags) == 0)
            return true;
        if (!patterns[length])
            return false;
        patterns += length + 1;
    }
}

static inline bool matches(const char *patterns, const char *text) {
    return matches_with(patterns, text, 0);
}

#endif
