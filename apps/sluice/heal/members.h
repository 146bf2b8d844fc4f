/* What the files that make up an ensemble share. Members are numbered by combination, and then by
 * seed. Each rank runs a block of them, and keeps the statistics of the combinations that end in
 * it.
 */
#ifndef APPS_HEAL_MEMBERS_H
#define APPS_HEAL_MEMBERS_H

#include "ensemble.h"
#include "report.h"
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
    job *run;
    const ensemble *plan;
    sluice_portion own_members, own_combinations;
    time_series members; /* the rows of each own one in turn */
    /* Likewise of each own combination, and then of one that the next rank goes on with. */
    time_series statistics[STATISTIC_COUNT];
    const char **labels;            /* of all combinations */
    double *misfits, *mean_misfits; /* of all members and of all combinations, or NULL */
} ensemble_results;

static inline sluice_portion members_of_rank(const ensemble_results *results, int rank) {
    return sluice_portion_of(results->plan->members, 1, sluice_ranks_count(job_ranks(results->run)),
                             rank);
}

static inline bool is_among(sluice_portion portion, int64_t number) {
    return number >= portion.first && number < portion.first + portion.count;
}

/* The values in all the rows of a member or a combination. */
static inline int64_t course_length(const ensemble *plan) {
    return (plan->ticks + 1) * SLUICE_SERIES_COUNT;
}

static inline double *member_course(const ensemble_results *results, int64_t member) {
    return results->members.rows +
           (member - results->own_members.first) * course_length(results->plan);
}

static inline double *combination_course(const ensemble_results *results, int statistic,
                                         int64_t combination) {
    return results->statistics[statistic].rows +
           (combination - results->own_combinations.first) * course_length(results->plan);
}

static inline int64_t seed_of(const ensemble *plan, int64_t member) {
    return plan->first_seed + member % plan->seeds;
}

/* With one seed there is only the mean. */
static inline int statistic_count(const ensemble *plan) {
    return plan->seeds > 1 ? STATISTIC_COUNT : 1;
}

/* These two are collective. The first is for 2 seeds or more. The second brings a combination's
 * courses to the first rank, and its data is the results. */
sluice_status take_statistics(const ensemble_results *results);
course_fetching fetch_statistics;

void summarise_ensemble(summary *said, const ensemble_results *results);

/* Collective. As /members and /combinations. */
sluice_status save_ensemble(const ensemble_results *results);

typedef struct {
    const char *members_path;
    sluice_new_file *courses, *members; /* on the first rank */
} ensemble_tables;

/* Collective. Without --csv these do nothing. */
sluice_status create_ensemble_tables(job *run, const ensemble *plan, ensemble_tables *tables);
sluice_status write_ensemble_tables(const ensemble_results *results, const ensemble_tables *tables);

#endif
