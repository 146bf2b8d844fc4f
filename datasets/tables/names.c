#include "names.h"

#include "text.h"

#include <inttypes.h>
#include <spelling.h>
#include <string.h>

#define BETWEEN_WORDS "_-. "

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

sluice_status fail_as_unknown(const sluice_table *table, const char *name, const char *others) {
    if (!table->names)
        return sluice_fail(
            SLUICE_ERROR_INPUT,
            "%s has no header, and so no column %s; add a row that names its %" PRId64 " columns",
            table->source->path, name, table->columns);
    suggestion best = NO_SUGGESTION;
    for (int64_t i = 0; i < table->columns; i++)
        if (table->names[i][0])
            consider_spelling(&best, name, table->names[i], strlen(table->names[i]));
    for (; *others; others += strspn(others, ", ")) {
        consider_spelling(&best, name, others, strcspn(others, ","));
        others += strcspn(others, ",");
    }
    return sluice_fail(SLUICE_ERROR_INPUT, "%s has no column %s; the nearest name is %.*s",
                       table->source->path, name, best.length, best.name);
}

sluice_status sluice_table_find(const sluice_table *table, const char *name, int64_t *column) {
    SLUICE_TRY(look_up_column(table, name, column));
    return *column >= 0 ? SLUICE_OK : fail_as_unknown(table, name, "");
}
