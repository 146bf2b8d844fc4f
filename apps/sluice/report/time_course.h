/* One quantity over time, in one or more runs, as a small inline SVG figure. */
#ifndef APPS_TIME_COURSE_H
#define APPS_TIME_COURSE_H

#include "curve.h"

enum { MAX_COURSE_LINES = 12 }; /* that can be told apart */

typedef struct {
    const double *values;
    const double *low, *high; /* of a band around them, or NULL */
} course_line;

typedef struct {
    const char *title, *unit, *time_unit;
    bool is_count;
    bool is_large;         /* two fit side by side */
    double last_time;      /* the first is 0 */
    int64_t count, stride; /* each array of a line has `count` values, `stride` apart */
    const double *times;   /* laid out likewise, and rising; or NULL for even steps */
    course_line lines[MAX_COURSE_LINES];
    int line_count;
    const curve_point *observed; /* drawn as rings */
    const double *margins;       /* a bar this far above and below each ring, or NULL */
    int64_t observed_count;
    const double *events; /* times, drawn as dotted lines */
    int64_t event_count;
} time_course;

/* Its size is bounded, and no peak is lost to that. What is not finite, or not within its times,
 * is left out. Earlier lines lie on top. Three figures fit side by side. */
void time_course_plot(FILE *page, const time_course *course);

/* A short stroke like that of a line, for a legend. */
void draw_line_key(FILE *page, int line);

#endif
