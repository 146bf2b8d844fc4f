#include "settings.h"

#include "base/box.h"
#include "node/share.h"

#include <ctype.h>
#include <stddef.h>
#include <stdlib.h>
#include <strings.h>

typedef enum { TEXT, SIZE, COUNT, SWITCH, MATH } setting_kind;

typedef struct {
    const char *name, *variable;
    setting_kind kind;
    size_t offset;
    int64_t lowest, highest;
} setting;

#define FIELD(name) offsetof(sluice_settings, name)
#define MAX_BUDGET (GIB << 20)

static const setting table[] = {
    {"devices", "SLUICE_DEVICES", TEXT, FIELD(devices), 0, 0},
    {"device-memory", "SLUICE_DEVICE_MEMORY", SIZE, FIELD(device_memory), 1, MAX_BUDGET},
    {"host-memory", "SLUICE_HOST_MEMORY", SIZE, FIELD(host_memory), LEAST_HOST_BUDGET, MAX_BUDGET},
    {"streams", "SLUICE_STREAMS", COUNT, FIELD(streams), 0, SLUICE_MAX_STREAMS},
    {"movers", "SLUICE_MOVERS", COUNT, FIELD(movers), 1, 256},
    {"threads", "SLUICE_THREADS", COUNT, FIELD(threads), 1, 8192},
    {"tile", "SLUICE_TILE", COUNT, FIELD(tile), 1, GIB},
    {"reproducible", "SLUICE_REPRODUCIBLE", SWITCH, FIELD(reproducible), 0, 0},
    {"verify", "SLUICE_VERIFY", SWITCH, FIELD(verify), 0, 0},
    {"math", "SLUICE_MATH", MATH, FIELD(math), 0, 0},
    {"trace", "SLUICE_TRACE", TEXT, FIELD(trace), 0, 0},
};
static const setting *const table_end = table + sizeof table / sizeof *table;

sluice_settings sluice_settings_default(void) {
    return (sluice_settings){.devices = "auto",
                             .device_memory = SLUICE_AUTO,
                             .host_memory = SLUICE_AUTO,
                             .streams = SLUICE_AUTO,
                             .movers = SLUICE_AUTO,
                             .threads = SLUICE_AUTO,
                             .tile = SLUICE_AUTO,
                             .math = SLUICE_MATH_AUTO};
}

static bool is_one_of(const char *text, const char *const *words) {
    for (; *words; words++)
        if (strcasecmp(text, *words) == 0)
            return true;
    return false;
}

static bool is_blank(const char *text) {
    return text[strspn(text, " \t\r\n")] == '\0';
}

/* Digits are read here because strtod would follow the program's locale. */
static bool parse_number(const char *text, bool is_size, int64_t *number) {
    if (!isdigit((unsigned char)*text))
        return false;
    char *rest = NULL;
    double value = (double)strtoull(text, &rest, 10);
    if (is_size) {
        double place_value = 1;
        if (*rest == '.')
            while (isdigit((unsigned char)*++rest)) {
                place_value /= 10;
                value += place_value * (*rest - '0');
            }
        rest += strspn(rest, " ");
        static const char units[] = "KMGT";
        const char *unit = *rest ? strchr(units, toupper((unsigned char)*rest)) : NULL;
        if (unit) {
            value *= (double)(KIB << (10 * (unit - units)));
            rest += 1 + (tolower((unsigned char)rest[1]) == 'i');
        }
        rest += toupper((unsigned char)*rest) == 'B';
    }
    *number = value < (double)INT64_MAX ? (int64_t)value : INT64_MAX;
    return is_blank(rest);
}

static sluice_status parse_math(const char *label, const char *text, sluice_math *math) {
    static const char *const names[] = {
        [SLUICE_MATH_AUTO] = "auto", [SLUICE_MATH_NATIVE] = "native", [SLUICE_MATH_INT8] = "int8"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        size_t length = strlen(names[i]);
        if (strncasecmp(text, names[i], length) == 0 && is_blank(text + length)) {
            *math = (sluice_math)i;
            return SLUICE_OK;
        }
    }
    return sluice_fail(SLUICE_ERROR_INPUT, "%s is '%s': give native, auto or int8", label, text);
}

static sluice_status check_range(const setting *which, const char *label, int64_t value) {
    if (value == SLUICE_AUTO || (value >= which->lowest && value <= which->highest))
        return SLUICE_OK;
    bool low = value < which->lowest;
    return sluice_fail(SLUICE_ERROR_INPUT, "%s is %lld, and the %s that works is %lld%s", label,
                       (long long)value, low ? "least" : "most",
                       (long long)(low ? which->lowest : which->highest),
                       which->kind == SIZE ? " bytes" : "");
}

static sluice_status apply(sluice_settings *settings, const setting *which, const char *label,
                           const char *text) {
    void *field = (char *)settings + which->offset;
    if (which->kind == TEXT) {
        *(const char **)field = text;
        return SLUICE_OK;
    }
    text += strspn(text, " \t");
    if (which->kind == MATH)
        return parse_math(label, text, field);
    if (which->kind == SWITCH) {
        bool on = is_one_of(text, (const char *[]){"1", "true", "yes", "on", NULL});
        if (!on && !is_one_of(text, (const char *[]){"0", "false", "no", "off", NULL}))
            return sluice_fail(SLUICE_ERROR_INPUT, "%s is '%s': give 1 or 0", label, text);
        *(bool *)field = on;
        return SLUICE_OK;
    }
    int64_t value = SLUICE_AUTO;
    if (strcasecmp(text, "auto") != 0 && !parse_number(text, which->kind == SIZE, &value))
        return sluice_fail(SLUICE_ERROR_INPUT, "%s is '%s': give %s, or auto", label, text,
                           which->kind == SIZE ? "a size such as 512K, 64M or 8G"
                                               : "a whole number");
    SLUICE_TRY(check_range(which, label, value));
    *(int64_t *)field = value;
    return SLUICE_OK;
}

sluice_status sluice_settings_set(sluice_settings *settings, const char *name, const char *value) {
    for (const setting *which = table; which < table_end; which++)
        if (strcmp(name, which->name) == 0)
            return apply(settings, which, name, value);
    return sluice_fail(SLUICE_ERROR_INPUT, "there is no setting named '%s'", name);
}

sluice_status sluice_settings_read_environment(sluice_settings *settings) {
    for (const setting *which = table; which < table_end; which++) {
        const char *text = getenv(which->variable);
        if (text && *text)
            SLUICE_TRY(apply(settings, which, which->variable, text));
    }
    return SLUICE_OK;
}

static sluice_status check_node(const sluice_settings *settings) {
    int ranks = settings->node_ranks;
    if (ranks < 0 || ranks > MOST_NODE_RANKS || settings->node_rank < 0 ||
        settings->node_rank >= most(1, ranks))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "node_rank is %d and node_ranks is %d: give at most %d ranks, and "
                           "count them from 0",
                           settings->node_rank, ranks, MOST_NODE_RANKS);
    int64_t least_budget = (int64_t)ranks * LEAST_HOST_BUDGET;
    if (settings->host_memory != SLUICE_AUTO && settings->host_memory < least_budget)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "host-memory is %lld, which this node's %d ranks share, and the least "
                           "that works is %lld bytes",
                           (long long)settings->host_memory, ranks, (long long)least_budget);
    return SLUICE_OK;
}

sluice_status settings_check(const sluice_settings *settings) {
    if ((unsigned)settings->math > SLUICE_MATH_INT8)
        return sluice_fail(
            SLUICE_ERROR_INPUT,
            "math is %d: give SLUICE_MATH_NATIVE, SLUICE_MATH_AUTO or SLUICE_MATH_INT8",
            (int)settings->math);
    for (const setting *which = table; which < table_end; which++)
        if (which->kind == SIZE || which->kind == COUNT)
            SLUICE_TRY(check_range(which, which->name,
                                   *(const int64_t *)((const char *)settings + which->offset)));
    return check_node(settings);
}
