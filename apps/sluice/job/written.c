#include "written.h"

#include <errno.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static sluice_status insert(written_bytes *written, int64_t place, sluice_file_range range) {
    sluice_file_range *grown = reallocarray(written->ranges, written->count + 1, sizeof *grown);
    if (!grown)
        return out_of_memory();
    memmove(grown + place + 1, grown + place, (written->count++ - place) * sizeof *grown);
    grown[place] = range;
    written->ranges = grown;
    return SLUICE_OK;
}

/* Only what is new is looked up, since HDF5 finds a chunk by walking all of those before it. */
sluice_status written_extend(written_bytes *written, sluice_output *output,
                             const char *const datasets[MAX_WRITTEN_DATASETS], int64_t bytes) {
    int64_t before = 0;
    for (int i = 0; i < MAX_WRITTEN_DATASETS && datasets[i]; before += written->counts[i++]) {
        sluice_file_range range;
        for (int64_t first = written->bytes; first < bytes; first += range.bytes) {
            SLUICE_TRY(sluice_output_locate(output, datasets[i], first, &range));
            range.bytes = least(range.bytes, bytes - first);
            SLUICE_TRY(insert(written, before + written->counts[i]++, range));
        }
    }
    written->bytes = bytes;
    return SLUICE_OK;
}

bool written_copy(const written_bytes *written, int to_file, int from_file,
                  const sluice_file_range *ranges, int64_t count) {
    sluice_file_range from = {0};
    for (int64_t i = 0, next = 0; i < written->count; i++)
        for (sluice_file_range to = written->ranges[i]; to.bytes > 0;) {
            if (from.bytes == 0 && next < count)
                from = ranges[next++];
            errno = ENODATA; /* should it copy nothing */
            ssize_t copied = copy_file_range(from_file, &from.offset, to_file, &to.offset,
                                             least(from.bytes, to.bytes), 0);
            if (copied <= 0)
                return false;
            from.bytes -= copied;
            to.bytes -= copied;
        }
    return true;
}
