#include "states.h"

#include "program.h"

#include <inttypes.h>

enum { MAX_LISTED_STATES = 12 };

static sluice_status save_subjects(job *run, const named_cohort *group) {
    int64_t count = group->cohort.subject_count, *windows = NULL;
    JOB_ALLOCATE(run, windows, count);
    for (int64_t i = 0; i < count; i++)
        windows[i] = sluice_array_extent(group->cohort.subjects[i].matrices)->shape[0];
    SLUICE_TRY(
        sluice_output_write_list(job_output(run), "/states/windows", SLUICE_I64, count, windows));
    return sluice_output_write_strings(job_output(run), "/states/subjects", group->names, count);
}

static double seconds_per_window(const named_cohort *group) {
    return (double)group->cohort.subjects->step * group->repetition_time;
}

static sluice_status save_states(job *run, const named_cohort *group, const sluice_states *states) {
    int64_t subjects = group->cohort.subject_count, count = group->cohort.state_count;
    int64_t regions = sluice_array_extent(group->cohort.subjects->matrices)->shape[1];
    double *seconds = NULL;
    if (group->repetition_time > 0)
        JOB_ALLOCATE(run, seconds, subjects * count);
    for (int64_t i = 0; seconds && i < subjects * count; i++)
        seconds[i] = states->dwell[i] * seconds_per_window(group);
    const struct {
        const char *path;
        sluice_extent extent;
        const void *values;
    } parts[] = {
        {"/states/centroids", {SLUICE_F64, 3, {count, regions, regions}}, states->centroids},
        {"/states/sequence", {SLUICE_I32, 1, {states->window_count}}, states->sequence},
        {"/states/occupancy", {SLUICE_F64, 2, {subjects, count}}, states->occupancy},
        {"/states/dwell", {SLUICE_F64, 2, {subjects, count}}, states->dwell},
        {"/states/dwell_seconds", {SLUICE_F64, 2, {subjects, count}}, seconds},
        {"/states/visits", {SLUICE_I64, 2, {subjects, count}}, states->visits},
        {"/states/transitions", {SLUICE_I64, 3, {subjects, count, count}}, states->transitions}};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i].values)
            SLUICE_TRY(job_write_result(run, parts[i].path, &parts[i].extent, parts[i].values));
    return save_subjects(run, group);
}

/* Over the whole cohort. */
static void summarise_state(summary *said, const named_cohort *group, const sluice_states *states,
                            int64_t state) {
    int64_t windows = 0, visits = 0;
    for (int64_t i = 0; i < states->window_count; i++)
        windows += states->sequence[i] == state;
    for (int64_t i = 0; i < group->cohort.subject_count; i++)
        visits += states->visits[i * group->cohort.state_count + state];
    double occupancy = (double)windows / (double)states->window_count;
    double dwell = (double)windows / (double)visits;
    summary_append(said, "states", json_pack("{sf sf}", "occupancy", occupancy, "dwell", dwell));
    char seconds[64] = "";
    if (group->repetition_time > 0)
        snprintf(seconds, sizeof seconds, " (%.4g s)", dwell * seconds_per_window(group));
    if (state < MAX_LISTED_STATES)
        summary_line(said, "",
                     "state %" PRId64 ": %.1f%% of the windows, in visits of %.1f windows%s", state,
                     100 * occupancy, dwell, seconds);
}

static void summarise_states(summary *said, const named_cohort *group,
                             const sluice_states *states) {
    summary_line(said, "states", "%" PRId64 " over %" PRId64 " windows, seed %" PRIu64 "%s",
                 group->cohort.state_count, states->window_count, group->cohort.seed,
                 states->converged ? "" : "; the k-means stopped before it came to rest");
    summary_field(said, "inertia", json_number_or_null(states->inertia));
    summary_field(said, "converged", json_boolean(states->converged));
    for (int64_t state = 0; state < group->cohort.state_count; state++)
        summarise_state(said, group, states, state);
}

sluice_status find_states(job *run, const named_cohort *group) {
    sluice_states states = {0};
    sluice_status status =
        explain("--states", sluice_states_fit(job_context(run), &group->cohort, &states));
    if (status == SLUICE_OK) {
        summarise_states(job_summary(run), group, &states);
        status = save_states(run, group, &states);
    }
    sluice_states_free(&states);
    return status;
}
