/* A line through points, as an inline SVG figure. */
#ifndef APPS_CURVE_H
#define APPS_CURVE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    double x, y;
} curve_point;

typedef struct {
    const char *label; /* for a screen reader */
    const char *caption;
    const char *along; /* what x counts, in whole numbers */
    const curve_point *points;
    int64_t count;
    bool logarithmic; /* the scale of y */
} curve;

/* Leaves out the points that the scale cannot show, and the figure if that is all of them. */
void curve_plot(FILE *page, const curve *line);

#endif
