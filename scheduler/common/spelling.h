/* What a misspelt name may have meant, for every folder of the project. It is not installed. */
#ifndef SLUICE_SPELLING_H
#define SLUICE_SPELLING_H

#include "plain_text.h"
#include "sizes.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum { COMPARED_LETTERS = 64 };

static inline bool same_letter(char a, char b) {
    return tolower_l((unsigned char)a, plain_locale()) ==
           tolower_l((unsigned char)b, plain_locale());
}

/* Levenshtein's, between their first letters. */
static inline int64_t edit_distance(const char *name, const char *other, size_t other_length) {
    int64_t length = least((int64_t)other_length, COMPARED_LETTERS),
            row[COMPARED_LETTERS + 1] = {0};
    for (int64_t j = 0; j <= length; j++)
        row[j] = j;
    for (int64_t i = 0; name[i] && i < COMPARED_LETTERS; i++) {
        int64_t diagonal = row[0]++;
        for (int64_t j = 1; j <= length; j++) {
            int64_t changed = diagonal + !same_letter(name[i], other[j - 1]);
            diagonal = row[j];
            row[j] = least(changed, least(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

/* Print it with "%.*s". */
typedef struct {
    const char *name;
    int length;
    int64_t distance;
} suggestion;

#define NO_SUGGESTION ((suggestion){"", 0, INT64_MAX})

/* Keeps `other` if it is nearer to `name` than the best so far. Half of a group.name counts as one
 * slip more. */
static inline void consider_spelling(suggestion *best, const char *name, const char *other,
                                     size_t length) {
    int64_t distance = edit_distance(name, other, length);
    const char *dot = memchr(other, '.', length);
    if (dot)
        distance =
            least(distance, 1 + least(edit_distance(name, other, dot - other),
                                      edit_distance(name, dot + 1, other + length - dot - 1)));
    if (distance < best->distance)
        *best = (suggestion){other, (int)least((int64_t)length, COMPARED_LETTERS), distance};
}

#endif
