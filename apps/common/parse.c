#include "parse.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Returns where the number ends, or NULL if there is none in range. */
static const char *scan_integer(const char *text, int64_t least, int64_t most, int64_t *value) {
    char *end = NULL;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return end == text || errno || *value < least || *value > most ? NULL : end;
}

sluice_status parse_integer(const char *option, const char *text, int64_t least, int64_t most,
                            int64_t *value) {
    const char *end = scan_integer(text, least, most, value);
    if (end && !*end)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "%s is '%s'; give a whole number from %" PRId64 " to %" PRId64, option, text,
                       least, most);
}

sluice_status parse_integer_list(const char *option, const char *text, int64_t least, int capacity,
                                 int64_t *values, int *count) {
    const char *next = text;
    for (*count = 0; *count < capacity; next++) {
        next = scan_integer(next, least, INT64_MAX, &values[(*count)++]);
        if (next && !*next)
            return SLUICE_OK;
        if (!next || *next != ',')
            break;
    }
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "%s is '%s'; give up to %d whole numbers of at least %" PRId64
                       ", with commas between them",
                       option, text, capacity, least);
}

const char *scan_real(const char *text, double *value) {
    char *end = NULL;
    *value = strtod(text, &end);
    return end == text ? NULL : end + strspn(end, " \t\r\n");
}

int scan_reals(const char *text, int capacity, double *values) {
    for (int count = 0; count < capacity; text++) {
        text = scan_real(text, &values[count]);
        if (!text || !isfinite(values[count++]) || (*text && *text != ','))
            break;
        if (!*text)
            return count;
    }
    return 0;
}

sluice_status parse_real(const char *option, const char *text, double *value) {
    if (scan_reals(text, 1, value) == 1)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT, "%s is '%s'; give a finite number, such as -0.5 or 1e-3",
                       option, text);
}

sluice_status parse_positive(const char *option, const char *text, const char *what,
                             double *value) {
    if (scan_reals(text, 1, value) == 1 && *value > 0)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT, "%s is '%s'; give %s", option, text, what);
}

sluice_status parse_positive_list(const char *option, const char *text, int capacity,
                                  double *values, int *count) {
    *count = scan_reals(text, capacity, values);
    bool are_positive = *count > 0;
    for (int i = 0; i < *count; i++)
        are_positive &= values[i] > 0;
    if (are_positive)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "%s is '%s'; give up to %d numbers above 0 with commas between them, such "
                       "as 0.5,1e-3",
                       option, text, capacity);
}

sluice_status parse_choice(const char *option, const char *text, const char *const *names,
                           size_t count, int *choice) {
    for (size_t i = 0; i < count; i++)
        if (names[i] && strcasecmp(names[i], text) == 0) {
            *choice = (int)i;
            return SLUICE_OK;
        }
    sluice_fail(SLUICE_ERROR_INPUT, "%s is '%s'; give one of", option, text);
    const char *separator = ":";
    for (size_t i = 0; i < count; i++)
        if (names[i]) {
            sluice_fail(SLUICE_ERROR_INPUT, "%s%s %s", sluice_last_error(), separator, names[i]);
            separator = ",";
        }
    return SLUICE_ERROR_INPUT;
}
