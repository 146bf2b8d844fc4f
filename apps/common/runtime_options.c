#include "runtime_options.h"

#include "program.h"

#include <ctype.h>
#include <stdlib.h>

enum { FIRST_KEY = 0x1000 };

/* An option's key is FIRST_KEY plus its place here. */
static const struct argp_option options[] = {
    {.doc = "Devices and budgets (each also has a variable, such as SLUICE_DEVICE_MEMORY):"},
    {"devices", FIRST_KEY + 1, "LIST", 0, "auto (the default), or such as cpu or cuda:0,cuda:1,cpu",
     0},
    {"device-memory", FIRST_KEY + 2, "SIZE", 0, "Budget on each card, such as 64M or 8G", 0},
    {"host-memory", FIRST_KEY + 3, "SIZE", 0, "Budget for the program's buffers and caches", 0},
    {"streams", FIRST_KEY + 4, "N", 0, "Compute streams a card; 0 for no overlap", 0},
    {"movers", FIRST_KEY + 5, "N", 0, "Copy threads a card", 0},
    {"threads", FIRST_KEY + 6, "N", 0, "CPU cores to use", 0},
    {"tile", FIRST_KEY + 7, "N", 0, "Tile edge, in elements", 0},
    {"reproducible", FIRST_KEY + 8, NULL, 0, "The same bits on every run with the same settings",
     0},
    {"math", FIRST_KEY + 9, "MODE", 0,
     "For f64 products: auto (the default) uses INT8 units where that is as accurate and faster, "
     "int8 wherever it is as accurate, and native never",
     0},
    {"trace", FIRST_KEY + 10, "FILE.json", 0, "Write a timeline in Chrome trace format", 0},
    {"verify", FIRST_KEY + 11, NULL, 0,
     "Check each GEMM block with random vectors, and compute a bad one again", 0},
    {0}};

/* Unsets the option's variable, so that reading the environment later leaves the value alone. */
static sluice_status runtime_option_set(sluice_settings *settings, const char *name,
                                        const char *value) {
    char variable[64];
    snprintf(variable, sizeof variable, "SLUICE_%s", name);
    for (char *letter = variable; *letter; letter++)
        *letter = (char)(*letter == '-' ? '_' : toupper(*letter));
    unsetenv(variable);
    return sluice_settings_set(settings, name, value);
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    sluice_settings *settings = state->input;
    if (key == ARGP_KEY_INIT)
        *settings = sluice_settings_default();
    else if (key == ARGP_KEY_END)
        require_argument(state, sluice_settings_read_environment(settings));
    else if (key > FIRST_KEY && key < FIRST_KEY + (int)COUNT_OF(options) - 1)
        require_argument(state, runtime_option_set(settings, options[key - FIRST_KEY].name,
                                                   argument ? argument : "1"));
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

const struct argp runtime_argp = {.options = options, .parser = parse_option};
