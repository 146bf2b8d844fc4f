/* What an object in a file is, and whether it can be read as an array. */
#ifndef DATASETS_INSPECT_H
#define DATASETS_INSPECT_H

#include "convert.h"
#include "hdf5_access.h"

#include <sluice/datasets.h>

/* Is told of the other files that an inspection is led to, until it fails. */
typedef struct {
    sluice_file_visitor *visit;
    void *data;
    sluice_status status;
} file_watcher;

typedef struct {
    sluice_dataset_info info; /* `file` and `path` are borrowed */
    hid_t object;             /* invalid if it could not be opened */
    bool missing;             /* nothing has that path */
    bool is_withheld;         /* it is in other files, which may not be opened */
    bool plain_group;         /* a group, and not a MATLAB variable */
    bool may_outdo_deflate;   /* one of its filters has no known best ratio */
    number_format format;
    const complex_names *members; /* if it is complex */
    packing packed;
    int64_t offset;        /* of contiguous data in the file that holds it, or -1 */
    file_watcher *watcher; /* or NULL */
} inspection;

/* What stands against reading it is left in info.problem. Release `object` afterwards. */
void inspect(hid_t file, const sluice_dataset_info *which, inspection *found);
void inspect_watched(hid_t file, const sluice_dataset_info *which, file_watcher *watcher,
                     inspection *found);

/* Keeps the first problem only. The text continues "FILE:/path ". */
#define REFUSE(found, ...)                                                                         \
    ((found)->info.problem[0] ? (void)0 : APPEND((found)->info.problem, __VA_ARGS__))

/* The same, for what is known to be no array of the numbers wanted. */
#define RULE_OUT(found, ...)                                                                       \
    ((found)->info.content = SLUICE_CONTENT_OTHER, REFUSE(found, __VA_ARGS__))

/* For what HDF5 cannot parse. It takes hdf5_cause(). */
#define DAMAGED_OR_TOO_NEW                                                                         \
    "is damaged, or too new for this HDF5 (%s); copy it again, save it without libver='latest', "  \
    "or build Sluice with a newer HDF5"

/* Fails with info->problem. */
sluice_status fail_with_problem(const sluice_dataset_info *info);

/* The steps of an inspection. Up to inspect_matlab(), info.shape is in stored order. */
void inspect_type(inspection *found);
void inspect_virtual_sources(inspection *found, hid_t creation);
void inspect_external_storage(inspection *found, hid_t creation);
void inspect_netcdf(inspection *found);
void inspect_matlab(inspection *found);

/* A further step, for a dataset whose size decides how much memory is taken. */
void inspect_for_memory(inspection *found, bool is_image);

/* A link access list that follows external links only if the options allow it. */
typedef struct {
    inspection *found;
    char target[160]; /* of the latest external link met, or "" */
} link_guard;
hid_t guarded_link_access(link_guard *guard);

/* Tells the watcher of the file that holds `object`. */
void report_file_of(inspection *found, hid_t object);

/* Whether a path lies in the groups that MATLAB keeps for itself. */
bool is_matlab_internal(const char *path);

/* Whether a variable's members are its storage, and not variables themselves. */
bool is_matlab_sparse(hid_t object);

#endif
