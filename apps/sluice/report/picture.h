/* Small pictures of a result: a curve, a matrix, or the three middle slices of a grid. */
#ifndef APPS_PICTURE_H
#define APPS_PICTURE_H

#include "slice.h"

#include <stdio.h>

/* Inline SVG figures. `array` is as for sample_slice(). */
sluice_status picture_plot(FILE *page, const char *title, sluice_array *array,
                           spectrum_layout layout);

#endif
