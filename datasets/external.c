/* Data in other files: the ways to them, and which they are. HDF5 reads a missing virtual source,
 * or the part that an external file lacks, as zeros and reports success, so both are looked for
 * beforehand. */
#include "boxes.h"
#include "input_file.h"
#include "inspect.h"
#include "lzf.h"
#include "text.h"

#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

static void report_file(inspection *found, const char *name) {
    file_watcher *watcher = found->watcher;
    if (watcher && watcher->status == SLUICE_OK && strcmp(name, found->info.file) != 0)
        watcher->status = watcher->visit(name, watcher->data);
}

void report_file_of(inspection *found, hid_t object) {
    char name[PATH_MAX] = "";
    if (found->watcher && H5Fget_name(object, name, sizeof name) > 0)
        report_file(found, name);
}

/* HDF5 has yet to search for `file`. Each file of a chain of links is reported once it is found: as
 * the parent of the next link, or as the holder of the object. */
static herr_t guard_link(const char *parent_file, const char *parent_group, const char *file,
                         const char *path, unsigned *flags, hid_t access, void *data) {
    (void)parent_group, (void)flags;
    link_guard *guard = data;
    report_file(guard->found, parent_file);
    guard->target[0] = '\0';
    APPEND(guard->target, "%s:%s", file, path);
    return guard->found->info.options.follow_external ? H5Pset_file_locking(access, false, true)
                                                      : -1;
}

hid_t guarded_link_access(link_guard *guard) {
    hid_t access = H5Pcreate(H5P_LINK_ACCESS);
    H5Pset_elink_cb(access, guard_link, guard);
    return access;
}

/* -1 unless it is a regular file. */
static int64_t file_bytes(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : -1;
}

/* In HDF5's order: an absolute name as it is, then beside the virtual dataset's file, then in the
 * working directory. */
static hid_t open_source_file(hid_t dataset, const char *name) {
    if (strcmp(name, ".") == 0)
        return H5Iget_file_id(dataset);
    const char *relative = name[0] == '/' ? strrchr(name, '/') + 1 : name;
    char home[PATH_MAX] = "", beside[2 * PATH_MAX] = "";
    H5Fget_name(dataset, home, sizeof home);
    APPEND(beside, "%s/%s", dirname(home), relative);
    const char *places[] = {name[0] == '/' ? name : "", beside, relative};
    SCOPED_ID access = hdf5_file_access();
    for (size_t i = 0; i < sizeof places / sizeof places[0]; i++)
        if (file_bytes(places[i]) >= 0)
            return H5Fopen(places[i], H5F_ACC_RDONLY, access);
    return H5I_INVALID_HID;
}

static void inspect_source(inspection *found, const char *name, const char *path) {
    if (strchr(name, '%') || strchr(path, '%')) {
        REFUSE(found,
               "is a virtual dataset over the pattern %s:%s, which cannot be checked for "
               "gaps; copy it into a plain dataset",
               name, path);
        return;
    }
    SCOPED_ID file = open_source_file(found->object, name);
    link_guard guard = {.found = found};
    SCOPED_ID access = guarded_link_access(&guard);
    SCOPED_ID source = H5Oopen(file, path, access);
    if (H5Iget_type(source) != H5I_DATASET) {
        REFUSE(found,
               "is a virtual dataset whose source %s:%s is missing or unreadable; put it "
               "beside this file",
               name, path);
        return;
    }
    report_file_of(found, source);
    SCOPED_ID creation = H5Dget_create_plist(source);
    if (H5Pget_layout(creation) == H5D_VIRTUAL || H5Pget_external_count(creation) > 0)
        REFUSE(found,
               "is a virtual dataset whose source %s:%s is in other files again; copy it "
               "into a plain dataset",
               name, path);
}

void inspect_virtual_sources(inspection *found, hid_t creation) {
    lzf_register_with_hdf5(); /* for the sources, whose filters are not inspected */
    size_t count = 0;
    H5Pget_virtual_count(creation, &count);
    for (size_t i = 0; i < count && !found->info.problem[0]; i++) {
        char name[PATH_MAX] = "", path[PATH_MAX] = "";
        H5Pget_virtual_filename(creation, i, name, sizeof name - 1);
        H5Pget_virtual_dsetname(creation, i, path, sizeof path - 1);
        inspect_source(found, name, path);
    }
}

void inspect_external_storage(inspection *found, hid_t creation) {
    int64_t left = shape_elements(found->info.rank, found->info.shape) * found->format.size;
    int count = H5Pget_external_count(creation);
    for (int i = 0; i < count && left > 0; i++) {
        char name[PATH_MAX] = "";
        off_t offset = 0;
        hsize_t size = 0;
        H5Pget_external(creation, i, sizeof name - 1, name, &offset, &size);
        report_file(found, name);
        int64_t used = size < (hsize_t)left ? (int64_t)size : left;
        if (file_bytes(name) - used < offset)
            REFUSE(found,
                   "keeps %" PRId64 " bytes in %s, which is missing or too short; a "
                   "relative name is looked for in the working directory",
                   used, name);
        left -= used;
    }
}

static sluice_status visit_other_files(const sluice_dataset_info *info, file_watcher *watcher) {
    SCOPED_ID file = H5I_INVALID_HID;
    SLUICE_TRY(input_file_open(info->file, &file));
    inspection found;
    inspect_watched(file, info, watcher, &found);
    hdf5_release(&found.object);
    SLUICE_TRY(watcher->status);
    return found.info.problem[0] ? fail_with_problem(&found.info) : SLUICE_OK;
}

sluice_status sluice_dataset_visit_files(const sluice_dataset_info *info,
                                         sluice_file_visitor *visit, void *data) {
    SLUICE_TRY(visit(info->file, data));
    if (!info->options.follow_external)
        return SLUICE_OK;
    hdf5_lock();
    sluice_status status = visit_other_files(info, &(file_watcher){visit, data, SLUICE_OK});
    return hdf5_unlock_reader(status, info->file);
}
