/* Runs clients through a shell, in which $LIB and $HERE are the folders of the libraries and of the
 * test programs, and reads the drop-in's log. */
#ifndef TESTS_RIG_H
#define TESTS_RIG_H

#include "checks.h"

/* SLUICE_DEVICES is left unset; $DEVICES holds the list. */
void rig_set_up(const char *devices);

/* Runs a command that must succeed, or the case ends. Gives its standard error. */
#define LOG_OF(...) log_of_success(shell(__VA_ARGS__), __FILE__, __LINE__)
const char *log_of_success(const outcome *result, const char *file, unsigned line);

/* So many lines of the text must match the shell pattern, somewhere in them. */
#define ASSERT_LINES(text, pattern, count) CU_ASSERT(has_lines(text, pattern, count))
bool has_lines(const char *text, const char *pattern, int count);

#endif
