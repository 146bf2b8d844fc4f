#include "cells.h"

#include "text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NUMBER_LENGTH = 127 };
#define DIGITS "0123456789"

static bool is_infinity(const char *cell) {
    return strcasecmp(cell + (*cell == '-'), "inf") == 0;
}

static bool is_gap(const char *cell) {
    static const char *const words[] = {"", "n/a", "na", "nan", "-nan", "#n/a", "null"};
    for (size_t i = 0; i < sizeof words / sizeof words[0]; i++)
        if (strcasecmp(cell, words[i]) == 0)
            return true;
    return false;
}

cell_kind cell_read(const char *cell, double *value) {
    *value = NAN;
    size_t length = strspn(cell, DIGITS "+-.,eE");
    if (length == 0 || cell[length] || length > MAX_NUMBER_LENGTH)
        return is_gap(cell) || is_infinity(cell) ? CELL_MISSING : CELL_TEXT;
    char copy[MAX_NUMBER_LENGTH + 1], *end = NULL;
    char *comma = strchr(memcpy(copy, cell, length + 1), ',');
    if (comma)
        *comma = '.';
    double number = strtod_l(copy, &end, plain_locale());
    if (*end || !isfinite(number))
        return CELL_TEXT;
    *value = number;
    return CELL_NUMBER;
}

/* Such as 1,234 or 1.234. */
static bool may_mark_thousands(const char *number) {
    number += strspn(number, "+-");
    size_t before = strspn(number, DIGITS);
    return before >= 1 && before <= 3 && number[0] != '0' && strlen(number + before) == 4 &&
           strspn(number + before + 1, DIGITS) == 3;
}

void find_decimal_marks(const sluice_table *table) {
    struct sluice_table_source *source = table->source;
    for (int64_t i = 0; i < table->rows * table->columns; i++) {
        const char *cell = table->cells[i];
        double value;
        const char **example = strchr(cell, ',') ? &source->with_comma : &source->with_point;
        if (!*example && strpbrk(cell, ".,") && cell_read(cell, &value) == CELL_NUMBER &&
            !may_mark_thousands(cell))
            *example = cell;
    }
}

/* A mark that could be either is decimal where the table has no other. With no sign of either, a
 * point is. */
static bool is_ambiguous(const struct sluice_table_source *source, const char *number) {
    if (strchr(number, ','))
        return may_mark_thousands(number) && (source->with_point || !source->with_comma);
    return source->with_comma && strchr(number, '.') && may_mark_thousands(number);
}

sluice_status sluice_table_number(const sluice_table *table, int64_t row, int64_t column,
                                  double *value) {
    const struct sluice_table_source *source = table->source;
    const char *cell = table->cells[row * table->columns + column];
    cell_kind kind = cell_read(cell, value);
    if (kind == CELL_NUMBER && !is_ambiguous(source, cell))
        return SLUICE_OK;
    char name[80] = "", problem[160] = "";
    if (table->names)
        APPEND(name, " (%.60s)", table->names[column]);
    if (is_infinity(cell))
        APPEND(problem, "is not finite; give the value itself");
    else if (kind == CELL_MISSING)
        APPEND(problem, "is a missing value; fill it in");
    else if (kind == CELL_TEXT)
        APPEND(problem, "is not a number; write it plainly, as in -1234.5, or remove its row or "
                        "column");
    else
        APPEND(problem, "has a mark that could be for decimals or for thousands; write every "
                        "number as in -1234.5");
    return sluice_fail(SLUICE_ERROR_INPUT, "%s, line %d, column %" PRId64 "%s: \"%.60s\" %s",
                       source->path, source->rows[row].line, source->index_columns + column + 1,
                       name, cell, problem);
}

sluice_status sluice_table_require(const sluice_table *table, int64_t row, int64_t column) {
    return is_gap(table->cells[row * table->columns + column])
               ? sluice_table_number(table, row, column, &(double){0})
               : SLUICE_OK;
}
