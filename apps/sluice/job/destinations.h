/* Checks of the files that a run will write: -o, --report, --trace and the XDMF file. */
#ifndef APPS_DESTINATIONS_H
#define APPS_DESTINATIONS_H

#include "options.h"

/* Refuses any of them that is the file `input`. */
sluice_status destinations_spare(const common_options *options, const char *input);

/* Refuses two that are one file, a report or a trace over another kind of file without --force, and
 * a trace that could not be written when the work is over. */
sluice_status destinations_check(const common_options *options);

/* Refuses a `path` that is one of them. */
sluice_status destinations_check_further(const common_options *options, const char *role,
                                         const char *path);

/* Whether both exist, and are one under any names or links. */
bool are_one_file(const char *first, const char *second);

/* Refuses two that are one file. Either may be NULL. */
sluice_status destinations_differ(const char *role, const char *path, const char *other_role,
                                  const char *other);

#endif
