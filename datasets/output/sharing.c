/* How every rank comes to have rank 0's file open. */
#include "new_file.h"
#include "output.h"
#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/vfs.h>

/* An NFS client writes back whole pages of its cache, over what other nodes have put in them.
 * Direct writes carry only their own bytes, and there they need no alignment. The parallel file
 * systems keep their clients' caches coherent. */
static sluice_status write_exact_bytes(sluice_output *output, int descriptor) {
    struct statfs disk;
    bool exact = fstatfs(descriptor, &disk) == 0 &&
                 (disk.f_type != NFS_SUPER_MAGIC || fcntl(descriptor, F_SETFL, O_DIRECT) == 0);
    return exact ? SLUICE_OK : output_fail_to_write(output);
}

static sluice_status prepare_hdf5(sluice_output *output, hid_t file, void *unused) {
    (void)unused;
    hdf5_container container;
    return hdf5_container_of(file, &container) ? write_exact_bytes(output, container.descriptor)
                                               : output_fail_in_hdf5(output);
}

static sluice_status open_shared(sluice_output *output, const char *temporary) {
    if (!output_is_edited_here(output))
        output->file = new_file_join(temporary);
    if (!output->file)
        return sluice_fail(errno == ENOENT ? SLUICE_ERROR_INPUT : SLUICE_ERROR_IO,
                           "rank %d cannot open %s, which rank 0 has made: %s; %s must be on a "
                           "file system that all ranks share, under the same name",
                           sluice_ranks_index(output->ranks), temporary, strerror(errno),
                           output->path);
    SLUICE_TRY(write_exact_bytes(output, sluice_new_file_descriptor(output->file)));
    return output_edit(output, 0, prepare_hdf5, NULL);
}

sluice_status output_share(sluice_output *output, sluice_status status) {
    SLUICE_TRY(sluice_ranks_agree(output->ranks, status));
    char temporary[TEMPORARY_BYTES] = "";
    if (output_is_edited_here(output))
        APPEND(temporary, "%s", sluice_output_temporary(output));
    SLUICE_TRY(sluice_ranks_broadcast(output->ranks, 0, temporary, sizeof temporary));
    return sluice_ranks_agree(output->ranks, open_shared(output, temporary));
}
