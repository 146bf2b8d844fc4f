#include "file_stream.h"

#include "new_file.h"
#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <meetings.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static sluice_status fail_to_write(const char *path, int error) {
    return sluice_fail(SLUICE_ERROR_IO, "cannot write %s: %s", path, strerror(error));
}

sluice_status file_stream_open(sluice_new_file *file, const char *path, file_stream *opened) {
    *opened = (file_stream){.path = strdup(path)};
    int descriptor =
        opened->path ? fcntl(sluice_new_file_descriptor(file), F_DUPFD_CLOEXEC, 0) : -1;
    opened->stream = descriptor >= 0 ? fdopen(descriptor, "w") : NULL;
    if (opened->stream)
        return SLUICE_OK;
    fail_to_write(path, errno);
    if (descriptor >= 0)
        close(descriptor);
    free(opened->path);
    return SLUICE_ERROR_IO;
}

static sluice_status open_at(sluice_new_file *file, const char *path, sluice_ranks *ranks,
                             int64_t start, file_stream *opened) {
    sluice_status own = lseek(sluice_new_file_descriptor(file), start, SEEK_SET) < 0
                            ? fail_to_write(path, errno)
                            : file_stream_open(file, path, opened);
    sluice_status status = sluice_ranks_agree(ranks, own);
    if (status != SLUICE_OK && own == SLUICE_OK)
        file_stream_close(opened);
    return status;
}

sluice_status file_stream_open_part(sluice_new_file *file, const char *path, sluice_ranks *ranks,
                                    int64_t bytes, file_stream *opened) {
    if (sluice_ranks_count(ranks) == 1)
        return file_stream_open(file, path, opened);
    int64_t start = 0;
    SLUICE_TRY(meet_and_sum_earlier(&(meetings){.ranks = ranks}, bytes, &start));
    bool is_first = sluice_ranks_index(ranks) == 0;
    sluice_new_file *shared = is_first ? file : NULL;
    sluice_status status = new_file_share(ranks, path, &shared);
    if (status == SLUICE_OK)
        status = open_at(shared, path, ranks, start, opened);
    if (!is_first)
        new_file_leave(shared);
    opened->is_part = true;
    opened->end = start + bytes;
    return status;
}

static ssize_t count_bytes(void *bytes, const char *data, size_t size) {
    (void)data;
    *(int64_t *)bytes += (int64_t)size;
    return (ssize_t)size;
}

sluice_status file_stream_open_counter(const char *path, int64_t *bytes, file_stream *opened) {
    *opened = (file_stream){.path = strdup(path)};
    if (opened->path)
        opened->stream = fopencookie(bytes, "w", (cookie_io_functions_t){.write = count_bytes});
    if (opened->stream)
        return SLUICE_OK;
    free(opened->path);
    return out_of_memory();
}

sluice_status file_stream_check(file_stream *to) {
    if (!to->error && ferror(to->stream))
        to->error = errno ? errno : EIO;
    return to->error ? fail_to_write(to->path, to->error) : SLUICE_OK;
}

/* Rank 0's commit syncs no other node's cache. */
static sluice_status complete_part(const file_stream *to) {
    int64_t excess = ftello(to->stream) - to->end;
    if (excess != 0)
        return sluice_fail(SLUICE_ERROR_IO,
                           "a rank's part of %s differs by %" PRId64
                           " bytes from what it announced",
                           to->path, excess);
    return fsync(fileno(to->stream)) == 0 ? SLUICE_OK : fail_to_write(to->path, errno);
}

sluice_status file_stream_close(file_stream *to) {
    fflush(to->stream);
    sluice_status status = file_stream_check(to);
    if (status == SLUICE_OK && to->is_part)
        status = complete_part(to);
    if (fclose(to->stream) != 0 && status == SLUICE_OK)
        status = fail_to_write(to->path, errno);
    free(to->path);
    return status;
}
