/* The command line of `sluice live`, whose input, mask and seeds are those of `sluice correlate`.
 */
#ifndef APPS_LIVE_ARGUMENTS_H
#define APPS_LIVE_ARGUMENTS_H

#include "correlate/arguments.h"

#include <sluice/lane.h>

extern const char *const policy_names[SLUICE_LANE_WAIT + 1];
extern const char *const mode_names[SLUICE_LANE_PERSISTENT + 1];
extern const char *const isolation_names[SLUICE_LANE_PLAIN + 1];

typedef struct {
    correlate_arguments shared; /* first, as its parser needs */
    double rate;                /* 0 unless it is given, as are the lane's depth and deadline */
    sluice_lane_settings lane;
    bool tunes_card; /* an option was given that only a card has */
} live_arguments;

/* Parses the command line, and has `work` do the job with its live_arguments. */
sluice_status live_main(sluice_status (*work)(job *run, const void *arguments), int argc,
                        char **argv);

#endif
