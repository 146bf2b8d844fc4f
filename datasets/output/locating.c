/* Where a dataset's elements lie in an unfinished output. */
#include "output.h"

#include <inttypes.h>

typedef struct {
    const char *dataset;
    int64_t first;
    sluice_file_range *range;
} search;

static bool find_chunk(hid_t dataset, hid_t creation, const search *wanted) {
    SCOPED_ID type = H5Dget_type(dataset);
    int64_t size = (int64_t)H5Tget_size(type);
    hsize_t length = 0, bytes = 0;
    if (size == 0 || H5Pget_chunk(creation, 1, &length) != 1)
        return false;
    int64_t within = wanted->first % ((int64_t)length * size);
    hsize_t corner = (wanted->first - within) / size;
    haddr_t address = HADDR_UNDEF;
    unsigned skipped = 0;
    H5Dget_chunk_info_by_coord(dataset, &corner, &skipped, &address, &bytes);
    *wanted->range = (sluice_file_range){(int64_t)address + within, (int64_t)bytes - within};
    return address != HADDR_UNDEF;
}

static bool find_rest(hid_t dataset, const search *wanted) {
    haddr_t address = H5Dget_offset(dataset);
    *wanted->range = (sluice_file_range){(int64_t)address + wanted->first,
                                         (int64_t)H5Dget_storage_size(dataset) - wanted->first};
    return address != HADDR_UNDEF;
}

static sluice_status locate(sluice_output *output, hid_t file, void *data) {
    const search *wanted = data;
    SCOPED_ID dataset = H5Dopen2(file, wanted->dataset, H5P_DEFAULT);
    SCOPED_ID creation = H5Dget_create_plist(dataset);
    bool found = wanted->first >= 0 &&
                 (H5Pget_layout(creation) == H5D_CHUNKED ? find_chunk(dataset, creation, wanted)
                                                         : find_rest(dataset, wanted));
    if (found && wanted->range->bytes > 0)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT, "%s:%s has no byte %" PRId64, output->path,
                       wanted->dataset, wanted->first);
}

sluice_status sluice_output_locate(sluice_output *output, const char *dataset, int64_t first,
                                   sluice_file_range *range) {
    if (!output_is_edited_here(output))
        return sluice_fail(SLUICE_ERROR_INPUT, "only rank 0 knows the layout of %s", output->path);
    return output_edit(output, 0, locate, &(search){dataset, first, range});
}
