#include "stored_list.h"

#include "program.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

sluice_status load_list(sluice_input *input, const char *path, sluice_type type, int64_t count,
                        void *list) {
    sluice_extent extent;
    void *values = NULL;
    SLUICE_TRY(sluice_input_read(input, path, 1, type, &extent, &values));
    bool fits = extent.shape[0] == count;
    if (fits)
        memcpy(list, values, count * sluice_type_size(type));
    free(values);
    return fits ? SLUICE_OK
                : REFUSAL("%s:%s has %" PRId64 " values, but should have %" PRId64
                          "; use the file as Sluice wrote it",
                          sluice_input_file(input), path, extent.shape[0], count);
}
