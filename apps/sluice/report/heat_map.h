/* Planes of values as inline SVG figures, side by side and on one scale of colours. */
#ifndef APPS_HEAT_MAP_H
#define APPS_HEAT_MAP_H

#include "slice.h"

#include <stdio.h>

typedef struct {
    const picture *image; /* not empty; what is not finite is black */
    char caption[512];
    const char *const *row_names; /* one for each row of the image's shape, or NULL */
    const int64_t *row_labels;    /* likewise, shown where there are no names */
    int64_t frame_length; /* in the units of that shape; 0 for the image's own longer side */
    bool is_large;
    bool is_signed; /* of the first: red is above zero and blue below, even if only one occurs */
    bool is_labels; /* whole numbers from 1, each in a colour of its own, and with no scale */
} heat_map;

void heat_maps_plot(FILE *page, const heat_map *maps, int count);

#endif
