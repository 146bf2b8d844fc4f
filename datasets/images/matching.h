/* Finds the rows of a space among the places of a mask or an atlas. */
#ifndef IMAGES_MATCHING_H
#define IMAGES_MATCHING_H

#include "image.h"

/* For each row, the overlay's place in C order, or -1. The caller frees `places`. */
sluice_status match_rows(const sluice_space *space, const sluice_image *overlay, bool resample,
                         int32_t **places);

#endif
