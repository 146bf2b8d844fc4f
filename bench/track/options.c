#include "options.h"

#include "parse.h"
#include "program.h"

const char *const stage_names[STAGE_COUNT] = {"fibres", "track", "parcellate"};

enum {
    KEY_SHAPE = 0x100,
    KEY_SEEDS,
    KEY_SAMPLES,
    KEY_STEP,
    KEY_PARCELS,
    KEY_PLANTED,
    KEY_SCAN,
    KEY_STAGES,
    KEY_FILE,
    KEY_DIRECTORY,
    KEY_NO_PEERS,
    KEY_NO_CEILING
};

static const struct argp_option option_table[] = {
    {.doc = "The problem:", .group = 1},
    {"shape", KEY_SHAPE, "I,J,K", 0, "Default: 128,128,52 with a card, else 64,64,26", 0},
    {"seeds", KEY_SEEDS, "N", 0, "Default: 150000 with a card, else 4000", 0},
    {"samples", KEY_SAMPLES, "N", 0, "From each seed; default: 5000 with a card, else 100", 0},
    {"step", KEY_STEP, "VOXELS", 0, "Default: 0.5", 0},
    {"parcels", KEY_PARCELS, "K", 0, "Default: 100", 0},
    {"planted", KEY_PLANTED, NULL, 0, "Track the phantom's true fibres, which need no fit", 0},
    {"scan", KEY_SCAN, "DIR", 0,
     "A real scan instead, in a folder as bedpostx takes it; implies --file", 0},
    {"stages", KEY_STAGES, "LIST", 0, "fibres, track or parcellate (default: all)", 0},
    {"file", KEY_FILE, NULL, 0, "Time the whole commands, with their files", 0},
    {"directory", KEY_DIRECTORY, "DIR", 0, "For those files (default: .)", 0},
    {.doc = "What it is compared with:", .group = 2},
    {"no-peers", KEY_NO_PEERS, NULL, 0, "Leave out tckgen, which runs on a --scan for the CPU", 0},
    {"no-ceiling", KEY_NO_CEILING, NULL, 0, "Leave out the floors", 0},
    {0}};

static sluice_status parse_shape(const char *text, int64_t *shape) {
    int rank = 0;
    SLUICE_TRY(parse_integer_list("--shape", text, 1, 3, shape, &rank));
    return rank == 3 ? SLUICE_OK : REFUSAL("--shape is '%s'; give three lengths", text);
}

static sluice_status parse_step(const char *text, double *step) {
    SLUICE_TRY(parse_real("--step", text, step));
    return *step > 0 && *step <= 1
               ? SLUICE_OK
               : REFUSAL("--step is '%s'; give a share of a voxel above 0, up to 1", text);
}

static sluice_status parse_value(int key, const char *text, track_options *options) {
    options->planted |= key == KEY_PLANTED;
    options->whole_commands |= key == KEY_FILE || key == KEY_SCAN;
    options->no_peers |= key == KEY_NO_PEERS;
    options->no_ceiling |= key == KEY_NO_CEILING;
    switch (key) {
    case KEY_SHAPE:
        return parse_shape(text, options->shape);
    case KEY_SEEDS:
        return parse_integer("--seeds", text, 1, INT32_MAX, &options->seeds);
    case KEY_SAMPLES:
        return parse_integer("--samples", text, 1, INT32_MAX, &options->samples);
    case KEY_STEP:
        return parse_step(text, &options->step);
    case KEY_PARCELS:
        return parse_integer("--parcels", text, 1, INT32_MAX, &options->parcels);
    case KEY_STAGES:
        return parse_choice_set("--stages", text, stage_names, STAGE_COUNT, &options->stages);
    case KEY_SCAN:
        options->scan = text;
        return SLUICE_OK;
    case KEY_DIRECTORY:
        options->directory = text;
        return SLUICE_OK;
    default:
        return SLUICE_OK;
    }
}

static sluice_status check_options(const track_options *options) {
    if (options->scan && (options->shape[0] || options->seeds || options->planted))
        return REFUSAL("--scan is seeded throughout its mask; leave out --shape, --seeds and "
                       "--planted, which are for the phantom");
    if (options->whole_commands && options->common.trace)
        return REFUSAL("the whole commands run in other processes; leave out --trace");
    return SLUICE_OK;
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    track_options *options = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &options->common;
    else if (key >= KEY_SHAPE && key <= KEY_NO_CEILING)
        require_argument(state, parse_value(key, text, options));
    else if (key == ARGP_KEY_END)
        require_argument(state, check_options(options));
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

sluice_status track_options_parse(int argc, char **argv, track_options *options) {
    static const struct argp_child children[] = {{.argp = &benchmark_argp}, {0}};
    static const struct argp parser = {
        .options = option_table,
        .parser = parse_option,
        .doc = "Times the fitting of fibres, tractography and parcellation over a sweep of "
               "settings, beside their floors and MRtrix3, and verifies the results.\v"
               "Example:\n"
               "  sluice-bench track --shape 32,32,16 --seeds 200 --samples 10 --parcels 8\n"
               "At full size:\n"
               "  sluice-bench track\n"
               "  sluice-bench track --stages track --device-memory 1G\n"
               "  sluice-bench track --file --directory /scratch\n"
               "  sluice-bench track --devices cpu --stages track --scan subject01",
        .children = children};
    *options = (track_options){.common.sweep.default_devices = "auto",
                               .parcels = 100,
                               .step = 0.5,
                               .stages = (1U << STAGE_COUNT) - 1,
                               .directory = "."};
    return parse_arguments(&parser, argc, argv, options);
}
