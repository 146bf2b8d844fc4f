#include "processes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_BYTES = 32 };

char *process_variable(pid_t process, const char *name) {
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "/proc/%d/environ", process);
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    char *entry = NULL;
    char *value = NULL;
    size_t room = 0;
    size_t length = strlen(name);
    while (!value && getdelim(&entry, &room, '\0', file) > 0)
        if (strncmp(entry, name, length) == 0 && entry[length] == '=')
            value = strdup(entry + length + 1);
    free(entry);
    fclose(file);
    return value;
}

static pid_t parent_of(pid_t process) {
    char folder[PATH_BYTES];
    snprintf(folder, sizeof folder, "/proc/%d", process);
    return (pid_t)machine_find_number(folder, "status", "PPid:", -1);
}

pid_t process_that_set(pid_t descendant, const char *variable) {
    pid_t process = parent_of(descendant);
    for (char *value; (value = process_variable(process, variable)); free(value))
        process = parent_of(process);
    return process;
}

bool process_descends_from(pid_t process, pid_t ancestor) {
    while (process > 0 && process != ancestor)
        process = parent_of(process);
    return process > 0;
}

cpu_mask process_cpus(pid_t process) {
    cpu_mask cpus = {0};
    if (sched_getaffinity(process, sizeof cpus, cpus.sets) != 0)
        memset(&cpus, UINT8_MAX, sizeof cpus);
    return cpus;
}
