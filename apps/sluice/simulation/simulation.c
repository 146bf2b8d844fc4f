#include "simulation.h"

#include "job/beside.h"
#include "program.h"
#include "spill.h"

#include <inttypes.h>
#include <math.h>
#include <sizes.h>
#include <sluice/monitor.h>

/* Long enough to hide the wait at its end, and short enough for the progress bar. */
static const double seconds_an_advance = 0.5;

static sluice_status save_run(const simulation *course, run_file_kind kind, sluice_output *output) {
    run_stamp stamp = course->stamp;
    stamp.kind = kind;
    SLUICE_TRY(save_stamp(&stamp, output));
    SLUICE_TRY(course->kind->save(course->model, output));
    SLUICE_TRY(snapshots_save(course->shots, output));
    SLUICE_TRY(series_save(&course->series, stamp.tick, output));
    if (kind == RUN_OUTPUT && course->options->no_state)
        return SLUICE_OK;
    const state_part part = {kind == RUN_OUTPUT ? WHOLE_STATE.fields : ~course->state->derived, 1};
    return save_state(course->run, course->state, part, output);
}

static sluice_status save_checkpoint(void *course, sluice_output *output) {
    return save_run(course, RUN_CHECKPOINT, output);
}

/* The room is not reserved, so that a run that is killed leaves no large file in its own way. */
static sluice_status check_room(const simulation *course, int64_t bytes, int64_t snapshot_bytes) {
    sluice_status status =
        sluice_output_check_room(job_output(course->run), bytes + snapshot_bytes);
    if (status == SLUICE_OK)
        return status;
    if (snapshot_bytes > 0)
        return sluice_fail(status,
                           "with %s of snapshots, which --snapshot-every, --snapshot-fields and "
                           "--snapshot-step cut down, %s",
                           format_bytes(snapshot_bytes).text, sluice_last_error());
    return sluice_fail(status, "%s%s", sluice_last_error(),
                       course->options->no_state ? ""
                                                 : ", or keep only the series with --no-state");
}

sluice_status simulation_prepare(simulation *course, sluice_input *resumed) {
    job *run = course->run;
    const run_options *options = course->options;
    const series_form *form = course->kind->form;
    if (options->csv)
        SLUICE_TRY(job_add_file(run, "--csv", options->csv, &course->csv));
    const snapshot_plan pictures = {&options->snapshots, course->stamp, resumed, course->state,
                                    &course->series};
    SLUICE_TRY(snapshots_plan(run, &pictures, &course->shots));

    int64_t series = series_bytes(form, course->stamp.last_tick);
    int64_t state = state_bytes(course->state, WHOLE_STATE), shots = snapshots_bytes(course->shots);
    SLUICE_TRY(check_room(course, series + (options->no_state ? 0 : state), shots));
    SLUICE_TRY(check_spill_room(job_context(run), state));
    const checkpoint_plan saving = {.asked = &options->checkpoints,
                                    .start = course->stamp,
                                    .resumed = resumed ? sluice_input_file(resumed) : NULL,
                                    .bytes = series + state,
                                    .other_bytes = shots,
                                    .save = save_checkpoint,
                                    .data = course};
    SLUICE_TRY(checkpoints_start(run, &saving, &course->kept));
    /* Only now, so that a run that was cut short is told of --resume, and not just of --force. */
    SLUICE_TRY(snapshots_claim(course->shots));
    SLUICE_TRY(series_create(run, form, course->stamp.last_tick, &course->series));
    return resumed ? series_load(&course->series, course->stamp.tick, resumed) : SLUICE_OK;
}

static int64_t next_stop(const simulation *course) {
    int64_t tick = course->stamp.tick;
    return least(
        least(course->stamp.last_tick,
              course->kind->next_stop ? course->kind->next_stop(course->model) : INT64_MAX),
        least(snapshots_next_tick(course->shots, tick), checkpoints_next_tick(course->kept, tick)));
}

static sluice_status advance_to_end(simulation *course, int64_t stride) {
    run_stamp *now = &course->stamp;
    const int64_t *shape = course->state->shape, first = now->tick;
    double patches = (double)(shape[0] * shape[1] * shape[2]);
    if (!course->kind->shows_progress)
        SLUICE_TRY(job_show_progress(course->run, PROGRESS_PATCHES,
                                     patches * (double)(now->last_tick - first)));
    for (int64_t wanted = stride; now->tick < now->last_tick;) {
        int64_t ticks = least(wanted, next_stop(course) - now->tick);
        double start = sluice_seconds();
        SLUICE_TRY(course->kind->advance(course->model, ticks,
                                         series_row(&course->series, now->tick + 1)));
        double fitting = seconds_an_advance * (double)ticks / (sluice_seconds() - start);
        wanted = round_up((int64_t)fmin(fitting, (double)now->last_tick) + 1, stride);
        now->tick += ticks;
        if (!course->kind->shows_progress)
            job_tell_progress(course->run, patches * (double)(now->tick - first));
        SLUICE_TRY(snapshots_visit(course->shots, now->tick));
        SLUICE_TRY(checkpoints_visit(course->kept, now->tick, sluice_seconds() - start));
    }
    return SLUICE_OK;
}

sluice_status simulation_run(simulation *course, int64_t stride) {
    SLUICE_TRY(snapshots_start(course->shots));
    SLUICE_TRY(snapshots_visit(course->shots, course->stamp.tick));
    job_end_phase(course->run, "start");
    SLUICE_TRY(advance_to_end(course, stride));
    job_end_phase(course->run, "ticks");
    return SLUICE_OK;
}

sluice_status simulation_finish(simulation *course) {
    job *run = course->run;
    const run_options *options = course->options;
    SLUICE_TRY(save_run(course, RUN_OUTPUT, job_output(run)));
    const int64_t table[] = {course->stamp.tick + 1, series_width(course->kind->form)};
    const char *content = NULL;
    SLUICE_TRY(job_format(run, &content, "%" PRId64 " series", table[1]));
    job_summarise_result(run, "/series", 1, table, content);
    if (!options->no_state)
        SLUICE_TRY(announce_state(run, course->state));
    if (course->csv) {
        SLUICE_TRY(
            series_write_table(&course->series, course->stamp.tick, course->csv, options->csv));
        summary_content(job_summary(run), "results", "result",
                        &(file_content){options->csv, NULL, 2, table, "table", NULL});
    }
    SLUICE_TRY(snapshots_finish(course->shots));
    checkpoints_summarise(course->kept);
    return SLUICE_OK;
}
