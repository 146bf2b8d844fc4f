#include "options.h"

#include "parse.h"
#include "program.h"

#include <string.h>

enum { MAX_MEMBERS = 100000 };
enum { KEY_SIZE = 0x100, KEY_TICKS, KEY_SET, KEY_MEMBERS };

static const struct argp_option option_table[] = {
    {.doc = "The problem:", .group = 1},
    {"size", KEY_SIZE, "ZxYxX", 0,
     "Default: 128x1024x1216 for one world on a card, else 64x128x128", 0},
    {"ticks", KEY_TICKS, "N", 0, "That are timed together (default: 48)", 0},
    {"set", KEY_SET, "KEY=VALUE", 0, "A parameter, as for `sluice heal`; may be repeated", 0},
    {"members", KEY_MEMBERS, "N", 0, "Time an ensemble of this many seeds", 0},
    {0}};

/* With commas as `sluice heal` takes it, or with x as the other workloads do. */
static sluice_status parse_size(const char *text, int64_t *shape) {
    char list[MAX_ITEM_LENGTH];
    bool fits = snprintf(list, sizeof list, "%s", text) < (int)sizeof list;
    for (char *cross = strchr(list, 'x'); cross; cross = strchr(cross, 'x'))
        *cross = ',';
    int rank = 0;
    if (fits && parse_integer_list("--size", list, 1, 3, shape, &rank) == SLUICE_OK && rank == 3)
        return SLUICE_OK;
    return REFUSAL("--size is '%s'; give three lengths, such as 64x128x128", text);
}

static sluice_status parse_assignment(const char *text, sluice_parameters *parameters) {
    const char *sign = strchr(text, '=');
    if (!sign)
        return REFUSAL("--set is '%s'; give KEY=VALUE, such as tnf.half_life=2", text);
    char name[MAX_ITEM_LENGTH];
    snprintf(name, sizeof name, "%.*s", (int)(sign - text), text);
    return explain("--set", sluice_parameters_parse(parameters, name, sign + 1));
}

static sluice_status parse_value(int key, const char *text, heal_options *options) {
    switch (key) {
    case KEY_SIZE:
        return parse_size(text, options->shape);
    case KEY_TICKS:
        return parse_integer("--ticks", text, 1, SLUICE_MAX_TICKS / 2, &options->ticks);
    case KEY_SET:
        return parse_assignment(text, options->parameters);
    default:
        return parse_integer("--members", text, 1, MAX_MEMBERS, &options->members);
    }
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    heal_options *options = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &options->shared;
    else if (key >= KEY_SIZE && key <= KEY_MEMBERS)
        require_argument(state, parse_value(key, text, options));
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

sluice_status heal_options_parse(int argc, char **argv, heal_options *options) {
    static const struct argp_child children[] = {{.argp = &stepping_argp}, {0}};
    static const struct argp parser = {
        .options = option_table,
        .parser = parse_option,
        .doc = "Times whole ticks of the wound-healing model over a sweep of settings, beside "
               "their floors and the diffusion alone in CuPy or SciPy, and verifies the results.\v"
               "Example:\n"
               "  sluice-bench heal --size 16x32x32 --ticks 4 --repeat 1\n"
               "At full size:\n"
               "  sluice-bench heal\n"
               "  sluice-bench heal --share 0.333 --no-sweep --repeat 1\n"
               "  sluice-bench heal --members 64 --ticks 240\n"
               "  sluice-bench heal --devices cpu --set tnf.diffusion=100",
        .children = children};
    *options =
        (heal_options){.shared.common.sweep.default_devices = "auto", .ticks = SLUICE_TICKS_A_DAY};
    SLUICE_TRY(sluice_parameters_create(sluice_tissue_parameters(), &options->parameters));
    return parse_arguments(&parser, argc, argv, options);
}
