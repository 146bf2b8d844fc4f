#include "run_options.h"

#include "job/options.h"
#include "parse.h"
#include "program.h"

enum {
    OPTION_TICKS = 0x700,
    OPTION_CSV,
    OPTION_NO_STATE,
    OPTION_RESUME, /* this and the rest are for a single run */
    OPTION_CHECKPOINT,
    OPTION_CHECKPOINT_EVERY,
    OPTION_NO_CHECKPOINT,
    OPTION_SNAPSHOT_EVERY,
    OPTION_SNAPSHOT_FIELDS,
    OPTION_SNAPSHOT_STEP
};

static const struct argp_option options[] = {
    {"ticks", OPTION_TICKS, "N", 0, "The last tick, counted from the start of the first run", 0},
    {"csv", OPTION_CSV, "FILE", 0, "Write the series as a table too", 0},
    {"no-state", OPTION_NO_STATE, NULL, 0, "Leave /state out of the output", 0},
    {"resume", OPTION_RESUME, "FILE", 0, "Go on from a checkpoint or an earlier output", 0},
    {"checkpoint", OPTION_CHECKPOINT, "FILE", 0,
     "Where to keep the checkpoint; by default beside the output, until that is complete", 0},
    {"checkpoint-every", OPTION_CHECKPOINT_EVERY, "N", 0,
     "In ticks; by default as often as costs about 3% of the time", 0},
    {"no-checkpoint", OPTION_NO_CHECKPOINT, NULL, 0, "Write none", 0},
    {"snapshot-every", OPTION_SNAPSHOT_EVERY, "N", 0,
     "Write the state for ParaView every N ticks, beside the output; 0 is never", 0},
    {"snapshot-fields", OPTION_SNAPSHOT_FIELDS, "A,B", 0, "The fields to write; all by default", 0},
    {"snapshot-step", OPTION_SNAPSHOT_STEP, "N", 0, "Take every Nth value along each axis", 0},
    {0}};

static sluice_status parse_value(run_options *course, int key, const char *text) {
    switch (key) {
    case OPTION_TICKS:
        return parse_integer("--ticks", text, 0, course->most_ticks, &course->last_tick);
    case OPTION_CHECKPOINT_EVERY:
        return parse_integer("--checkpoint-every", text, 1, course->most_ticks,
                             &course->checkpoints.every);
    case OPTION_SNAPSHOT_EVERY:
        return parse_integer("--snapshot-every", text, 0, course->most_ticks,
                             &course->snapshots.every);
    case OPTION_SNAPSHOT_STEP:
        return parse_integer("--snapshot-step", text, 1, MAX_SNAPSHOT_STEP,
                             &course->snapshots.step);
    case OPTION_CSV:
        course->csv = text;
        break;
    case OPTION_NO_STATE:
        course->no_state = true;
        break;
    case OPTION_RESUME:
        course->resume = text;
        break;
    case OPTION_CHECKPOINT:
        course->checkpoints.path = text;
        break;
    case OPTION_NO_CHECKPOINT:
        course->checkpoints.never = true;
        break;
    default:
        course->snapshots.fields = text;
    }
    return SLUICE_OK;
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    run_options *course = state->input;
    const checkpoint_options *saving = &course->checkpoints;
    if (key == ARGP_KEY_INIT) {
        course->last_tick = course->checkpoints.every = NOT_GIVEN;
        course->snapshots.every = course->snapshots.step = NOT_GIVEN;
    } else if (key == ARGP_KEY_END) {
        if (saving->never && (saving->path || saving->every != NOT_GIVEN))
            REFUSE_ARGUMENTS(state, "--no-checkpoint contradicts --checkpoint%s; leave one out",
                             saving->path ? "" : "-every");
    } else if (key >= OPTION_TICKS && key <= OPTION_SNAPSHOT_STEP) {
        require_argument(state, parse_value(course, key, text));
        if (key >= OPTION_RESUME && key != OPTION_NO_CHECKPOINT)
            course->lone_option = long_name_of(options, key);
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

const struct argp run_argp = {.options = options, .parser = parse_option};
const struct argp timed_run_argp = {.options = options + 1, .parser = parse_option};
