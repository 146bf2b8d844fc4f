/* The page cache and the disk's own speed. */
#ifndef BENCH_DISK_H
#define BENCH_DISK_H

#include <sluice/status.h>
#include <stdint.h>

/* Syncs a file and drops it from the page cache. */
sluice_status disk_evict(const char *path);

/* The time to read a file's first `bytes`, or all of a shorter one, from a cold cache. */
sluice_status disk_time_read(const char *path, int64_t bytes, double *seconds);

/* The same, with the cache left as it is. */
sluice_status disk_time_cached_read(const char *path, int64_t bytes, double *seconds);

/* The time to write and sync a new file of `bytes`, which is then removed. */
sluice_status disk_time_write(const char *path, int64_t bytes, double *seconds);

#endif
