#include "options.h"

#include "camera.h"
#include "parse.h"
#include "program.h"

const char *const lane_kind_names[LANE_KIND_COUNT] = {"plain", "priority", "partition",
                                                      "persistent"};
const char *const frame_source_names[FRAME_SOURCE_COUNT] = {"host", "card"};

static const char *const lane_count_names[MAX_LANES] = {"1", "2", "3", "4"};
static const char *const bulk_names[BULK_CHOICE_COUNT] = {"off", "on"};

enum { DEFAULT_FRAMES = 2500, DEFAULT_DEPTH = 64 };

enum {
    KEY_LANES = 0x100,
    KEY_MODE,
    KEY_BULK,
    KEY_MEMORY,
    KEY_FRAMES,
    KEY_STAGGER,
    KEY_DEPTH,
    KEY_MULTIPROCESSORS,
    KEY_SIZE
};

static const struct argp_option option_table[] = {
    {.doc = "The rows, one for each combination:"},
    {"lanes", KEY_LANES, "LIST", 0, "Lanes that are open at once, from 1 to 4 (default: 1,2,4)", 0},
    {"mode", KEY_MODE, "LIST", 0, "plain, priority, partition or persistent (default: all)", 0},
    {"bulk", KEY_BULK, "LIST", 0, "DGEMMs beside the lanes: off or on (default: both)", 0},
    {"memory", KEY_MEMORY, "LIST", 0, "Where frames arrive: host or card (default: host)", 0},
    {.doc = "Each row:"},
    {"frames", KEY_FRAMES, "N", 0, "Measured in each lane (default: 2500)", 0},
    {"stagger", KEY_STAGGER, NULL, 0,
     "Spread the lanes' frames over the millisecond (default: all are due at once)", 0},
    {"depth", KEY_DEPTH, "N", 0, "Slots in each lane's queue (default: 64)", 0},
    {"multiprocessors", KEY_MULTIPROCESSORS, "N", 0, "For each lane (default: 8)", 0},
    {"size", KEY_SIZE, "SIZE", 0,
     "Of the DGEMM, as N or MxNxK (default: 32768 with a card, else 1024)", 0},
    {0}};

static sluice_status parse_value(int key, const char *text, latency_options *options) {
    switch (key) {
    case KEY_LANES:
        return parse_choice_set("--lanes", text, lane_count_names, MAX_LANES,
                                &options->lane_counts);
    case KEY_MODE:
        return parse_choice_set("--mode", text, lane_kind_names, LANE_KIND_COUNT, &options->kinds);
    case KEY_BULK:
        return parse_choice_set("--bulk", text, bulk_names, BULK_CHOICE_COUNT, &options->bulk);
    case KEY_MEMORY:
        return parse_choice_set("--memory", text, frame_source_names, FRAME_SOURCE_COUNT,
                                &options->sources);
    case KEY_FRAMES:
        return parse_integer("--frames", text, 1, MAX_FRAMES, &options->frames);
    case KEY_STAGGER:
        options->staggered = true;
        return SLUICE_OK;
    case KEY_DEPTH:
        return parse_integer("--depth", text, 1, SLUICE_LANE_MAX_DEPTH, &options->depth);
    case KEY_MULTIPROCESSORS:
        return parse_integer("--multiprocessors", text, 1, SLUICE_LANE_MAX_MULTIPROCESSORS,
                             &options->multiprocessors);
    default:
        return shape_parse(text, &options->shape);
    }
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    latency_options *options = state->input;
    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = &options->common;
        state->child_inputs[1] = &options->common.sweep;
    } else if (key >= KEY_LANES && key <= KEY_SIZE) {
        require_argument(state, parse_value(key, text, options));
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

sluice_status latency_options_parse(int argc, char **argv, latency_options *options) {
    static const struct argp_child children[] = {
        {.argp = &benchmark_argp}, {.argp = &math_argp}, {0}};
    static const struct argp parser = {
        .options = option_table,
        .parser = parse_option,
        .doc = "Sends 240 x 240 frames through lanes at 1 kHz, alone and beside DGEMMs from "
               "malloc'd memory, and checks every result. Latency runs from when a frame is due.\v"
               "Example:\n"
               "  sluice-bench latency --lanes 1 --mode plain --size 256 --frames 200\n"
               "At full size:\n"
               "  sluice-bench latency --plot latency.svg\n"
               "  sluice-bench latency --lanes 1 --mode partition --bulk on --frames 30000",
        .children = children};
    *options = (latency_options){.common.sweep.default_devices = "auto",
                                 .lane_counts = 1U << 0 | 1U << 1 | 1U << 3,
                                 .kinds = (1U << LANE_KIND_COUNT) - 1,
                                 .sources = 1U << FROM_HOST,
                                 .bulk = 1U << BULK_OFF | 1U << BULK_ON,
                                 .frames = DEFAULT_FRAMES,
                                 .depth = DEFAULT_DEPTH,
                                 .multiprocessors = sluice_lane_settings_default().multiprocessors};
    return parse_arguments(&parser, argc, argv, options);
}
