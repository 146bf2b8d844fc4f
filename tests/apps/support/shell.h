/* Runs the programs as a user does: through a shell, in a folder of their own. */
#ifndef TESTS_SHELL_H
#define TESTS_SHELL_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Puts ../../bin, as seen from this program, on the PATH, and makes a folder under TMPDIR that is
 * removed at exit. The first argument ("cpu" if there is none) becomes SLUICE_DEVICES, the other
 * settings are unset, and the program is skipped if it names a card that is not there. */
void shell_set_up(int argc, char **argv);

const char *tested_devices(void);

/* Each case starts with this. */
void enter_empty_folder(void);

enum { MAX_OUTPUT = 1 << 16 };

typedef struct {
    int status; /* the exit status, or minus the signal that ended it */
    int64_t peak_resident_bytes;
    char out[MAX_OUTPUT], err[MAX_OUTPUT];
} outcome;

/* The result is valid until the next command starts. */
const outcome *shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Starts one command, which must begin with `exec` if it is to be signalled. With `on_terminal`,
 * its standard error is a pseudo-terminal. */
pid_t shell_start(const char *command, bool on_terminal);

/* Reads its standard error until `words` appear. False if it ends first. */
bool shell_await(const char *words);

const outcome *shell_finish(void);

#endif
