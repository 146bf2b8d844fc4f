#include "arguments.h"

#include "parameters/listing.h"
#include "parse.h"
#include "program.h"

#include <out_of_memory.h>
#include <stdlib.h>
#include <string.h>

const own_key heal_keys[HEAL_KEYS] = {
    [WORLD_FILE] = {"world", "Fields to start from", "tissue.h5", .is_path = true},
    [WOUND_FILE] = {"wound", "The harm to each patch", "tissue.h5:/wound", .is_path = true},
    [STRESS_FILE] = {"stress", "The stress on each patch", "tissue.h5:/stress", .is_path = true},
    [BASELINE_FILE] = {"baseline", "A subject's levels", "subject.csv", .is_path = true},
    [OBSERVATIONS_FILE] = {"observations", "Time courses to compare with", "seen.csv",
                           .is_path = true},
    [SIZE_KEY] = {"size", "The patches along z, y and x", "64,128,128"},
    [SEED_KEY] = {"seed", "Of the random numbers", "0"},
    [TICKS_KEY] = {"ticks", "The last tick; 48 are a day", "240"},
    [DOSE_KEY] = {"dose", "A chemical, an hour and an amount in pg/mL; one line for each dose",
                  "il10,24,2.5", .repeats = true}};

enum {
    OPTION_KEY = FIRST_OPTION, /* plus the key's number */
    OPTION_SET = OPTION_KEY + HEAL_KEYS,
    OPTION_TREATMENT,
    OPTION_SEEDS,
    OPTION_VARY,
    OPTION_LIST,
    OPTION_DEFAULTS
};

static const struct argp_option options[] = {
    {NULL, 0, NULL, 0, "The world:", 1},
    {"size", OPTION_KEY + SIZE_KEY, "Z,Y,X", 0,
     "In patches, with z the depth; that of the inputs, or 64,128,128 by default", 0},
    {"seed", OPTION_KEY + SEED_KEY, "N", 0, "The seed; 0 by default", 0},
    {"world", OPTION_KEY + WORLD_FILE, "FILE[:/GROUP]", 0,
     "Fields by name, as in /state; those that it lacks are healthy", 0},
    {"wound", OPTION_KEY + WOUND_FILE, "FILE[:/D]", 0,
     "The harm to each patch, from 0 to 1, in place of the built-in injury", 0},
    {"stress", OPTION_KEY + STRESS_FILE, "FILE[:/D]", 0,
     "The share of the voice's stress that each patch bears", 0},
    {NULL, 0, NULL, 0, "The model:", 2},
    {"set", OPTION_SET, "KEY=VALUE", 0, "Set a parameter, over the file's value", 0},
    {"treatment", OPTION_TREATMENT, "T", 0, "rest (the default), resonant or speech", 0},
    {"dose", OPTION_KEY + DOSE_KEY, "CHEMICAL,HOUR,AMOUNT", 0,
     "Raise a chemical everywhere by that many pg/mL; repeat it for more", 0},
    {"baseline", OPTION_KEY + BASELINE_FILE, "CSV", 0, "A subject's levels of the chemicals", 0},
    {"list-parameters", OPTION_LIST, NULL, 0, "Print every parameter with its unit and limits", 0},
    {"default-parameters", OPTION_DEFAULTS, NULL, 0, "Print a parameter file to start from", 0},
    {NULL, 0, NULL, 0, "Ensembles, which a list of treatments makes too:", 3},
    {"seeds", OPTION_SEEDS, "N", 0, "Run that many seeds, from --seed on", 0},
    {"vary", OPTION_VARY, "KEY=VALUES", 0,
     "Run each of a list, A,B,C, or a range, LOW:HIGH:COUNT; repeat it for every combination", 0},
    {"observations", OPTION_KEY + OBSERVATIONS_FILE, "CSV", 0,
     "Give each world's misfit to these time courses", 0},
    {0}};

sluice_status parse_world_size(const char *option, const char *text, int64_t *size) {
    int count = 0;
    if (parse_integer_list(option, text, 1, 3, size, &count) == SLUICE_OK && count == 3)
        return SLUICE_OK;
    return REFUSAL("%s is '%s'; give the patches along z, y and x as three whole numbers above 0, "
                   "such as 64,128,128",
                   option, text);
}

static sluice_status parse_value(heal_arguments *heal, int key, const char *text) {
    ensemble_arguments *members = &heal->members;
    switch (key) {
    case OPTION_SEEDS:
        return parse_integer("--seeds", text, 1, MAX_MEMBERS, &members->seeds);
    case OPTION_VARY:
        if (members->varied_count == MAX_VARIED)
            return REFUSAL("--vary is given too often; vary at most %d parameters", MAX_VARIED);
        members->varied[members->varied_count++] = text;
        break;
    case OPTION_TREATMENT:
        members->treatments = strchr(text, ',') ? text : NULL;
        heal->treatment = members->treatments ? NULL : text;
        break;
    case OPTION_SET:
        heal->settings.texts[heal->settings.count++] = text;
        break;
    case OPTION_KEY + DOSE_KEY:
        heal->doses.texts[heal->doses.count++] = text;
        break;
    default:
        heal->keys[key - OPTION_KEY] = text;
    }
    return SLUICE_OK;
}

static void print_and_exit(int key) {
    if (key == OPTION_LIST)
        list_parameters(stdout, sluice_tissue_parameters());
    else
        write_default_parameters(stdout, sluice_tissue_parameters(),
                                 &(own_keys){.keys = heal_keys, .count = HEAL_KEYS});
    exit(EXIT_SUCCESS);
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    heal_arguments *heal = state->input;
    if (key == ARGP_KEY_INIT) {
        heal->course.most_ticks = SLUICE_MAX_TICKS;
        state->child_inputs[0] = &heal->course;
    } else if (key == OPTION_LIST || key == OPTION_DEFAULTS) {
        print_and_exit(key);
    } else if (key >= OPTION_KEY && key <= OPTION_VARY) {
        require_argument(state, parse_value(heal, key, text));
    } else if (key == ARGP_KEY_ARG) {
        if (heal->parameter_file)
            REFUSE_ARGUMENTS(state,
                             "'%s' is a second parameter file; name the output with -o, and write "
                             "lists with commas and no spaces",
                             text);
        heal->parameter_file = text;
    } else if (key == ARGP_KEY_END) {
        heal->members.csv = heal->course.csv;
        if (asks_for_ensemble(&heal->members) && heal->course.lone_option)
            REFUSE_ARGUMENTS(state,
                             "--%s is for one world, and --seeds, --vary or a list of treatments "
                             "makes an ensemble; leave one out",
                             heal->course.lone_option);
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

const struct argp heal_argp = {
    .options = options,
    .parser = parse_option,
    .children =
        (const struct argp_child[]){{&run_argp, 0, "The run, of 240 ticks by default:", 4}, {0}},
    .args_doc = "[PARAMS.ini] -o FILE",
    .doc = "Simulate wound healing in the vocal fold, in ticks of 30 minutes. Write the time "
           "courses as /series and the final world as /state, with an XDMF file for ParaView "
           "beside it. This is a research model, and no clinical tool.\v"
           "Example:\n"
           "  sluice heal --size 16,32,32 --ticks 48 -o day1.h5 --csv day1.csv\n"
           "  sluice heal --resume day1.h5 --ticks 96 --treatment speech -o day2.h5"};

sluice_status tissue_job_main(const job_kind *kind, int argc, char **argv) {
    const char **texts = (const char **)calloc(2 * (size_t)argc, sizeof *texts);
    if (!texts)
        return out_of_memory();
    heal_arguments heal = {.settings.texts = texts, .doses.texts = texts + argc};
    sluice_status status = job_main(kind, &heal, argc, argv);
    free((void *)texts);
    return status;
}
