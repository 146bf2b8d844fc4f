#include "launcher.h"

#include "program.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Slurm is last, since mpirun starts its daemons as a step, whose variables the ranks inherit. A
 * batch script has a SLURM_PROCID too, but no step. */
static const struct {
    const char *task, *tasks;
    bool offers_mpi;
} kinds[] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", true},
             {"PMI_RANK", "PMI_SIZE", true},
             {"PMIX_RANK", "SLURM_STEP_NUM_TASKS", true},
             {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", false}};

/* Those that tell one task of one launcher from any other. */
static const char *const task_variables[] = {
    "OMPI_COMM_WORLD_RANK", "PMI_RANK",     "PMI_FD",       "PMIX_RANK",
    "PMIX_NAMESPACE",       "SLURM_PROCID", "SLURM_STEP_ID"};

typedef struct {
    char *text; /* words that each end in a zero */
    size_t length;
} words;

/* Empty if the process is gone, or is another user's. */
static words read_about(pid_t process, const char *part) {
    char path[64], block[4096];
    snprintf(path, sizeof path, "/proc/%d/%s", process, part);
    words read = {0};
    FILE *file = fopen(path, "re"), *copy = open_memstream(&read.text, &read.length);
    for (size_t bytes = sizeof block; file && copy && bytes == sizeof block;) {
        bytes = fread(block, 1, sizeof block, file);
        fwrite(block, 1, bytes, copy);
    }
    if (file)
        fclose(file);
    if (copy)
        fclose(copy);
    return read;
}

static pid_t parent_of(pid_t process) {
    words status = read_about(process, "status");
    const char *label = "\nPPid:", *line = status.text ? strstr(status.text, label) : NULL;
    pid_t parent = line ? (pid_t)strtol(line + strlen(label), NULL, 10) : 0;
    free(status.text);
    return parent;
}

static bool has_variable(const words *environment, const char *name, const char *value) {
    size_t length = strlen(name);
    for (size_t at = 0; at < environment->length; at += strlen(environment->text + at) + 1) {
        const char *entry = environment->text + at;
        if (strncmp(entry, name, length) == 0 && entry[length] == '=')
            return strcmp(entry + length + 1, value) == 0;
    }
    return false;
}

static bool is_of_this_task(pid_t process) {
    words environment = read_about(process, "environ");
    bool is_alike = true;
    for (size_t i = 0; i < COUNT_OF(task_variables) && is_alike; i++) {
        const char *value = getenv(task_variables[i]);
        is_alike = !value || has_variable(&environment, task_variables[i], value);
    }
    free(environment.text);
    return is_alike;
}

/* The arguments may be words of their own, or one text as for sh -c. The program must begin a word,
 * or else that text is a script. */
static bool ends_with_command(const words *line, int argc, char **argv) {
    size_t end = line->length;
    for (int i = argc - 1; i >= 0; i--) {
        const char *word = i ? argv[i] : basename(argv[0]);
        size_t length = strlen(word);
        if (end <= length || !strchr(" ", line->text[end - 1]) ||
            memcmp(line->text + end - 1 - length, word, length) != 0)
            return false;
        end -= length + 1;
    }
    while (end > 0 && !strchr(" ;&|\n", line->text[end - 1])) /* the program's folder */
        end--;
    return end == 0 || line->text[end - 1] == '\0';
}

/* MPI can be started only once in a task. A script or another program may need that once for
 * itself, call this one again, or call it on some tasks only. */
static bool is_started_directly(int argc, char **argv) {
    bool is_direct = true;
    for (pid_t above = getppid(); above > 0 && is_direct; above = parent_of(above)) {
        if (!is_of_this_task(above))
            continue;
        words line = read_about(above, "cmdline");
        is_direct = ends_with_command(&line, argc, argv);
        free(line.text);
    }
    return is_direct;
}

launcher launcher_find(int argc, char **argv) {
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *task = getenv(kinds[i].task), *tasks = getenv(kinds[i].tasks);
        if (task && (tasks || kinds[i].offers_mpi))
            return (launcher){.task = strtol(task, NULL, 10),
                              .tasks = tasks ? strtol(tasks, NULL, 10) : 0,
                              .offers_mpi = kinds[i].offers_mpi,
                              .is_direct = is_started_directly(argc, argv)};
    }
    return (launcher){.tasks = 1};
}
