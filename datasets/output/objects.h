/* New groups and datasets of an output. Neither holds a time, so equal results are equal files. */
#ifndef DATASETS_OBJECTS_H
#define DATASETS_OBJECTS_H

#include "output.h"

/* These two make the groups above `path` too, and give an object for the caller to close. */
sluice_status create_group(const sluice_output *output, hid_t file, const char *path, hid_t *group);

/* Of `type`, in the shape of `extent`. With a `chunk` other than 0, its one axis can grow. Space is
 * given out at once, and not filled. */
sluice_status create_dataset(const sluice_output *output, hid_t parent, const char *path,
                             hid_t type, const sluice_extent *extent, int64_t chunk,
                             hid_t *dataset);

/* Checks the caller's `extent`, and puts its axes in the order of the file. Needs no lock. */
sluice_status stored_extent(const sluice_output *output, const char *path,
                            const sluice_extent *extent, sluice_extent *stored);

typedef struct {
    const char *path;
    sluice_extent extent; /* as stored */
    const void *values;   /* or NULL, to write them later */
    bool of_strings;      /* in place of the extent's type */
    int64_t offset;       /* set to where its elements start */
} new_dataset;

/* An output_editor that adds a contiguous new_dataset under `parent`. */
sluice_status add_dataset(sluice_output *output, hid_t parent, void *data);

#endif
