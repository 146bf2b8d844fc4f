#include "byte_stream.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <isa-l/igzip_lib.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { INPUT_BYTES = 256 << 10, SKIP_BYTES = 16 << 10, BEST_DEFLATE_RATIO = 1032 };

struct inflater {
    struct inflate_state state;
    uint8_t input[INPUT_BYTES];
};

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
    *stream = (byte_stream){name, open(name, O_RDONLY | O_CLOEXEC | O_NONBLOCK), 0, 0, NULL};
    struct stat status;
    if (stream->descriptor < 0 || fstat(stream->descriptor, &status) != 0)
        return sluice_fail(SLUICE_ERROR_INPUT, "cannot open %s: %s", name, strerror(errno));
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
    isal_inflate_init(&stream->inflater->state);
    stream->inflater->state.crc_flag = ISAL_GZIP;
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

static bool member_is_over(const byte_stream *stream) {
    return stream->inflater->state.block_state == ISAL_BLOCK_FINISH;
}

/* Inflates until the buffer is full or the member or the file ends. */
static sluice_status inflate_member(byte_stream *stream, void *buffer, int64_t bytes,
                                    int64_t *got) {
    struct inflate_state *state = &stream->inflater->state;
    state->next_out = buffer;
    state->avail_out = (uint32_t)least(bytes, GIB);
    bool exhausted = false;
    do {
        if (state->avail_in == 0) {
            ssize_t count = read(stream->descriptor, stream->inflater->input, INPUT_BYTES);
            if (count < 0)
                return fail_to_read(stream);
            state->next_in = stream->inflater->input;
            state->avail_in = (uint32_t)count;
            exhausted = count == 0;
        }
        int result = isal_inflate(state);
        if (result < 0)
            return sluice_fail(SLUICE_ERROR_INPUT, "%s is corrupt: %s; copy or write it again",
                               stream->name,
                               result == ISAL_INCORRECT_CHECKSUM ? "its gzip checksum is wrong"
                                                                 : "its gzip data do not inflate");
    } while (state->avail_out > 0 && !member_is_over(stream) && !exhausted);
    *got = state->next_out - (uint8_t *)buffer;
    return SLUICE_OK;
}

/* gzip files may be joined, and some programs write a member for each block. */
static sluice_status inflate_members(byte_stream *stream, void *buffer, int64_t bytes,
                                     int64_t *got) {
    struct inflate_state *state = &stream->inflater->state;
    do {
        if (member_is_over(stream)) {
            isal_inflate_reset(state);
            state->crc_flag = ISAL_GZIP;
        }
        SLUICE_TRY(inflate_member(stream, buffer, bytes, got));
    } while (*got == 0 && member_is_over(stream));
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
    for (int64_t got = 1; !member_is_over(stream);) {
        if (got == 0)
            return fail_as_truncated(stream);
        SLUICE_TRY(inflate_member(stream, skipped, SKIP_BYTES, &got));
    }
    return SLUICE_OK;
}
