/* Which of a node's cores and cards are one rank's. Every rank works this out alone, from the same
 * facts, so nothing here looks at the real machine. */
#ifndef SLUICE_SHARE_H
#define SLUICE_SHARE_H

#include "../base/cpus.h"

#include <stdbool.h>
#include <stdint.h>

enum { MOST_NODE_RANKS = 4096 };

typedef struct {
    int ranks, rank;
    cpu_mask own, launcher; /* what each is bound to */
    const char *masks;      /* that Slurm bound its tasks to, such as "0x0F,0xF0", or NULL */
    bool binds_unasked;     /* the launcher binds by default, and the user has chosen nothing */
    bool deals_by_socket;   /* it puts neighbouring ranks on different sockets */
} node_launch;

typedef struct {
    cpu_mask cpus;
    int threads;
} core_share;

core_share share_cores(hwloc_topology_t topology, const node_launch *launch);

/* Deals cards to the ranks that are not apart, evenly and nearest first. `sharers` gets, for each
 * card, how many ranks use it if this one does, and otherwise 0. */
void share_cards(hwloc_topology_t topology, const node_launch *launch, const bool *is_apart,
                 const cpu_mask *beside_cards, int cards, int *sharers);

/* What one of `ranks` can count on of a card, however much the others have taken already. */
int64_t share_of_card_memory(int64_t total_bytes, int ranks);

#endif
