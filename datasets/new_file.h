/* What outputs need of a sluice_new_file beyond its public calls. */
#ifndef DATASETS_NEW_FILE_H
#define DATASETS_NEW_FILE_H

#include <limits.h>
#include <sluice/datasets.h>

enum { TEMPORARY_BYTES = PATH_MAX + 16 };

/* Opens the temporary of another process, which alone may commit it. NULL, with errno, if that
 * fails. */
sluice_new_file *new_file_join(const char *temporary);

#endif
