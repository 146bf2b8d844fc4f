#include "shell.h"

#include "harness.h"

#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <pty.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *devices;
static char scratch[PATH_MAX];

static struct {
    pid_t process;
    int out, err;
    size_t err_length;
    outcome result;
} running;

static void require(bool succeeded, const char *what) {
    if (succeeded)
        return;
    perror(what);
    exit(EXIT_FAILURE);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

static void remove_scratch(void) {
    nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void unset_settings(void) {
    for (char **entry = environ; *entry;) {
        char name[NAME_MAX];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(*entry, "="), *entry);
        if (strncmp(name, "SLUICE_", 7) == 0 && strcmp(name, "SLUICE_SAMPLE_DATA") != 0)
            unsetenv(name);
        else
            entry++;
    }
}

static void put_programs_on_path(void) {
    char self[PATH_MAX];
    char *path = NULL;
    require(realpath("/proc/self/exe", self), "/proc/self/exe");
    require(asprintf(&path, "%s/../../bin:%s", dirname(self), getenv("PATH")) > 0, "PATH");
    setenv("PATH", path, true);
    free(path);
}

void shell_set_up(int argc, char **argv) {
    devices = argc > 1 ? argv[1] : "cpu";
    unset_settings();
    require_devices(devices);
    setenv("SLUICE_DEVICES", devices, true);
    setenv("LC_ALL", "C", true);
    put_programs_on_path();
    const char *temporary = getenv("TMPDIR");
    snprintf(scratch, sizeof scratch, "%s/sluice-test-XXXXXX", temporary ? temporary : P_tmpdir);
    require(mkdtemp(scratch) && chdir(scratch) == 0 && getcwd(scratch, sizeof scratch), scratch);
    atexit(remove_scratch);
}

const char *tested_devices(void) {
    return devices;
}

void enter_empty_folder(void) {
    char name[] = "case-XXXXXX";
    require(chdir(scratch) == 0 && mkdtemp(name) && chdir(name) == 0, scratch);
}

static _Noreturn void become_shell(const char *command, int out, int err) {
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* some commands would run for hours */
    /* Whoever runs the tests may have ignored these. */
    signal(SIGINT, SIG_DFL);
    signal(SIGHUP, SIG_DFL);
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    execl("/bin/sh", "sh", "-c", command, NULL);
    _exit(127);
}

pid_t shell_start(const char *command, bool on_terminal) {
    int ends[2];
    require((on_terminal ? openpty(&ends[0], &ends[1], NULL, NULL, NULL) : pipe(ends)) == 0,
            "standard error");
    running.err = ends[0];
    running.out = memfd_create("standard output", MFD_CLOEXEC);
    running.err_length = 0;
    running.result = (outcome){0};
    running.process = fork();
    require(running.out >= 0 && running.process >= 0, command);
    if (running.process == 0)
        become_shell(command, running.out, ends[1]);
    close(ends[1]);
    return running.process;
}

static bool read_more_messages(void) {
    ssize_t got = read(running.err, running.result.err + running.err_length,
                       MAX_OUTPUT - 1 - running.err_length);
    running.err_length += got > 0 ? got : 0;
    return got > 0;
}

bool shell_await(const char *words) {
    while (!strstr(running.result.err, words))
        if (!read_more_messages()) {
            printf("\nno \"%s\" in: %s\n", words, running.result.err);
            return false;
        }
    return true;
}

const outcome *shell_finish(void) {
    outcome *result = &running.result;
    while (read_more_messages())
        continue;
    int status = 0;
    struct rusage usage;
    require(wait4(running.process, &status, 0, &usage) == running.process, "wait4");
    result->status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    result->peak_resident_bytes = usage.ru_maxrss * 1024;
    require(pread(running.out, result->out, MAX_OUTPUT - 1, 0) >= 0, "standard output");
    close(running.out);
    close(running.err);
    return result;
}

const outcome *shell(const char *format, ...) {
    char *command = NULL;
    va_list arguments;
    va_start(arguments, format);
    require(vasprintf(&command, format, arguments) >= 0, format);
    va_end(arguments);
    shell_start(command, false);
    free(command);
    return shell_finish();
}
