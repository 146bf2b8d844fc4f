#include "arguments.h"

#include "parse.h"
#include "program.h"

const char *const policy_names[] = {[SLUICE_LANE_DROP_NEWEST] = "drop-newest",
                                    [SLUICE_LANE_DROP_OLDEST] = "drop-oldest",
                                    [SLUICE_LANE_WAIT] = "wait"};

const char *const mode_names[] = {
    [SLUICE_LANE_GRAPH] = "graph", [SLUICE_LANE_PERSISTENT] = "persistent"};

const char *const isolation_names[] = {[SLUICE_LANE_PARTITION] = "partition",
                                       [SLUICE_LANE_PRIORITY] = "priority",
                                       [SLUICE_LANE_PLAIN] = "plain"};

enum {
    KEY_RATE = FIRST_OPTION + OPTION_COUNT,
    KEY_DEADLINE,
    KEY_WHEN_FULL,
    KEY_DEPTH,
    KEY_MODE,
    KEY_ISOLATION,
    KEY_MULTIPROCESSORS
};

static sluice_status parse_own(live_arguments *asked, int key, const char *text) {
    sluice_lane_settings *lane = &asked->lane;
    sluice_status status = SLUICE_OK;
    int choice = 0;
    int64_t count = 0;
    asked->tunes_card |= key == KEY_MODE || key == KEY_ISOLATION || key == KEY_MULTIPROCESSORS;
    switch (key) {
    case KEY_RATE:
        return parse_positive("--rate", text, "Hz above 0, such as 0.5 or 100", &asked->rate);
    case KEY_DEADLINE:
        return parse_positive("--deadline", text, "seconds above 0, such as 0.005",
                              &lane->deadline);
    case KEY_WHEN_FULL:
        status = parse_choice("--when-full", text, policy_names, COUNT_OF(policy_names), &choice);
        lane->policy = choice;
        break;
    case KEY_MODE:
        status = parse_choice("--mode", text, mode_names, COUNT_OF(mode_names), &choice);
        lane->mode = choice;
        break;
    case KEY_ISOLATION:
        status =
            parse_choice("--isolation", text, isolation_names, COUNT_OF(isolation_names), &choice);
        lane->isolation = choice;
        break;
    case KEY_DEPTH:
        status = parse_integer("--depth", text, 1, SLUICE_LANE_MAX_DEPTH, &count);
        lane->depth = (int)count;
        break;
    default:
        status =
            parse_integer("--multiprocessors", text, 1, SLUICE_LANE_MAX_MULTIPROCESSORS, &count);
        lane->multiprocessors = (int)count;
    }
    return status;
}

static sluice_status check_call(const correlate_arguments *asked) {
    if (asked->run_count > 1)
        return REFUSAL("'%s' would be a second input; replay one run at a time", asked->runs[1]);
    if (!is_given(asked, SEEDS))
        return REFUSAL("give a seed: --seed-mask M, --seed-voxel I,J,K, --seed-mm X,Y,Z[,RADIUS] "
                       "or --seed-label LABEL");
    if (!is_given(asked, ONLY(WINDOW)))
        return REFUSAL("give the length of the sliding window, such as --window 40");
    if (asked->atlas && !is_given(asked, ONLY(SEED_LABEL)))
        return REFUSAL("--atlas needs --seed-label, which names one of its regions");
    return SLUICE_OK;
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    live_arguments *asked = state->input;
    if (key >= KEY_RATE && key <= KEY_MULTIPROCESSORS) {
        require_argument(state, parse_own(asked, key, text));
        return 0;
    }
    if (key == ARGP_KEY_END && asked->shared.run_count > 0)
        require_argument(state, check_call(&asked->shared));
    return correlate_argp.parser(key, text, state);
}

static struct argp_option reworded(correlate_option option, const char *help) {
    struct argp_option entry = correlate_option_entry(option);
    entry.doc = help;
    return entry;
}

sluice_status live_main(sluice_status (*work)(job *run, const void *arguments), int argc,
                        char **argv) {
    const struct argp_option options[] = {
        {NULL, 0, NULL, 0, "The data:", 1},
        correlate_option_entry(OPTION_MASK),
        correlate_option_entry(OPTION_RESAMPLE),
        correlate_option_entry(OPTION_TR),
        correlate_option_entry(OPTION_HEADER),
        correlate_option_entry(OPTION_REGIONS),
        {NULL, 0, NULL, 0, "The maps; seeds may be repeated:", 2},
        correlate_option_entry(OPTION_SEED_MASK),
        correlate_option_entry(OPTION_SEED_VOXEL),
        correlate_option_entry(OPTION_SEED_MM),
        correlate_option_entry(OPTION_SEED_LABEL),
        reworded(OPTION_ATLAS, "The regions that --seed-label chooses from"),
        reworded(OPTION_WINDOW, "The length of the sliding window"),
        reworded(OPTION_FISHER_Z, "Store atanh(r)"),
        {NULL, 0, NULL, 0, "The lane:", 3},
        {"rate", KEY_RATE, "HZ", 0, "Frames a second; by default one each repetition time", 0},
        {"deadline", KEY_DEADLINE, "SECONDS", 0,
         "A longer latency is a miss; by default the time between frames", 0},
        {"when-full", KEY_WHEN_FULL, "POLICY", 0,
         "wait (the default), which loses no frame, drop-newest or drop-oldest", 0},
        {"depth", KEY_DEPTH, "FRAMES", 0, "That the lane can hold; by default half a second's", 0},
        {"mode", KEY_MODE, "NAME", 0, "On a card: graph (the default) or persistent", 0},
        {"isolation", KEY_ISOLATION, "NAME", 0,
         "On a card: partition (the default), priority or plain", 0},
        {"multiprocessors", KEY_MULTIPROCESSORS, "N", 0, "On a card; 8 by default", 0},
        {0}};
    const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .args_doc = "BOLD --window FRAMES SEED-OPTION... -o FILE",
        .doc = "Replay a time series through a latency lane that keeps a sliding-window seed "
               "correlation map, as in real-time fMRI. Write the maps, each frame's latency and "
               "the frames that were dropped to a new HDF5 file. BOLD is one run of any kind that "
               "sluice correlate takes.\v"
               "Example:\n"
               "  sluice generate bold --shape 24,24,16 -o bold.h5\n"
               "  sluice live bold.h5 --window 40 --seed-voxel 12,8,8 --rate 500 -o live.h5\n"
               "  sluice export live.h5 -o maps.nii.gz"};
    live_arguments asked = {.lane = sluice_lane_settings_default()};
    asked.lane.policy = SLUICE_LANE_WAIT;
    asked.lane.depth = 0;
    asked.lane.deadline = 0;
    return correlate_main(&(job_kind){&parser, READS_FILES | WRITES_FILE | ENDS_WITH_CARD, work},
                          &asked.shared, argc, argv);
}
