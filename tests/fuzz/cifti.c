/* The XML of a CIFTI file of 3 rows and 1 frame. */
#include "fuzz.h"

#include <nifti2_io.h>
#include <stdlib.h>
#include <string.h>

bool fuzz(char *bytes, size_t count) {
    static const float values[] = {1, 2, 1};
    const int32_t extension[] = {1, (int32_t)count + 8, NIFTI_ECODE_CIFTI};
    const nifti_2_header header = {.sizeof_hdr = sizeof header,
                                   .magic = "n+2\0\r\n\032\n",
                                   .datatype = DT_FLOAT32,
                                   .dim = {6, 1, 1, 1, 1, 1, 3},
                                   .intent_code = 3000,
                                   .vox_offset =
                                       (int64_t)(sizeof header + sizeof extension + count)};
    char *file = malloc(header.vox_offset + sizeof values);
    REQUIRE(file);
    char *end = mempcpy(mempcpy(file, &header, sizeof header), extension, sizeof extension);
    end = mempcpy(mempcpy(end, bytes, count), values, sizeof values);
    bool is_read = read_image(saved("image.nii", file, end - file));
    free(file);
    return is_read;
}
