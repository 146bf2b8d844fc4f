/* A small picture of a matrix, from evenly spaced elements. */
#ifndef APPS_PICTURE_H
#define APPS_PICTURE_H

#include <sluice/array.h>
#include <stdio.h>

/* An inline SVG figure with a colour scale. `matrix` is 2-D and of f64. Only short strips of it are
 * read, however large it is. */
sluice_status picture_plot(FILE *page, const char *title, sluice_array *matrix);

#endif
