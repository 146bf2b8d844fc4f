#include "members.h"

#include "doses.h"
#include "interval.h"
#include "parameters/stored.h"
#include "program.h"
#include "state.h"

#include <inttypes.h>
#include <sizes.h>
#include <sluice/estimate.h>
#include <sluice/monitor.h>

enum { CPU = 0 };

/* The results may take half of the host's room, which leaves the rest to the worlds. */
static sluice_status check_room(job *run, const ensemble *plan) {
    int64_t courses = plan->members + (plan->seeds > 1 ? STATISTIC_COUNT * plan->combinations : 0);
    int64_t bytes = courses * series_bytes(&tissue_series, plan->ticks);
    int64_t settings =
        plan->members * (int64_t)sizeof(sluice_tissue_setup) +
        plan->combinations * sluice_tissue_parameters()->count * (int64_t)sizeof(double);
    int64_t needed = 2 * (bytes + settings);
    if (needed > sluice_device_describe(job_context(run), CPU).tile_room)
        return REFUSAL("%" PRId64 " members take %s of memory; give fewer members or --ticks, "
                       "or --host-memory %" PRId64 "M or more",
                       plan->members, format_bytes(bytes + settings).text,
                       divide_up(sluice_budget_for(job_context(run), CPU, needed), MIB));
    return sluice_output_check_room(job_output(run), bytes);
}

static sluice_status take_room(job *run, ensemble_results *results) {
    const ensemble *plan = results->plan;
    int64_t length = plan->ticks + 1;
    SLUICE_TRY(check_room(run, plan));
    SLUICE_TRY(series_create(run, &tissue_series, plan->members * length - 1, &results->members));
    for (int statistic = 0; statistic < STATISTIC_COUNT; statistic++)
        if (plan->seeds == 1)
            results->statistics[statistic] = results->members;
        else
            SLUICE_TRY(series_create(run, &tissue_series, plan->combinations * length - 1,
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

static sluice_status make_setups(job *run, const sluice_tissue_setup *shared,
                                 ensemble_results *results, sluice_tissue_setup *setups) {
    const ensemble *plan = results->plan;
    JOB_ALLOCATE(run, results->labels, plan->combinations);
    for (int64_t combination = 0, member = 0; combination < plan->combinations; combination++) {
        char label[MAX_MESSAGE];
        sluice_parameters *own = NULL;
        SLUICE_TRY(copy_tissue_parameters(run, shared->parameters, &own));
        SLUICE_TRY(set_combination(plan, combination, own, label));
        SLUICE_TRY(job_format(run, &results->labels[combination], "%s", label));
        for (; member < (combination + 1) * plan->seeds; member++) {
            setups[member] = *shared;
            setups[member].seed = seed_of(plan, member);
            setups[member].parameters = own;
        }
    }
    return SLUICE_OK;
}

static sluice_status run_members(job *run, const sluice_tissue_setup *shared,
                                 ensemble_results *results) {
    const ensemble *plan = results->plan;
    sluice_tissue_setup *setups = NULL;
    JOB_ALLOCATE(run, setups, plan->members);
    SLUICE_TRY(make_setups(run, shared, results, setups));
    progress_target to = {run, (double)(shared->shape[0] * shared->shape[1] * shared->shape[2])};
    SLUICE_TRY(job_show_progress(run, PROGRESS_PATCHES,
                                 to.patches * (double)(plan->members * plan->ticks)));
    return sluice_tissue_run_ensemble(job_context(run), setups, plan->members, plan->ticks,
                                      (double(*)[SLUICE_SERIES_COUNT])results->members.rows,
                                      tell_progress, &to);
}

static void take_statistics(const ensemble_results *results) {
    const ensemble *plan = results->plan;
    double reach = interval_reach(plan->seeds);
    int64_t length = (plan->ticks + 1) * SLUICE_SERIES_COUNT;
    for (int64_t combination = 0; combination < plan->combinations; combination++) {
        const double *first = course_of(plan, &results->members, combination * plan->seeds);
        for (int64_t i = 0; i < length; i++) {
            const interval found = interval_of(first + i, plan->seeds, length, reach);
            course_of(plan, &results->statistics[MEAN], combination)[i] = found.mean;
            course_of(plan, &results->statistics[LOW], combination)[i] = found.low;
            course_of(plan, &results->statistics[HIGH], combination)[i] = found.high;
        }
    }
}

static sluice_status judge_members(job *run, const observations *seen, ensemble_results *results) {
    const ensemble *plan = results->plan;
    JOB_ALLOCATE(run, results->misfits, plan->members);
    JOB_ALLOCATE(run, results->mean_misfits, plan->combinations);
    for (int64_t member = 0; member < plan->members; member++) {
        results->misfits[member] = misfit_of(seen, course_of(plan, &results->members, member));
        results->mean_misfits[member / plan->seeds] +=
            results->misfits[member] / (double)plan->seeds;
    }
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

static sluice_status report_members(job *run, const sluice_tissue_setup *shared,
                                    const observations *seen, const ensemble_results *results) {
    const ensemble *plan = results->plan;
    reported_combination *shown = NULL;
    JOB_ALLOCATE(run, shown, plan->combinations);
    for (int64_t i = 0; i < plan->combinations; i++)
        shown[i] = (reported_combination){
            .label = results->labels[i],
            .mean = course_of(plan, &results->statistics[MEAN], i),
            .low = course_of(plan, &results->statistics[LOW], i),
            .high = course_of(plan, &results->statistics[HIGH], i),
            .misfits = results->misfits ? results->misfits + i * plan->seeds : NULL};
    const heal_course course = {shared, plan->ticks, seen->points, seen->count};
    return report_ensemble(run, &course,
                           &(reported_ensemble){shown, plan->combinations, plan->seeds,
                                                INTERVAL_MEANING, MISFIT_MEANING});
}

sluice_status ensemble_run(job *run, const ensemble *plan, const sluice_tissue_setup *shared,
                           const observations *seen) {
    ensemble_results results = {.plan = plan};
    ensemble_tables tables = {0};
    SLUICE_TRY(create_ensemble_tables(run, plan, &tables));
    SLUICE_TRY(take_room(run, &results));
    job_end_phase(run, "start");
    SLUICE_TRY(run_members(run, shared, &results));
    job_end_phase(run, "ticks");
    if (plan->seeds > 1)
        take_statistics(&results);
    if (seen->count > 0)
        SLUICE_TRY(judge_members(run, seen, &results));
    summarise_ensemble(job_summary(run), &results);
    SLUICE_TRY(save_shared(job_output(run), plan, shared));
    SLUICE_TRY(save_ensemble(run, &results));
    SLUICE_TRY(write_ensemble_tables(run, &results, &tables));
    return report_members(run, shared, seen, &results);
}
