#include "members.h"

#include "parameters/listing.h"
#include "program.h"
#include "state.h"

#include <inttypes.h>
#include <string.h>

static sluice_status add_variation(job *run, ensemble *plan, const char *option, const char *text,
                                   sluice_parameters *trial) {
    if (strncasecmp(text, "seed=", strlen("seed=")) == 0)
        return REFUSAL("%s %.80s: give --seeds N, which runs N seeds from --seed on", option, text);
    variation *added = &plan->varied[plan->varied_count++];
    SLUICE_TRY(parse_variation(run, option, text, MAX_MEMBERS, trial, added));
    for (const variation *other = plan->varied; other < added; other++)
        if (other->entry == added->entry)
            return REFUSAL("%s is varied twice; give all of its values in one list",
                           added->entry->name);
    return SLUICE_OK;
}

static sluice_status count_members(ensemble *plan) {
    double members = (double)plan->seeds;
    for (int i = 0; i < plan->varied_count; i++)
        members *= (double)plan->varied[i].count;
    if (members > MAX_MEMBERS)
        return REFUSAL("the ensemble would have %.15g members, one for each seed and combination "
                       "of values; give fewer --seeds or values, for at most %d",
                       members, MAX_MEMBERS);
    if (plan->seeds - 1 > INT64_MAX - plan->first_seed)
        return REFUSAL("%" PRId64 " seeds from %" PRId64
                       " on pass the largest; give a lower --seed",
                       plan->seeds, plan->first_seed);
    plan->combinations = 1;
    for (int i = plan->varied_count - 1; i >= 0; i--) {
        plan->varied[i].stride = plan->combinations;
        plan->combinations *= plan->varied[i].count;
    }
    plan->members = plan->combinations * plan->seeds;
    return SLUICE_OK;
}

sluice_status set_combination(const ensemble *plan, int64_t combination,
                              sluice_parameters *parameters, char label[MAX_MESSAGE]) {
    int used = 0;
    snprintf(label, MAX_MESSAGE, "all members");
    for (int i = 0; i < plan->varied_count; i++) {
        const sluice_parameter *entry = plan->varied[i].entry;
        double value = value_in(&plan->varied[i], combination);
        SLUICE_TRY(sluice_parameters_set(parameters, entry->name, value));
        used += snprintf(label + used, MAX_MESSAGE - used, "%s%s = %s", i ? ", " : "", entry->name,
                         format_parameter(entry, value).text);
    }
    return SLUICE_OK;
}

static sluice_status check_combinations(const ensemble *plan, sluice_tissue_setup setup,
                                        sluice_parameters *trial) {
    setup.parameters = trial;
    for (int64_t combination = 0; combination < plan->combinations; combination++) {
        char label[MAX_MESSAGE];
        SLUICE_TRY(set_combination(plan, combination, trial, label));
        SLUICE_TRY(explain(label, sluice_tissue_check(&setup)));
    }
    return SLUICE_OK;
}

sluice_status ensemble_plan(job *run, const ensemble_arguments *asked,
                            const sluice_tissue_setup *shared, int64_t ticks, ensemble **planned) {
    ensemble *plan = NULL;
    sluice_parameters *trial = NULL;
    JOB_ALLOCATE(run, plan, 1);
    *plan = (ensemble){.seeds = asked->seeds > 0 ? asked->seeds : 1,
                       .first_seed = (int64_t)shared->seed,
                       .ticks = ticks,
                       .csv = asked->csv};
    *planned = plan;
    SLUICE_TRY(copy_tissue_parameters(run, shared->parameters, &trial));
    if (asked->treatments) {
        const char *text = NULL;
        SLUICE_TRY(job_format(run, &text, "treatment=%s", asked->treatments));
        SLUICE_TRY(add_variation(run, plan, "--treatment", text, trial));
    }
    for (int i = 0; i < asked->varied_count; i++)
        SLUICE_TRY(add_variation(run, plan, "--vary", asked->varied[i], trial));
    SLUICE_TRY(count_members(plan));
    return check_combinations(plan, *shared, trial);
}
