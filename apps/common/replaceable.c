#include "replaceable.h"

#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>

const file_kind trace_kind = {"trace", "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n"};

static bool begins_with(const char *path, const char *signature) {
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    while (*signature && fgetc(file) == (unsigned char)*signature)
        signature++;
    fclose(file);
    return !*signature;
}

sluice_status check_replaceable(const file_kind *kind, const char *path, const char *cure) {
    struct stat found;
    if (!path || stat(path, &found) != 0 || !S_ISREG(found.st_mode) || found.st_size == 0 ||
        begins_with(path, kind->signature))
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "--%s: %s exists and is not a Sluice %s; %s, or name another", kind->noun,
                       path, kind->noun, cure);
}
