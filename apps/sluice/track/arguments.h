/* The options of `sluice track`. */
#ifndef APPS_TRACK_ARGUMENTS_H
#define APPS_TRACK_ARGUMENTS_H

#include <argp.h>
#include <sluice/tracks.h>

enum { PER_SEEDS = 1, PER_SIZE = 2 };

extern const char *const rule_names[2];
extern const char *const normalisation_names[4]; /* for each set of those bits */

typedef struct {
    const char *fibres, *seeds, *targets, *stop, *exclude, *atlas, *tck;
    const char *waypoints[SLUICE_MAX_WAYPOINTS];
    int waypoint_count;
    bool resample;
    int64_t samples, tck_samples, seed;
    sluice_track_limits limits; /* NaN where it is not given, as is the reach */
    double reach;
    int rule, normalisation;
    uint32_t given; /* a bit for each option */
} track_arguments;

extern const struct argp track_argp;

#endif
