/* The command line of `sluice correlate`. */
#ifndef APPS_CORRELATE_ARGUMENTS_H
#define APPS_CORRELATE_ARGUMENTS_H

#include "job/job.h"

#include <sluice/correlate.h>
#include <sluice/images.h>
#include <sluice/tables.h>

typedef enum {
    OPTION_MASK,
    OPTION_RESAMPLE,
    OPTION_TR,
    OPTION_HEADER,
    OPTION_REGIONS,
    OPTION_DETREND,
    OPTION_CONFOUNDS,
    OPTION_REGRESS,
    OPTION_BAND,
    OPTION_HIGH_PASS,
    OPTION_LOW_PASS,
    OPTION_FD_LIMIT,
    OPTION_FD_AROUND,
    OPTION_DROP_NON_STEADY,
    OPTION_MEASURE,
    OPTION_SHRINKAGE,
    OPTION_FISHER_Z,
    OPTION_THRESHOLD,
    OPTION_TOP_K,
    OPTION_DENSITY,
    OPTION_DENSE,
    OPTION_ATLAS,
    OPTION_ABSOLUTE,
    OPTION_DEGREE,
    OPTION_KEEP_MATRIX,
    OPTION_CENTRALITY,
    OPTION_SEED_MASK,
    OPTION_SEED_VOXEL,
    OPTION_SEED_MM,
    OPTION_SEED_LABEL,
    OPTION_WINDOW,
    OPTION_STEP,
    OPTION_TAPER,
    OPTION_VARIABILITY,
    OPTION_STATES,
    OPTION_SEED,
    OPTION_COUNT
} correlate_option;

/* Sets of options. */
#define ONLY(name) ((uint64_t)1 << OPTION_##name)
#define SELECTIONS (ONLY(THRESHOLD) | ONLY(TOP_K) | ONLY(DENSITY))
#define MATRICES (SELECTIONS | ONLY(DENSE) | ONLY(ATLAS))
#define SEEDS (ONLY(SEED_MASK) | ONLY(SEED_VOXEL) | ONLY(SEED_MM) | ONLY(SEED_LABEL))
#define FILTERS (ONLY(BAND) | ONLY(HIGH_PASS) | ONLY(LOW_PASS))

enum { MEASURE_PARTIAL = SLUICE_COVARIANCE + 1, MEASURE_COUNT };
extern const char *const measure_names[MEASURE_COUNT];
extern const char *const taper_names[SLUICE_TAPER_GAUSSIAN + 1];

typedef struct {
    correlate_option option;
    const char *text;
    sluice_sphere sphere; /* of a voxel, or of a point in millimetres */
} seed_choice;

/* The three lists have room for every word of the command line. */
typedef struct {
    uint64_t given;
    const char **runs, **confounds;
    seed_choice *seeds;
    int run_count, confound_count, seed_count;
    const char *mask, *atlas;
    sluice_cleaning cleaning; /* what all runs share, with --tr */
    sluice_confound_choice confound_choice;
    int measure; /* a sluice_measure, or MEASURE_PARTIAL */
    double shrinkage;
    sluice_selection selection;
    sluice_windows windows;
    int64_t state_count, seed;
} correlate_arguments;

static inline bool is_given(const correlate_arguments *asked, uint64_t any_of) {
    return asked->given & any_of;
}

/* The name of the first option in the set, without its dashes. */
const char *option_name(uint64_t set);

extern const struct argp correlate_argp;

/* For a command that shares some of the options. Its parser passes the keys that are not its own to
 * that of correlate_argp, and its input starts with these arguments. */
struct argp_option correlate_option_entry(correlate_option option);

/* job_main(), with room in the three lists of `asked`, which is the parser's input. */
sluice_status correlate_main(const job_kind *kind, correlate_arguments *asked, int argc,
                             char **argv);

#endif
