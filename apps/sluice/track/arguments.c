#include "arguments.h"

#include "exchange/image_input.h"
#include "parse.h"
#include "program.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <math.h>

const char *const rule_names[] = {[SLUICE_BY_ENDS] = "ends", [SLUICE_BY_PASSAGE] = "passage"};
const char *const normalisation_names[] = {"none", "seeds", "size", "both"};

enum { FSL_SAMPLES = 5000 };

enum {
    SEEDS = FIRST_OPTION,
    TARGETS,
    STOP,
    WAYPOINT,
    EXCLUDE,
    RESAMPLE,
    SAMPLES,
    SEED,
    STEP,
    MAX_ANGLE,
    MIN_LENGTH,
    MAX_LENGTH,
    MIN_FRACTION,
    ATLAS,
    BY,
    REACH,
    NORMALISE,
    TCK,
    TCK_SAMPLES
};

#define BIT(key) (1U << ((key)-FIRST_OPTION))

static const struct argp_option options[] = {
    {NULL, 0, NULL, 0, "Masks:", 1},
    {"seeds", SEEDS, "M", 0, "The rows; by default the voxels that have a fibre", 0},
    {"targets", TARGETS, "M", 0, "The columns; likewise", 0},
    {"stop", STOP, "M", 0, "A streamline ends where it enters M", 0},
    {"waypoint", WAYPOINT, "M", 0, "Keep the streamlines that visit M; may be repeated", 0},
    {"exclude", EXCLUDE, "M", 0, "Reject those that visit M", 0},
    {"resample", RESAMPLE, NULL, 0,
     "Take a mask or an atlas on another grid of the same space, by the nearest voxel", 0},
    {NULL, 0, NULL, 0, "Streamlines:", 2},
    {"samples", SAMPLES, "N", 0, "From each seed voxel; 5000 by default", 0},
    {"seed", SEED, "N", 0, "The random seed; 0 by default", 0},
    {"step", STEP, "MM", 0, "By default 0.5, or half a voxel if that is less", 0},
    {"max-angle", MAX_ANGLE, "DEGREES", 0, "Between two steps; 78.5 by default", 0},
    {"min-length", MIN_LENGTH, "MM", 0, "Reject shorter ones; 0 by default", 0},
    {"max-length", MAX_LENGTH, "MM", 0, "By default 100 voxels, or 250 if that is more", 0},
    {"min-fraction", MIN_FRACTION, "X", 0,
     "Follow a second or third fibre only above this fraction; 0.01 by default", 0},
    {NULL, 0, NULL, 0, "By region:", 3},
    {"atlas", ATLAS, "A", 0, "Count the streamlines between its regions instead", 0},
    {"by", BY, "ends|passage", 0, "Where a streamline meets a region; ends by default", 0},
    {"reach", REACH, "MM", 0,
     "A voxel with no label takes the nearest within this; by default 4 for ends, 0 for passage",
     0},
    {"normalise", NORMALISE, "seeds|size|both", 0,
     "Divide by the streamlines started, the two regions' mean voxels, or both", 0},
    {NULL, 0, NULL, 0, "The streamlines themselves:", 4},
    {"tck", TCK, "FILE.tck", 0, "Write the accepted ones in MRtrix3's format", 0},
    {"tck-samples", TCK_SAMPLES, "N", 0, "Only those among each seed's first N", 0},
    {0}};

typedef struct {
    bool allows_zero;
    double most;
    const char *words;
} range;

static const range positive_length = {false, INFINITY, "millimetres above 0"};
static const range any_length = {true, INFINITY, "millimetres, from 0"};
static const range angle = {false, 90, "degrees above 0, up to 90"};
static const range fraction = {true, 1, "a fraction from 0 to 1"};

static sluice_status parse_within(const char *option, const char *text, const range *allowed,
                                  double *value) {
    SLUICE_TRY(parse_real(option, text, value));
    if (*value < 0 || *value > allowed->most || (*value == 0 && !allowed->allows_zero))
        return REFUSAL("%s is '%s'; give %s", option, text, allowed->words);
    return SLUICE_OK;
}

static sluice_status parse_value(track_arguments *asked, int key, const char *text) {
    sluice_track_limits *limits = &asked->limits;
    char option[32];
    snprintf(option, sizeof option, "--%s", long_name_of(options, key));
    switch (key) {
    case SAMPLES:
        return parse_integer(option, text, 1, INT32_MAX, &asked->samples);
    case TCK_SAMPLES:
        return parse_integer(option, text, 1, INT32_MAX, &asked->tck_samples);
    case SEED:
        return parse_integer(option, text, 0, INT64_MAX, &asked->seed) == SLUICE_OK
                   ? SLUICE_OK
                   : REFUSAL("%s; a mask goes after --seeds", sluice_last_error());
    case STEP:
        return parse_within(option, text, &positive_length, &limits->step);
    case MAX_ANGLE:
        return parse_within(option, text, &angle, &limits->max_angle);
    case MIN_LENGTH:
        return parse_within(option, text, &any_length, &limits->min_length);
    case MAX_LENGTH:
        return parse_within(option, text, &positive_length, &limits->max_length);
    case MIN_FRACTION:
        return parse_within(option, text, &fraction, &limits->min_fraction);
    case REACH:
        return parse_within(option, text, &any_length, &asked->reach);
    case BY:
        return parse_choice(option, text, rule_names, COUNT_OF(rule_names), &asked->rule);
    default:
        return parse_choice(option, text, normalisation_names, COUNT_OF(normalisation_names),
                            &asked->normalisation);
    }
}

static const char **file_of(track_arguments *asked, int key) {
    switch (key) {
    case SEEDS:
        return &asked->seeds;
    case TARGETS:
        return &asked->targets;
    case STOP:
        return &asked->stop;
    case WAYPOINT:
        return &asked->waypoints[asked->waypoint_count++];
    case EXCLUDE:
        return &asked->exclude;
    case ATLAS:
        return &asked->atlas;
    default:
        return key == TCK ? &asked->tck : NULL;
    }
}

static sluice_status take_option(track_arguments *asked, int key, const char *text) {
    if (text && key != WAYPOINT && asked->given & BIT(key))
        return REFUSAL("--%s is given twice, the second time as '%s'; give it once",
                       long_name_of(options, key), text);
    if (key == WAYPOINT && asked->waypoint_count == SLUICE_MAX_WAYPOINTS)
        return REFUSAL("--waypoint %s is one too many; give at most %d", text,
                       SLUICE_MAX_WAYPOINTS);
    asked->given |= BIT(key);
    asked->resample |= key == RESAMPLE;
    const char **file = file_of(asked, key);
    if (file)
        *file = text;
    return file || !text ? SLUICE_OK : parse_value(asked, key, text);
}

static sluice_status finish_options(track_arguments *asked) {
    static const struct {
        int key;
        uint32_t needs;
        const char *words;
    } dependents[] = {{BY, BIT(ATLAS), "--atlas"},
                      {REACH, BIT(ATLAS), "--atlas"},
                      {NORMALISE, BIT(ATLAS), "--atlas"},
                      {TCK_SAMPLES, BIT(TCK), "--tck"},
                      {RESAMPLE, (BIT(RESAMPLE) - 1) | BIT(ATLAS), "a mask or an atlas"}};
    if (!asked->fibres)
        return REFUSAL("give the input: a file from `sluice fibres` or `sluice import`");
    for (size_t i = 0; i < COUNT_OF(dependents); i++)
        if (asked->given & BIT(dependents[i].key) && !(asked->given & dependents[i].needs))
            return REFUSAL("--%s needs %s", long_name_of(options, dependents[i].key),
                           dependents[i].words);
    if (asked->atlas && asked->targets)
        return REFUSAL("--targets and --atlas both choose the columns; give one");
    if (asked->tck && fnmatch("*.tck", asked->tck, 0) != 0)
        return REFUSAL("--tck is '%s'; end it in .tck, since it gets MRtrix3's format", asked->tck);
    if (asked->tck_samples > asked->samples)
        return REFUSAL("--tck-samples is %" PRId64 ", but a seed has only %" PRId64
                       " --samples; give at most that",
                       asked->tck_samples, asked->samples);
    if (!asked->tck_samples)
        asked->tck_samples = asked->samples;
    return SLUICE_OK;
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    track_arguments *asked = state->input;
    if (key == ARGP_KEY_INIT)
        *asked = (track_arguments){
            .samples = FSL_SAMPLES, .limits = {NAN, NAN, NAN, NAN, NAN}, .reach = NAN};
    else if (key >= SEEDS && key <= TCK_SAMPLES)
        require_argument(state, take_option(asked, key, text));
    else if (key == ARGP_KEY_ARG)
        take_only_input(state, text, &asked->fibres);
    else if (key == ARGP_KEY_END)
        require_argument(state, finish_options(asked));
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

const struct argp track_argp = {
    .options = options,
    .parser = parse_option,
    .args_doc = "FIBRES -o FILE",
    .doc = "Follow probabilistic streamlines both ways from each seed voxel, and write /matrix and "
           "/visits to a new HDF5 file. Entry (s, t) counts the streamlines from seed s that visit "
           "voxel t. The matrix may be larger than memory.\v"
           "Example:\n"
           "  sluice generate dwi -o dwi.h5\n"
           "  sluice fibres dwi.h5 --grad dwi.b --mask dwi.h5:/mask -o fibres.h5\n"
           "  sluice track fibres.h5 --samples 20 -o matrix.h5 --report matrix.html\n"
           "  sluice track fibres.h5 --samples 20 --atlas dwi.h5:/atlas -o regions.h5"};
