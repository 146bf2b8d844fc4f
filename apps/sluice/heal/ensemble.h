/* Many worlds in one call: every combination of the varied parameters, with each of the seeds. */
#ifndef APPS_HEAL_ENSEMBLE_H
#define APPS_HEAL_ENSEMBLE_H

#include "observations.h"

enum { MAX_VARIED = 16, MAX_MEMBERS = 100000 };

typedef struct {
    int64_t seeds;                  /* --seeds, at most MAX_MEMBERS, or 0 without it */
    const char *varied[MAX_VARIED]; /* the text of each --vary */
    int varied_count;
    const char *treatments; /* --treatment if it has a comma, or else NULL */
    const char *csv;        /* --csv, or NULL */
} ensemble_arguments;

static inline bool asks_for_ensemble(const ensemble_arguments *asked) {
    return asked->seeds > 0 || asked->varied_count > 0 || asked->treatments;
}

typedef struct ensemble ensemble;

/* Before the start: makes and checks every member. `shared` is what they have in common, with the
 * first of the seeds; its arrays are not looked at yet. The job owns the result. */
sluice_status ensemble_plan(job *run, const ensemble_arguments *asked,
                            const sluice_tissue_setup *shared, int64_t ticks, ensemble **planned);

/* After the start, with the arrays in `shared`: runs them with progress, and writes all of the
 * output, the tables of --csv, the summary's part and the report's. `seen` may be all zeros. It
 * is collective. */
sluice_status ensemble_run(job *run, const ensemble *planned, const sluice_tissue_setup *shared,
                           const observations *seen);

#endif
