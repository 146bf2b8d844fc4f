#include "rows.h"

#include "figures.h"
#include "timing.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    char text[512];
    const char *words[MAX_OWN_WORDS];
} command_line;

static void write_line(const job_run *run, command_line *line) {
    const char *sized = run->job->sized[run->size];
    snprintf(line->text, sizeof line->text, "%s%s%s%s", run->job->command, sized ? " " : "",
             sized ? sized : "", strstr(run->job->command, " -o ") ? " --report=report.html" : "");
}

/* The input is the first word that names a file, and is "" if none does. */
static void split_line(job_run *run, command_line *line) {
    whole_command *command = &run->command;
    command->input = command->output = (scratch_path){""};
    int count = 0;
    for (char *rest = line->text; rest; count++) {
        const char *word = line->words[count] = strsep(&rest, " ");
        scratch_path file;
        snprintf(file.text, sizeof file.text, "%.*s", (int)strcspn(word, ":"), word);
        if (count > 0 && strcmp(line->words[count - 1], "-o") == 0)
            command->output = file;
        else if (!*command->input.text && access(file.text, F_OK) == 0)
            command->input = file;
    }
    if (*command->output.text)
        line->words[count++] = "--force"; /* for the files beside the output */
    line->words[count] = NULL;
}

static sluice_status run_for_subject(job_run *run, int subject, double *seconds) {
    command_line line;
    write_line(run, &line);
    for (char *mark; (mark = strchr(line.text, '#'));)
        *mark = (char)('0' + subject);
    split_line(run, &line);
    unlink(run->command.output.text);
    return whole_command_time_words(&run->command, line.words, seconds);
}

sluice_status job_make_inputs(job_run *run) {
    double seconds = 0;
    for (int subject = strchr(run->job->command, '#') ? SUBJECT_COUNT : 1; subject > 0; subject--)
        SLUICE_TRY(run_for_subject(run, subject, &seconds));
    return SLUICE_OK;
}

static sluice_status run_once(void *run, double *seconds) {
    return run_for_subject(run, 0, seconds);
}

sluice_status job_measure(void *self, sluice_context *unused, json_t *row) {
    (void)unused;
    job_run *run = self;
    command_line line;
    write_line(run, &line);
    json_object_set_new(row, "command", json_sprintf("sluice %s", line.text));
    SLUICE_TRY(time_calls(run_once, run, run->repeat, row));
    whole_command_describe(&run->command, row);
    json_object_set(row, "bytes_to_device",
                    json_object_get(run->command.summary, "bytes_to_device"));
    return whole_command_set_floor(&run->command, row);
}
