#include "destinations.h"

#include "page.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OUTPUT, REPORT, TRACE, XDMF, DESTINATION_COUNT };
static const char *const option_names[DESTINATION_COUNT] = {"-o", "--report", "--trace",
                                                            "the XDMF file"};

static const char *path_of(const common_options *options, int destination) {
    const char *paths[] = {options->output, options->report, options->settings.trace,
                           options->xdmf};
    return paths[destination];
}

sluice_status destinations_spare(const common_options *options, const char *input) {
    for (int i = 0; i < DESTINATION_COUNT; i++)
        if (path_of(options, i) && sluice_refuse_same_file(path_of(options, i), input) != SLUICE_OK)
            return sluice_fail(SLUICE_ERROR_INPUT, "%s: %s", option_names[i], sluice_last_error());
    return SLUICE_OK;
}

bool are_one_file(const char *first, const char *second) {
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

/* Neither need exist yet. */
static bool are_one_destination(const char *first, const char *second) {
    const char *paths[] = {first, second};
    char folders[2][PATH_MAX];
    for (int i = 0; i < 2; i++)
        snprintf(folders[i], PATH_MAX, "%.*s.", (int)(basename(paths[i]) - paths[i]), paths[i]);
    return are_one_file(first, second) ||
           (strcmp(basename(first), basename(second)) == 0 && are_one_file(folders[0], folders[1]));
}

/* Returns an errno value or 0, and leaves the path as it was. */
static int why_unwritable(const char *path) {
    struct stat found;
    if (stat(path, &found) == 0)
        return S_ISDIR(found.st_mode) ? EISDIR : access(path, W_OK) == 0 ? 0 : errno;
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (descriptor < 0)
        return errno;
    unlink(path);
    close(descriptor);
    return 0;
}

sluice_status destinations_differ(const char *role, const char *path, const char *other_role,
                                  const char *other) {
    if (!path || !other || !are_one_destination(path, other))
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT, "%s %s and %s %s are the same file; give each its own",
                       role, path, other_role, other);
}

sluice_status destinations_check_further(const common_options *options, const char *role,
                                         const char *path) {
    for (int i = 0; i < DESTINATION_COUNT; i++)
        SLUICE_TRY(destinations_differ(option_names[i], path_of(options, i), role, path));
    return SLUICE_OK;
}

sluice_status destinations_check(const common_options *options) {
    for (int i = 0; i < DESTINATION_COUNT; i++)
        for (int j = 0; j < i; j++)
            SLUICE_TRY(destinations_differ(option_names[j], path_of(options, j), option_names[i],
                                           path_of(options, i)));
    const char *trace = options->settings.trace;
    if (!options->force) {
        const char *cure = "replace it with --force";
        SLUICE_TRY(check_replaceable(&report_kind, options->report, cure));
        SLUICE_TRY(check_replaceable(&trace_kind, trace, cure));
    }
    int error = trace ? why_unwritable(trace) : 0;
    if (error)
        return sluice_fail(SLUICE_ERROR_INPUT, "--trace: cannot write %s: %s; choose another path",
                           trace, strerror(error));
    return SLUICE_OK;
}
