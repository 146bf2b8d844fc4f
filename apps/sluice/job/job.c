#include "beside.h"
#include "companions.h"
#include "counters.h"
#include "destinations.h"
#include "interrupt.h"
#include "launch.h"
#include "loss.h"
#include "program.h"
#include "shared.h"
#include "state.h"
#include "text.h"
#include "units.h"

#include <out_of_memory.h>
#include <sluice/monitor.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <text_stream.h>

sluice_context *job_context(const job *run) {
    return run->context;
}

sluice_ranks *job_ranks(const job *run) {
    return run->ranks;
}

void job_keep_to_first_rank(job *run, const char *what) {
    launch_keep_to_first_rank(what);
    run->ranks = NULL;
    launch_share_node(&run->options.settings);
}

summary *job_summary(job *run) {
    return &run->said;
}

const common_options *job_options(const job *run) {
    return &run->options;
}

sluice_output *job_output(const job *run) {
    return run->output;
}

static bool is_first_rank(const job *run) {
    return sluice_ranks_index(run->ranks) == 0;
}

static sluice_status check_files(job *run) {
    if (is_first_rank(run))
        SLUICE_TRY(destinations_check(&run->options));
    return compare_inputs(run);
}

static sluice_status create_beside_output(job *run) {
    if (run->options.xdmf)
        SLUICE_TRY(
            create_file("the XDMF file beside the output", run->options.xdmf,
                        run->options.force || sluice_xdmf_belongs_to(run->options.xdmf,
                                                                     basename(run->options.output)),
                        &run->xdmf));
    return run->options.report ? create_file("--report", run->options.report, true, &run->report)
                               : SLUICE_OK;
}

/* The first rank writes all but -o. */
static sluice_status start_beside_output(job *run) {
    sluice_settings settings = run->options.settings;
    if (is_first_rank(run))
        SLUICE_TRY(create_beside_output(run));
    else
        settings.trace = NULL;
    SLUICE_TRY(share_temporary(run, run->xdmf));
    SLUICE_TRY(share_temporary(run, run->report));
    settings.timeline |= run->report != NULL;
    SLUICE_TRY(sluice_context_create(&settings, &run->context));
    sluice_context_bind_thread(run->context);
    return SLUICE_OK;
}

sluice_status job_start(job *run, uint64_t seed) {
    SLUICE_TRY(check_files(run));
    const sluice_output_options options = {
        .force = run->options.force, .seed = seed, .ranks = run->ranks};
    SLUICE_TRY(create_output(run, run->options.output, options, &run->output));
    run->owns_remains = is_first_rank(run) && name_remains(run, &run->left);
    return start_beside_output(run);
}

sluice_status job_start_file(job *run, sluice_new_file **file) {
    SLUICE_TRY(check_files(run));
    SLUICE_TRY(create_file("-o", run->options.output, run->options.force, &run->file));
    *file = run->file;
    return start_beside_output(run);
}

void job_summarise_result(job *run, const char *dataset, int rank, const int64_t *shape,
                          const char *type) {
    summary_content(&run->said, "results", "result",
                    &(file_content){run->options.output, dataset, rank, shape, type, NULL});
}

sluice_status job_add_result(job *run, const char *dataset, const sluice_extent *extent,
                             sluice_array **array) {
    SLUICE_TRY(sluice_output_add(run->output, run->context, dataset, extent, array));
    SLUICE_TRY(job_own_array(run, *array));
    if (!run->pictured)
        run->pictured = dataset;
    job_summarise_result(run, dataset, extent->rank, extent->shape, type_name(extent->type));
    return SLUICE_OK;
}

sluice_status job_write_result(job *run, const char *dataset, const sluice_extent *extent,
                               const void *values) {
    job_summarise_result(run, dataset, extent->rank, extent->shape, type_name(extent->type));
    return sluice_output_write(run->output, dataset, extent, values);
}

void job_draw_with(job *run, report_sections *draw) {
    run->draw = draw;
}

sluice_status job_open_sections(job *run, FILE **page) {
    *page = run->sections = run->report ? text_stream_open(&run->sections_text) : NULL;
    return run->report && !*page ? out_of_memory() : SLUICE_OK;
}

void job_end_phase(job *run, const char *name) {
    double now = sluice_seconds();
    if (!json_object_get(run->said.fields, "phases"))
        summary_field(&run->said, "phases", json_object());
    json_object_set_new(json_object_get(run->said.fields, "phases"), name,
                        json_real(now - run->start - run->phase_seconds));
    run->phase_seconds = now - run->start;
}

void job_picture_spectrum(job *run, spectrum_layout layout) {
    run->spectrum = layout;
}

void job_add_cycle(job *run, double residual) {
    summary_append(&run->said, CYCLE_RESIDUALS, json_number_or_null(residual));
}

/* u.h5 has u.xdmf beside it. A name that XDMF cannot hold is no reason to refuse the work. */
static void name_xdmf(job *run) {
    const char *output = run->options.output, *dot = strrchr(output, '.');
    bool has_ending = dot && (strcmp(dot, ".h5") == 0 || strcmp(dot, ".hdf5") == 0);
    snprintf(run->xdmf_path, sizeof run->xdmf_path, "%.*s.xdmf",
             has_ending ? (int)(dot - output) : PATH_MAX, output);
    if (!(run->abilities & WRITES_XDMF))
        return;
    if (sluice_xdmf_check_name(basename(output)) == SLUICE_OK)
        run->options.xdmf = run->xdmf_path;
    else
        print_message("warning: there will be no file for ParaView: %s", sluice_last_error());
}

sluice_status job_add_xdmf(job *run, sluice_xdmf_grid grid) {
    summary_field(&run->said, "xdmf", run->xdmf ? json_text(run->options.xdmf) : json_null());
    if (!run->xdmf)
        return SLUICE_OK;
    summary_line(&run->said, "ParaView", "%s", run->options.xdmf);
    grid.order = run->options.input.order;
    return sluice_xdmf_write(run->xdmf, basename(run->options.output), &grid);
}

void job_skip_xdmf(job *run) {
    run->options.xdmf = NULL;
}

sluice_status job_show_progress(job *run, progress_measure measure, double goal) {
    progress_stop(run->shown);
    run->shown = NULL;
    run->measure = measure;
    run->goal = goal;
    return progress_start(run->context, measure, goal, &run->shown);
}

void job_tell_progress(job *run, double done) {
    progress_tell(run->shown, done);
}

void job_move_goal(job *run, double goal) {
    run->goal = goal;
    progress_move_goal(run->shown, goal);
}

static ino_t present_output(const job *run) {
    struct stat found;
    return run->options.output && stat(run->options.output, &found) == 0 ? found.st_ino : 0;
}

static sluice_status commit_output(job *run) {
    SLUICE_TRY(release_belongings(SLUICE_OK, &run->until_commit));
    if (launch_why_alone() && run->options.force && present_output(run) != run->earlier_output)
        print_message("warning: another task has written %s too: %s", run->options.output,
                      launch_why_alone());
    companions stale;
    SLUICE_TRY(find_companions(run, &stale));
    sluice_output *output = run->output;
    run->output = NULL;
    SLUICE_TRY(output ? sluice_output_commit(output) : commit_file(&run->file));
    if (run->owns_remains)
        clear_remains(&run->left);
    remove_companions(run, &stale);
    SLUICE_TRY(commit_file(&run->xdmf));
    SLUICE_TRY(commit_further_files(run));
    run->committed = true;
    return SLUICE_OK;
}

bool job_has_committed(const job *run) {
    return run->committed;
}

static sluice_status print_summary(job *run) {
    if (run->phase_seconds > 0)
        job_end_phase(run, "commit");
    double seconds = sluice_seconds() - run->start;
    SLUICE_TRY(summarise_counters(run, seconds));
    summary_line(&run->said, "time", "%s%s%s", format_duration(seconds).text,
                 run->goal > 0 ? ", " : "",
                 run->goal > 0 ? progress_rate(run->measure, run->goal / seconds).text : "");
    return summary_print(&run->said, run->options.json);
}

static sluice_status commit_report(job *run) {
    if (run->sections && (fflush(run->sections) != 0 || ferror(run->sections)))
        return out_of_memory();
    const report_content content = {.title = run->name,
                                    .said = &run->said,
                                    .context = run->context,
                                    .file = run->options.output,
                                    .dataset = run->draw || run->sections ? NULL : run->pictured,
                                    .draw = run->draw,
                                    .sections = run->sections_text,
                                    .spectrum = run->spectrum,
                                    .residuals = json_object_get(run->said.fields, CYCLE_RESIDUALS),
                                    .order = run->options.input.order};
    SLUICE_TRY(
        report_write(&content, sluice_new_file_descriptor(run->report), run->options.report));
    return commit_file(&run->report);
}

static sluice_status run_to_end(job *run, const job_kind *kind, const void *arguments) {
    const common_options *options = &run->options;
    SLUICE_TRY(launch_claim((const char *[]){options->output, options->report,
                                             options->settings.trace, options->xdmf}));
    if (!(kind->abilities & SPREADS))
        job_keep_to_first_rank(run, strchr(run->name, ' ') + 1);
    run->earlier_output = present_output(run);
    sluice_status status = kind->work(run, arguments);
    if (status == SLUICE_OK)
        status = commit_output(run);
    progress_stop(run->shown);
    SLUICE_TRY(status);
    SLUICE_TRY(print_summary(run));
    return run->report ? commit_report(run) : SLUICE_OK;
}

static sluice_status destroy_context(void *context) {
    return sluice_context_destroy(context);
}

static sluice_status release(job *run, sluice_status status) {
    status = release_belongings(status, &run->until_commit);
    sluice_output_abandon(run->output);
    sluice_new_file_abandon(run->file);
    sluice_new_file_abandon(run->report);
    sluice_new_file_abandon(run->xdmf);
    status = release_belongings(status, &run->until_end);
    if (run->sections)
        fclose(run->sections);
    free(run->sections_text);
    summary_destroy(&run->said);
    return tidy_after(status, destroy_context, run->context);
}

static sluice_status tell_failure(const job *run, sluice_status status) {
    if (status == SLUICE_ERROR_INPUT && launch_why_alone() && !run->options.force &&
        !run->committed && present_output(run))
        return sluice_fail(status, "%s\n  If another task has written %s: %s", sluice_last_error(),
                           run->options.output, launch_why_alone());
    if (status != SLUICE_OK && run->ranks) /* now, since tidying up may wait for the others */
        program_fail(status);
    return status;
}

/* `run` is a copy of the job as it was asked for. */
static sluice_status attempt(job run, const job_kind *kind, const void *arguments,
                             bool *is_left_to_cpu) {
    run.ranks = launch_ranks();
    if (run.options.input.follow_external) {
        run.options.input.visit_external = job_spare_visited;
        run.options.input.visitor_data = &run;
    }
    if (run.options.output)
        name_xdmf(&run);
    run.said = summary_create();
    sluice_status status = run_to_end(&run, kind, arguments);
    *is_left_to_cpu = can_go_on_without_cards(&run, status);
    return release(&run, tell_failure(&run, status));
}

sluice_status job_main(const job_kind *kind, void *arguments, int argc, char **argv) {
    job run = {.name = argv[0], .abilities = kind->abilities, .start = sluice_seconds()};
    SLUICE_TRY(
        parse_command_line(kind->parser, arguments, kind->abilities, argc, argv, &run.options));
    launch_share_node(&run.options.settings);
    interrupt_catch();
    bool is_left_to_cpu = false;
    sluice_status status = attempt(run, kind, arguments, &is_left_to_cpu);
    if (!is_left_to_cpu)
        return status;
    print_message("warning: %s; the CPU takes the work over", sluice_last_error());
    run.options.settings.devices = "cpu";
    return attempt(run, kind, arguments, &is_left_to_cpu);
}
