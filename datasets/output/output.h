/* What the parts of an output share. */
#ifndef DATASETS_OUTPUT_H
#define DATASETS_OUTPUT_H

#include "hdf5_access.h"

#include <pthread.h>
#include <sluice/datasets.h>
#include <sluice/store.h>
#include <stdatomic.h>

enum { ALIGNMENT = 4096 };

struct sluice_output {
    sluice_new_file *file;
    char *path;
    sluice_order order;
    sluice_ranks *ranks;
    hid_t hdf5;  /* the same file, or invalid while HDF5 has it closed */
    int64_t end; /* of the space that HDF5 has given out */
    /* Of under ALIGNMENT bytes. HDF5 may read so short a gap between its own records, and write it
     * back. From then on it has the file open only during an edit, while no elements are written.
     * Other ranks cannot be held back, so a shared file has no short gaps instead. */
    bool has_short_array;
    atomic_int holders; /* the caller, and each array and writer */
    atomic_bool failed;
    pthread_mutex_t writing; /* the kernel takes a file's writers in turn too, but they spin */
};

void output_release(sluice_output *output);

static inline bool output_is_shared(const sluice_output *output) {
    return sluice_ranks_count(output->ranks) > 1;
}

/* Whether this is the rank that has the file in HDF5. */
static inline bool output_is_edited_here(const sluice_output *output) {
    return sluice_ranks_index(output->ranks) == 0;
}

/* Collective, with this rank's `status` so far. The others open the file that rank 0 has made. */
sluice_status output_share(sluice_output *output, sluice_status status);

/* For `bytes` after `end`, in the output's file or in one beside it. */
sluice_status output_take_room(const sluice_output *output, int descriptor, int64_t end,
                               int64_t bytes);

/* On rank 0, reserves `bytes`, takes the lock, and calls `edit` with the file. */
typedef sluice_status output_editor(sluice_output *output, hid_t file, void *data);
sluice_status output_edit(sluice_output *output, int64_t bytes, output_editor *edit, void *data);

/* With hdf5_cause(). The output can no longer be committed. */
sluice_status output_fail_in_hdf5(sluice_output *output);

/* With errno. Likewise. */
sluice_status output_fail_to_write(sluice_output *output);

/* The indices from `first` to `end` on the slowest axis of an array, which lie together in the
 * file, as they would if index 0 were at the byte `origin`. */
typedef struct {
    int64_t first, end, origin;
} file_stretch;

/* An array over stretches that cover it, with the axes that the output's order shows. They are in
 * the output's file, or in one beside it. */
sluice_status output_open_array(sluice_output *output, sluice_context *context, int descriptor,
                                const sluice_extent *stored, const file_stretch *stretches,
                                int64_t stretch_count, sluice_array **array);

/* Writes to the output's file as its arrays do. */
sluice_status output_write_box(sluice_output *output, const sluice_flat_file *flat,
                               const sluice_store_request *request);

#endif
