#include "arguments.h"

#include "conflicts.h"
#include "job/options.h"
#include "program.h"
#include "values.h"

#include <out_of_memory.h>
#include <stdlib.h>
#include <string.h>

#define KEY(name) (FIRST_OPTION + OPTION_##name)

static const struct argp_option options[] = {
    {NULL, 0, NULL, 0, "The data:", 1},
    {"mask", KEY(MASK), "M", 0, "Keep the voxels where it is not 0", 0},
    {"resample", KEY(RESAMPLE), NULL, 0,
     "Take a mask or an atlas on another grid of the same space, by the nearest voxel", 0},
    {"tr", KEY(TR), "SECONDS", 0, "The time between frames, in place of the header's", 0},
    {"header", KEY(HEADER), "yes|no", 0, "Whether a table's first row names its columns", 0},
    {"regions", KEY(REGIONS), NULL, 0, "The rows of a 2-D dataset are regions, not voxels", 0},
    {NULL, 0, NULL, 0, "Cleaning, as one regression in each run; by default there is none:", 2},
    {"detrend", KEY(DETREND), "ORDER", OPTION_ARG_OPTIONAL,
     "Remove a polynomial; a line by default", 0},
    {"confounds", KEY(CONFOUNDS), "TABLE", 0, "Such as fMRIPrep's; repeat it for each run", 0},
    {"regress", KEY(REGRESS), "LIST", 0, "The confounds to remove: names, patterns and presets", 0},
    {"band", KEY(BAND), "LOW,HIGH", 0, "Keep these frequencies, in Hz", 0},
    {"high-pass", KEY(HIGH_PASS), "HZ", 0, "Remove the frequencies below", 0},
    {"low-pass", KEY(LOW_PASS), "HZ", 0, "Remove the frequencies above", 0},
    {"fd-limit", KEY(FD_LIMIT), "MM", 0, "Censor frames whose framewise displacement is more", 0},
    {"fd-around", KEY(FD_AROUND), "BEFORE,AFTER", 0, "And these many frames around each", 0},
    {"drop-non-steady", KEY(DROP_NON_STEADY), NULL, 0,
     "Censor the frames that the confounds flag as not in a steady state", 0},
    {NULL, 0, NULL, 0, "The values:", 3},
    {"measure", KEY(MEASURE), "NAME", 0,
     "pearson (the default), spearman, covariance, or by region partial", 0},
    {"shrinkage", KEY(SHRINKAGE), "X|auto", 0,
     "For partial: from 0 (the default) to 1, or Ledoit and Wolf's estimate", 0},
    {"fisher-z", KEY(FISHER_Z), NULL, 0, "Store atanh(r); a selection still goes by r", 0},
    {NULL, 0, NULL, 0, "The matrix, one of:", 4},
    {"threshold", KEY(THRESHOLD), "R", 0, "Sparse: the pairs with r > R", 0},
    {"top-k", KEY(TOP_K), "K", 0, "Sparse: each row's K largest", 0},
    {"density", KEY(DENSITY), "D", 0, "Sparse: the largest share D of the pairs, such as 0.01", 0},
    {"dense", KEY(DENSE), NULL, 0, "Every pair", 0},
    {"atlas", KEY(ATLAS), "A", 0, "Every pair of the means of its regions", 0},
    {"absolute", KEY(ABSOLUTE), NULL, 0, "With a sparse one: select by |r|", 0},
    {NULL, 0, NULL, 0, "Maps, which need no matrix; seeds may be repeated:", 5},
    {"degree", KEY(DEGREE), NULL, 0,
     "Degree and strength at --threshold or --density, in place of the matrix", 0},
    {"keep-matrix", KEY(KEEP_MATRIX), NULL, 0, "With --degree: store the matrix too", 0},
    {"centrality", KEY(CENTRALITY), NULL, 0, "Eigenvector centrality on (1 + r) / 2", 0},
    {"seed-mask", KEY(SEED_MASK), "M", 0, "Correlate each voxel with the mean within M", 0},
    {"seed-voxel", KEY(SEED_VOXEL), "I,J,K", 0, "Or with one voxel, counted from 0", 0},
    {"seed-mm", KEY(SEED_MM), "X,Y,Z[,RADIUS]", 0, "Or with a sphere, in millimetres", 0},
    {"seed-label", KEY(SEED_LABEL), "LABEL", 0, "Or with a region, by its number or name", 0},
    {NULL, 0, NULL, 0, "Over time:", 6},
    {"window", KEY(WINDOW), "FRAMES", 0, "Also give each result for sliding windows", 0},
    {"step", KEY(STEP), "FRAMES", 0, "Between the windows; 1 by default", 0},
    {"taper", KEY(TAPER), "NAME", 0, "none (the default), hamming, hann or gaussian", 0},
    {"variability", KEY(VARIABILITY), NULL, 0,
     "By voxel: store and select each pair's standard deviation over the windows, in place of r",
     0},
    {"states", KEY(STATES), "K", 0, "By region: find K recurring states by k-means", 0},
    {"seed", KEY(SEED), "N", 0, "The random seed of the k-means; 0 by default", 0},
    {0}};

struct argp_option correlate_option_entry(correlate_option option) {
    return *option_with_key(options, FIRST_OPTION + (int)option);
}

const char *option_name(uint64_t set) {
    return correlate_option_entry(__builtin_ctzll(set)).name;
}

static bool is_digits(const char *text) {
    return text[0] && !text[strspn(text, "0123456789")];
}

static void take_option(correlate_arguments *asked, correlate_option option, const char *text,
                        const struct argp_state *state) {
    uint64_t bit = (uint64_t)1 << option;
    if (text && is_given(asked, bit & ~(SEEDS | ONLY(CONFOUNDS))))
        REFUSE_ARGUMENTS(state, "--%s is given twice, the second time as '%s'; give it once",
                         option_name(bit), text);
    const char *next = state->next < state->argc ? state->argv[state->next] : "";
    if (option == OPTION_DETREND && !text && is_digits(next))
        REFUSE_ARGUMENTS(state, "'%s' after --detrend would be an input; write --detrend=%s", next,
                         next);
    asked->given |= bit;
    require_argument(state, parse_correlate_value(asked, option, text));
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    correlate_arguments *asked = state->input;
    if (key >= FIRST_OPTION && key < FIRST_OPTION + OPTION_COUNT)
        take_option(asked, key - FIRST_OPTION, text, state);
    else if (key == ARGP_KEY_ARG)
        asked->runs[asked->run_count++] = text;
    else if (key == ARGP_KEY_END)
        require_argument(state, check_options(asked));
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static char *add_presets(int key, const char *text, void *input) {
    (void)input;
    char *longer = NULL;
    if (key == KEY(REGRESS) && asprintf(&longer, "%s (%s)", text, sluice_confound_presets()) >= 0)
        return longer;
    return (char *)text;
}

const struct argp correlate_argp = {
    .options = options,
    .parser = parse_option,
    .help_filter = add_presets,
    .args_doc = "BOLD... -o FILE",
    .doc = "Correlate the time series of voxels or regions, and write /matrix and /maps to a new "
           "HDF5 file. Each BOLD is a run: a 4-D NIfTI or HDF5 image, a CIFTI series, a 2-D "
           "dataset with a row for each voxel, or a CSV or TSV table with a column for each "
           "region. The matrix may be larger than memory.\v"
           "Example:\n"
           "  sluice generate bold --shape 24,24,16 -o bold.h5\n"
           "  sluice correlate bold.h5 --threshold 0.5 -o graph.h5 --report graph.html\n"
           "  sluice correlate bold.h5 --atlas bold.h5:/atlas --window 40 -o regions.h5"};

sluice_status correlate_main(const job_kind *kind, correlate_arguments *asked, int argc,
                             char **argv) {
    asked->runs = (const char **)calloc(argc, sizeof *asked->runs);
    asked->confounds = (const char **)calloc(argc, sizeof *asked->confounds);
    asked->seeds = calloc(argc, sizeof *asked->seeds);
    asked->windows.step = 1;
    sluice_status status = asked->runs && asked->confounds && asked->seeds
                               ? job_main(kind, asked, argc, argv)
                               : out_of_memory();
    free((void *)asked->runs);
    free((void *)asked->confounds);
    free(asked->seeds);
    return status;
}
