/* Timed and verified rows of a stage, as calls in memory or as whole commands. */
#ifndef BENCH_TRACK_ROWS_H
#define BENCH_TRACK_ROWS_H

#include "state.h"

/* Adds a row for each point if the stage was chosen, and else runs it once, for the next one. */
sluice_status run_stage(track_state *state, stage_kind kind);

#endif
