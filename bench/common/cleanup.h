#ifndef BENCH_CLEANUP_H
#define BENCH_CLEANUP_H

#include <sluice/datasets.h>

/* For cleaning up, which must happen after a failure too, and can fail itself. */
static inline sluice_status first_failure(sluice_status earlier, sluice_status later) {
    return earlier != SLUICE_OK ? earlier : later;
}

/* Commits the output if writing it went well, and abandons it otherwise. */
static inline sluice_status finish_output(sluice_output *output, sluice_status written) {
    if (written == SLUICE_OK)
        return sluice_output_commit(output);
    sluice_output_abandon(output);
    return written;
}

static inline sluice_status finish_file(sluice_new_file *file, sluice_status written) {
    if (written == SLUICE_OK)
        return sluice_new_file_commit(file);
    sluice_new_file_abandon(file);
    return written;
}

#endif
