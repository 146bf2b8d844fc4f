#include "file_stream.h"

#include <errno.h>
#include <fcntl.h>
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

sluice_status file_stream_check(file_stream *to) {
    if (!to->error && ferror(to->stream))
        to->error = errno ? errno : EIO;
    return to->error ? fail_to_write(to->path, to->error) : SLUICE_OK;
}

sluice_status file_stream_close(file_stream *to) {
    fflush(to->stream);
    sluice_status status = file_stream_check(to);
    if (fclose(to->stream) != 0 && status == SLUICE_OK)
        status = fail_to_write(to->path, errno);
    free(to->path);
    return status;
}
