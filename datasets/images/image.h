/* An open image, whatever its format. */
#ifndef IMAGES_IMAGE_H
#define IMAGES_IMAGE_H

#include "byte_stream.h"
#include "convert.h"
#include "space.h"
#include "text.h"

struct sluice_image {
    sluice_image_info info;
    char *name;
    sluice_space *space;
    char **frame_names; /* one allocation */

    /* The table of a dlabel's first map. */
    int64_t *label_keys, label_count;
    char **label_names; /* one allocation */

    sluice_dataset_info dataset; /* of HDF5; else all zeros */

    /* Of NIfTI and CIFTI. */
    char *header_file, *data_file;
    int64_t data_offset;
    bool gzipped;
    conversion how;
};

/* Adds a clause to its note. */
#define NOTE(image, ...)                                                                           \
    (APPEND((image)->info.note, "%s", (image)->info.note[0] ? "; " : ""),                          \
     APPEND((image)->info.note, __VA_ARGS__))

/* The first one or three axes of its shape. */
static inline int image_place_axes(const sluice_image *image) {
    return image->space->whole_grid ? 3 : 1;
}

/* Takes a TR in seconds unless no scanner has such a one, which is a mistaken unit. */
void image_set_repetition_time(sluice_image *image, double seconds);

/* 1 or 2 for the start of a NIfTI or Analyze header in either byte order; else 0. */
int nifti_version_of(const void *start);

/* These fill in an image that has only its name. `stream` is at the start of `header_file`. */
sluice_status nifti_open(sluice_image *image, byte_stream *stream);
sluice_status hdf5_image_open(sluice_image *image, sluice_image_role role,
                              const sluice_input_options *options);

#endif
