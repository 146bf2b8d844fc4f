#include "whole_command.h"

#include "child.h"
#include "disk.h"
#include "figures.h"
#include "timing.h"
#include "units.h"

#include <errno.h>
#include <libgen.h>
#include <sluice/monitor.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FLOOR_CALLS = 3 };

sluice_status whole_command_find(whole_command *command) {
    scratch_path *program = &command->program;
    char own[PATH_MAX];
    if (!realpath("/proc/self/exe", own))
        return sluice_fail(SLUICE_ERROR_IO, "cannot find this program: %s", strerror(errno));
    snprintf(program->text, sizeof program->text, "%s/sluice", dirname(own));
    if (access(program->text, X_OK) != 0)
        return sluice_fail(SLUICE_ERROR_INPUT, "this runs %s, which is missing; build it too",
                           program->text);
    return SLUICE_OK;
}

sluice_status whole_command_time_words(whole_command *command, const char *const *words,
                                       double *seconds) {
    sweep_text settings[SWEEP_ARGUMENT_COUNT];
    sweep_arguments(command->point, settings);
    const char *arguments[MAX_OWN_WORDS + SWEEP_ARGUMENT_COUNT + 3] = {command->program.text};
    int count = 1;
    while (*words)
        arguments[count++] = *words++;
    for (int i = 0; i < SWEEP_ARGUMENT_COUNT; i++)
        arguments[count++] = settings[i].text;
    arguments[count] = "--json";
    json_decref(command->summary);
    double start = start_clock();
    sluice_status status = child_run_weighed(arguments, &command->summary, &command->peak_bytes);
    *seconds = sluice_seconds() - start;
    return status;
}

sluice_status whole_command_time(whole_command *command, const char *name,
                                 const char *const *options, double *seconds) {
    const char *words[MAX_OWN_WORDS] = {name, command->input.text, "-o", command->output.text};
    for (int count = 4; *options; count++)
        words[count] = *options++;
    unlink(command->output.text);
    return whole_command_time_words(command, words, seconds);
}

sluice_status whole_command_open_matrix(const whole_command *command, sluice_csr *matrix) {
    sluice_input *input = NULL;
    SLUICE_TRY(sluice_input_open(command->output.text, NULL, &input));
    sluice_status status = sluice_csr_open(input, "/matrix", matrix);
    sluice_input_close(input);
    return status;
}

static int64_t size_of(const scratch_path *path) {
    struct stat facts;
    return stat(path->text, &facts) == 0 ? facts.st_size : 0;
}

static void note_phases(json_t *row, json_t *phases) {
    json_t *note = json_string("");
    const char *name = NULL;
    const json_t *seconds = NULL;
    json_object_foreach(phases, name, seconds) {
        json_t *longer =
            json_sprintf("%s%s%s %s", json_string_value(note), json_string_length(note) ? ", " : "",
                         name, format_duration(json_number_value(seconds)).text);
        json_decref(note);
        note = longer;
    }
    json_object_set_new(row, "note", note);
}

void whole_command_describe(const whole_command *command, json_t *row) {
    json_object_set(row, "summary", command->summary);
    note_phases(row, json_object_get(command->summary, "phases"));
    set_figure(row, "peak_resident_bytes", command->peak_bytes);
    set_count(row, "input_bytes", size_of(&command->input));
    set_count(row, "output_bytes", size_of(&command->output));
}

static sluice_status start_up(void *command, double *seconds) {
    return whole_command_time_words(command, (const char *[]){"info", NULL}, seconds);
}

sluice_status whole_command_read(void *command, double *seconds) {
    const char *input = ((whole_command *)command)->input.text;
    *seconds = 0;
    return *input ? disk_time_cached_read(input, INT64_MAX, seconds) : SLUICE_OK;
}

static sluice_status write_output(void *command, double *seconds) {
    return disk_time_write(scratch_file("floor").text, size_of(&((whole_command *)command)->output),
                           seconds);
}

sluice_status whole_command_set_floor(whole_command *command, json_t *row) {
    static const struct {
        const char *key;
        timed_call *call;
    } parts[] = {{"start_up_seconds", start_up},
                 {"read_seconds", whole_command_read},
                 {"write_seconds", write_output}};
    sweep_point on_cpu = *command->point;
    on_cpu.devices = "cpu";
    whole_command idle = *command;
    idle.summary = NULL;
    if (!(get_figure(command->summary, "peak_device_bytes") > 0))
        idle.point = &on_cpu;
    double total = 0;
    sluice_status status = SLUICE_OK;
    for (size_t i = 0; i < sizeof parts / sizeof *parts && status == SLUICE_OK; i++) {
        double seconds = 0;
        status = time_median(parts[i].call, &idle, FLOOR_CALLS, &seconds);
        set_figure(row, parts[i].key, seconds);
        total += seconds;
    }
    json_decref(idle.summary);
    set_floor(row, total, "files");
    return status;
}
