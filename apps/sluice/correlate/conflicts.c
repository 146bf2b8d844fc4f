#include "conflicts.h"

typedef struct {
    uint64_t options, others;
    const char *cure;
} rule;

/* Each of `options` needs one of `others`. */
static const rule needs[] = {
    {ONLY(RESAMPLE), ONLY(MASK) | ONLY(ATLAS) | ONLY(SEED_MASK), "--mask, --atlas or --seed-mask"},
    {ONLY(REGRESS) | ONLY(FD_LIMIT) | ONLY(DROP_NON_STEADY), ONLY(CONFOUNDS),
     "--confounds TABLE for each run"},
    {ONLY(FD_AROUND), ONLY(FD_LIMIT), "--fd-limit"},
    {ONLY(ABSOLUTE), SELECTIONS, "--threshold, --top-k or --density"},
    {ONLY(DEGREE), ONLY(THRESHOLD) | ONLY(DENSITY), "--threshold or --density"},
    {ONLY(KEEP_MATRIX), ONLY(DEGREE), "--degree"},
    {ONLY(STEP) | ONLY(TAPER) | ONLY(VARIABILITY) | ONLY(STATES), ONLY(WINDOW), "--window FRAMES"},
    {ONLY(SEED), ONLY(STATES),
     "--states, whose random seed it is; for a seed map see --seed-mask and --seed-label"}};

/* None of `options` goes with any of the `others` but itself. */
static const rule clashes[] = {
    {MATRICES, MATRICES, "give one of them, since each makes /matrix"},
    {ONLY(BAND), FILTERS, "give --band alone"},
    {ONLY(REGIONS), ONLY(ATLAS), "leave out --regions to average the rows by the atlas"},
    {ONLY(VARIABILITY), ONLY(DEGREE), "leave one out"},
    {ONLY(VARIABILITY), ONLY(ABSOLUTE), "a standard deviation has no sign, so leave that out"}};

static sluice_status check_rules(uint64_t given) {
    for (const rule *need = needs; need < needs + COUNT_OF(needs); need++)
        if ((given & need->options) && !(given & need->others))
            return REFUSAL("--%s needs %s", option_name(given & need->options), need->cure);
    for (const rule *clash = clashes; clash < clashes + COUNT_OF(clashes); clash++) {
        uint64_t own = given & clash->options, first = own & -own;
        uint64_t others = given & clash->others & ~first;
        if (first && others)
            return REFUSAL("--%s and --%s do not go together; %s", option_name(first),
                           option_name(others), clash->cure);
    }
    return SLUICE_OK;
}

static sluice_status check_measure(const correlate_arguments *asked) {
    static const uint64_t unfit[MEASURE_COUNT] = {
        [SLUICE_COVARIANCE] = ONLY(FISHER_Z) | ONLY(DEGREE) | ONLY(CENTRALITY),
        [MEASURE_PARTIAL] = SELECTIONS | SEEDS | ONLY(CENTRALITY)};
    if (is_given(asked, unfit[asked->measure]))
        return REFUSAL("--%s does not go with --measure %s; give pearson or spearman",
                       option_name(asked->given & unfit[asked->measure]),
                       measure_names[asked->measure]);
    if (is_given(asked, ONLY(SHRINKAGE)) && asked->measure != MEASURE_PARTIAL)
        return REFUSAL("--shrinkage needs --measure partial");
    double threshold = asked->selection.threshold;
    if (asked->selection.absolute && threshold < 0)
        return REFUSAL("--threshold is %g, which every magnitude is above; with --absolute give %g",
                       threshold, -threshold);
    if (asked->measure != SLUICE_COVARIANCE && !is_given(asked, ONLY(VARIABILITY)) &&
        threshold >= 1)
        return REFUSAL("--threshold is %g, which no r is above; give less than 1, as r even with "
                       "--fisher-z",
                       threshold);
    return SLUICE_OK;
}

sluice_status check_options(const correlate_arguments *asked) {
    if (asked->run_count == 0)
        return REFUSAL("give the input BOLD: an image, a dataset, or a table of region series");
    SLUICE_TRY(check_rules(asked->given));
    SLUICE_TRY(check_measure(asked));
    if (asked->confound_count > 0 && asked->confound_count != asked->run_count)
        return REFUSAL("the runs number %d and the tables of --confounds %d; give --confounds "
                       "once for each run, in the same order",
                       asked->run_count, asked->confound_count);
    const sluice_cleaning *cleaning = &asked->cleaning;
    if (cleaning->low_pass > 0 && cleaning->high_pass >= cleaning->low_pass)
        return REFUSAL("--high-pass %g and --low-pass %g leave nothing; swap them",
                       cleaning->high_pass, cleaning->low_pass);
    return SLUICE_OK;
}

static sluice_status check_for_table(const analysis *study) {
    const correlate_arguments *asked = study->asked;
    uint64_t spatial = ONLY(MASK) | ONLY(ATLAS) | (SEEDS & ~ONLY(SEED_LABEL));
    if (!study->space && is_given(asked, spatial))
        return REFUSAL("--%s is for images, but %s is a table of region series; leave it out",
                       option_name(asked->given & spatial), asked->runs[0]);
    if (study->space && is_given(asked, ONLY(HEADER)) && !is_given(asked, ONLY(CONFOUNDS)))
        return REFUSAL("--header is for tables, and %s is none; leave it out", asked->runs[0]);
    return SLUICE_OK;
}

sluice_status check_options_for_input(const analysis *study) {
    const correlate_arguments *asked = study->asked;
    const char *first = asked->runs[0];
    SLUICE_TRY(check_for_table(study));
    if (is_given(asked, ONLY(REGIONS)) && !study->rows_are_regions)
        return REFUSAL("--regions is for a 2-D dataset, but %s is an image; give --atlas", first);
    if (is_given(asked, ONLY(SEED_LABEL)) && !asked->atlas && !study->rows_are_regions)
        return REFUSAL("--seed-label needs --atlas, since %s has no regions", first);
    if (study->by_region)
        return SLUICE_OK;
    if (asked->measure == MEASURE_PARTIAL || is_given(asked, ONLY(STATES)))
        return REFUSAL("%s needs the whole matrix by region; %s",
                       asked->measure == MEASURE_PARTIAL ? "--measure partial" : "--states",
                       study->rows_are_regions
                           ? "leave out --threshold, --top-k and --density"
                           : "give --atlas, or --regions if the rows of a dataset are regions");
    if (!study->by_row)
        return REFUSAL("there is nothing to compute from %s; give --threshold R, --top-k K, "
                       "--density D, --dense or --atlas A, or a map such as --centrality",
                       first);
    if (is_given(asked, ONLY(VARIABILITY)) && !is_given(asked, MATRICES))
        return REFUSAL("--variability needs --threshold, --top-k, --density or --dense");
    if (is_given(asked, ONLY(TR)) && !is_given(asked, FILTERS | ONLY(WINDOW)))
        return REFUSAL("--tr matters by voxel only to a filter or to windows; leave it out");
    if (is_given(asked, ONLY(FISHER_Z)) && !is_given(asked, MATRICES | SEEDS))
        return REFUSAL("--fisher-z does not change --centrality; leave it out");
    return SLUICE_OK;
}
