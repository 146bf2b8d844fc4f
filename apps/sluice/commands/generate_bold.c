#include "commands.h"
#include "generate/sample.h"
#include "generate/truth.h"
#include "job/beside.h"
#include "parse.h"
#include "program.h"

#include <inttypes.h>
#include <sizes.h>

typedef struct {
    sample_arguments sample; /* its extent is of space alone */
    sluice_phantom phantom;  /* with no regions or states until they are known */
    int64_t voxels, frames;
    double repetition_time;
    const char *confounds;
} bold_arguments;

enum {
    OPTION_VOXELS = FIRST_KIND_OPTION,
    OPTION_FRAMES,
    OPTION_TR,
    OPTION_REGIONS,
    OPTION_NETWORKS,
    OPTION_STATES,
    OPTION_DWELL,
    OPTION_NOISE,
    OPTION_DRIFT,
    OPTION_MOTION,
    OPTION_CONFOUNDS
};

static const struct argp_option options[] = {
    {"shape", OPTION_SHAPE, "I,J,K[,T]", 0, "The voxels along each axis; 32,38,32 by default", 0},
    {"voxels", OPTION_VOXELS, "N", 0, "In place of an image, a matrix with a row for each", 0},
    {"frames", OPTION_FRAMES, "T", 0, "300 by default", 0},
    {"tr", OPTION_TR, "SECONDS", 0, "The repetition time; 2 by default", 0},
    {"networks", OPTION_NETWORKS, "N", 0, "8 by default", 0},
    {"regions", OPTION_REGIONS, "N", 0, "Of the atlas; 4 for each network by default", 0},
    {"states", OPTION_STATES, "N", 0,
     "Ways to couple the networks, fewer than those; 3 by default, and 1 couples none", 0},
    {"dwell", OPTION_DWELL, "FRAMES", 0, "About how long a state lasts; 100 by default", 0},
    {"noise", OPTION_NOISE, "X", 0, "Beside a signal of 0.5 to 1; 0.5 by default", 0},
    {"drift", OPTION_DRIFT, "X", 0, "Add a slow drift of this size, such as 1", 0},
    {"motion", OPTION_MOTION, "X", 0, "Add the effects of head motion, likewise", 0},
    {"confounds", OPTION_CONFOUNDS, "FILE.tsv", 0, "Write the motion as fMRIPrep does", 0},
    {"type", OPTION_TYPE, "f32|f64", 0, "The element type; f32 by default", 0},
    {"seed", OPTION_SEED, "N", 0, "The seed; 0 by default", 0},
    {0}};

static void finish_arguments(bold_arguments *bold, const struct argp_state *state) {
    sluice_extent *space = &bold->sample.extent;
    if (bold->voxels && space->rank)
        REFUSE_ARGUMENTS(state, "give --shape for an image or --voxels for a matrix, not both");
    if (space->rank == 1 || space->rank == 2)
        REFUSE_ARGUMENTS(state,
                         "--shape needs 3 axes, as in 64,76,64; for a matrix, give --voxels");
    if (space->rank == 4 && bold->frames)
        REFUSE_ARGUMENTS(state, "give the frames in --shape or with --frames, not both");
    if (bold->repetition_time <= 0)
        REFUSE_ARGUMENTS(state, "--tr is %g; give seconds above 0", bold->repetition_time);
    if (space->rank == 4)
        bold->frames = space->shape[--space->rank];
    if (!bold->frames)
        bold->frames = 300;
    if (bold->voxels)
        *space = (sluice_extent){space->type, 1, {bold->voxels}};
    if (!space->rank)
        *space = (sluice_extent){space->type, 3, {32, 38, 32}};
    sluice_phantom *phantom = &bold->phantom, usual = sluice_phantom_defaults();
    phantom->seed = bold->sample.seed;
    if (!phantom->regions)
        phantom->regions = phantom->networks * usual.regions / usual.networks;
    if (!phantom->states)
        phantom->states = least(usual.states, most(phantom->networks - 1, 1));
}

static sluice_status parse_count(const char *option, const char *text, int64_t *count) {
    return parse_integer(option, text, 1, INT32_MAX, count);
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    bold_arguments *bold = state->input;
    sluice_phantom *phantom = &bold->phantom;
    const struct {
        const char *option;
        int64_t *count;
        double *real;
    } numbers[] = {{"--voxels", .count = &bold->voxels},
                   {"--frames", .count = &bold->frames},
                   {"--tr", .real = &bold->repetition_time},
                   {"--regions", .count = &phantom->regions},
                   {"--networks", .count = &phantom->networks},
                   {"--states", .count = &phantom->states},
                   {"--dwell", .count = &phantom->dwell},
                   {"--noise", .real = &phantom->noise},
                   {"--drift", .real = &phantom->drift},
                   {"--motion", .real = &phantom->motion}}; /* in the order of their keys */
    int i = key - OPTION_VOXELS;
    if (key >= OPTION_VOXELS && key <= OPTION_MOTION)
        require_argument(state, numbers[i].real
                                    ? parse_real(numbers[i].option, text, numbers[i].real)
                                    : parse_count(numbers[i].option, text, numbers[i].count));
    else if (key == OPTION_CONFOUNDS)
        bold->confounds = text;
    else if (key == ARGP_KEY_END)
        finish_arguments(bold, state);
    else
        return parse_sample_option(&bold->sample, key, text, state);
    return 0;
}

static sluice_status free_truth(void *truth) {
    sluice_phantom_truth_free(truth);
    return SLUICE_OK;
}

static sluice_status add_confounds(job *run, const char *path, const planted *known) {
    sluice_new_file *file = NULL;
    SLUICE_TRY(job_add_file(run, "--confounds", path, &file));
    summary_line(job_summary(run), "confounds", "%s", path);
    return save_confounds(file, path, known);
}

static sluice_status add_map(job *run, const bold_arguments *bold, const char *dataset,
                             sluice_phantom_map map) {
    sluice_extent space = bold->sample.extent;
    space.type = map == SLUICE_PHANTOM_MASK ? SLUICE_U8 : SLUICE_I32;
    sluice_array *array = NULL;
    SLUICE_TRY(job_add_result(run, dataset, &space, &array));
    return sluice_generate_bold_map(job_context(run), array, &bold->phantom, map);
}

/* Cubic voxels about the origin, in a field of view that is as long as a head. */
static sluice_status add_affine(job *run, const int64_t *shape) {
    double side = 190 / (double)most(shape[0], most(shape[1], shape[2]));
    double affine[4][4] = {[3][3] = 1};
    for (int d = 0; d < 3; d++) {
        affine[d][d] = side;
        affine[d][3] = side * (double)(1 - shape[d]) / 2;
    }
    return sluice_output_write(job_output(run), "/affine", &(sluice_extent){SLUICE_F64, 2, {4, 4}},
                               affine);
}

static void summarise(summary *said, const planted *known) {
    const sluice_phantom *phantom = &known->phantom;
    summary_line(said, "planted",
                 "regions %" PRId64 ", networks %" PRId64 ", states %" PRId64 ", switches %" PRId64
                 ", seed %" PRIu64,
                 phantom->regions, phantom->networks, phantom->states, known->truth.switch_count,
                 phantom->seed);
    summary_field(said, "regions", json_integer(phantom->regions));
    summary_field(said, "networks", json_integer(phantom->networks));
    summary_field(said, "states", json_integer(phantom->states));
    summary_field(said, "seed", json_integer((json_int_t)phantom->seed));
}

static sluice_status add_datasets(job *run, const bold_arguments *bold) {
    sluice_extent extent = bold->sample.extent;
    extent.shape[extent.rank++] = bold->frames;
    sluice_array *series = NULL;
    SLUICE_TRY(job_add_result(run, "/bold", &extent, &series));
    SLUICE_TRY(
        sluice_output_set_real(job_output(run), "/bold", "repetition_time", bold->repetition_time));
    SLUICE_TRY(job_show_progress(run, PROGRESS_BYTES_WRITTEN, extent_bytes(&extent)));
    if (!bold->voxels) {
        SLUICE_TRY(add_affine(run, extent.shape));
        SLUICE_TRY(add_map(run, bold, "/mask", SLUICE_PHANTOM_MASK));
    }
    SLUICE_TRY(add_map(run, bold, "/atlas", SLUICE_PHANTOM_ATLAS));
    SLUICE_TRY(add_map(run, bold, "/truth/networks", SLUICE_PHANTOM_NETWORKS));
    return sluice_generate_bold(job_context(run), series, &bold->phantom);
}

static sluice_status generate(job *run, const void *arguments) {
    const bold_arguments *bold = arguments;
    planted *known = NULL;
    JOB_ALLOCATE(run, known, 1);
    *known = (planted){.phantom = bold->phantom, .frames = bold->frames};
    SLUICE_TRY(job_defer(run, free_truth, &known->truth));
    SLUICE_TRY(sluice_phantom_truth_create(&bold->phantom, bold->frames, &known->truth));
    SLUICE_TRY(job_start(run, bold->phantom.seed));
    if (bold->confounds)
        SLUICE_TRY(add_confounds(run, bold->confounds, known));
    SLUICE_TRY(save_truth(job_output(run), known));
    SLUICE_TRY(add_datasets(run, bold));
    summarise(job_summary(run), known);
    return SLUICE_OK;
}

sluice_status run_generate_bold(int argc, char **argv) {
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .doc = "Write a BOLD phantom of any size: /bold, /mask, /atlas, and what is planted under "
               "/truth. Other seeds are other subjects with the same networks and states.\v"
               "Examples:\n"
               "  sluice generate bold -o phantom.h5\n"
               "  sluice generate bold --voxels 20000 --frames 200 -o rows.h5"};
    static const job_kind kind = {&parser, WRITES_FILE, generate};
    bold_arguments bold = {.sample = {.most_axes = 4, .extent.type = SLUICE_F32},
                           .phantom = sluice_phantom_defaults(),
                           .repetition_time = 2};
    bold.phantom.regions = bold.phantom.states = 0;
    return job_main(&kind, &bold, argc, argv);
}
