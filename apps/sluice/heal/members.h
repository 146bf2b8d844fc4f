/* What the files that make up an ensemble share. Members are numbered by combination, and then by
 * seed. */
#ifndef APPS_HEAL_MEMBERS_H
#define APPS_HEAL_MEMBERS_H

#include "ensemble.h"
#include "simulation/series.h"
#include "variations.h"

#define INTERVAL_MEANING "the 95% confidence interval of the mean over seeds, by Student's t"

struct ensemble {
    variation varied[MAX_VARIED + 1]; /* the first changes most slowly */
    int varied_count;
    int64_t combinations, seeds, members, first_seed, ticks;
    const char *csv; /* or NULL */
};

/* Gives the varied parameters their values in that combination, and puts those in words. */
sluice_status set_combination(const ensemble *plan, int64_t combination,
                              sluice_parameters *parameters, char label[MAX_MESSAGE]);

enum { MEAN, LOW, HIGH, STATISTIC_COUNT };

extern const char *const statistic_names[STATISTIC_COUNT];

typedef struct {
    const ensemble *plan;
    const char **labels;                     /* of the combinations */
    time_series members;                     /* the rows of each in turn */
    time_series statistics[STATISTIC_COUNT]; /* the rows of each combination in turn */
    double *misfits, *mean_misfits;          /* of members and of combinations, or NULL */
} ensemble_results;

/* The first row of a member or a combination. */
static inline double *course_of(const ensemble *plan, const time_series *series, int64_t number) {
    return series_row(series, number * (plan->ticks + 1));
}

static inline int64_t seed_of(const ensemble *plan, int64_t member) {
    return plan->first_seed + member % plan->seeds;
}

/* With one seed there is only the mean. */
static inline int statistic_count(const ensemble *plan) {
    return plan->seeds > 1 ? STATISTIC_COUNT : 1;
}

void summarise_ensemble(summary *said, const ensemble_results *results);

/* As /members and /combinations. */
sluice_status save_ensemble(job *run, const ensemble_results *results);

typedef struct {
    const char *members_path;
    sluice_new_file *courses, *members;
} ensemble_tables;

/* Without --csv these do nothing. */
sluice_status create_ensemble_tables(job *run, const ensemble *plan, ensemble_tables *tables);
sluice_status write_ensemble_tables(job *run, const ensemble_results *results,
                                    const ensemble_tables *tables);

#endif
