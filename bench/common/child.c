#include "child.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns an errno. */
static int start(const char *const *arguments, int output, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    int error =
        posix_spawnp(child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

sluice_status child_run_weighed(const char *const *arguments, json_t **answer,
                                int64_t *peak_bytes) {
    *answer = NULL;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return sluice_fail(SLUICE_ERROR_IO, "cannot make a pipe: %s", strerror(errno));
    pid_t child = 0;
    int error = start(arguments, ends[1], &child);
    close(ends[1]);
    if (!error)
        *answer = json_loadfd(ends[0], 0, NULL);
    close(ends[0]);
    if (error)
        return sluice_fail(SLUICE_ERROR_INPUT, "%s: %s", arguments[0], strerror(error));
    int ending = 0;
    struct rusage usage = {0};
    wait4(child, &ending, 0, &usage);
    *peak_bytes = usage.ru_maxrss * INT64_C(1024);
    if (!*answer || ending != 0)
        return sluice_fail(SLUICE_ERROR_DEVICE, "%s failed with %s %d", arguments[0],
                           WIFSIGNALED(ending) ? "signal" : "status",
                           WIFSIGNALED(ending) ? WTERMSIG(ending) : WEXITSTATUS(ending));
    return SLUICE_OK;
}

sluice_status child_run(const char *const *arguments, json_t **answer) {
    int64_t peak_bytes = 0;
    return child_run_weighed(arguments, answer, &peak_bytes);
}
