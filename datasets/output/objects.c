#include "objects.h"

#include "boxes.h"
#include "stored_strings.h"

static hid_t link_creation(void) {
    hid_t links = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_create_intermediate_group(links, 1);
    return links;
}

static sluice_status check_added(const sluice_output *output, hid_t object, const char *kind,
                                 const char *path) {
    if (object >= 0)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT, "cannot add the %s \"%s\" to %s (HDF5: %s)", kind, path,
                       output->path, hdf5_cause());
}

sluice_status create_group(const sluice_output *output, hid_t file, const char *path,
                           hid_t *group) {
    SCOPED_ID links = link_creation();
    SCOPED_ID creation = H5Pcreate(H5P_GROUP_CREATE);
    H5Pset_obj_track_times(creation, false);
    *group = H5Gcreate2(file, path, links, creation, H5P_DEFAULT);
    return check_added(output, *group, "group", path);
}

sluice_status create_dataset(const sluice_output *output, hid_t parent, const char *path,
                             hid_t type, const sluice_extent *extent, int64_t chunk,
                             hid_t *dataset) {
    hsize_t shape[SLUICE_MAX_RANK], unlimited = H5S_UNLIMITED, chunk_length = chunk;
    for (int d = 0; d < extent->rank; d++)
        shape[d] = extent->shape[d];
    SCOPED_ID space = H5Screate_simple(extent->rank, shape, chunk ? &unlimited : NULL);
    SCOPED_ID links = link_creation();
    SCOPED_ID creation = H5Pcreate(H5P_DATASET_CREATE);
    if (chunk)
        H5Pset_chunk(creation, 1, &chunk_length);
    H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY);
    if (H5Tget_class(type) != H5T_STRING) /* HDF5 insists on filling those */
        H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER);
    H5Pset_obj_track_times(creation, false);
    *dataset = H5Dcreate2(parent, path, type, space, links, creation, H5P_DEFAULT);
    return check_added(output, *dataset, "dataset", path);
}

sluice_status stored_extent(const sluice_output *output, const char *path,
                            const sluice_extent *extent, sluice_extent *stored) {
    *stored = *extent;
    if (extent->rank < 1 || extent->rank > SLUICE_MAX_RANK ||
        shape_elements(extent->rank, extent->shape) < 0 || (unsigned)extent->type > SLUICE_I64)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s:%s needs a known type, 1 to %d axes and at most 2^47 elements",
                           output->path, path, SLUICE_MAX_RANK);
    if (output->order == SLUICE_ORDER_FORTRAN)
        shape_reverse(extent->rank, stored->shape);
    return SLUICE_OK;
}

sluice_status add_dataset(sluice_output *output, hid_t parent, void *data) {
    new_dataset *added = data;
    SCOPED_ID type = added->of_strings ? string_type() : hdf5_type_of(added->extent.type);
    SCOPED_ID dataset = H5I_INVALID_HID;
    SLUICE_TRY(create_dataset(output, parent, added->path, type, &added->extent, 0, &dataset));
    if (H5Dget_storage_size(dataset) == 0)
        return SLUICE_OK;
    added->offset = (int64_t)H5Dget_offset(dataset);
    if (!added->values)
        return SLUICE_OK;
    /* HDF5 keeps short writes back until the dataset is closed. */
    bool written = H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, added->values) >= 0 &&
                   H5Dclose(dataset) >= 0;
    if (written)
        dataset = H5I_INVALID_HID;
    return written ? SLUICE_OK : output_fail_in_hdf5(output);
}
