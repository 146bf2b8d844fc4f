/* A new file that is written from its start through stdio. */
#ifndef DATASETS_FILE_STREAM_H
#define DATASETS_FILE_STREAM_H

#include <sluice/datasets.h>
#include <stdio.h>

typedef struct {
    FILE *stream;
    char *path;
    int error; /* the first errno */
} file_stream;

/* `file` was created for `path`. After a failure there is nothing to close. */
sluice_status file_stream_open(sluice_new_file *file, const char *path, file_stream *opened);

/* Fails once any write has. */
sluice_status file_stream_check(file_stream *to);

/* Writes what is left, and closes it in any case. */
sluice_status file_stream_close(file_stream *to);

#endif
