#include "members.h"

#include "units.h"

const char *const statistic_names[STATISTIC_COUNT] = {"mean", "low", "high"};

/* A value for each of the `repeats` rows that a combination has in `group`. */
static sluice_status save_setting(job *run, const ensemble *plan, const variation *varied,
                                  const char *group, int64_t repeats) {
    const sluice_parameter *entry = varied->entry;
    short_text path;
    snprintf(path.text, sizeof path.text, "%s/settings/%s", group, entry->name);
    int64_t count = plan->combinations * repeats;
    if (entry->choices) {
        const char **words = NULL;
        JOB_ALLOCATE(run, words, count);
        for (int64_t i = 0; i < count; i++)
            words[i] = entry->choices[(int)value_in(varied, i / repeats)];
        return sluice_output_write_strings(job_output(run), path.text, words, count);
    }
    double *values = NULL;
    JOB_ALLOCATE(run, values, count);
    for (int64_t i = 0; i < count; i++)
        values[i] = value_in(varied, i / repeats);
    SLUICE_TRY(sluice_output_write_list(job_output(run), path.text, SLUICE_F64, count, values));
    return sluice_output_set_text(job_output(run), path.text, "unit", entry->unit);
}

static sluice_status save_members(job *run, const ensemble_results *results) {
    const ensemble *plan = results->plan;
    sluice_output *to = job_output(run);
    int64_t count = plan->members, *seeds = NULL, *combinations = NULL;
    JOB_ALLOCATE(run, seeds, count);
    JOB_ALLOCATE(run, combinations, count);
    for (int64_t member = 0; member < count; member++) {
        seeds[member] = seed_of(plan, member);
        combinations[member] = member / plan->seeds;
    }
    SLUICE_TRY(sluice_output_write_list(to, "/members/seed", SLUICE_I64, count, seeds));
    SLUICE_TRY(
        sluice_output_write_list(to, "/members/combination", SLUICE_I64, count, combinations));
    if (results->misfits)
        SLUICE_TRY(
            sluice_output_write_list(to, "/members/misfit", SLUICE_F64, count, results->misfits));
    const int64_t shape[] = {count, plan->ticks + 1};
    job_summarise_result(run, "/members/series", 2, shape, "for each series");
    return series_save_runs(run, &results->members, "/members/series", shape, results->own_members,
                            true);
}

static sluice_status save_combinations(job *run, const ensemble_results *results) {
    const ensemble *plan = results->plan;
    sluice_output *to = job_output(run);
    const int64_t count = plan->combinations, shape[] = {count, plan->ticks + 1};
    SLUICE_TRY(sluice_output_write_strings(to, "/combinations/label", results->labels, count));
    if (results->misfits)
        SLUICE_TRY(sluice_output_write_list(to, "/combinations/misfit", SLUICE_F64, count,
                                            results->mean_misfits));
    if (plan->seeds > 1)
        SLUICE_TRY(sluice_output_set_text(to, "/combinations", "interval", INTERVAL_MEANING));
    for (int statistic = 0; statistic < statistic_count(plan); statistic++) {
        const char *group = NULL;
        SLUICE_TRY(job_format(run, &group, "/combinations/%s", statistic_names[statistic]));
        job_summarise_result(run, group, 2, shape, "for each series");
        SLUICE_TRY(series_save_runs(run, &results->statistics[statistic], group, shape,
                                    results->own_combinations, false));
    }
    return SLUICE_OK;
}

sluice_status save_ensemble(const ensemble_results *results) {
    job *run = results->run;
    const ensemble *plan = results->plan;
    for (int i = 0; i < plan->varied_count; i++) {
        SLUICE_TRY(save_setting(run, plan, &plan->varied[i], "/members", plan->seeds));
        SLUICE_TRY(save_setting(run, plan, &plan->varied[i], "/combinations", 1));
    }
    if (results->own_members.count > 0)
        SLUICE_TRY(series_save_times(&results->members, plan->ticks, job_output(run)));
    SLUICE_TRY(save_members(run, results));
    return save_combinations(run, results);
}
