#include "job.h"

#include "destinations.h"
#include "interrupt.h"
#include "program.h"
#include "report/report.h"
#include "text.h"
#include "units.h"

#include <limits.h>
#include <sluice/monitor.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_INPUTS = 16, MAX_ARRAYS = 64 };

struct job {
    const char *name; /* such as "sluice gemm" */
    common_options options;
    double start;
    summary said;
    sluice_dataset_info inputs[MAX_INPUTS];
    int input_count;
    sluice_array *arrays[MAX_ARRAYS];
    int array_count;
    sluice_context *context;
    sluice_output *output;
    sluice_new_file *report, *xdmf;
    char xdmf_path[PATH_MAX + sizeof ".xdmf"];
    const char *pictured;
    spectrum_layout spectrum;
    progress *shown;
    progress_measure measure;
    double goal;
};

sluice_context *job_context(const job *run) {
    return run->context;
}

summary *job_summary(job *run) {
    return &run->said;
}

static void summarise_input(summary *said, const char *role, const sluice_dataset_info *info) {
    json_t *entry =
        json_dataset(info->file, info->path, info->rank, info->shape, info->stored_type);
    json_object_set_new(entry, "role", json_text(role));
    summary_line(said, role, "%s:%s, %s, %s", info->file, info->path,
                 format_shape(info->rank, info->shape).text, info->stored_type);
    if (info->note[0]) {
        json_object_set_new(entry, "note", json_text(info->note));
        summary_line(said, "", "%s", info->note);
    }
    summary_append(said, "inputs", entry);
}

sluice_status job_describe_input(job *run, const char *role, const char *name, int rank,
                                 const sluice_dataset_info **info) {
    if (run->input_count == MAX_INPUTS)
        return sluice_fail(SLUICE_ERROR_INPUT, "a run can have at most %d inputs", MAX_INPUTS);
    sluice_dataset_info *found = &run->inputs[run->input_count++];
    SLUICE_TRY(sluice_dataset_describe(name, rank, &run->options.input, found));
    summarise_input(&run->said, role, found);
    *info = found;
    return destinations_spare(&run->options, found);
}

static sluice_status create_output(job *run, uint64_t seed) {
    const sluice_output_options options = {.order = run->options.input.order,
                                           .force = run->options.force,
                                           .command = program_command_line(),
                                           .seed = seed};
    interrupt_defer();
    sluice_status status = sluice_output_create(run->options.output, &options, &run->output);
    interrupt_resume(status == SLUICE_OK ? sluice_output_temporary(run->output) : NULL);
    return status;
}

static sluice_status create_file(const char *role, const char *path, bool force,
                                 sluice_new_file **file) {
    interrupt_defer();
    sluice_status status = sluice_new_file_create(path, force, file);
    interrupt_resume(status == SLUICE_OK ? sluice_new_file_temporary(*file) : NULL);
    return status == SLUICE_OK ? status : sluice_fail(status, "%s: %s", role, sluice_last_error());
}

static sluice_status commit_file(sluice_new_file **file) {
    sluice_new_file *complete = *file;
    *file = NULL;
    return sluice_new_file_commit(complete);
}

sluice_status job_start(job *run, uint64_t seed) {
    SLUICE_TRY(destinations_check(&run->options));
    SLUICE_TRY(create_output(run, seed));
    if (run->options.xdmf)
        SLUICE_TRY(
            create_file("the XDMF file beside the output", run->options.xdmf,
                        run->options.force || sluice_xdmf_belongs_to(run->options.xdmf,
                                                                     basename(run->options.output)),
                        &run->xdmf));
    if (run->options.report) {
        SLUICE_TRY(create_file("--report", run->options.report, true, &run->report));
        run->options.settings.timeline = true;
    }
    return sluice_context_create(&run->options.settings, &run->context);
}

sluice_extent extent_of(const sluice_dataset_info *info, sluice_type type) {
    sluice_extent extent = {.type = type, .rank = info->rank};
    memcpy(extent.shape, info->shape, sizeof extent.shape);
    return extent;
}

static sluice_status check_room_for_array(const job *run) {
    if (run->array_count < MAX_ARRAYS)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT, "a run can have at most %d datasets", MAX_ARRAYS);
}

/* Adds to the latest failure those of the later inputs, so that one message has the budget that
 * each of them needs. */
static sluice_status fail_with_later_inputs(job *run, const sluice_dataset_info *failed,
                                            sluice_type type) {
    char message[MAX_MESSAGE];
    snprintf(message, sizeof message, "%s", sluice_last_error());
    for (const sluice_dataset_info *later = failed + 1; later < run->inputs + run->input_count;
         later++) {
        sluice_array *array = NULL;
        size_t used = strlen(message);
        if (sluice_dataset_open(run->context, later, type, &array) == SLUICE_OK)
            sluice_array_destroy(array);
        else if (!strstr(message, sluice_last_error()))
            snprintf(message + used, sizeof message - used, "\n  %s", sluice_last_error());
    }
    return sluice_fail(SLUICE_ERROR_INPUT, "%s", message);
}

sluice_status job_open_input(job *run, const sluice_dataset_info *info, sluice_type type,
                             sluice_array **array) {
    SLUICE_TRY(check_room_for_array(run));
    sluice_status status = sluice_dataset_open(run->context, info, type, array);
    if (status == SLUICE_ERROR_INPUT)
        return fail_with_later_inputs(run, info, type);
    SLUICE_TRY(status);
    run->arrays[run->array_count++] = *array;
    return SLUICE_OK;
}

sluice_status job_add_result(job *run, const char *dataset, const sluice_extent *extent,
                             sluice_array **array) {
    SLUICE_TRY(check_room_for_array(run));
    SLUICE_TRY(sluice_output_add(run->output, run->context, dataset, extent, array));
    run->arrays[run->array_count++] = *array;
    if (!run->pictured)
        run->pictured = dataset;
    const char *file = run->options.output, *type = type_name(extent->type);
    summary_append(&run->said, "results",
                   json_dataset(file, dataset, extent->rank, extent->shape, type));
    summary_line(&run->said, "result", "%s:%s, %s, %s", file, dataset,
                 format_shape(extent->rank, extent->shape).text, type);
    return SLUICE_OK;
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
    if (sluice_xdmf_check_name(basename(output)) != SLUICE_OK) {
        print_message("warning: there will be no file for ParaView: %s", sluice_last_error());
        return;
    }
    bool has_ending = dot && (strcmp(dot, ".h5") == 0 || strcmp(dot, ".hdf5") == 0);
    snprintf(run->xdmf_path, sizeof run->xdmf_path, "%.*s.xdmf",
             has_ending ? (int)(dot - output) : PATH_MAX, output);
    run->options.xdmf = run->xdmf_path;
}

sluice_status job_add_xdmf(job *run, sluice_xdmf_grid grid) {
    summary_field(&run->said, "xdmf", run->xdmf ? json_text(run->options.xdmf) : json_null());
    if (!run->xdmf)
        return SLUICE_OK;
    summary_line(&run->said, "ParaView", "%s", run->options.xdmf);
    grid.order = run->options.input.order;
    return sluice_xdmf_write(run->xdmf, basename(run->options.output), &grid);
}

sluice_status job_show_progress(job *run, progress_measure measure, double goal) {
    run->measure = measure;
    run->goal = goal;
    return progress_start(run->context, measure, goal, &run->shown);
}

static sluice_status commit_output(job *run) {
    while (run->array_count > 0)
        SLUICE_TRY(sluice_array_destroy(run->arrays[--run->array_count]));
    sluice_output *output = run->output;
    run->output = NULL;
    SLUICE_TRY(sluice_output_commit(output));
    return run->xdmf ? commit_file(&run->xdmf) : SLUICE_OK;
}

static void print_summary(job *run) {
    double seconds = sluice_seconds() - run->start;
    summary_add_counters(&run->said, run->context, seconds);
    summary_line(&run->said, "time", "%s%s%s", format_duration(seconds).text,
                 run->goal > 0 ? ", " : "",
                 run->goal > 0 ? progress_rate(run->measure, run->goal / seconds).text : "");
    summary_print(&run->said, run->options.json);
}

static sluice_status commit_report(job *run) {
    const report_content content = {.title = run->name,
                                    .said = &run->said,
                                    .context = run->context,
                                    .file = run->options.output,
                                    .dataset = run->pictured,
                                    .spectrum = run->spectrum,
                                    .residuals = json_object_get(run->said.fields, CYCLE_RESIDUALS),
                                    .order = run->options.input.order};
    SLUICE_TRY(
        report_write(&content, sluice_new_file_descriptor(run->report), run->options.report));
    return commit_file(&run->report);
}

static sluice_status run_to_end(job *run, const job_kind *kind, const void *arguments) {
    sluice_status status = kind->work(run, arguments);
    if (status == SLUICE_OK)
        status = commit_output(run);
    progress_stop(run->shown);
    SLUICE_TRY(status);
    print_summary(run);
    return run->report ? commit_report(run) : SLUICE_OK;
}

/* Returns the first failure with its message: those of tidying up only follow from it. */
static sluice_status release(job *run, sluice_status status) {
    char first_message[MAX_MESSAGE];
    snprintf(first_message, sizeof first_message, "%s", sluice_last_error());
    while (run->array_count > 0)
        sluice_array_destroy(run->arrays[--run->array_count]);
    sluice_output_abandon(run->output);
    sluice_new_file_abandon(run->report);
    sluice_new_file_abandon(run->xdmf);
    for (int i = 0; i < run->input_count; i++)
        sluice_dataset_info_free(&run->inputs[i]);
    summary_destroy(&run->said);
    sluice_status traced = sluice_context_destroy(run->context);
    return status == SLUICE_OK ? traced : sluice_fail(status, "%s", first_message);
}

sluice_status job_main(const job_kind *kind, void *arguments, int argc, char **argv) {
    job run = {.name = argv[0], .start = sluice_seconds()};
    SLUICE_TRY(
        parse_command_line(kind->parser, arguments, kind->abilities, argc, argv, &run.options));
    if (kind->abilities & WRITES_XDMF)
        name_xdmf(&run);
    interrupt_catch();
    run.said = summary_create();
    return release(&run, run_to_end(&run, kind, arguments));
}
