/* Other processes, as /proc shows them. It is not installed. */
#ifndef SLUICE_PROCESSES_H
#define SLUICE_PROCESSES_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

typedef struct {
    char *text; /* words that each end in a zero; the caller frees it */
    size_t length;
} process_words;

/* Empty if the process is gone, or is another user's. */
static inline process_words process_read(pid_t process, const char *part) {
    char path[64], chunk[4096];
    snprintf(path, sizeof path, "/proc/%d/%s", process, part);
    process_words read = {0};
    FILE *file = fopen(path, "re"), *copy = open_memstream(&read.text, &read.length);
    for (size_t bytes = sizeof chunk; file && copy && bytes == sizeof chunk;) {
        bytes = fread(chunk, 1, sizeof chunk, file);
        fwrite(chunk, 1, bytes, copy);
    }
    if (file)
        fclose(file);
    if (copy)
        fclose(copy);
    return read;
}

/* 0 if none can be seen. */
static inline pid_t process_parent(pid_t process) {
    process_words status = process_read(process, "status");
    const char *label = "\nPPid:", *line = status.text ? strstr(status.text, label) : NULL;
    pid_t parent = line ? (pid_t)strtol(line + strlen(label), NULL, 10) : 0;
    free(status.text);
    return parent;
}

/* As getenv(), in what was read from "environ". */
static inline const char *process_variable(const process_words *environment, const char *name) {
    size_t length = strlen(name);
    for (size_t at = 0; at < environment->length; at += strlen(environment->text + at) + 1) {
        const char *entry = environment->text + at;
        if (strncmp(entry, name, length) == 0 && entry[length] == '=')
            return entry + length + 1;
    }
    return NULL;
}

#endif
