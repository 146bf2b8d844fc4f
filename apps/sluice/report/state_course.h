/* Each subject's states over time, as an inline SVG figure with a strip for each. */
#ifndef APPS_STATE_COURSE_H
#define APPS_STATE_COURSE_H

#include <stdint.h>
#include <stdio.h>

typedef struct {
    int64_t subject_count, state_count;
    const char *const *names;
    const int64_t *windows;  /* how many each subject has */
    const int32_t *sequence; /* subject after subject */
} state_course;

/* Its size is bounded, however large the cohort is. */
void state_course_plot(FILE *page, const state_course *course);

#endif
