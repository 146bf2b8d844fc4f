/* An output's life, the room on its disk, and its file in HDF5. */
#include "output.h"

#include "attributes.h"
#include "new_file.h"
#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sizes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1, METADATA_ROOM = 256 << 10 };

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

/* What an earlier reservation holds beyond `end`. */
static int64_t spare_bytes_of(int descriptor, int64_t end) {
    struct stat status;
    return fstat(descriptor, &status) == 0 ? most(status.st_blocks * S_BLKSIZE - end, 0) : 0;
}

static sluice_status check_room_after(const sluice_output *output, int descriptor, int64_t end,
                                      int64_t bytes) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && (rlim_t)(end + bytes) > limit.rlim_cur)
        return fail_for_room(output, bytes, EFBIG);
    int64_t free_bytes = free_bytes_of(descriptor);
    bool is_full = free_bytes >= 0 && bytes > free_bytes + spare_bytes_of(descriptor, end);
    return is_full ? fail_for_room(output, bytes, ENOSPC) : SLUICE_OK;
}

/* What can be known is asked first: a doomed fallocate() fills the disk for a while, and one past
 * the limit on file sizes raises SIGXFSZ. */
sluice_status output_take_room(const sluice_output *output, int descriptor, int64_t end,
                               int64_t bytes) {
    SLUICE_TRY(check_room_after(output, descriptor, end, bytes));
    int result;
    do
        result = fallocate(descriptor, 0, end, bytes);
    while (result != 0 && errno == EINTR);
    if (result != 0 && errno == EOPNOTSUPP)
        result = ftruncate(descriptor, end + bytes);
    return result == 0 ? SLUICE_OK : fail_for_room(output, bytes, errno);
}

/* HDF5 survives it badly if its own writes fail. */
static int64_t with_metadata(int64_t bytes) {
    return least(most(bytes, 0), INT64_MAX / 2) + METADATA_ROOM;
}

sluice_status sluice_output_check_room(const sluice_output *output, int64_t bytes) {
    if (!output_is_edited_here(output))
        return SLUICE_OK;
    return check_room_after(output, sluice_new_file_descriptor(output->file), output->end,
                            with_metadata(bytes));
}

sluice_status sluice_output_reserve(const sluice_output *output, int64_t bytes) {
    if (!output_is_edited_here(output))
        return SLUICE_OK;
    return output_take_room(output, sluice_new_file_descriptor(output->file), output->end,
                            with_metadata(bytes));
}

/* Only what fills a page starts on one, so that small results make small files. Among ranks
 * everything does, so that no record of HDF5's lies near enough to reach another's elements. */
static hid_t aligned_file_access(const sluice_output *output) {
    hid_t access = hdf5_file_access();
    H5Pset_alignment(access, output_is_shared(output) ? 1 : ALIGNMENT, ALIGNMENT);
    H5Pset_small_data_block_size(access, 0);
    return access;
}

sluice_status output_fail_in_hdf5(sluice_output *output) {
    output->failed = true;
    return sluice_fail(SLUICE_ERROR_IO, "cannot write %s (HDF5: %s)", output->path, hdf5_cause());
}

sluice_status output_fail_to_write(sluice_output *output) {
    output->failed = true;
    return sluice_fail(SLUICE_ERROR_IO, "cannot write %s: %s", output->path, strerror(errno));
}

static bool find_end(sluice_output *output) {
    haddr_t end = 0;
    bool found = H5Fget_eoa(output->hdf5, &end) >= 0;
    output->end = found ? (int64_t)end : output->end;
    return found;
}

/* Also gives back the room that is left over. Fails unless all of the file got out. */
static sluice_status close_in_hdf5(sluice_output *output) {
    if (output->hdf5 < 0)
        return SLUICE_OK;
    bool flushed = H5Fflush(output->hdf5, H5F_SCOPE_LOCAL) >= 0 && find_end(output);
    bool closed = hdf5_close_written(output->hdf5);
    output->hdf5 = H5I_INVALID_HID;
    if (!flushed || !closed)
        return output_fail_in_hdf5(output);
    bool cut = ftruncate(sluice_new_file_descriptor(output->file), output->end) == 0;
    return cut ? SLUICE_OK : output_fail_to_write(output);
}

static sluice_status edit_in_hdf5(sluice_output *output, output_editor *edit, void *data) {
    if (output->hdf5 < 0) {
        SCOPED_ID access = aligned_file_access(output);
        output->hdf5 = H5Fopen(sluice_output_temporary(output), H5F_ACC_RDWR, access);
    }
    if (output->hdf5 < 0)
        return output_fail_in_hdf5(output);
    sluice_status status = edit(output, output->hdf5, data);
    if (output->has_short_array)
        SLUICE_TRY(close_in_hdf5(output));
    else if (!find_end(output))
        return output_fail_in_hdf5(output);
    return hdf5_system_error() ? output_fail_in_hdf5(output) : status;
}

sluice_status output_edit(sluice_output *output, int64_t bytes, output_editor *edit, void *data) {
    if (!output_is_edited_here(output))
        return SLUICE_OK;
    SLUICE_TRY(sluice_output_reserve(output, bytes));
    pthread_mutex_lock(&output->writing);
    hdf5_lock();
    sluice_status status = edit_in_hdf5(output, edit, data);
    hdf5_unlock();
    pthread_mutex_unlock(&output->writing);
    return status;
}

static sluice_status write_root(sluice_output *output, hid_t file, void *data) {
    const sluice_output_options *options = data;
    int32_t version = FORMAT_VERSION;
    bool written =
        attribute_write_text(file, "sluice_version", sluice_version()) &&
        attribute_write(file, "format_version", H5T_NATIVE_INT32, SCALAR, &version) &&
        attribute_write_text(file, "command", options->command) &&
        attribute_write(file, "seed", H5T_NATIVE_UINT64, SCALAR, &options->seed) &&
        (output->order == SLUICE_ORDER_C || attribute_write_text(file, "order", "fortran"));
    return written ? SLUICE_OK : output_fail_in_hdf5(output);
}

static sluice_status create_in_hdf5(sluice_output *output) {
    SCOPED_ID access = aligned_file_access(output);
    output->hdf5 = H5Fcreate(sluice_output_temporary(output), H5F_ACC_TRUNC, H5P_DEFAULT, access);
    return output->hdf5 >= 0 ? SLUICE_OK : output_fail_in_hdf5(output);
}

static sluice_status start_file(sluice_output *output, sluice_output_options options) {
    options.command = options.command ? options.command : "";
    SLUICE_TRY(sluice_new_file_create(output->path, options.force, &output->file));
    SLUICE_TRY(sluice_output_reserve(output, 0));
    hdf5_lock();
    sluice_status status = create_in_hdf5(output);
    hdf5_unlock();
    SLUICE_TRY(status);
    return output_edit(output, (int64_t)strlen(options.command), write_root, &options);
}

sluice_status sluice_output_create(const char *path, const sluice_output_options *options,
                                   sluice_output **output) {
    static const sluice_output_options defaults;
    options = options ? options : &defaults;
    *output = NULL;
    sluice_output *created = malloc(sizeof *created);
    if (!created)
        return sluice_ranks_agree(options->ranks, out_of_memory());
    *created = (sluice_output){.path = strdup(path),
                               .order = options->order,
                               .ranks = options->ranks,
                               .hdf5 = H5I_INVALID_HID,
                               .holders = 1,
                               .writing = PTHREAD_MUTEX_INITIALIZER};
    sluice_status status = created->path ? SLUICE_OK : out_of_memory();
    if (status == SLUICE_OK && output_is_edited_here(created))
        status = start_file(created, *options);
    if (output_is_shared(created))
        status = output_share(created, status);
    if (status == SLUICE_OK)
        *output = created;
    else
        sluice_output_abandon(created);
    return status;
}

const char *sluice_output_temporary(const sluice_output *output) {
    return sluice_new_file_temporary(output->file);
}

static sluice_status complete_file(sluice_output *output) {
    hdf5_lock();
    sluice_status status = close_in_hdf5(output);
    hdf5_unlock();
    SLUICE_TRY(status);
    sluice_new_file *file = output->file;
    output->file = NULL;
    return sluice_new_file_commit(file);
}

static sluice_status complete_own_part(sluice_output *output) {
    if (output->holders > 1)
        return sluice_fail(SLUICE_ERROR_INPUT, "%s still has an array or a writer; end that first",
                           output->path);
    if (output->failed)
        return sluice_fail(SLUICE_ERROR_IO, "%s is not kept, because a write to it has failed",
                           output->path);
    /* Rank 0's own sync reaches no other node's cache. */
    if (!output_is_edited_here(output) && fsync(sluice_new_file_descriptor(output->file)) != 0)
        return output_fail_to_write(output);
    return SLUICE_OK;
}

sluice_status sluice_output_commit(sluice_output *output) {
    sluice_status status = sluice_ranks_agree(output->ranks, complete_own_part(output));
    if (status == SLUICE_OK)
        status = sluice_ranks_agree(
            output->ranks, output_is_edited_here(output) ? complete_file(output) : SLUICE_OK);
    if (status == SLUICE_OK) {
        new_file_leave(output->file);
        output->file = NULL;
    }
    sluice_output_abandon(output);
    return status;
}

void sluice_output_abandon(sluice_output *output) {
    if (!output)
        return;
    hdf5_lock();
    if (output->hdf5 >= 0)
        hdf5_close_written(output->hdf5);
    hdf5_unlock();
    sluice_new_file_abandon(output->file);
    output_release(output);
}
