#include "inspect.h"

#include "boxes.h"
#include "lzf.h"
#include "text.h"

#include <inttypes.h>
#include <string.h>

#define EXTERNAL_CURE "which opens files that you did not name; allow that with --follow-external"

/* How many values a dataset may claim beyond those that its stored bytes could hold. */
#define MAX_UNSTORED ((int64_t)1 << 36)
#define MAX_UNSTORED_IN_MEMORY ((int64_t)1 << 24)
#define MAX_UNSTORED_IN_IMAGE ((int64_t)1 << 28) /* the largest frame */

typedef struct {
    H5Z_filter_t id;
    const char *name;
    const char *package; /* Debian's */
} known_filter;

static const known_filter known_filters[] = {
    {H5Z_FILTER_DEFLATE, "deflate", NULL},
    {H5Z_FILTER_SHUFFLE, "shuffle", NULL},
    {H5Z_FILTER_FLETCHER32, "fletcher32", NULL},
    {H5Z_FILTER_SZIP, "szip", NULL},
    {H5Z_FILTER_NBIT, "nbit", NULL},
    {H5Z_FILTER_SCALEOFFSET, "scaleoffset", NULL},
    {307, "bzip2", "hdf5-filter-plugin"},
    {FILTER_LZF, "lzf", "liblzf1 (liblzf in conda-forge)"},
    {32001, "blosc", "hdf5-filter-plugin-blosc-serial"},
    {32004, "lz4", "hdf5-filter-plugin"},
    {32008, "bitshuffle", "hdf5-filter-plugin"},
    {32013, "zfp", "hdf5-filter-plugin-zfp-serial"},
    {32015, "zstd", NULL},
    {32026, "blosc2", NULL},
};

static void inspect_filter(inspection *found, hid_t creation, int index) {
    char stored_name[32] = "";
    unsigned flags = 0;
    size_t value_count = 0;
    H5Z_filter_t id = H5Pget_filter2(creation, index, &flags, &value_count, NULL,
                                     sizeof stored_name, stored_name, NULL);
    known_filter filter = {id, stored_name[0] ? stored_name : "unnamed", NULL};
    for (size_t i = 0; i < sizeof known_filters / sizeof known_filters[0]; i++)
        if (known_filters[i].id == id)
            filter = known_filters[i];
    APPEND(found->info.filters, "%s%s", index ? ", " : "", filter.name);
    found->may_outdo_deflate |= id > H5Z_FILTER_FLETCHER32 && id != FILTER_LZF;
    if (id == FILTER_LZF)
        lzf_register_with_hdf5();
    if (H5Zfilter_avail(id) <= 0)
        REFUSE(found,
               "needs the HDF5 filter %s (%d), which is not installed; install %s%s, or set "
               "HDF5_PLUGIN_PATH to the folder that holds the plugin",
               filter.name, id, filter.package ? "the Debian package " : "its plugin",
               filter.package ? filter.package : " (the Python package hdf5plugin has many)");
}

static void inspect_shape(inspection *found) {
    sluice_dataset_info *info = &found->info;
    SCOPED_ID space = H5Dget_space(found->object);
    hsize_t shape[H5S_MAX_RANK];
    int rank = H5Sget_simple_extent_dims(space, shape, NULL);
    if (rank < 0) {
        info->content = SLUICE_CONTENT_UNKNOWN;
        REFUSE(found, DAMAGED_OR_TOO_NEW, hdf5_cause());
        return;
    }
    if (H5Sget_simple_extent_type(space) == H5S_NULL) {
        RULE_OUT(found, "has no shape and no values; name another dataset");
        return;
    }
    info->rank = rank;
    for (int d = 0; d < rank; d++)
        info->shape[d] = (int64_t)shape[d];
    if (shape_elements(rank, info->shape) < 0)
        REFUSE(found, "claims more than 2^47 elements; the file is probably damaged");
}

/* In a double, since a damaged file can make it overflow. */
static double most_values_stored(const inspection *found, hsize_t bytes, int64_t words) {
    hsize_t chunks = 0;
    SCOPED_ID space = H5Dget_space(found->object);
    if (found->may_outdo_deflate && H5Dget_num_chunks(found->object, space, &chunks) >= 0)
        return (double)chunks * (double)shape_elements(found->info.rank, found->info.chunk);
    return (double)bytes * BEST_DEFLATE_RATIO / (double)words;
}

/* What was never written takes no room, so the smallest file can claim any size. A string weighs as
 * much as the 8-byte words that it takes. */
static void inspect_claim(inspection *found, const char *what, const int64_t *shape,
                          int64_t allowed_unstored) {
    SCOPED_ID type = H5Dget_type(found->object);
    int64_t count = shape_elements(found->info.rank, shape);
    int64_t words = H5Tget_class(type) == H5T_STRING ? (int64_t)H5Tget_size(type) / 8 + 1 : 1;
    int64_t needed = count - allowed_unstored / words;
    if (needed <= 0 || found->info.problem[0] || strcmp(found->info.layout, "virtual") == 0)
        return;
    hdf5_container container = {0};
    hdf5_container_of(found->object, &container);
    hsize_t stored = H5Dget_storage_size(found->object);
    if (stored > (hsize_t)container.bytes && strcmp(found->info.layout, "external") != 0)
        stored = container.bytes;
    if ((double)needed > most_values_stored(found, stored, words))
        REFUSE(found,
               "claims %s%" PRId64 " values but stores only %llu bytes, so it is damaged or was "
               "never filled; write all of it again",
               what, count, (unsigned long long)stored);
}

/* Of a mask, often only the chunks around its region are written. */
void inspect_for_memory(inspection *found, bool is_image) {
    bool is_partly_filled = is_image && H5Dget_storage_size(found->object) > 0;
    inspect_claim(found, "", found->info.shape,
                  is_partly_filled ? MAX_UNSTORED_IN_IMAGE : MAX_UNSTORED_IN_MEMORY);
    inspect_claim(found, "chunks of ", found->info.chunk, MAX_UNSTORED_IN_MEMORY);
}

static void inspect_chunks(inspection *found, hid_t creation) {
    sluice_dataset_info *info = &found->info;
    hsize_t chunk[H5S_MAX_RANK] = {0};
    int rank = H5Pget_chunk(creation, H5S_MAX_RANK, chunk);
    for (int d = 0; d < info->rank; d++)
        info->chunk[d] = (int64_t)chunk[d];
    if (rank != info->rank || shape_elements(info->rank, info->chunk) <= 0)
        REFUSE(found, "has a damaged chunk shape; copy or write the file again");
    for (int i = 0, count = H5Pget_nfilters(creation); i < count; i++)
        inspect_filter(found, creation, i);
    inspect_claim(found, "chunks of ", info->chunk, MAX_UNSTORED_IN_MEMORY);
}

/* Also for compact data, which has no offset. */
static void inspect_stored_bytes(inspection *found) {
    /* Behind a user block, H5Dget_offset() gives a number even where nothing is allocated. */
    hsize_t stored = H5Dget_storage_size(found->object);
    if (found->info.problem[0] || stored == 0)
        return;
    int64_t bytes = shape_elements(found->info.rank, found->info.shape) * found->format.size;
    hdf5_container container = {0};
    hdf5_container_of(found->object, &container);
    bool contiguous = strcmp(found->info.layout, "contiguous") == 0;
    haddr_t offset = contiguous ? H5Dget_offset(found->object) : 0;
    if (stored < (hsize_t)bytes || bytes > container.bytes ||
        offset > (haddr_t)(container.bytes - bytes))
        REFUSE(found,
               "claims %" PRId64 " bytes that the file does not hold: it is truncated or "
               "damaged; copy or write it again",
               bytes);
    else if (contiguous)
        found->offset = (int64_t)offset;
}

static const char *layout_name(hid_t creation) {
    switch (H5Pget_layout(creation)) {
    case H5D_COMPACT:
        return "compact";
    case H5D_CHUNKED:
        return "chunked";
    case H5D_VIRTUAL:
        return "virtual";
    default:
        return H5Pget_external_count(creation) > 0 ? "external" : "contiguous";
    }
}

static void inspect_dataset(inspection *found) {
    sluice_dataset_info *info = &found->info;
    SCOPED_ID creation = H5Dget_create_plist(found->object);
    if (creation < 0) {
        info->content = SLUICE_CONTENT_UNKNOWN;
        REFUSE(found, DAMAGED_OR_TOO_NEW, hdf5_cause());
        return;
    }
    APPEND(info->layout, "%s", layout_name(creation));
    bool virtual = strcmp(info->layout, "virtual") == 0;
    bool external = strcmp(info->layout, "external") == 0;
    inspect_type(found);
    if ((virtual || external) && !info->options.follow_external) {
        found->is_withheld = true;
        REFUSE(found, "%s, " EXTERNAL_CURE,
               virtual ? "is a virtual dataset" : "has external storage");
        if (virtual) {
            info->content = SLUICE_CONTENT_UNKNOWN; /* asking for its shape may open its sources */
            return;
        }
    }
    if (virtual)
        inspect_virtual_sources(found, creation);
    inspect_shape(found);
    if (H5Pget_layout(creation) == H5D_CHUNKED)
        inspect_chunks(found, creation);
    else if (external && !info->problem[0])
        inspect_external_storage(found, creation);
    else if (!virtual)
        inspect_stored_bytes(found);
    inspect_claim(found, "", info->shape, MAX_UNSTORED);
    inspect_netcdf(found);
}

static void open_object(hid_t file, inspection *found) {
    link_guard guard = {.found = found};
    SCOPED_ID access = guarded_link_access(&guard);
    const char *path = found->info.path;
    found->object = H5Oopen(file, path, access);
    if (found->object >= 0) {
        report_file_of(found, found->object);
        return;
    }
    found->info.content = SLUICE_CONTENT_UNKNOWN;
    if (guard.target[0] && !found->info.options.follow_external) {
        found->is_withheld = true;
        REFUSE(found, "is behind an external link to %s, " EXTERNAL_CURE, guard.target);
    } else if (guard.target[0]) {
        REFUSE(found,
               "is behind an external link to %s, which is missing or unreadable; put it "
               "beside this file",
               guard.target);
    } else {
        REFUSE(found, DAMAGED_OR_TOO_NEW, hdf5_cause());
        bool is_link = H5Lexists(file, path, access) > 0;
        char target[160] = "";
        bool is_soft = is_link && H5Lget_val(file, path, target, sizeof target - 1, access) >= 0;
        htri_t exists = H5Oexists_by_name(file, path, access);
        found->missing = !is_link || exists == 0 || (is_soft && exists < 0);
        if (found->missing)
            found->info.problem[0] = '\0';
        if (is_soft)
            REFUSE(found, "is a soft link to %s, which does not exist", target);
        REFUSE(found, "does not exist");
    }
}

void inspect(hid_t file, const sluice_dataset_info *which, inspection *found) {
    file_watcher watcher = {which->options.visit_external, which->options.visitor_data, SLUICE_OK};
    inspect_watched(file, which, watcher.visit ? &watcher : NULL, found);
    found->watcher = NULL;
    if (watcher.status == SLUICE_OK)
        return;
    hdf5_release(&found->object);
    found->object = H5I_INVALID_HID;
    found->is_withheld = true;
    found->info.problem[0] = '\0';
    REFUSE(found, "is in another file: %s", sluice_last_error());
}

void inspect_watched(hid_t file, const sluice_dataset_info *which, file_watcher *watcher,
                     inspection *found) {
    *found = (inspection){
        .info = {.file = which->file,
                 .path = which->path,
                 .options = which->options,
                 .first_axis_fastest = which->options.order == SLUICE_ORDER_FORTRAN,
                 .type = SLUICE_F64},
        .offset = -1,
        .watcher = watcher,
    };
    open_object(file, found);
    if (found->object < 0)
        return;
    if (H5Iget_type(found->object) == H5I_DATASET) {
        inspect_dataset(found);
    } else {
        found->plain_group = true;
        RULE_OUT(found, "is %s, not a dataset",
                 H5Iget_type(found->object) == H5I_GROUP ? "a group" : "a named type");
    }
    inspect_matlab(found);
    if (found->info.rank > SLUICE_MAX_RANK)
        REFUSE(found, "has %d axes; reshape it to at most %d", found->info.rank, SLUICE_MAX_RANK);
    if (found->info.first_axis_fastest) {
        shape_reverse(found->info.rank, found->info.shape);
        shape_reverse(found->info.rank, found->info.chunk);
    }
}

sluice_status fail_with_problem(const sluice_dataset_info *info) {
    return sluice_fail(SLUICE_ERROR_INPUT, "%s:%s %s", info->file, info->path, info->problem);
}
