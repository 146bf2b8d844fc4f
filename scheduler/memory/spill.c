/* The last resort of a scratch array: a file with no name, which no crash can leave behind. */
#include "array.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spill_folder.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    sluice_flat_file file;
    char path[PATH_MAX];
} spill;

static sluice_status spill_read(void *self, const sluice_store_request *request) {
    return sluice_flat_file_read(&((spill *)self)->file, request);
}

static sluice_status spill_write(void *self, const sluice_store_request *request) {
    return sluice_flat_file_write(&((spill *)self)->file, request);
}

static void spill_close(void *self) {
    int descriptor = ((spill *)self)->file.descriptor;
    if (descriptor >= 0)
        close(descriptor);
    free(self);
}

sluice_status spill_open(root *scratch) {
    /* Not /tmp by default: that is often in RAM, where spilling frees nothing. */
    const char *folder = spill_folder();
    spill *made = record_new(sizeof *made);
    snprintf(made->path, sizeof made->path, "%s/sluice-spill-XXXXXX", folder);
    made->file = (sluice_flat_file){.descriptor = mkostemp(made->path, O_CLOEXEC),
                                    .extent = scratch->extent,
                                    .name = made->path};
    if (made->file.descriptor < 0 || unlink(made->path) != 0 ||
        ftruncate(made->file.descriptor, box_volume(&scratch->home.box) * scratch->element_bytes)) {
        sluice_status status =
            sluice_fail(SLUICE_ERROR_IO, "cannot spill to %s: %s; set TMPDIR or raise the budgets",
                        folder, strerror(errno));
        spill_close(made);
        return status;
    }
    scratch->store.self = made;
    scratch->store.read = spill_read;
    scratch->store.write = spill_write;
    scratch->store.close = spill_close;
    return SLUICE_OK;
}
