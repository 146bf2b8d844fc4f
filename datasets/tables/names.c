#include "names.h"

#include "text.h"

#include <ctype.h>
#include <inttypes.h>
#include <sizes.h>
#include <string.h>

#define BETWEEN_WORDS "_-. "

enum { COMPARED_LETTERS = 64 };

static bool same_letter(char a, char b) {
    return tolower_l((unsigned char)a, plain_locale()) ==
           tolower_l((unsigned char)b, plain_locale());
}

const char *name_after(const char *name, const char *start) {
    for (;; name++, start++) {
        name += strspn(name, BETWEEN_WORDS);
        start += strspn(start, BETWEEN_WORDS);
        if (!*start)
            return name;
        if (!same_letter(*name, *start))
            return NULL;
    }
}

bool names_match(const char *a, const char *b) {
    const char *rest = name_after(a, b);
    return rest && !*rest;
}

sluice_status look_up_column(const sluice_table *table, const char *name, int64_t *column) {
    *column = -1;
    for (int exact = 1; exact >= 0 && *column < 0 && table->names; exact--)
        for (int64_t i = 0; i < table->columns; i++) {
            if (exact ? strcmp(table->names[i], name) != 0 : !names_match(table->names[i], name))
                continue;
            int64_t shift = table->source->index_columns + 1;
            if (*column >= 0)
                return sluice_fail(SLUICE_ERROR_INPUT,
                                   "%s has two columns named %s, %" PRId64 " and %" PRId64
                                   "; rename one",
                                   table->source->path, name, *column + shift, i + shift);
            *column = i;
        }
    return SLUICE_OK;
}

/* Levenshtein's, between their first letters. */
static int64_t edit_distance(const char *name, const char *other, size_t other_length) {
    int64_t length = least((int64_t)other_length, COMPARED_LETTERS), row[COMPARED_LETTERS + 1];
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

typedef struct {
    const char *name;
    int length;
    int64_t distance;
} suggestion;

static void consider(suggestion *best, const char *name, const char *other, size_t length) {
    int64_t distance = edit_distance(name, other, length);
    if (distance < best->distance)
        *best = (suggestion){other, (int)least((int64_t)length, COMPARED_LETTERS), distance};
}

sluice_status fail_as_unknown(const sluice_table *table, const char *name, const char *others) {
    if (!table->names)
        return sluice_fail(
            SLUICE_ERROR_INPUT,
            "%s has no header, and so no column %s; add a row that names its %" PRId64 " columns",
            table->source->path, name, table->columns);
    suggestion best = {"", 0, INT64_MAX};
    for (int64_t i = 0; i < table->columns; i++)
        consider(&best, name, table->names[i], strlen(table->names[i]));
    for (; *others; others += strspn(others, ", ")) {
        consider(&best, name, others, strcspn(others, ","));
        others += strcspn(others, ",");
    }
    return sluice_fail(SLUICE_ERROR_INPUT, "%s has no column %s; the nearest name is %.*s",
                       table->source->path, name, best.length, best.name);
}

sluice_status sluice_table_find(const sluice_table *table, const char *name, int64_t *column) {
    SLUICE_TRY(look_up_column(table, name, column));
    return *column >= 0 ? SLUICE_OK : fail_as_unknown(table, name, "");
}
