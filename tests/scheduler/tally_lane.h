/* A lane of tallies, with what its results must be. */
#ifndef TESTS_TALLY_LANE_H
#define TESTS_TALLY_LANE_H

#include "tally.h"

enum { TALLY_COUNT = 9001 }; /* more than the threads of 8 blocks */

typedef struct {
    sluice_lane_settings settings; /* a stage_count of 2 adds the negation */
    tally_arguments arguments;
    sluice_lane_stage stages[2];
    sluice_lane_state state;
    sluice_lane *lane;
    int64_t sent, taken, answered;
    int64_t sums[TALLY_COUNT];
} tally_lane;

#define FOR_MODES(mode) for (int(mode) = 0; (mode) <= SLUICE_LANE_PERSISTENT; (mode)++)

sluice_status tally_on_host(const sluice_call *call);

/* Fills in settings that drop nothing. */
void tally_prepare(tally_lane *self, sluice_lane_mode mode);

void tally_fill(int64_t *input, int64_t number);
sluice_status tally_send(tally_lane *self, double due);

/* Takes the next result, checks it and releases it. */
sluice_lane_outcome tally_take(tally_lane *self);

/* Sends and takes frames in turn. */
void tally_pass(tally_lane *self, int frames);

sluice_latency_summary tally_summary(const tally_lane *self);

#endif
