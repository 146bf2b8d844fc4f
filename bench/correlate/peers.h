/* PyTorch and NumPy, through correlate_peers.py. */
#ifndef BENCH_CORRELATE_PEERS_H
#define BENCH_CORRELATE_PEERS_H

#include "state.h"

/* Adds the library's references to the present problem. `device` is as PyTorch names it. */
void correlate_add_peer(const correlate_state *state, correlate_peer library, const char *device);

/* Sets the ratios to the peers that have the row's "result", and run where it does. */
void correlate_compare_with_peers(const correlate_state *state, bool on_card, json_t *row);

#endif
