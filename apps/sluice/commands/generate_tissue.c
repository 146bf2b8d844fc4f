#include "commands.h"
#include "heal/arguments.h"
#include "heal/state.h"
#include "parameters/stored.h"
#include "parse.h"
#include "program.h"

#include <inttypes.h>
#include <string.h>

enum { OPTION_SIZE = FIRST_OPTION, OPTION_SEED, OPTION_SET };

static const struct argp_option options[] = {
    {"size", OPTION_SIZE, "Z,Y,X", 0, "In patches, with z the depth; 64,128,128 by default", 0},
    {"shape", 0, NULL, OPTION_ALIAS, NULL, 0},
    {"seed", OPTION_SEED, "N", 0, "The seed; 0 by default", 0},
    {"set", OPTION_SET, "KEY=VALUE", 0, "Set a parameter of heal, such as fibroblast.density", 0},
    {0}};

static error_t parse_option(int key, char *text, struct argp_state *state) {
    heal_arguments *asked = state->input;
    if (key == OPTION_SET)
        asked->settings.texts[asked->settings.count++] = text;
    else if (key == OPTION_SIZE || key == OPTION_SEED)
        asked->keys[key == OPTION_SIZE ? SIZE_KEY : SEED_KEY] = text;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static sluice_status set_up(job *run, const heal_arguments *asked, sluice_tissue_setup *setup) {
    int64_t seed = 0;
    if (asked->keys[SIZE_KEY])
        SLUICE_TRY(parse_world_size("--size", asked->keys[SIZE_KEY], setup->shape));
    if (asked->keys[SEED_KEY])
        SLUICE_TRY(parse_integer("--seed", asked->keys[SEED_KEY], 0, INT64_MAX, &seed));
    sluice_parameters *parameters = NULL;
    SLUICE_TRY(create_tissue_parameters(run, &parameters));
    for (int i = 0; i < asked->settings.count; i++)
        SLUICE_TRY(apply_setting(run, asked->settings.texts[i], &(own_keys){0}, parameters));
    if (sluice_parameters_is_set(parameters, tissue_parameter("injury")))
        return REFUSAL("--set: the world is written unhurt; give the injury to sluice heal");
    SLUICE_TRY(sluice_parameters_parse(parameters, "injury", "none"));
    setup->seed = seed;
    setup->parameters = parameters;
    return sluice_tissue_check(setup);
}

static sluice_status add_field(job *run, const char *dataset, sluice_field_kind kind,
                               const sluice_extent *extent, uint64_t seed) {
    sluice_array *array = NULL;
    SLUICE_TRY(job_add_result(run, dataset, extent, &array));
    return sluice_generate_field(job_context(run), array,
                                 &(sluice_field){.kind = kind, .seed = seed});
}

static sluice_status generate(job *run, const void *arguments) {
    sluice_tissue_setup setup = {.shape = DEFAULT_WORLD_SIZE};
    model_state state;
    SLUICE_TRY(set_up(run, arguments, &setup));
    SLUICE_TRY(describe_tissue_state(run, &state));
    sluice_extent extent = {.type = SLUICE_F32, .rank = 3};
    memcpy(extent.shape, setup.shape, sizeof setup.shape);
    memcpy(state.shape, setup.shape, sizeof setup.shape);
    state.spacing = sluice_parameters_values(setup.parameters)[tissue_parameter("patch_size")];

    SLUICE_TRY(job_start(run, setup.seed));
    summary_line(job_summary(run), "values", "healthy tissue, seed %" PRIu64, setup.seed);
    summary_field(job_summary(run), "seed", json_integer((json_int_t)setup.seed));
    double bytes = (double)state_bytes(&state, WHOLE_STATE) + 2 * extent_bytes(&extent);
    SLUICE_TRY(sluice_output_check_room(job_output(run), (int64_t)bytes));
    SLUICE_TRY(job_show_progress(run, PROGRESS_BYTES_WRITTEN, bytes));
    SLUICE_TRY(save_parameters(job_output(run), setup.parameters));
    SLUICE_TRY(add_field(run, "/wound", SLUICE_FIELD_CRATER, &extent, setup.seed));
    SLUICE_TRY(add_field(run, "/stress", SLUICE_FIELD_BUMP, &extent, setup.seed));
    sluice_tissue *world = NULL;
    SLUICE_TRY(create_tissue(run, &setup, 0, &world));
    state.fields_of = world;
    SLUICE_TRY(save_state(run, &state, WHOLE_STATE, job_output(run)));
    return announce_state(run, &state);
}

sluice_status run_generate_tissue(int argc, char **argv) {
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .doc = "Write a healthy world as /state, with an uneven /wound and /stress of its size, as "
               "the inputs of sluice heal take them.\vExample:\n"
               "  sluice generate tissue --size 16,32,32 -o tissue.h5\n"
               "  sluice heal --world tissue.h5 --wound tissue.h5 --ticks 48 -o healed.h5"};
    static const job_kind kind = {&parser, WRITES_FILE | WRITES_XDMF, generate};
    return tissue_job_main(&kind, argc, argv);
}
