/* A new file, or one rank's part of it, that is written from its start through stdio. */
#ifndef DATASETS_FILE_STREAM_H
#define DATASETS_FILE_STREAM_H

#include <sluice/datasets.h>
#include <stdio.h>

typedef struct {
    FILE *stream;
    char *path;
    int error; /* the first errno */
    bool is_part;
    int64_t end; /* where a part must end */
} file_stream;

/* `file` was created for `path`. After a failure there is nothing to close. */
sluice_status file_stream_open(sluice_new_file *file, const char *path, file_stream *opened);

/* Likewise, and collective. The parts follow each other in the order of the ranks, and this one
 * will have exactly `bytes`, which one rank alone need not know. Only rank 0 gives the file. */
sluice_status file_stream_open_part(sluice_new_file *file, const char *path, sluice_ranks *ranks,
                                    int64_t bytes, file_stream *opened);

/* A stream that only adds the length of what it gets to `bytes`, by the time that it is closed. */
sluice_status file_stream_open_counter(const char *path, int64_t *bytes, file_stream *opened);

/* Fails once any write has. */
sluice_status file_stream_check(file_stream *to);

/* Writes what is left, and closes it in any case. */
sluice_status file_stream_close(file_stream *to);

#endif
