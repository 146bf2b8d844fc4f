/* Values of options. A failure is SLUICE_ERROR_INPUT, with a message that names `option` (such as
 * "--seed"), the text, and what would be accepted. */
#ifndef APPS_PARSE_H
#define APPS_PARSE_H

#include <sluice/status.h>
#include <stddef.h>
#include <stdint.h>

sluice_status parse_integer(const char *option, const char *text, int64_t least, int64_t most,
                            int64_t *value);

/* From one to `capacity` integers with commas between them, none below `least`. */
sluice_status parse_integer_list(const char *option, const char *text, int64_t least, int capacity,
                                 int64_t *values, int *count);

/* Returns where a number and the white space after it end, or NULL if there is no number. */
const char *scan_real(const char *text, double *value);

/* Returns how many finite numbers `text` has, with commas between them; 0 if it is anything else,
 * or has more than `capacity`. */
int scan_reals(const char *text, int capacity, double *values);

/* A finite number. */
sluice_status parse_real(const char *option, const char *text, double *value);

/* A finite number above 0. `what` ends the message: "give seconds, such as 0.72". */
sluice_status parse_positive(const char *option, const char *text, const char *what, double *value);

/* From one to `capacity` finite numbers above 0, with commas between them. */
sluice_status parse_positive_list(const char *option, const char *text, int capacity,
                                  double *values, int *count);

/* The place of `text` in `names`, in any letter case. Entries that are NULL are passed over. */
sluice_status parse_choice(const char *option, const char *text, const char *const *names,
                           size_t count, int *choice);

#endif
