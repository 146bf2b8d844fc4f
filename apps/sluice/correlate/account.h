/* What the summary says of the frames, voxels and regions that were kept. */
#ifndef APPS_CORRELATE_ACCOUNT_H
#define APPS_CORRELATE_ACCOUNT_H

#include "analysis.h"

/* Once the series are made. */
void summarise_series(const analysis *study);

/* `rows` is "voxels" or "regions". */
void summarise_flat_windows(summary *said, const char *rows, int64_t count);

#endif
