/* Fails calls on the files under FAULT_FOLDER, whichever library makes them. */
#include "injector.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum { MAX_DESCRIPTORS = 128 };

static bool is_in_folder(int descriptor) {
    char link[32], name[PATH_MAX] = "";
    const char *folder = setting("FAULT_FOLDER");
    int error = errno;
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    bool inside =
        readlink(link, name, sizeof name - 1) > 0 && strncmp(name, folder, strlen(folder)) == 0;
    errno = error;
    return inside;
}

void log_open_files(void) {
    for (int descriptor = 0; descriptor < MAX_DESCRIPTORS; descriptor++)
        if (is_in_folder(descriptor))
            log_line("left descriptor\n");
}

static bool fails(int descriptor, const char *call) {
    return is_in_folder(descriptor) && strikes(path_here(), call, EIO);
}

#define FAILING(type, function, call, parameters, ...)                                             \
    INTERPOSED type function parameters {                                                          \
        return fails(file, call) ? -1 : REAL(function)(file, ##__VA_ARGS__);                       \
    }

FAILING(ssize_t, read, "read", (int file, void *to, size_t bytes), to, bytes)
FAILING(ssize_t, pread, "read", (int file, void *to, size_t bytes, off_t at), to, bytes, at)
FAILING(ssize_t, pread64, "read", (int file, void *to, size_t bytes, off_t at), to, bytes, at)
FAILING(ssize_t, preadv, "read", (int file, const struct iovec *to, int n, off_t at), to, n, at)
FAILING(ssize_t, write, "write", (int file, const void *from, size_t bytes), from, bytes)
FAILING(ssize_t, pwrite, "write", (int file, const void *from, size_t n, off_t at), from, n, at)
FAILING(ssize_t, pwrite64, "write", (int file, const void *from, size_t n, off_t at), from, n, at)
FAILING(ssize_t, pwritev, "write", (int file, const struct iovec *of, int n, off_t at), of, n, at)
FAILING(int, ftruncate, "resize", (int file, off_t bytes), bytes)
FAILING(int, ftruncate64, "resize", (int file, off_t bytes), bytes)
FAILING(int, fallocate, "resize", (int file, int mode, off_t at, off_t bytes), mode, at, bytes)
FAILING(int, fsync, "sync", (int file))

/* As in Linux, the descriptor is gone even so. */
INTERPOSED int close(int file) {
    bool inside = is_in_folder(file);
    int result = REAL(close)(file);
    return inside && strikes(path_here(), "close", EIO) ? -1 : result;
}

INTERPOSED int rename(const char *from, const char *to) {
    return strikes(path_here(), "rename", EIO) ? -1 : REAL(rename)(from, to);
}

INTERPOSED int renameat2(int from_folder, const char *from, int to_folder, const char *to,
                         unsigned flags) {
    return strikes(path_here(), "rename", EIO)
               ? -1
               : REAL(renameat2)(from_folder, from, to_folder, to, flags);
}

/* The C library's streams call the kernel directly, so these stand in for them. */
static ssize_t read_stream(void *real, char *to, size_t bytes) {
    return read(fileno(real), to, bytes);
}

static ssize_t write_stream(void *real, const char *from, size_t bytes) {
    ssize_t written = write(fileno(real), from, bytes);
    return written < 0 ? 0 : written;
}

static int seek_stream(void *real, off64_t *at, int whence) {
    *at = lseek(fileno(real), *at, whence);
    return *at < 0 ? -1 : 0;
}

static int close_stream(void *real) {
    int result = fclose(real);
    return strikes(path_here(), "close", EIO) ? EOF : result;
}

static FILE *failing_stream(FILE *real, const char *mode) {
    if (!real || !is_in_folder(fileno(real)))
        return real;
    const cookie_io_functions_t calls = {read_stream, write_stream, seek_stream, close_stream};
    pause_faults(true);
    FILE *stream = fopencookie(real, mode, calls);
    pause_faults(false);
    stream->_fileno = fileno(real); /* so that fileno() answers */
    return stream;
}

INTERPOSED FILE *fopen(const char *path, const char *mode) {
    return failing_stream(REAL(fopen)(path, mode), mode);
}

INTERPOSED FILE *fdopen(int file, const char *mode) {
    return failing_stream(REAL(fdopen)(file, mode), mode);
}
