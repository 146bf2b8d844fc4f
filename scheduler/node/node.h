/* This process's share of the real machine. Without a launcher, that is all that it may use. */
#ifndef SLUICE_NODE_H
#define SLUICE_NODE_H

#include "../base/machine.h"

#include <sluice/context.h>

machine_limits node_limits(const sluice_settings *settings);

/* For each of the first `cards` that CUDA shows: how many ranks use it under "auto", or 0 if this
 * one does not. */
void node_deal_cards(const sluice_settings *settings, int cards, int *sharers);

/* How many ranks may be using a card that is listed, out of the `cards` that CUDA shows. */
int node_ranks_seeing_cards(const sluice_settings *settings, int cards);

#endif
