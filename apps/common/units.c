#include "units.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { PREFIX_COUNT = 7 };

/* Three significant digits, and never an exponent. */
static short_text format_number(double value, const char *prefix, const char *unit,
                                const char *suffix) {
    short_text result;
    int decimals = value < 9.995 ? 2 : value < 99.95 ? 1 : 0;
    snprintf(result.text, sizeof result.text, "%.*f %s%s%s", decimals, value, prefix, unit, suffix);
    return result;
}

static short_text format_scaled(double value, double base, const char *const *prefixes,
                                const char *unit, const char *suffix) {
    int power = 0;
    for (; value >= base - 0.5 && power < PREFIX_COUNT - 1; power++)
        value /= base;
    return format_number(value, prefixes[power], unit, suffix);
}

short_text format_bytes(int64_t bytes) {
    static const char *const prefixes[PREFIX_COUNT] = {"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};
    if (bytes >= 1024)
        return format_scaled((double)bytes, 1024, prefixes, "B", "");
    short_text result;
    snprintf(result.text, sizeof result.text, "%" PRId64 " B", bytes);
    return result;
}

short_text format_rate(double per_second, const char *unit) {
    static const char *const prefixes[PREFIX_COUNT] = {"", "k", "M", "G", "T", "P", "E"};
    return format_scaled(per_second, 1000, prefixes, unit, "/s");
}

short_text format_duration(double seconds) {
    if (seconds < 0.9995e-3)
        return format_number(seconds * 1e6, "u", "s", "");
    if (seconds < 0.9995)
        return format_number(seconds * 1e3, "m", "s", "");
    if (seconds < 99.95)
        return format_number(seconds, "", "s", "");
    short_text result;
    long long whole = llround(seconds);
    if (whole < 3600)
        snprintf(result.text, sizeof result.text, "%lld min %02lld s", whole / 60, whole % 60);
    else
        snprintf(result.text, sizeof result.text, "%lld h %02lld min", whole / 3600,
                 whole / 60 % 60);
    return result;
}

short_text format_shape(int rank, const int64_t *shape) {
    short_text result = {"scalar"};
    size_t used = 0;
    for (int axis = 0; axis < rank && used < sizeof result.text; axis++)
        used += snprintf(result.text + used, sizeof result.text - used, "%s%" PRId64,
                         axis ? " x " : "", shape[axis]);
    return result;
}

double round_step(double least) {
    double power = pow(10, floor(log10(least))), steps = least / power;
    return power * (steps > 5 ? 10 : steps > 2 ? 5 : steps > 1 ? 2 : 1);
}
