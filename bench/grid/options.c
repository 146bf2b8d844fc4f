#include "options.h"

#include "field.h"
#include "parse.h"
#include "placement.h"
#include "program.h"

#include <ctype.h>
#include <stdlib.h>

const char *const peer_names[PEER_COUNT] = {"cupy", "scipy"};
const char *const precision_names[SLUICE_F64 + 1] = {"f32", "f64"};

enum {
    KEY_SIZE = 0x2300,
    KEY_AXES,
    KEY_TYPE,
    KEY_MEMORY,
    KEY_HUGE_PAGES,
    KEY_PEERS,
    KEY_NO_PEERS,
    KEY_NO_CEILING
};

static const struct argp_option option_table[] = {
    {.doc = "The problems (every combination is run):", .group = 1},
    {"size", KEY_SIZE, "LIST", 0,
     "Such as 512, 4096x4096 or 300x200x100 (default: 512 with a card, else 128)", 0},
    {"axes", KEY_AXES, "N", 0, "Of a size that is one number (default: 3)", 0},
    {"type", KEY_TYPE, "LIST", 0, "f32 or f64 (default)", 0},
    {"memory", KEY_MEMORY, "LIST", 0, "Where the fields are: malloc (default), pinned or card", 0},
    {"huge-pages", KEY_HUGE_PAGES, NULL, 0, "Ask for huge pages under the fields", 0},
    {.doc = "What it is compared with:", .group = 2},
    {"peers", KEY_PEERS, "LIST", 0, "cupy or scipy, under python3 (default: both)", 0},
    {"no-peers", KEY_NO_PEERS, NULL, 0, "Leave out both", 0},
    {"no-ceiling", KEY_NO_CEILING, NULL, 0, "Leave out the copy rates and the floors", 0},
    {0}};

static error_t parse_option(int key, char *text, struct argp_state *state) {
    grid_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        *options = (grid_options){.common.sweep.default_devices = "auto",
                                  .least_axes = options->least_axes,
                                  .axes = AXIS_COUNT,
                                  .types = 1U << SLUICE_F64,
                                  .memories = 1U << IN_MALLOC,
                                  .peers = (1U << PEER_COUNT) - 1};
        state->child_inputs[0] = &options->common;
        break;
    case KEY_SIZE:
        options->sizes = text;
        break;
    case KEY_AXES:
        require_argument(
            state, parse_integer("--axes", text, options->least_axes, AXIS_COUNT, &options->axes));
        break;
    case KEY_TYPE:
        require_argument(state, parse_choice_set("--type", text, precision_names,
                                                 COUNT_OF(precision_names), &options->types));
        break;
    case KEY_MEMORY:
        require_argument(
            state, parse_choice_set("--memory", text, memory_names, IN_FILE, &options->memories));
        break;
    case KEY_HUGE_PAGES:
        options->huge_pages = true;
        break;
    case KEY_PEERS:
        require_argument(
            state, parse_choice_set("--peers", text, peer_names, PEER_COUNT, &options->peers));
        break;
    case KEY_NO_PEERS:
        options->peers = 0;
        break;
    case KEY_NO_CEILING:
        options->no_ceiling = true;
        break;
    case ARGP_KEY_END: /* a wrong size is refused before any device is opened */
        require_argument(state, grid_options_expand(options, false, &(grid_list){0}));
        break;
    default:
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static const struct argp_child children[] = {{.argp = &benchmark_argp}, {0}};

const struct argp grid_argp = {
    .options = option_table, .parser = parse_option, .children = children};

static sluice_status parse_size(const char *text, int64_t axes, sluice_extent *grid) {
    *grid = (sluice_extent){0};
    char *end = NULL;
    for (const char *next = text; grid->rank < AXIS_COUNT && isdigit((unsigned char)*next);
         next = end + 1) {
        grid->shape[grid->rank++] = strtoll(next, &end, 10);
        if (*end != 'x')
            break;
    }
    if (!end || *end)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "--size has '%s'; give one to three edges, such as 512 or 300x200x100",
                           text);
    if (grid->rank == 1)
        while (grid->rank < axes)
            grid->shape[grid->rank++] = grid->shape[0];
    double cells = 1;
    for (int axis = 0; axis < grid->rank; axis++) {
        cells *= (double)grid->shape[axis];
        if (grid->shape[axis] < 1 || grid->shape[axis] > INT64_C(1) << 31 || cells > 0x1p56)
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "--size has '%s'; give edges from 1 to 2^31, and at most 2^56 cells",
                               text);
    }
    return SLUICE_OK;
}

sluice_status grid_options_expand(const grid_options *options, bool has_card, grid_list *list) {
    word_list words;
    SLUICE_TRY(split_list("--size",
                          options->sizes ? options->sizes
                          : has_card     ? "512"
                                         : "128",
                          &words));
    list->count = 0;
    for (int i = 0; i < words.count; i++) {
        sluice_extent grid;
        SLUICE_TRY(parse_size(words.items[i], options->axes, &grid));
        for (grid.type = SLUICE_F32; grid.type <= SLUICE_F64; grid.type++)
            if (options->types >> grid.type & 1)
                list->grids[list->count++] = grid;
    }
    return SLUICE_OK;
}
