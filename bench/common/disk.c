#include "disk.h"

#include "timing.h"

#include <errno.h>
#include <fcntl.h>
#include <sluice/monitor.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DISK_THREADS = 8, PIECE_BYTES = 8 << 20 };

static sluice_status file_failure(const char *action, const char *path, int error) {
    return sluice_fail(SLUICE_ERROR_IO, "cannot %s %s: %s", action, path, strerror(error));
}

sluice_status disk_evict(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return file_failure("open", path, errno);
    int error = fsync(file) != 0 ? errno : 0;
    if (!error || error == EINVAL || error == EROFS) /* a read-only mount has nothing to sync */
        error = posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
    close(file);
    return error ? file_failure("drop the cached pages of", path, error) : SLUICE_OK;
}

/* Through a buffer of one piece. Returns 0 or an errno. */
static int transfer_range(int file, bool writes, char *buffer, int64_t offset, int64_t end) {
    while (offset < end) {
        int64_t bytes = end - offset < PIECE_BYTES ? end - offset : PIECE_BYTES;
        ssize_t moved =
            writes ? pwrite(file, buffer, bytes, offset) : pread(file, buffer, bytes, offset);
        if (moved <= 0)
            return moved < 0 ? errno : EIO;
        if (writes) /* only a hint: the disk starts now instead of at the fsync */
            sync_file_range(file, offset, moved, SYNC_FILE_RANGE_WRITE);
        offset += moved;
    }
    return 0;
}

static int time_transfer(int file, bool writes, int64_t bytes, double *seconds) {
    int64_t pieces = (bytes + PIECE_BYTES - 1) / PIECE_BYTES;
    int64_t lanes = pieces < DISK_THREADS ? pieces : DISK_THREADS;
    uint64_t *buffers = malloc(lanes * PIECE_BYTES);
    if (!buffers)
        return ENOMEM;
    /* Touched before the clock starts, and nothing that a file system could compress. */
    for (int64_t i = 0; i < lanes * PIECE_BYTES / (int64_t)sizeof *buffers; i++)
        buffers[i] = (uint64_t)i * 0x9e3779b97f4a7c15U;
    int error = 0;
    double start = start_clock();
#pragma omp parallel for num_threads(DISK_THREADS) reduction(max : error)
    for (int64_t lane = 0; lane < lanes; lane++) {
        int64_t start_byte = pieces * lane / lanes * PIECE_BYTES;
        int64_t end_byte = lane + 1 < lanes ? pieces * (lane + 1) / lanes * PIECE_BYTES : bytes;
        int failed = transfer_range(file, writes, (char *)buffers + lane * PIECE_BYTES, start_byte,
                                    end_byte);
        error = failed > error ? failed : error;
    }
    if (writes && !error && fsync(file) != 0)
        error = errno;
    *seconds = sluice_seconds() - start;
    free(buffers);
    return error;
}

sluice_status disk_time_read(const char *path, int64_t bytes, double *seconds) {
    SLUICE_TRY(disk_evict(path));
    return disk_time_cached_read(path, bytes, seconds);
}

sluice_status disk_time_cached_read(const char *path, int64_t bytes, double *seconds) {
    struct stat facts;
    int file = stat(path, &facts) == 0 ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return file_failure("open", path, errno);
    int error = time_transfer(file, false, bytes < facts.st_size ? bytes : facts.st_size, seconds);
    close(file);
    return error ? file_failure("read", path, error) : SLUICE_OK;
}

sluice_status disk_time_write(const char *path, int64_t bytes, double *seconds) {
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0)
        return file_failure("create", path, errno);
    unlink(path);
    int error = time_transfer(file, true, bytes, seconds);
    close(file);
    return error ? file_failure("write", path, error) : SLUICE_OK;
}
