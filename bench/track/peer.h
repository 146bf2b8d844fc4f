/* MRtrix3's tckgen, through tckgen_peer.py. */
#ifndef BENCH_TRACK_PEER_H
#define BENCH_TRACK_PEER_H

#include "state.h"

/* Adds its reference to the present problem, if that is a real scan and the CPU alone tracks it. */
void add_tckgen(track_state *state);

#endif
