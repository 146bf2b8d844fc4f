#include "members.h"

#include "doses.h"
#include "parameters/stored.h"
#include "program.h"
#include "state.h"

#include <inttypes.h>
#include <sizes.h>
#include <sluice/estimate.h>
#include <sluice/monitor.h>

enum { CPU = 0 };

/* That have a member on this rank. */
static int64_t combinations_touched(const ensemble_results *results) {
    const sluice_portion own = results->own_members;
    return divide_up(own.first + own.count, results->plan->seeds) - results->own_combinations.first;
}

static int64_t bytes_of_courses(const ensemble *plan, int64_t members, int64_t combinations) {
    return (members + (plan->seeds > 1 ? STATISTIC_COUNT * combinations : 0)) *
           series_bytes(&tissue_series, plan->ticks);
}

/* The results may take half of the host's room, which leaves the rest to the worlds. */
static sluice_status check_room(const ensemble_results *results) {
    job *run = results->run;
    const ensemble *plan = results->plan;
    sluice_ranks *ranks = job_ranks(run);
    bool is_spread = sluice_ranks_count(ranks) > 1;
    int64_t members = results->own_members.count, combinations = combinations_touched(results);
    int64_t fetched =
        is_spread && job_options(run)->report ? least(plan->combinations, MAX_COURSE_LINES) : 0;
    int64_t bytes =
        bytes_of_courses(plan, members + fetched * statistic_count(plan), combinations) +
        members * (int64_t)sizeof(sluice_tissue_setup) +
        combinations * sluice_tissue_parameters()->count * (int64_t)sizeof(double);
    SLUICE_TRY(sluice_ranks_reduce(ranks, SLUICE_MOST, SLUICE_I64, &bytes, 1));
    if (2 * bytes > sluice_device_describe(job_context(run), CPU).tile_room)
        return REFUSAL("%" PRId64 " members take %s of memory%s; give fewer members or --ticks, "
                       "or --host-memory %" PRId64 "M or more",
                       plan->members, format_bytes(bytes).text, is_spread ? " on a rank" : "",
                       divide_up(sluice_budget_for(job_context(run), CPU, 2 * bytes), MIB));
    return sluice_output_check_room(job_output(run),
                                    bytes_of_courses(plan, plan->members, plan->combinations));
}

static sluice_status take_own_part(ensemble_results *results) {
    job *run = results->run;
    const ensemble *plan = results->plan;
    const sluice_portion own = members_of_rank(results, sluice_ranks_index(job_ranks(run)));
    int64_t length = plan->ticks + 1, first = own.first / plan->seeds;
    results->own_members = own;
    results->own_combinations =
        (sluice_portion){first, (own.first + own.count) / plan->seeds - first};
    SLUICE_TRY(check_room(results));
    results->members.form = &tissue_series;
    if (own.count > 0)
        SLUICE_TRY(series_create(run, &tissue_series, own.count * length - 1, &results->members));
    for (int statistic = 0; statistic < STATISTIC_COUNT; statistic++)
        if (plan->seeds == 1 || own.count == 0)
            results->statistics[statistic] = results->members;
        else
            SLUICE_TRY(series_create(run, &tissue_series,
                                     combinations_touched(results) * length - 1,
                                     &results->statistics[statistic]));
    return SLUICE_OK;
}

typedef struct {
    job *run;
    double patches;
} progress_target;

static void tell_progress(void *data, int64_t ticks) {
    const progress_target *to = data;
    job_tell_progress(to->run, to->patches * (double)ticks);
}

static sluice_status label_combinations(const sluice_tissue_setup *shared,
                                        ensemble_results *results) {
    job *run = results->run;
    sluice_parameters *trial = NULL;
    SLUICE_TRY(copy_tissue_parameters(run, shared->parameters, &trial));
    JOB_ALLOCATE(run, results->labels, results->plan->combinations);
    for (int64_t combination = 0; combination < results->plan->combinations; combination++) {
        char label[MAX_MESSAGE];
        SLUICE_TRY(set_combination(results->plan, combination, trial, label));
        SLUICE_TRY(job_format(run, &results->labels[combination], "%s", label));
    }
    return SLUICE_OK;
}

static sluice_status make_setups(const sluice_tissue_setup *shared, const ensemble_results *results,
                                 sluice_tissue_setup *setups) {
    const ensemble *plan = results->plan;
    sluice_parameters *parameters = NULL;
    for (int64_t i = 0; i < results->own_members.count; i++) {
        int64_t member = results->own_members.first + i;
        if (i == 0 || member % plan->seeds == 0) {
            char label[MAX_MESSAGE];
            SLUICE_TRY(copy_tissue_parameters(results->run, shared->parameters, &parameters));
            SLUICE_TRY(set_combination(plan, member / plan->seeds, parameters, label));
        }
        setups[i] = *shared;
        setups[i].seed = seed_of(plan, member);
        setups[i].parameters = parameters;
    }
    return SLUICE_OK;
}

static sluice_status run_members(const sluice_tissue_setup *shared,
                                 const ensemble_results *results) {
    job *run = results->run;
    const ensemble *plan = results->plan;
    int64_t count = results->own_members.count;
    progress_target to = {run, (double)(shared->shape[0] * shared->shape[1] * shared->shape[2])};
    SLUICE_TRY(job_show_progress(run, PROGRESS_PATCHES,
                                 to.patches * (double)(plan->members * plan->ticks)));
    if (count == 0)
        return SLUICE_OK;
    sluice_tissue_setup *setups = NULL;
    JOB_ALLOCATE(run, setups, count);
    SLUICE_TRY(make_setups(shared, results, setups));
    return sluice_tissue_run_ensemble(job_context(run), setups, count, plan->ticks,
                                      (double(*)[SLUICE_SERIES_COUNT])results->members.rows,
                                      tell_progress, &to);
}

static sluice_status judge_members(const observations *seen, ensemble_results *results) {
    job *run = results->run;
    const ensemble *plan = results->plan;
    const sluice_portion own = results->own_members;
    JOB_ALLOCATE(run, results->misfits, plan->members);
    JOB_ALLOCATE(run, results->mean_misfits, plan->combinations);
    for (int64_t member = own.first; is_among(own, member); member++)
        results->misfits[member] = misfit_of(seen, member_course(results, member));
    /* Exact, since the other ranks add zeros. */
    SLUICE_TRY(sluice_ranks_reduce(job_ranks(run), SLUICE_SUM, SLUICE_F64, results->misfits,
                                   plan->members));
    for (int64_t member = 0; member < plan->members; member++)
        results->mean_misfits[member / plan->seeds] +=
            results->misfits[member] / (double)plan->seeds;
    return save_observations(run, seen);
}

static sluice_status save_shared(sluice_output *output, const ensemble *plan,
                                 const sluice_tissue_setup *shared) {
    SLUICE_TRY(sluice_output_set_text(output, "/", "model", HEAL_MODEL));
    SLUICE_TRY(sluice_output_set_text(output, "/", "kind", "ensemble"));
    SLUICE_TRY(sluice_output_set_integer(output, "/", "last_tick", plan->ticks));
    SLUICE_TRY(sluice_output_set_integers(output, "/", "size", shared->shape, 3));
    SLUICE_TRY(save_parameters(output, shared->parameters));
    return save_doses(output, shared->doses, shared->dose_count);
}

static sluice_status report_members(const sluice_tissue_setup *shared, const observations *seen,
                                    const ensemble_results *results) {
    const ensemble *plan = results->plan;
    const heal_course course = {shared, plan->ticks, seen->points, seen->count};
    return report_ensemble(results->run, &course,
                           &(reported_ensemble){.combination_count = plan->combinations,
                                                .seed_count = plan->seeds,
                                                .labels = results->labels,
                                                .misfits = results->misfits,
                                                .fetch = fetch_statistics,
                                                .data = results,
                                                .interval = INTERVAL_MEANING,
                                                .misfit = MISFIT_MEANING});
}

sluice_status ensemble_run(job *run, const ensemble *plan, const sluice_tissue_setup *shared,
                           const observations *seen) {
    ensemble_results results = {.run = run, .plan = plan};
    ensemble_tables tables = {0};
    SLUICE_TRY(create_ensemble_tables(run, plan, &tables));
    SLUICE_TRY(take_own_part(&results));
    SLUICE_TRY(label_combinations(shared, &results));
    job_end_phase(run, "start");
    SLUICE_TRY(run_members(shared, &results));
    /* Asleep, since a rank that waits in an exchange keeps a core busy. */
    SLUICE_TRY(sluice_ranks_agree(job_ranks(run), SLUICE_OK));
    job_end_phase(run, "ticks");
    if (plan->seeds > 1)
        SLUICE_TRY(take_statistics(&results));
    if (seen->count > 0)
        SLUICE_TRY(judge_members(seen, &results));
    summarise_ensemble(job_summary(run), &results);
    SLUICE_TRY(save_shared(job_output(run), plan, shared));
    SLUICE_TRY(save_ensemble(&results));
    SLUICE_TRY(write_ensemble_tables(&results, &tables));
    return report_members(shared, seen, &results);
}
