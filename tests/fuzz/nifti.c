/* A NIfTI or CIFTI file, which may be gzipped. */
#include "fuzz.h"

bool fuzz(char *bytes, size_t count) {
    return read_image(saved("image.nii", bytes, count));
}
