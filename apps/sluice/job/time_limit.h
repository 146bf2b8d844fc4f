/* --time-limit, or else the end of Slurm's allocation. A run keeps its progress and stops first. */
#ifndef APPS_TIME_LIMIT_H
#define APPS_TIME_LIMIT_H

#include "job.h"

/* An argp child whose input is a common_options. */
extern const struct argp time_limit_argp;

/* Seconds from 90s, 30m, 2h, 1d, or any of Slurm's forms. As there, 0 is without end: INFINITY. */
sluice_status parse_duration(const char *option, const char *text, double *seconds);

/* Until the run must have kept its progress, with time to spare for ending. It may be INFINITY. */
double job_seconds_left(const job *run);

/* Refuses --time-limit, if it was given, since `what` keeps no progress. */
sluice_status job_refuse_time_limit(const job *run, const char *what);

/* The failure that ends the program with EXIT_TIME_LIMIT, and gives `advice` on going on. */
sluice_status job_stop_at_time_limit(const job *run, const char *advice);

#endif
