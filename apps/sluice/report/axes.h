/* The scales and the grid of a plot. */
#ifndef APPS_AXES_H
#define APPS_AXES_H

#include <stdbool.h>
#include <stdio.h>

enum { AXES_LEFT = 70, AXES_TOP = 10 }; /* pixels */

/* Grid lines are at first + i, times the step, for i from 0 to `steps`. */
typedef struct {
    double first, step;
    int steps;
} scale;

/* With `whole`, the lines are at whole numbers. */
scale fit_scale(double low, double high, bool whole);

typedef struct {
    scale x, y;
    int width, height; /* in pixels, within the margins */
    const char *along; /* the unit of x */
    bool logarithmic;  /* y is an exponent of ten */
} axes;

double pixel_across(const axes *frame, double x);
double pixel_down(const axes *frame, double y);

/* These open the <figure> and its <svg>, and the caller closes them. `label` is for a screen
 * reader. */
void begin_figure(FILE *page, const axes *frame);
void draw_axes(FILE *page, const axes *frame, const char *label);

/* Opens the path of the figure's `line`, from 0, up to its points. With its round caps, a stroke of
 * no length is a dot. */
void begin_stroke(FILE *page, int line, int width);

#endif
