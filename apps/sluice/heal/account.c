#include "account.h"

#include "parameters/listing.h"
#include "program.h"

#include <inttypes.h>
#include <string.h>

static short_text choice_of(const heal_study *study, const char *name) {
    int index = tissue_parameter(name);
    return format_parameter(&sluice_tissue_parameters()->entries[index],
                            sluice_parameters_values(study->parameters)[index]);
}

static void summarise_injury(const heal_study *study) {
    summary *said = job_summary(study->run);
    const short_text chosen = choice_of(study, "injury");
    const char *injury = study->files[WOUND_FILE] ? "wound" : chosen.text;
    const char *world = study->files[WORLD_FILE];
    summary_field(said, "injury", json_string(injury));
    summary_line(said, "injury", "%s", study->files[WOUND_FILE] ? "that of --wound" : injury);
    if (!study->inputs.has_healed)
        return;
    bool again = strcmp(injury, "none") != 0;
    if (again)
        print_message("warning: %s has had an injury, and now gets another", world);
    summary_line(said, "",
                 "%s is from an earlier run, and is %sinjured again; it starts at tick 0 with this "
                 "call's parameters, whereas --resume would go on with that run",
                 world, again ? "" : "not ");
}

static void summarise_treatment(const heal_study *study) {
    const short_text treatment = choice_of(study, "treatment");
    summary_field(job_summary(study->run), "treatment", json_string(treatment.text));
    summary_line(job_summary(study->run), "treatment", "%s", treatment.text);
    if (study->files[STRESS_FILE] && !study->resumed && strcmp(treatment.text, "rest") == 0 &&
        strcmp(choice_of(study, "injury").text, "phonotrauma") != 0)
        print_message("warning: --stress acts only with --set injury=phonotrauma, or a --treatment "
                      "other than rest");
}

void summarise_study(const heal_study *study) {
    summary *said = job_summary(study->run);
    const int64_t *shape = study->setup.shape;
    const run_stamp *stamp = &study->stamp;
    summary_field(said, "size", json_shape(3, shape));
    summary_field(said, "patch_size", json_real(study->state.spacing));
    summary_field(said, "seed", json_integer(stamp->seed));
    summary_field(said, "first_tick", json_integer(stamp->tick));
    summary_field(said, "ticks", json_integer(stamp->last_tick));
    summary_field(said, "doses", json_integer(study->doses.count));
    summary_line(said, "patches",
                 "z %" PRId64 ", y %" PRId64 ", x %" PRId64 ", of %g um; seed %" PRId64, shape[0],
                 shape[1], shape[2], study->state.spacing, stamp->seed);
    summarise_injury(study);
    if (!asks_for_ensemble(&study->asked->members))
        summarise_treatment(study);
    int64_t late = 0;
    for (int64_t i = 0; i < study->doses.count; i++)
        late += study->doses.entries[i].hour >= (double)stamp->last_tick * HOURS_A_TICK;
    if (study->doses.count > 0)
        summary_line(said, "doses", "%" PRId64 " given, and %" PRId64 " due after the last tick",
                     study->doses.count - late, late);
    summary_line(said, "ticks", "%" PRId64 " to %" PRId64 ", which is hour %g", stamp->tick,
                 stamp->last_tick, (double)stamp->last_tick * HOURS_A_TICK);
}

static void summarise_course(const heal_study *study, const time_series *series, int column) {
    int64_t last = study->stamp.last_tick, peak = 0;
    for (int64_t tick = 1; tick <= last; tick++)
        peak = series_row(series, tick)[column] > series_row(series, peak)[column] ? tick : peak;
    int digits = series->form->is_count(column) ? 17 : 3;
    summary_line(job_summary(study->run), sluice_tissue_series_name(column),
                 "%.*g at first, a peak of %.*g at hour %g, and %.*g at last", digits,
                 series_row(series, 0)[column], digits, series_row(series, peak)[column],
                 (double)peak * HOURS_A_TICK, digits, series_row(series, last)[column]);
}

void summarise_world(const heal_study *study, const sluice_tissue *world,
                     const time_series *series) {
    static const int shown[] = {SLUICE_DAMAGE, SLUICE_NEUTROPHILS, SLUICE_MACROPHAGES,
                                SLUICE_FIBROBLASTS};
    summary *said = job_summary(study->run);
    for (size_t i = 0; i < COUNT_OF(shown); i++)
        summarise_course(study, series, shown[i]);
    json_t *last = json_object();
    for (int column = 0; column < SLUICE_SERIES_COUNT; column++) {
        double value = series_row(series, study->stamp.last_tick)[column];
        json_object_set_new(last, sluice_tissue_series_name(column),
                            series->form->is_count(column) ? json_integer((json_int_t)value)
                                                           : json_number_or_null(value));
    }
    summary_field(said, "final", last);
    const sluice_tissue_plan plan = sluice_tissue_describe(world);
    summary_field(said, "state_bytes", json_integer(plan.bytes));
    summary_field(said, "streamed", json_boolean(plan.streams));
    summary_field(said, "ticks_a_trip", json_integer(plan.ticks_a_trip));
    if (plan.streams)
        summary_line(said, "state", "%s, streamed for %" PRId64 " tick%s a trip",
                     format_bytes(plan.bytes).text, plan.ticks_a_trip,
                     plan.ticks_a_trip == 1 ? "" : "s");
    else
        summary_line(said, "state", "%s", format_bytes(plan.bytes).text);
}
