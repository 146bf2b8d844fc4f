#include "options.h"

#include "parse.h"
#include "program.h"

const char *const result_names[RESULT_COUNT] = {"threshold",  "top-k",    "density", "degree",
                                                "centrality", "spearman", "cleaned"};
const char *const format_names[FORMAT_COUNT] = {"hdf5", "nii", "nii.gz"};
const char *const correlate_peer_names[CORRELATE_PEER_COUNT] = {"torch", "numpy"};

enum {
    KEY_VOXELS = 0x100,
    KEY_FRAMES,
    KEY_DATA,
    KEY_EDGES,
    KEY_DENSITY,
    KEY_RESULTS,
    KEY_FILE,
    KEY_DIRECTORY,
    KEY_PEERS,
    KEY_NO_PEERS,
    KEY_NO_CEILING
};

static const struct argp_option option_table[] = {
    {.doc = "The problem:", .group = 1},
    {"voxels", KEY_VOXELS, "N", 0, "Default: 200000 with a card, else 20000", 0},
    {"frames", KEY_FRAMES, "N", 0, "Default: 1200", 0},
    {"data", KEY_DATA, "KIND", 0, "noise (default), or phantom for planted networks", 0},
    {"density", KEY_DENSITY, "D", 0, "The share of the pairs to keep (default: 0.005)", 0},
    {"edges", KEY_EDGES, "N", 0, "Or their number", 0},
    {"results", KEY_RESULTS, "LIST", 0,
     "threshold, top-k, density, degree, centrality (default: those), spearman or cleaned", 0},
    {"file", KEY_FILE, "LIST", 0, "Time `sluice correlate` instead, from hdf5, nii or nii.gz", 0},
    {"directory", KEY_DIRECTORY, "DIR", 0, "For those files (default: .)", 0},
    {.doc = "What it is compared with:", .group = 2},
    {"peers", KEY_PEERS, "LIST", 0,
     "torch with a card, numpy for the CPU alone, under python3 (default: both)", 0},
    {"no-peers", KEY_NO_PEERS, NULL, 0, "Leave out both", 0},
    {"no-ceiling", KEY_NO_CEILING, NULL, 0, "Leave out the ceilings and the floors", 0},
    {0}};

static sluice_status parse_density(const char *text, double *density) {
    SLUICE_TRY(parse_real("--density", text, density));
    if (*density <= 0 || *density > 1)
        return sluice_fail(SLUICE_ERROR_INPUT, "--density is '%s'; give a share above 0, up to 1",
                           text);
    return SLUICE_OK;
}

static sluice_status parse_value(int key, const char *text, correlate_options *options) {
    switch (key) {
    case KEY_VOXELS:
        return parse_integer("--voxels", text, LEAST_VOXELS, INT32_MAX, &options->voxels);
    case KEY_FRAMES:
        return parse_integer("--frames", text, LEAST_FRAMES, MOST_FRAMES, &options->frames);
    case KEY_DATA:
        return parse_choice("--data", text, data_names, DATA_KIND_COUNT, &options->data);
    case KEY_EDGES:
        return parse_integer("--edges", text, 1, INT64_MAX, &options->edges);
    case KEY_DENSITY:
        return parse_density(text, &options->density);
    case KEY_RESULTS:
        return parse_choice_set("--results", text, result_names, RESULT_COUNT, &options->results);
    case KEY_FILE:
        return parse_choice_set("--file", text, format_names, FORMAT_COUNT, &options->formats);
    case KEY_DIRECTORY:
        options->directory = text;
        return SLUICE_OK;
    default:
        return parse_choice_set("--peers", text, correlate_peer_names, CORRELATE_PEER_COUNT,
                                &options->peers);
    }
}

static sluice_status finish_options(correlate_options *options) {
    if (options->edges && options->density > 0)
        return sluice_fail(SLUICE_ERROR_INPUT, "give --edges or --density, not both");
    if (options->formats && (options->results || options->common.trace))
        return sluice_fail(
            SLUICE_ERROR_INPUT,
            "--file times a threshold in another process; leave out --results and --trace");
    if (options->density == 0)
        options->density = 0.005;
    if (!options->results)
        options->results = (1U << RESULT_SPEARMAN) - 1;
    return SLUICE_OK;
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    correlate_options *options = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &options->common;
    else if (key >= KEY_VOXELS && key <= KEY_PEERS)
        require_argument(state, parse_value(key, text, options));
    else if (key == KEY_NO_PEERS)
        options->peers = 0;
    else if (key == KEY_NO_CEILING)
        options->no_ceiling = true;
    else if (key == ARGP_KEY_END)
        require_argument(state, finish_options(options));
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

sluice_status correlate_options_parse(int argc, char **argv, correlate_options *options) {
    static const struct argp_child children[] = {{.argp = &benchmark_argp}, {0}};
    static const struct argp parser = {
        .options = option_table,
        .parser = parse_option,
        .doc = "Times correlations between all voxels over a sweep of settings, beside their "
               "floors, PyTorch and NumPy, and verifies the results.\v"
               "Example:\n"
               "  sluice-bench correlate --voxels 1000 --frames 100 --results top-k\n"
               "At full size:\n"
               "  sluice-bench correlate\n"
               "  sluice-bench correlate --results threshold --device-memory 1G --no-peers\n"
               "  sluice-bench correlate --devices cpu --results threshold,top-k\n"
               "  sluice-bench correlate --file hdf5,nii.gz --directory /scratch",
        .children = children};
    *options = (correlate_options){.common.sweep.default_devices = "auto",
                                   .frames = 1200,
                                   .directory = ".",
                                   .peers = (1U << CORRELATE_PEER_COUNT) - 1};
    return parse_arguments(&parser, argc, argv, options);
}
