/* How every rank comes to have rank 0's file open. */
#include "new_file.h"
#include "output.h"

static sluice_status prepare_hdf5(sluice_output *output, hid_t file, void *unused) {
    (void)unused;
    hdf5_container container;
    if (!hdf5_container_of(file, &container))
        return output_fail_in_hdf5(output);
    return write_exact_bytes(container.descriptor) ? SLUICE_OK : output_fail_to_write(output);
}

sluice_status output_share(sluice_output *output, sluice_status status) {
    SLUICE_TRY(sluice_ranks_agree(output->ranks, status));
    SLUICE_TRY(new_file_share(output->ranks, output->path, &output->file));
    return sluice_ranks_agree(output->ranks, output_edit(output, 0, prepare_hdf5, NULL));
}
