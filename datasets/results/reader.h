/* What the readers of a result's parts share. */
#ifndef DATASETS_READER_H
#define DATASETS_READER_H

#include "inspect.h"

#include <sluice/results.h>

/* Finds a dataset of real numbers with `rank` axes, or SLUICE_ANY_RANK. Release `found->object`
 * whatever the result. */
sluice_status find_numbers(const sluice_input *input, const char *path, int rank,
                           inspection *found);

/* Refuses an image that claims far more than its file stores. It takes the lock. */
sluice_status check_size_is_stored(sluice_input *input, const char *path);

/* Refuses what is in other files that may not be opened, for a caller that would do without a
 * dataset that it cannot read. It takes the lock. */
sluice_status check_not_withheld(sluice_input *input, const char *path);

/* Fails for a dataset that H5Dread() could not read. */
sluice_status fail_to_read(const char *file, const char *path);

#endif
