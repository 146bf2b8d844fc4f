#ifndef APPS_HEAL_REPORT_COURSES_H
#define APPS_HEAL_REPORT_COURSES_H

#include "report.h"
#include "report/time_course.h"

/* The heading, and how to read the figures. */
void begin_courses(FILE *page, const heal_course *course);

/* A figure for each series, by group. Each array of a line is like the rows of one world. */
sluice_status write_courses(FILE *page, const heal_course *course, const course_line *lines,
                            int line_count);

/* For people, such as "Activated fibroblasts". */
const char *series_title(int column);

#endif
