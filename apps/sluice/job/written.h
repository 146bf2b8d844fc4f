/* The bytes that have been written from the start of some datasets, and where they lie in the
 * output's temporary. */
#ifndef APPS_WRITTEN_H
#define APPS_WRITTEN_H

#include <sluice/datasets.h>

enum { MAX_WRITTEN_DATASETS = 2 };

/* Start from zeros, and free `ranges`. */
typedef struct {
    int64_t bytes;             /* of each dataset */
    sluice_file_range *ranges; /* dataset after dataset */
    int64_t counts[MAX_WRITTEN_DATASETS], count;
} written_bytes;

/* Follows `datasets` to `bytes` each. Those after the last are NULL. */
sluice_status written_extend(written_bytes *written, sluice_output *output,
                             const char *const datasets[MAX_WRITTEN_DATASETS], int64_t bytes);

/* Fills them from the same bytes in another file, where they may be cut at other places. False,
 * with errno, if it cannot. */
bool written_copy(const written_bytes *written, int to_file, int from_file,
                  const sluice_file_range *ranges, int64_t count);

#endif
