#include "sweep.h"

#include "launch.h"
#include "program.h"
#include "text.h"

#include <inttypes.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

const sweep_list default_streams = {{0, 1, 2, 4, 8}, 5};

static const struct {
    const char *option, *key, *variable;
    size_t offset;
    bool is_bytes;
} setting_table[SWEEP_SETTING_COUNT] = {
    {"--streams", "streams", "SLUICE_STREAMS", offsetof(sluice_settings, streams), false},
    {"--movers", "movers", "SLUICE_MOVERS", offsetof(sluice_settings, movers), false},
    {"--tile", "tile", "SLUICE_TILE", offsetof(sluice_settings, tile), false},
    {"--device-memory", "device_memory", "SLUICE_DEVICE_MEMORY",
     offsetof(sluice_settings, device_memory), true},
    {"--host-memory", "host_memory", "SLUICE_HOST_MEMORY", offsetof(sluice_settings, host_memory),
     true},
    {"--threads", "threads", "SLUICE_THREADS", offsetof(sluice_settings, threads), false}};

static const char *const math_names[] = {
    [SLUICE_MATH_AUTO] = "auto", [SLUICE_MATH_NATIVE] = "native", [SLUICE_MATH_INT8] = "int8"};

static const char *setting_name(int setting) {
    return setting_table[setting].option + strlen("--");
}

static int64_t *setting_field(sluice_settings *settings, int setting) {
    return (int64_t *)((char *)settings + setting_table[setting].offset);
}

static sluice_status parse_list(sweep_options *options, int setting, const char *text) {
    word_list words;
    SLUICE_TRY(split_list(setting_table[setting].option, text, &words));
    sweep_list *list = &options->lists[setting];
    for (list->count = 0; list->count < words.count; list->count++) {
        sluice_settings settings = sluice_settings_default();
        SLUICE_TRY(sluice_settings_set(&settings, setting_name(setting), words.items[list->count]));
        list->values[list->count] = *setting_field(&settings, setting);
    }
    return SLUICE_OK;
}

static sluice_status add_device_set(sweep_options *options, const char *devices) {
    if (options->device_set_count == MAX_LIST_ITEMS)
        return sluice_fail(SLUICE_ERROR_INPUT, "give --devices at most %d times", MAX_LIST_ITEMS);
    options->device_sets[options->device_set_count++] = devices;
    return SLUICE_OK;
}

static sluice_status finish_options(sweep_options *options) {
    for (int setting = 0; setting < SWEEP_SETTING_COUNT; setting++) {
        const char *value = getenv(setting_table[setting].variable);
        if (value && *value && options->lists[setting].count == 0)
            SLUICE_TRY(parse_list(options, setting, value));
        if (options->no_sweep && options->lists[setting].count > 1)
            return sluice_fail(SLUICE_ERROR_INPUT, "with --no-sweep, give %s one value",
                               setting_table[setting].option);
    }
    if (options->device_set_count > 0)
        return SLUICE_OK;
    const char *devices = getenv("SLUICE_DEVICES");
    return add_device_set(options, devices && *devices ? devices : options->default_devices);
}

enum { KEY_DEVICES = 0x2000, KEY_CROSS, KEY_NO_SWEEP, KEY_MATH, KEY_VERIFY, KEY_FIRST_LIST };

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    sweep_options *options = state->input;
    if (key == KEY_DEVICES)
        require_argument(state, add_device_set(options, argument));
    else if (key == KEY_CROSS)
        options->cross = true;
    else if (key == KEY_NO_SWEEP)
        options->no_sweep = true;
    else if (key >= KEY_FIRST_LIST && key < KEY_FIRST_LIST + SWEEP_SETTING_COUNT)
        require_argument(state, parse_list(options, key - KEY_FIRST_LIST, argument));
    else if (key == ARGP_KEY_END)
        require_argument(state, finish_options(options));
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp_option option_table[] = {
    {.doc = "Settings to sweep (a LIST has commas, and may hold auto):", .group = 3},
    {"devices", KEY_DEVICES, "SET", 0, "Such as cpu or cuda:0,cpu; repeat it to compare sets", 0},
    {"streams", KEY_FIRST_LIST + SWEEP_STREAMS, "LIST", 0,
     "Compute streams a card; 0 for no overlap", 0},
    {"movers", KEY_FIRST_LIST + SWEEP_MOVERS, "LIST", 0, "Copy threads a card", 0},
    {"tile", KEY_FIRST_LIST + SWEEP_TILE, "LIST", 0, "Tile edges, in elements", 0},
    {"device-memory", KEY_FIRST_LIST + SWEEP_DEVICE_MEMORY, "LIST", 0,
     "Budgets on each card, such as 2G,8G", 0},
    {"host-memory", KEY_FIRST_LIST + SWEEP_HOST_MEMORY, "LIST", 0, "Budgets on the host", 0},
    {"threads", KEY_FIRST_LIST + SWEEP_THREADS, "LIST", 0, "CPU cores to use", 0},
    {"cross", KEY_CROSS, NULL, 0, "Every combination, instead of one setting at a time", 0},
    {"no-sweep", KEY_NO_SWEEP, NULL, 0,
     "One row a device set: automatic, but for the settings that are given", 0},
    {0}};

const struct argp sweep_argp = {.options = option_table, .parser = parse_option};

static error_t parse_math(int key, char *argument, struct argp_state *state) {
    sweep_options *options = state->input;
    if (key == KEY_VERIFY) {
        options->verify = true;
        return 0;
    }
    const char *verify = key == ARGP_KEY_END && !options->verify ? getenv("SLUICE_VERIFY") : NULL;
    if (verify && *verify) {
        sluice_settings parsed = sluice_settings_default();
        require_argument(state, sluice_settings_set(&parsed, "verify", verify));
        options->verify = parsed.verify;
    }
    if (key != KEY_MATH && key != ARGP_KEY_END)
        return ARGP_ERR_UNKNOWN;
    const char *name = key == KEY_MATH ? "--math" : "SLUICE_MATH";
    const char *text = key == KEY_MATH ? argument : getenv(name);
    if (key == KEY_MATH || (text && *text && !options->maths))
        require_argument(
            state, parse_choice_set(name, text, math_names, COUNT_OF(math_names), &options->maths));
    return 0;
}

static const struct argp_option math_table[] = {
    {"math", KEY_MATH, "LIST", 0, "auto, native or int8: every row is run in each", 3},
    {"verify", KEY_VERIFY, NULL, 0, "Every row again, with its GEMM blocks checked", 3},
    {0}};

const struct argp math_argp = {.options = math_table, .parser = parse_math};

bool sweep_wants_default(const sweep_options *options) {
    for (int setting = 0; setting < SWEEP_SETTING_COUNT; setting++)
        if (options->lists[setting].count > 0)
            return false;
    return !options->no_sweep && options->device_set_count == 1;
}

static sweep_point automatic_point(const sweep_options *options, int device_set) {
    sweep_point point = {.device_set = device_set, .devices = options->device_sets[device_set]};
    for (int setting = 0; setting < SWEEP_SETTING_COUNT; setting++)
        point.values[setting] = SLUICE_AUTO;
    return point;
}

static sluice_status add_point(sweep *expanded, sweep_point point) {
    for (int i = 0; i < expanded->count; i++)
        if (strcmp(expanded->points[i].devices, point.devices) == 0 &&
            expanded->points[i].math == point.math && expanded->points[i].verify == point.verify &&
            memcmp(expanded->points[i].values, point.values, sizeof point.values) == 0)
            return SLUICE_OK;
    if (expanded->count == MAX_SWEEP_POINTS)
        return sluice_fail(SLUICE_ERROR_INPUT, "the sweep has over %d rows; shorten its lists",
                           MAX_SWEEP_POINTS);
    expanded->points[expanded->count++] = point;
    return SLUICE_OK;
}

static sluice_status add_in_each_math(const sweep_options *options, sweep_point point,
                                      sweep *expanded) {
    unsigned maths = options->maths ? options->maths : 1U << SLUICE_MATH_AUTO;
    for (point.math = 0; point.math < COUNT_OF(math_names); point.math++) {
        for (int checked = 0; maths >> point.math & 1 && checked <= options->verify; checked++) {
            point.verify = checked;
            SLUICE_TRY(add_point(expanded, point));
        }
    }
    return SLUICE_OK;
}

static sluice_status add_combinations(const sweep_options *options, sweep_point point, int setting,
                                      sweep *expanded) {
    if (setting == SWEEP_SETTING_COUNT)
        return add_in_each_math(options, point, expanded);
    const sweep_list *list = &options->lists[setting];
    if (list->count == 0)
        return add_combinations(options, point, setting + 1, expanded);
    for (int i = 0; i < list->count; i++) {
        point.values[setting] = list->values[i];
        SLUICE_TRY(add_combinations(options, point, setting + 1, expanded));
    }
    return SLUICE_OK;
}

sluice_status sweep_expand(const sweep_options *options, sweep *expanded) {
    bool combines = options->cross || options->no_sweep;
    expanded->count = 0;
    for (int set = 0; set < options->device_set_count; set++) {
        if (!options->no_sweep)
            SLUICE_TRY(add_in_each_math(options, automatic_point(options, set), expanded));
        if (combines)
            SLUICE_TRY(add_combinations(options, automatic_point(options, set), 0, expanded));
    }
    for (int setting = 0; setting < SWEEP_SETTING_COUNT && !combines; setting++)
        for (int i = 0; i < options->lists[setting].count; i++) {
            sweep_point point = automatic_point(options, 0);
            point.values[setting] = options->lists[setting].values[i];
            SLUICE_TRY(add_in_each_math(options, point, expanded));
        }
    return SLUICE_OK;
}

sluice_status sweep_expand_one(const sweep_options *options, sweep *expanded) {
    sweep_options fixed = *options;
    fixed.no_sweep = true;
    SLUICE_TRY(sweep_expand(&fixed, expanded));
    return expanded->count > 1
               ? REFUSAL("here there is no sweep; give one --devices, and one value a setting")
               : SLUICE_OK;
}

void sweep_add_native(const sweep_options *options, bool has_card, sweep *expanded) {
    if (!has_card || options->maths || !sweep_wants_default(options))
        return;
    sweep_point *points = expanded->points;
    int added = 1 + options->verify;
    memmove(points + added, points, expanded->count * sizeof *points);
    expanded->count += added;
    for (int i = 0; i < added; i++)
        points[added + i].math = SLUICE_MATH_NATIVE;
}

sluice_settings whole_node(sluice_settings settings) {
    settings.node_ranks = settings.node_ranks > 0;
    settings.node_rank = 0;
    return settings;
}

sluice_settings own_share(void) {
    sluice_settings settings = sluice_settings_default();
    sluice_settings_share_node(&settings);
    return launch_ranks() ? settings : whole_node(settings);
}

sluice_settings sweep_settings(const sweep_point *point) {
    sluice_settings settings = own_share();
    settings.devices = point->devices;
    settings.math = point->math;
    settings.verify = point->verify;
    for (int setting = 0; setting < SWEEP_SETTING_COUNT; setting++)
        *setting_field(&settings, setting) = point->values[setting];
    return settings;
}

void sweep_export(const sweep_point *point) {
    setenv("SLUICE_DEVICES", point->devices, 1);
    setenv("SLUICE_MATH", math_names[point->math], 1);
    setenv("SLUICE_VERIFY", point->verify ? "1" : "0", 1);
    for (int setting = 0; setting < SWEEP_SETTING_COUNT; setting++) {
        char number[32];
        snprintf(number, sizeof number, "%" PRId64, point->values[setting]);
        setenv(setting_table[setting].variable,
               point->values[setting] == SLUICE_AUTO ? "auto" : number, 1);
    }
}

static void append_word(sweep_text *line, const char *name, const char *value) {
    size_t used = strlen(line->text);
    snprintf(line->text + used, sizeof line->text - used, "%s%s=%s", used ? " " : "", name, value);
}

/* Adds " name=value" in a form that the option reads back exactly. */
static void append_setting(sweep_text *line, const char *name, int64_t value, bool is_bytes) {
    static const char *const suffixes[] = {"", "K", "M", "G"};
    size_t power = 0;
    for (; is_bytes && value % 1024 == 0 && power + 1 < COUNT_OF(suffixes); power++)
        value /= 1024;
    char number[32];
    snprintf(number, sizeof number, "%" PRId64 "%s", value, suffixes[power]);
    append_word(line, name, number);
}

sweep_text sweep_label(const sweep_point *point) {
    sweep_text label = {""};
    if (strcmp(point->devices, "auto") != 0)
        snprintf(label.text, sizeof label.text, "%s", point->devices);
    for (int setting = 0; setting < SWEEP_SETTING_COUNT; setting++)
        if (point->values[setting] != SLUICE_AUTO)
            append_setting(&label, setting_name(setting), point->values[setting],
                           setting_table[setting].is_bytes);
    if (point->math != SLUICE_MATH_AUTO)
        append_word(&label, "math", math_names[point->math]);
    if (point->verify)
        append_word(&label, "verify", "1");
    return label.text[0] ? label : (sweep_text){"auto"};
}

sweep_text sweep_shell_line(const sweep_point *point) {
    sweep_text line;
    snprintf(line.text, sizeof line.text, "export SLUICE_DEVICES=%s", point->devices);
    for (int setting = 0; setting < SWEEP_SETTING_COUNT; setting++)
        if (point->values[setting] != SLUICE_AUTO)
            append_setting(&line, setting_table[setting].variable, point->values[setting],
                           setting_table[setting].is_bytes);
    if (point->math != SLUICE_MATH_AUTO)
        append_word(&line, "SLUICE_MATH", math_names[point->math]);
    if (point->verify)
        append_word(&line, "SLUICE_VERIFY", "1");
    return line;
}

void sweep_arguments(const sweep_point *point, sweep_text arguments[SWEEP_ARGUMENT_COUNT]) {
    snprintf(arguments->text, sizeof arguments->text, "--devices=%s", point->devices);
    for (int setting = 0; setting < SWEEP_SETTING_COUNT; setting++) {
        sweep_text *argument = &arguments[setting + 1];
        *argument = (sweep_text){""};
        if (point->values[setting] == SLUICE_AUTO)
            snprintf(argument->text, sizeof argument->text, "%s=auto",
                     setting_table[setting].option);
        else
            append_setting(argument, setting_table[setting].option, point->values[setting], false);
    }
}

json_t *sweep_describe(const sweep_point *point) {
    json_t *settings = json_pack("{s:o}", "devices", json_text(point->devices));
    for (int setting = 0; setting < SWEEP_SETTING_COUNT; setting++)
        if (point->values[setting] != SLUICE_AUTO)
            json_object_set_new(settings, setting_table[setting].key,
                                json_integer(point->values[setting]));
    if (point->math != SLUICE_MATH_AUTO)
        json_object_set_new(settings, "math", json_string(math_names[point->math]));
    if (point->verify)
        json_object_set_new(settings, "verify", json_true());
    return settings;
}
