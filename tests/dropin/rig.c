#include "rig.h"

#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

void rig_set_up(const char *devices) {
    char self[PATH_MAX];
    char libraries[PATH_MAX + 16];
    if (!realpath("/proc/self/exe", self))
        exit(EXIT_FAILURE);
    const char *here = dirname(self);
    snprintf(libraries, sizeof libraries, "%s/../../lib", here);
    shell_set_up(2, (char *[]){self, (char *)devices});
    unsetenv("SLUICE_DEVICES");
    unsetenv("SLUICE_SAMPLE_DATA"); /* the drop-in would take it for a setting */
    setenv("DEVICES", devices, true);
    setenv("HERE", here, true);
    setenv("LIB", libraries, true);
}

const char *log_of_success(const outcome *result, const char *file, unsigned line) {
    output_of_success(result, file, line);
    return result->err;
}

bool has_lines(const char *text, const char *pattern, int count) {
    char anywhere[256];
    snprintf(anywhere, sizeof anywhere, "*%s*", pattern);
    int found = 0;
    for (const char *rest = text; *rest;) {
        size_t length = strcspn(rest, "\n");
        char *line = strndup(rest, length);
        found += fnmatch(anywhere, line, 0) == 0;
        free(line);
        rest += length + (rest[length] == '\n');
    }
    if (found != count)
        printf("\n%d lines, not %d, match \"%s\" in: %.2000s\n", found, count, pattern, text);
    return found == count;
}
