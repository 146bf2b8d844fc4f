#include "byte_stream.h"

#include "boxes.h"

#include <cannot_open.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <out_of_memory.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SKIP_BYTES = 16 << 10 };

static sluice_status fail_to_read(const byte_stream *stream) {
    return sluice_fail(SLUICE_ERROR_IO, "cannot read %s: %s", stream->name, strerror(errno));
}

static sluice_status fail_as_truncated(const byte_stream *stream) {
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "%s is truncated: it ends after %" PRId64 " bytes%s; copy or write it again",
                       stream->name, stream->position, stream->inflater ? " of inflated data" : "");
}

sluice_status byte_stream_open(const char *name, byte_stream *stream) {
    /* Without O_NONBLOCK it would wait for ever on a pipe. */
    *stream =
        (byte_stream){.name = name, .descriptor = open(name, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    struct stat status;
    if (stream->descriptor < 0 || fstat(stream->descriptor, &status) != 0)
        return cannot_open(name);
    if (!S_ISREG(status.st_mode))
        return sluice_fail(SLUICE_ERROR_INPUT, "%s is %s; name an image file", name,
                           S_ISDIR(status.st_mode) ? "a directory" : "not a regular file");
    stream->file_bytes = status.st_size;
    char start[2] = "";
    if (pread(stream->descriptor, start, sizeof start, 0) < 0)
        return fail_to_read(stream);
    if (memcmp(start, "\x1f\x8b", sizeof start) != 0)
        return SLUICE_OK;
    if (!(stream->inflater = malloc(sizeof *stream->inflater)))
        return out_of_memory();
    inflater_init(stream->inflater, name, stream->descriptor);
    posix_fadvise(stream->descriptor, 0, 0, POSIX_FADV_SEQUENTIAL);
    return SLUICE_OK;
}

void byte_stream_close(const byte_stream *stream) {
    if (stream->descriptor >= 0)
        close(stream->descriptor);
    free(stream->inflater);
}

int64_t byte_stream_bound(const byte_stream *stream) {
    return stream->file_bytes * (stream->inflater ? BEST_DEFLATE_RATIO : 1);
}

/* gzip files may be joined, and some programs write a member for each block. */
static sluice_status inflate_members(byte_stream *stream, void *buffer, int64_t bytes,
                                     int64_t *got) {
    do {
        if (stream->team) {
            SLUICE_TRY(team_read(stream->team, stream->inflater, buffer, bytes, got));
            continue;
        }
        if (inflater_is_over(stream->inflater))
            inflater_next_member(stream->inflater);
        SLUICE_TRY(inflater_run(stream->inflater, TO_THE_END, buffer, bytes, got));
    } while (*got == 0 && inflater_is_over(stream->inflater));
    return SLUICE_OK;
}

sluice_status byte_stream_read_some(byte_stream *stream, void *buffer, int64_t bytes,
                                    int64_t *got) {
    int64_t count = 1;
    for (*got = 0; *got < bytes && count > 0; *got += count) {
        char *rest = (char *)buffer + *got;
        if (stream->inflater)
            SLUICE_TRY(inflate_members(stream, rest, bytes - *got, &count));
        else if ((count = read(stream->descriptor, rest, bytes - *got)) < 0)
            return fail_to_read(stream);
        stream->position += count;
    }
    return SLUICE_OK;
}

sluice_status byte_stream_read(byte_stream *stream, void *buffer, int64_t bytes) {
    int64_t got = 0;
    SLUICE_TRY(byte_stream_read_some(stream, buffer, bytes, &got));
    return got == bytes ? SLUICE_OK : fail_as_truncated(stream);
}

sluice_status byte_stream_skip_to(byte_stream *stream, int64_t position) {
    char skipped[SKIP_BYTES];
    while (stream->position < position)
        SLUICE_TRY(
            byte_stream_read(stream, skipped, least(SKIP_BYTES, position - stream->position)));
    return SLUICE_OK;
}

sluice_status byte_stream_verify(byte_stream *stream) {
    char skipped[SKIP_BYTES];
    for (int64_t got = 1; !inflater_is_over(stream->inflater);) {
        if (got == 0)
            return fail_as_truncated(stream);
        SLUICE_TRY(inflater_run(stream->inflater, TO_THE_END, skipped, SKIP_BYTES, &got));
    }
    return SLUICE_OK;
}
