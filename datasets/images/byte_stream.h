/* A file's bytes in order, gzipped or not. */
#ifndef IMAGES_BYTE_STREAM_H
#define IMAGES_BYTE_STREAM_H

#include "inflating_team.h"

typedef struct {
    const char *name; /* not copied */
    int descriptor;
    int64_t file_bytes;
    int64_t position;     /* in what is delivered */
    inflater *inflater;   /* NULL unless it is gzipped */
    inflating_team *team; /* which the reader of a gzipped file may provide */
} byte_stream;

/* Close it whatever the result. */
sluice_status byte_stream_open(const char *name, byte_stream *stream);
void byte_stream_close(const byte_stream *stream);

/* The most that it can deliver: exactly that, unless it is gzipped. */
int64_t byte_stream_bound(const byte_stream *stream);

/* Stops short only at the end of the file. */
sluice_status byte_stream_read_some(byte_stream *stream, void *buffer, int64_t bytes, int64_t *got);

sluice_status byte_stream_read(byte_stream *stream, void *buffer, int64_t bytes);
sluice_status byte_stream_skip_to(byte_stream *stream, int64_t position);

/* Reads on to the checksum that covers the last byte delivered. */
sluice_status byte_stream_verify(byte_stream *stream);

#endif
