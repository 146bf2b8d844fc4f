/* HDF5 only lays an output out, and has closed it again before the elements are written. */
#include "attributes.h"
#include "boxes.h"
#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <sluice/datasets.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1, ALIGNMENT = 4096, METADATA_ROOM = 256 << 10 };

/* Shorter rows are left in the page cache, to go out together with their neighbours. */
enum { MIN_WRITE_BEHIND_BYTES = 16 << 10 };

struct sluice_output {
    sluice_new_file *file;
    char *path;
    sluice_order order;
    atomic_int holders; /* the caller, and each array */
    atomic_bool failed;
    pthread_mutex_t writing; /* the kernel takes a file's writers in turn too, but they spin */
};

typedef struct {
    sluice_output *output;
    sluice_flat_file flat; /* with a descriptor of its own, should it outlive the output */
} output_dataset;

static void release_output(sluice_output *output) {
    if (atomic_fetch_sub(&output->holders, 1) == 1) {
        free(output->path);
        free(output);
    }
}

/* 0 or an errno. What can be known is asked first: a doomed fallocate() fills the disk for a
 * while, and one past the limit on file sizes raises SIGXFSZ. */
static int allocate(int descriptor, int64_t end, int64_t bytes, int64_t free_bytes) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && (rlim_t)(end + bytes) > limit.rlim_cur)
        return EFBIG;
    if (free_bytes >= 0 && bytes > free_bytes)
        return ENOSPC;
    while (fallocate(descriptor, 0, end, bytes) != 0)
        if (errno != EINTR)
            return errno == EOPNOTSUPP ? 0 : errno;
    return 0;
}

/* Makes room for `bytes` and for HDF5's own writes, which it survives badly if they fail. HDF5
 * cuts off what is left over when it closes the file. */
static sluice_status reserve(const sluice_output *output, int64_t bytes) {
    int descriptor = sluice_new_file_descriptor(output->file);
    struct statvfs disk;
    bool known = fstatvfs(descriptor, &disk) == 0 && disk.f_blocks > 0;
    int64_t free_bytes = known ? (int64_t)(disk.f_bavail * disk.f_frsize) : -1;
    bytes += METADATA_ROOM;
    int error = allocate(descriptor, lseek(descriptor, 0, SEEK_END), bytes, free_bytes);
    if (!error)
        return SLUICE_OK;
    char available[64] = "";
    if (error == ENOSPC && known)
        APPEND(available, ", with %.1f MiB free", (double)free_bytes / 0x1p20);
    return sluice_fail(SLUICE_ERROR_IO,
                       "%s needs %.1f MiB (%" PRId64 " bytes): %s%s; %s, or write it elsewhere",
                       output->path, (double)bytes / 0x1p20, bytes, strerror(error), available,
                       error == EFBIG ? "raise ulimit -f" : "free some space");
}

static hid_t aligned_file_access(void) {
    hid_t access = hdf5_file_access();
    H5Pset_alignment(access, 1, ALIGNMENT);
    H5Pset_small_data_block_size(access, 0);
    return access;
}

static sluice_status fail_in_hdf5(sluice_output *output) {
    output->failed = true;
    return sluice_fail(SLUICE_ERROR_IO, "cannot write %s (HDF5: %s)", output->path, hdf5_cause());
}

static sluice_status write_root(sluice_output *output, const char *command, uint64_t seed) {
    SCOPED_ID access = aligned_file_access();
    hid_t file = H5Fcreate(sluice_output_temporary(output), H5F_ACC_TRUNC, H5P_DEFAULT, access);
    if (file < 0)
        return fail_in_hdf5(output);
    int32_t version = FORMAT_VERSION;
    bool written = attribute_write_text(file, "sluice_version", sluice_version()) &&
                   attribute_write_scalar(file, "format_version", H5T_NATIVE_INT32, &version) &&
                   attribute_write_text(file, "command", command) &&
                   attribute_write_scalar(file, "seed", H5T_NATIVE_UINT64, &seed);
    return hdf5_close_written(file) && written ? SLUICE_OK : fail_in_hdf5(output);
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

static sluice_status create_dataset(const sluice_output *output, hid_t file, const char *name,
                                    sluice_flat_file *flat) {
    hsize_t shape[SLUICE_MAX_RANK];
    for (int d = 0; d < flat->extent.rank; d++)
        shape[d] = flat->extent.shape[d];
    SCOPED_ID space = H5Screate_simple(flat->extent.rank, shape, NULL);
    SCOPED_ID type = hdf5_type_of(flat->extent.type);
    SCOPED_ID links = H5Pcreate(H5P_LINK_CREATE);
    SCOPED_ID creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_create_intermediate_group(links, 1);
    H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY);
    H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER);
    H5Pset_obj_track_times(creation, false); /* so that equal results are equal files */
    SCOPED_ID dataset = H5Dcreate2(file, name, type, space, links, creation, H5P_DEFAULT);
    if (dataset < 0)
        return sluice_fail(SLUICE_ERROR_INPUT, "cannot add the dataset \"%s\" to %s (HDF5: %s)",
                           name, output->path, hdf5_cause());
    flat->offset = H5Dget_storage_size(dataset) ? (int64_t)H5Dget_offset(dataset) : 0;
    return SLUICE_OK;
}

static sluice_status lay_out(sluice_output *output, const char *name, sluice_flat_file *flat) {
    SCOPED_ID access = aligned_file_access();
    hid_t file = H5Fopen(sluice_output_temporary(output), H5F_ACC_RDWR, access);
    if (file < 0)
        return fail_in_hdf5(output);
    sluice_status status = create_dataset(output, file, name, flat);
    return hdf5_close_written(file) ? status : fail_in_hdf5(output);
}

/* Starts a box on its way to the disk, so that little is left for the commit's fsync. */
static void write_behind(const sluice_flat_file *flat, const sluice_box *box) {
    int rank = flat->extent.rank;
    int64_t size = sluice_type_size(flat->extent.type), run = size;
    int64_t strides[SLUICE_MAX_RANK], last[SLUICE_MAX_RANK];
    dense_strides(rank, flat->extent.shape, strides);
    for (int d = rank - 1; d >= 0; d--) {
        last[d] = box->hi[d] - 1;
        if (run == strides[d] * size)
            run *= box->hi[d] - box->lo[d];
    }
    if (run >= MIN_WRITE_BEHIND_BYTES)
        sync_file_range(flat->descriptor,
                        flat->offset + index_offset(rank, box->lo, zero_index, strides) * size,
                        (index_offset(rank, last, box->lo, strides) + 1) * size,
                        SYNC_FILE_RANGE_WRITE);
}

static sluice_status write_dataset(void *self, const sluice_store_request *request) {
    output_dataset *dataset = self;
    pthread_mutex_lock(&dataset->output->writing);
    sluice_status status = sluice_flat_file_write(&dataset->flat, request);
    pthread_mutex_unlock(&dataset->output->writing);
    if (status == SLUICE_OK)
        write_behind(&dataset->flat, &request->box);
    else
        dataset->output->failed = true;
    return status;
}

static sluice_status read_dataset(void *self, const sluice_store_request *request) {
    const output_dataset *dataset = self;
    return sluice_flat_file_read(&dataset->flat, request);
}

static void close_dataset(void *self) {
    output_dataset *dataset = self;
    close(dataset->flat.descriptor);
    release_output(dataset->output);
    free(dataset);
}

static sluice_status open_array(sluice_output *output, sluice_context *context,
                                const sluice_flat_file *flat, sluice_array **array) {
    output_dataset *dataset = malloc(sizeof *dataset);
    if (!dataset)
        return out_of_memory();
    *dataset = (output_dataset){output, *flat};
    dataset->flat.descriptor = fcntl(sluice_new_file_descriptor(output->file), F_DUPFD_CLOEXEC, 0);
    if (dataset->flat.descriptor < 0) {
        free(dataset);
        return sluice_fail(SLUICE_ERROR_IO, "cannot write %s: %s", output->path, strerror(errno));
    }
    output->holders++;
    sluice_store store = {
        .self = dataset, .read = read_dataset, .write = write_dataset, .close = close_dataset};
    shape_fit(flat->extent.rank, flat->extent.shape,
              SEEK_BYTES / sluice_type_size(flat->extent.type), store.granule);
    return array_over_store(context, &flat->extent, &store, output->order == SLUICE_ORDER_FORTRAN,
                            array);
}

sluice_status sluice_output_add(sluice_output *output, sluice_context *context, const char *dataset,
                                const sluice_extent *extent, sluice_array **array) {
    *array = NULL;
    bool has_rank = extent->rank >= 1 && extent->rank <= SLUICE_MAX_RANK;
    int64_t elements = has_rank ? shape_elements(extent->rank, extent->shape) : -1;
    if (elements < 0 || (unsigned)extent->type > SLUICE_I64)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s:%s needs a known type, 1 to %d axes and at most 2^47 elements",
                           output->path, dataset, SLUICE_MAX_RANK);
    sluice_flat_file flat = {.extent = *extent, .name = output->path};
    if (output->order == SLUICE_ORDER_FORTRAN)
        shape_reverse(extent->rank, flat.extent.shape);
    SLUICE_TRY(reserve(output, elements * sluice_type_size(extent->type)));
    hdf5_lock();
    sluice_status status = lay_out(output, dataset, &flat);
    hdf5_unlock();
    SLUICE_TRY(status);
    status = open_array(output, context, &flat, array);
    if (status != SLUICE_OK)
        output->failed = true; /* the file has a dataset that nothing can fill */
    return status;
}

const char *sluice_output_temporary(const sluice_output *output) {
    return sluice_new_file_temporary(output->file);
}

sluice_status sluice_output_commit(sluice_output *output) {
    sluice_status status;
    if (output->holders > 1) {
        status = sluice_fail(SLUICE_ERROR_INPUT, "%s still has an array; destroy that first",
                             output->path);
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
    release_output(output);
}
