#include "launcher.h"

#include "program.h"

#include <processes.h>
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

static bool is_of_this_task(pid_t process) {
    process_words environment = process_read(process, "environ");
    bool is_alike = true;
    for (size_t i = 0; i < COUNT_OF(task_variables) && is_alike; i++) {
        const char *value = getenv(task_variables[i]);
        const char *theirs = process_variable(&environment, task_variables[i]);
        is_alike = !value || (theirs && strcmp(theirs, value) == 0);
    }
    free(environment.text);
    return is_alike;
}

/* The arguments may be words of their own, or one text as for sh -c. The program must begin a word,
 * or else that text is a script. */
static bool ends_with_command(const process_words *line, int argc, char **argv) {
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

/* bash -c '[ $..._RANK = 0 ] && sluice ...' gives its process to its last command unasked, and
 * leaves no trace but Open MPI's copy of the script. */
static bool is_for_some_ranks(void) {
    const char *script = getenv("OMPI_ARGV");
    if (!script || script[0] != '-' || !strstr(script, "_RANK") || strstr(script, "exec "))
        return false;
    size_t end = strlen(script);
    while (end > 0 && !strchr(";&|", script[end - 1]))
        end--;
    return end > 0 && script[end - 1] != ';';
}

/* MPI can be started only once in a task. A script or another program may need that once for
 * itself, call this one again, or call it on some tasks only. */
static bool is_started_directly(int argc, char **argv) {
    bool is_direct = !is_for_some_ranks();
    for (pid_t above = getppid(); above > 0 && is_direct; above = process_parent(above)) {
        if (!is_of_this_task(above))
            continue;
        process_words line = process_read(above, "cmdline");
        is_direct = ends_with_command(&line, argc, argv);
        free(line.text);
    }
    return is_direct;
}

/* A program that starts Open MPI with no launcher passes a PMIX_RANK on to what it calls. */
static bool is_below_singleton(void) {
    const char *start = getenv("OMPI_MCA_ess");
    return start && strcmp(start, "singleton") == 0;
}

launcher launcher_find(int argc, char **argv) {
    for (size_t i = 0; i < COUNT_OF(kinds) && !is_below_singleton(); i++) {
        const char *task = getenv(kinds[i].task), *tasks = getenv(kinds[i].tasks);
        if (task && (tasks || kinds[i].offers_mpi))
            return (launcher){.task = strtol(task, NULL, 10),
                              .tasks = tasks ? strtol(tasks, NULL, 10) : 0,
                              .offers_mpi = kinds[i].offers_mpi,
                              .is_direct = is_started_directly(argc, argv)};
    }
    return (launcher){.tasks = 1};
}
