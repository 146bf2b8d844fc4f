#include "child.h"

#include "resident.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SAMPLE_MILLISECONDS = 2 };

/* Returns an errno. */
static int start(const char *const *arguments, int output, int messages, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, messages, STDERR_FILENO);
    int error =
        posix_spawnp(child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* It is sampled, since the kernel's own peak for a child starts from that of its parent. */
static double weigh_until_it_answers(pid_t child, int output) {
    double peak = NAN;
    do
        peak = fmax(peak, resident_bytes(child));
    while (poll(&(struct pollfd){.fd = output, .events = POLLIN}, 1, SAMPLE_MILLISECONDS) == 0);
    return peak;
}

static sluice_status run(const char *const *arguments, int messages, json_t **answer,
                         double *peak_bytes) {
    *answer = NULL;
    int ends[2];
    if (messages < 0 || pipe2(ends, O_CLOEXEC) != 0)
        return sluice_fail(SLUICE_ERROR_IO, "cannot listen to %s: %s", arguments[0],
                           strerror(errno));
    pid_t child = 0;
    int error = start(arguments, ends[1], messages, &child);
    close(ends[1]);
    if (!error && peak_bytes)
        *peak_bytes = weigh_until_it_answers(child, ends[0]);
    if (!error)
        *answer = json_loadfd(ends[0], 0, NULL);
    close(ends[0]);
    if (error)
        return sluice_fail(SLUICE_ERROR_INPUT, "%s: %s", arguments[0], strerror(error));
    int ending = 0;
    waitpid(child, &ending, 0);
    if (!*answer || ending != 0)
        return sluice_fail(SLUICE_ERROR_DEVICE, "%s failed with %s %d", arguments[0],
                           WIFSIGNALED(ending) ? "signal" : "status",
                           WIFSIGNALED(ending) ? WTERMSIG(ending) : WEXITSTATUS(ending));
    return SLUICE_OK;
}

sluice_status child_run(const char *const *arguments, json_t **answer) {
    return run(arguments, STDERR_FILENO, answer, NULL);
}

sluice_status child_run_weighed(const char *const *arguments, json_t **answer, double *peak_bytes) {
    int messages = memfd_create("messages", MFD_CLOEXEC);
    sluice_status status = run(arguments, messages, answer, peak_bytes);
    char text[BUFSIZ];
    for (ssize_t at = 0, count;
         status != SLUICE_OK && (count = pread(messages, text, sizeof text, at)) > 0; at += count)
        fwrite(text, 1, count, stderr);
    if (messages >= 0)
        close(messages);
    return status;
}
