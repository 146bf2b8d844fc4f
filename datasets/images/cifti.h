/* The XML of CIFTI-2 files. Their first dimension, the faster one, holds the frames. */
#ifndef IMAGES_CIFTI_H
#define IMAGES_CIFTI_H

#include "image.h"

enum { CIFTI_INTENT_FIRST = 3000, CIFTI_INTENT_LAST = 3099 };

/* Fills in the rest of an image that has its shape. */
sluice_status cifti_read(sluice_image *image, const char *xml);

sluice_status cifti_damaged(const char *name, const char *defect);

typedef struct {
    char *xml; /* the caller frees it */
    int intent;
    const char *intent_name;
} cifti_description;

sluice_status cifti_describe(const sluice_image_layout *layout, int64_t frames,
                             cifti_description *described);

#endif
