/* An output's life, the room on its disk, and HDF5's short visits to it. */
#include "output.h"

#include "attributes.h"
#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sizes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1, ALIGNMENT = 4096, METADATA_ROOM = 256 << 10 };

void output_release(sluice_output *output) {
    if (atomic_fetch_sub(&output->holders, 1) == 1) {
        free(output->path);
        free(output);
    }
}

/* -1 if that is not known. */
static int64_t free_bytes_of(int descriptor) {
    struct statvfs disk;
    bool known = fstatvfs(descriptor, &disk) == 0 && disk.f_blocks > 0;
    return known ? (int64_t)(disk.f_bavail * disk.f_frsize) : -1;
}

static sluice_status fail_for_room(const sluice_output *output, int64_t bytes, int error) {
    int64_t free_bytes = free_bytes_of(sluice_new_file_descriptor(output->file));
    char available[64] = "";
    if (error == ENOSPC && free_bytes >= 0)
        APPEND(available, ", with %.1f MiB free", (double)free_bytes / 0x1p20);
    return sluice_fail(SLUICE_ERROR_IO,
                       "%s needs %.1f MiB (%" PRId64 " bytes): %s%s; %s, or write it elsewhere",
                       output->path, (double)bytes / 0x1p20, bytes, strerror(error), available,
                       error == EFBIG ? "raise ulimit -f" : "free some space");
}

sluice_status sluice_output_check_room(const sluice_output *output, int64_t bytes) {
    int descriptor = sluice_new_file_descriptor(output->file);
    int64_t free_bytes = free_bytes_of(descriptor);
    bytes = least(most(bytes, 0), INT64_MAX / 2) + METADATA_ROOM;
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 &&
        (rlim_t)(lseek(descriptor, 0, SEEK_END) + bytes) > limit.rlim_cur)
        return fail_for_room(output, bytes, EFBIG);
    return free_bytes >= 0 && bytes > free_bytes ? fail_for_room(output, bytes, ENOSPC) : SLUICE_OK;
}

/* Makes room for `bytes` and for HDF5's own writes, which it survives badly if they fail. HDF5
 * cuts off what is left over when it closes the file. What can be known is asked first: a doomed
 * fallocate() fills the disk for a while, and one past the limit on file sizes raises SIGXFSZ. */
static sluice_status reserve(const sluice_output *output, int64_t bytes) {
    SLUICE_TRY(sluice_output_check_room(output, bytes));
    int descriptor = sluice_new_file_descriptor(output->file);
    int64_t end = lseek(descriptor, 0, SEEK_END);
    bytes += METADATA_ROOM;
    while (fallocate(descriptor, 0, end, bytes) != 0)
        if (errno != EINTR)
            return errno == EOPNOTSUPP ? SLUICE_OK : fail_for_room(output, bytes, errno);
    return SLUICE_OK;
}

/* Only what fills a page starts on one, so that small results make small files. */
static hid_t aligned_file_access(void) {
    hid_t access = hdf5_file_access();
    H5Pset_alignment(access, ALIGNMENT, ALIGNMENT);
    H5Pset_small_data_block_size(access, 0);
    return access;
}

sluice_status output_fail_in_hdf5(sluice_output *output) {
    output->failed = true;
    return sluice_fail(SLUICE_ERROR_IO, "cannot write %s (HDF5: %s)", output->path, hdf5_cause());
}

static sluice_status edit_open_file(sluice_output *output, output_editor *edit, void *data) {
    SCOPED_ID access = aligned_file_access();
    hid_t file = H5Fopen(sluice_output_temporary(output), H5F_ACC_RDWR, access);
    if (file < 0)
        return output_fail_in_hdf5(output);
    sluice_status status = edit(output, file, data);
    return hdf5_close_written(file) ? status : output_fail_in_hdf5(output);
}

/* No elements are written meanwhile: HDF5 may read those that lie between its own records, and
 * write them back. */
sluice_status output_edit(sluice_output *output, int64_t bytes, output_editor *edit, void *data) {
    SLUICE_TRY(reserve(output, bytes));
    pthread_mutex_lock(&output->writing);
    hdf5_lock();
    sluice_status status = edit_open_file(output, edit, data);
    hdf5_unlock();
    pthread_mutex_unlock(&output->writing);
    return status;
}

static sluice_status write_root(sluice_output *output, const char *command, uint64_t seed) {
    SCOPED_ID access = aligned_file_access();
    hid_t file = H5Fcreate(sluice_output_temporary(output), H5F_ACC_TRUNC, H5P_DEFAULT, access);
    if (file < 0)
        return output_fail_in_hdf5(output);
    int32_t version = FORMAT_VERSION;
    bool written =
        attribute_write_text(file, "sluice_version", sluice_version()) &&
        attribute_write(file, "format_version", H5T_NATIVE_INT32, SCALAR, &version) &&
        attribute_write_text(file, "command", command) &&
        attribute_write(file, "seed", H5T_NATIVE_UINT64, SCALAR, &seed) &&
        (output->order == SLUICE_ORDER_C || attribute_write_text(file, "order", "fortran"));
    return hdf5_close_written(file) && written ? SLUICE_OK : output_fail_in_hdf5(output);
}

static sluice_status start_file(sluice_output *output, const sluice_output_options *options) {
    const char *command = options->command ? options->command : "";
    SLUICE_TRY(sluice_new_file_create(output->path, options->force, &output->file));
    SLUICE_TRY(reserve(output, (int64_t)strlen(command)));
    hdf5_lock();
    sluice_status status = write_root(output, command, options->seed);
    hdf5_unlock();
    return status;
}

sluice_status sluice_output_create(const char *path, const sluice_output_options *options,
                                   sluice_output **output) {
    static const sluice_output_options defaults;
    options = options ? options : &defaults;
    *output = NULL;
    sluice_output *created = malloc(sizeof *created);
    if (!created)
        return out_of_memory();
    *created = (sluice_output){.path = strdup(path),
                               .order = options->order,
                               .holders = 1,
                               .writing = PTHREAD_MUTEX_INITIALIZER};
    sluice_status status = created->path ? start_file(created, options) : out_of_memory();
    if (status == SLUICE_OK)
        *output = created;
    else
        sluice_output_abandon(created);
    return status;
}

const char *sluice_output_temporary(const sluice_output *output) {
    return sluice_new_file_temporary(output->file);
}

sluice_status sluice_output_commit(sluice_output *output) {
    sluice_status status;
    if (output->holders > 1) {
        status = sluice_fail(SLUICE_ERROR_INPUT,
                             "%s still has an array or a writer; end that first", output->path);
    } else if (output->failed) {
        status = sluice_fail(SLUICE_ERROR_IO, "%s is not kept, because a write to it has failed",
                             output->path);
    } else {
        status = sluice_new_file_commit(output->file);
        output->file = NULL;
    }
    sluice_output_abandon(output);
    return status;
}

void sluice_output_abandon(sluice_output *output) {
    if (!output)
        return;
    sluice_new_file_abandon(output->file);
    output_release(output);
}
