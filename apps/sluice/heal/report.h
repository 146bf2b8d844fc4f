/* The sections that `sluice heal` adds to the page of --report. Call these after job_start().
 * Without --report they do nothing, and they keep no pointer but the film, which is the job's. */
#ifndef APPS_HEAL_REPORT_H
#define APPS_HEAL_REPORT_H

#include "job/job.h"
#include "report/time_course.h"

#include <sluice/tissue.h>

typedef struct {
    int column; /* of the series */
    double hour, value;
} observed_point;

/* What both kinds of page show. */
typedef struct {
    const sluice_tissue_setup *setup; /* for its parameters and doses: those that members share */
    int64_t last_tick;                /* of the rows, which start at tick 0 */
    const observed_point *observed;
    int64_t observed_count;
} heal_course;

/* Slices of one world at some of its ticks. */
typedef struct film film;

/* Takes the first frame of a world that will run to `last_tick`. Without --report the film is NULL,
 * which is fine below. */
sluice_status film_start(job *run, sluice_tissue *world, const sluice_tissue_setup *setup,
                         int64_t last_tick, film **frames);

/* Advance no further than this tick, which is INT64_MAX if no frame is wanted. */
int64_t film_next_tick(const film *frames);

/* Call it after each advance. It takes a frame if one is due. */
sluice_status film_visit(film *frames, sluice_tissue *world);

/* `rows` has SLUICE_SERIES_COUNT values for each tick of the course. */
sluice_status report_world(job *run, const heal_course *course, const double *rows,
                           const film *frames);

/* Gives the first rank a combination's mean, low and high, each like the rows of one world. With
 * one seed the last two are NULL. */
typedef sluice_status course_fetching(const void *data, int64_t combination, course_line *line);

/* A combination is the members that differ only in their seeds. */
typedef struct {
    int64_t combination_count, seed_count;
    const char *const *labels; /* such as "treatment = rest, tnf.half_life = 2" */
    const double *misfits;     /* of each member, or NULL without observations */
    course_fetching *fetch;    /* called on every rank, for the few that are plotted */
    const void *data;
    const char *interval; /* what low and high are, such as "the 95% interval of the mean" */
    const char *misfit;   /* what a misfit is, in a like phrase */
} reported_ensemble;

/* Collective. */
sluice_status report_ensemble(job *run, const heal_course *course,
                              const reported_ensemble *ensemble);

#endif
