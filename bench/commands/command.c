#include "command.h"

#include "benchmark.h"
#include "figures.h"
#include "program.h"
#include "rows.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    benchmark_options common;
    unsigned pipelines, sizes; /* a bit for each */
    const char *directory;
} commands_options;

static sluice_status run_pipeline(benchmark *bench, const sweep *points, int pipeline,
                                  job_run *run) {
    static const table_column columns[] = {{"time", "seconds", CELL_DURATION},
                                           {"resident", "peak_resident_bytes", CELL_BYTES},
                                           {"up", "bytes_to_device", CELL_BYTES},
                                           WHOLE_COMMAND_COLUMNS,
                                           {0}};
    benchmark_begin_problem(bench, json_pack("{s:s++}", "title", pipeline_names[pipeline], ", ",
                                             job_size_names[run->size]));
    benchmark_begin_plain_table(bench, columns, strlen("correlate regions"));
    for (run->job = pipelines[pipeline]; run->job->command; run->job++)
        SLUICE_TRY(run->job->label ? benchmark_row(bench, points->points, NULL,
                                                   json_pack("{s:s}", "label", run->job->label),
                                                   job_measure, run)
                                   : job_make_inputs(run));
    return SLUICE_OK;
}

static sluice_status enter_scratch(void) {
    FILE *design = chdir(scratch_file("").text) == 0 ? fopen("design.csv", "w") : NULL;
    if (design)
        fputs(job_design, design);
    return design && fclose(design) == 0
               ? SLUICE_OK
               : sluice_fail(SLUICE_ERROR_IO, "cannot write %s: %s",
                             scratch_file("design.csv").text, strerror(errno));
}

static sluice_status run_pipelines(benchmark *bench, void *self) {
    const commands_options *options = self;
    sweep points;
    SLUICE_TRY(sweep_expand_one(&options->common.sweep, &points));
    job_run run = {.command.point = points.points, .repeat = options->common.repeat};
    SLUICE_TRY(whole_command_find(&run.command));
    char home[PATH_MAX], parent[PATH_MAX];
    if (!getcwd(home, sizeof home) || !realpath(options->directory, parent))
        return REFUSAL("cannot find the folder %s: %s", options->directory, strerror(errno));
    sluice_status status = SLUICE_OK;
    for (int i = 0; i < PIPELINE_COUNT * JOB_SIZE_COUNT && status == SLUICE_OK; i++) {
        int pipeline = i / JOB_SIZE_COUNT;
        run.size = i % JOB_SIZE_COUNT;
        if (!(options->pipelines >> pipeline & options->sizes >> run.size & 1))
            continue;
        status = scratch_create(parent);
        if (status != SLUICE_OK)
            break;
        status = enter_scratch();
        if (status == SLUICE_OK)
            status = run_pipeline(bench, &points, pipeline, &run);
        scratch_remove();
    }
    json_decref(run.command.summary);
    return chdir(home) == 0 ? status
                            : sluice_fail(SLUICE_ERROR_IO, "%s: %s", home, strerror(errno));
}

enum { KEY_PIPELINES = 0x100, KEY_SIZES, KEY_DIRECTORY };

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    commands_options *options = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &options->common;
    else if (key == KEY_PIPELINES)
        require_argument(state, parse_choice_set("--pipelines", argument, pipeline_names,
                                                 PIPELINE_COUNT, &options->pipelines));
    else if (key == KEY_SIZES)
        require_argument(state, parse_choice_set("--sizes", argument, job_size_names,
                                                 JOB_SIZE_COUNT, &options->sizes));
    else if (key == KEY_DIRECTORY)
        options->directory = argument;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

sluice_status commands_command(int argc, char **argv) {
    static const struct argp_option option_table[] = {
        {"pipelines", KEY_PIPELINES, "LIST", 0,
         "matrices, grids, functional, structural, groups or simulations (default: all)", 0},
        {"sizes", KEY_SIZES, "LIST", 0, "small, usual or large (default: small,usual)", 0},
        {"directory", KEY_DIRECTORY, "DIR", 0, "For the jobs' files (default: .)", 0},
        {0}};
    static const struct argp_child children[] = {{.argp = &benchmark_argp}, {0}};
    static const struct argp parser = {
        .options = option_table,
        .parser = parse_option,
        .doc = "Times each command of sluice as a whole process, from file to file and report, "
               "beside the time that its files take."
               "\vExample:\n  sluice-bench commands --pipelines matrices --sizes small",
        .children = children};
    static const workload commands = {.name = "commands",
                                      .metric = {"seconds", "seconds"},
                                      .run = run_pipelines,
                                      .outlives_failures = true};
    commands_options options = {.common.sweep.default_devices = "auto",
                                .pipelines = (1U << PIPELINE_COUNT) - 1,
                                .sizes = 1U << JOB_SMALL | 1U << JOB_USUAL,
                                .directory = "."};
    SLUICE_TRY(parse_arguments(&parser, argc, argv, &options));
    SLUICE_TRY(benchmark_refuse_trace(&options.common));
    return benchmark_run(&commands, &options.common, &options);
}
