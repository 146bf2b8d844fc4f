#include "options.h"

#include "input_options.h"
#include "parse.h"
#include "program.h"
#include "runtime_options.h"
#include "time_limit.h"

#include <math.h>

static const char *const type_names[] = {
    [SLUICE_F32] = "f32", [SLUICE_F64] = "f64", [SLUICE_C64] = "c64", [SLUICE_C128] = "c128",
    [SLUICE_U8] = "u8",   [SLUICE_I32] = "i32", [SLUICE_I64] = "i64"};

sluice_status parse_real_type(const char *text, sluice_type *type) {
    int choice = 0;
    SLUICE_TRY(parse_choice("--type", text, type_names, SLUICE_F64 + 1, &choice));
    *type = choice;
    return SLUICE_OK;
}

const char *type_name(sluice_type type) {
    return type_names[type];
}

enum { OPTION_FORCE = 0x800, OPTION_REPORT, OPTION_JSON, OPTION_RECORD_EVERY };

static const double usual_record_seconds = 60;

static error_t parse_common_option(int key, char *argument, struct argp_state *state) {
    common_options *options = state->input;
    switch (key) {
    case 'o':
        options->output = argument;
        return 0;
    case OPTION_FORCE:
        options->force = true;
        return 0;
    case OPTION_REPORT:
        options->report = argument;
        return 0;
    case OPTION_JSON:
        options->json = true;
        return 0;
    case OPTION_RECORD_EVERY:
        require_argument(state,
                         parse_duration("--record-every", argument, &options->record_seconds));
        options->asks_for_records = true;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_option general_options[] = {
    {"json", OPTION_JSON, NULL, 0, "Print one JSON object", 0}, {0}};

static const struct argp_option writing_options[] = {
    {"output", 'o', "FILE", 0, "The new file (required)", 0},
    {"force", OPTION_FORCE, NULL, 0, "Replace existing files, but never an input", 0},
    {"report", OPTION_REPORT, "FILE.html", 0, "Write a page with the result and the timeline", 0},
    {0}};

static const struct argp_option record_options[] = {
    {"record-every", OPTION_RECORD_EVERY, "TIME", 0,
     "Record the progress this often, for the same command to go on from; 60s by default", 0},
    {0}};

static const struct argp record_argp = {.options = record_options, .parser = parse_common_option};
static const struct argp general_argp = {.options = general_options, .parser = parse_common_option};
static const struct argp writing_argp = {.options = writing_options, .parser = parse_common_option};

enum { MAX_PARTS = 8 };

typedef struct {
    struct argp_child parts[MAX_PARTS + 1];
    void *inputs[MAX_PARTS];
    int count;
    int abilities;
    const common_options *options;
} joint_parser;

static void add_part(joint_parser *joint, const struct argp *part, void *input,
                     const char *heading) {
    joint->parts[joint->count] =
        (struct argp_child){.argp = part, .header = heading, .group = joint->count + 1};
    joint->inputs[joint->count++] = input;
}

static error_t parse_jointly(int key, char *argument, struct argp_state *state) {
    (void)argument;
    const joint_parser *joint = state->input;
    if (key == ARGP_KEY_INIT)
        for (int i = 0; i < joint->count; i++)
            state->child_inputs[i] = joint->inputs[i];
    else if (key == ARGP_KEY_END && (joint->abilities & WRITES_FILE) && !joint->options->output)
        REFUSE_ARGUMENTS(state, "there is no output; name one with -o FILE");
    return ARGP_ERR_UNKNOWN;
}

sluice_status parse_command_line(const struct argp *own, void *arguments, int abilities, int argc,
                                 char **argv, common_options *options) {
    *options = (common_options){.input.allow_complex = abilities & READS_COMPLEX,
                                .time_limit = INFINITY,
                                .record_seconds = usual_record_seconds};
    joint_parser joint = {.abilities = abilities, .options = options};
    add_part(&joint, own, arguments, NULL);
    if (abilities & WRITES_FILE)
        add_part(&joint, &writing_argp, options, "Output:");
    if (abilities & STOPS_IN_TIME)
        add_part(&joint, &time_limit_argp, options, "Long runs:");
    if (abilities & KEEPS_RECORDS)
        add_part(&joint, &record_argp, options, NULL);
    if (abilities & READS_FILES)
        add_part(&joint, &reading_argp, &options->input, "Inputs:");
    add_part(&joint, &general_argp, options, "Formats:");
    add_part(&joint, &order_argp, &options->input, NULL);
    add_part(&joint, &runtime_argp, &options->settings, NULL);
    const struct argp parser = {.parser = parse_jointly, .children = joint.parts};
    return parse_arguments(&parser, argc, argv, &joint);
}
