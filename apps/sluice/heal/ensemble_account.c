#include "members.h"

#include "parameters/listing.h"

#include <inttypes.h>

static int64_t place_of_least(const double *values, int64_t count) {
    int64_t best = 0;
    for (int64_t i = 1; i < count; i++)
        best = values[i] < values[best] ? i : best;
    return best;
}

/* JSON has no infinity, so that is text, as a choice is. */
static json_t *json_settings(const ensemble *plan, int64_t combination) {
    json_t *settings = json_object();
    for (int i = 0; i < plan->varied_count; i++) {
        const sluice_parameter *entry = plan->varied[i].entry;
        double value = value_in(&plan->varied[i], combination);
        json_t *number = entry->choices ? NULL : json_real(value);
        json_object_set_new(settings, entry->name,
                            number ? number : json_string(format_parameter(entry, value).text));
    }
    return settings;
}

static void summarise_best(summary *said, const ensemble_results *results) {
    const ensemble *plan = results->plan;
    int64_t member = place_of_least(results->misfits, plan->members), own = member / plan->seeds;
    int64_t best = place_of_least(results->mean_misfits, plan->combinations);
    summary_field(said, "best_member",
                  json_pack("{sI sI sI so so}", "member", (json_int_t)member, "combination",
                            (json_int_t)own, "seed", (json_int_t)seed_of(plan, member), "misfit",
                            json_number_or_null(results->misfits[member]), "settings",
                            json_settings(plan, own)));
    summary_field(said, "best_combination",
                  json_pack("{sI so so}", "combination", (json_int_t)best, "misfit",
                            json_number_or_null(results->mean_misfits[best]), "settings",
                            json_settings(plan, best)));
    summary_line(said, "best member", "%" PRId64 ", with a misfit of %.4g: seed %" PRId64 "%s%s",
                 member, results->misfits[member], seed_of(plan, member),
                 plan->varied_count ? ", " : "", plan->varied_count ? results->labels[own] : "");
    if (plan->seeds > 1 && plan->combinations > 1)
        summary_line(said, "best mean", "combination %" PRId64 ", with a misfit of %.4g: %s", best,
                     results->mean_misfits[best], results->labels[best]);
}

void summarise_ensemble(summary *said, const ensemble_results *results) {
    const ensemble *plan = results->plan;
    summary_field(said, "members", json_integer(plan->members));
    summary_field(said, "combinations", json_integer(plan->combinations));
    summary_field(said, "seeds", json_integer(plan->seeds));
    summary_line(said, "members", "%" PRId64 ": %" PRId64 " combination%s with %" PRId64 " seed%s",
                 plan->members, plan->combinations, plan->combinations > 1 ? "s" : "", plan->seeds,
                 plan->seeds > 1 ? "s" : "");
    for (const variation *varied = plan->varied; varied < plan->varied + plan->varied_count;
         varied++)
        summary_line(said, "", "%" PRId64 " of %s, from %s to %s", varied->count,
                     varied->entry->name, format_parameter(varied->entry, varied->values[0]).text,
                     format_parameter(varied->entry, varied->values[varied->count - 1]).text);
    summary_line(said, "interval", "%s",
                 plan->seeds > 1 ? INTERVAL_MEANING : "none; it takes --seeds 2 or more");
    if (results->misfits)
        summarise_best(said, results);
}
