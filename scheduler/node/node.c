#include "node.h"

#include "../base/box.h"
#include "../base/record.h"
#include "../devices/backend.h"
#include "launchers.h"

#include <stdlib.h>

machine_limits node_limits(const sluice_settings *settings) {
    machine_limits limits = machine_read_limits("", (int)most(1, settings->node_ranks));
    core_share share = {limits.allowed, cpus_count(&limits.allowed)};
    hwloc_topology_t topology = settings->node_ranks > 0 ? machine_topology() : NULL;
    if (topology) {
        node_launch launch = launch_of(settings);
        share = share_cores(topology, &launch);
        hwloc_topology_destroy(topology);
    }
    limits.allowed = share.cpus;
    limits.cores = (int)most(1, least(limits.cores, share.threads));
    return limits;
}

typedef struct {
    char address[PCI_ADDRESS_BYTES];
    int ordinal;
} seen_card;

static int by_address(const void *first, const void *second) {
    const seen_card *a = first, *b = second;
    int order = strcmp(a->address, b->address);
    return order ? order : a->ordinal - b->ordinal;
}

/* In the order of their addresses, which is the same for ranks that number them differently. */
static void deal_cards(hwloc_topology_t topology, const node_launch *launch, int cards,
                       int *sharers) {
    seen_card seen[SLUICE_MAX_DEVICES];
    for (int i = 0; i < cards; i++) {
        seen[i] = (seen_card){.ordinal = i};
        cuda_pci_address(i, seen[i].address);
    }
    qsort(seen, (size_t)cards, sizeof *seen, by_address);
    cpu_mask *beside = record_new((size_t)cards * sizeof *beside);
    for (int i = 0; i < cards; i++)
        beside[i] = cpus_beside_card(seen[i].address);
    bool is_apart[MOST_NODE_RANKS];
    int dealt[SLUICE_MAX_DEVICES];
    launch_find_ranks_apart(launch, cards, is_apart);
    share_cards(topology, launch, is_apart, beside, cards, dealt);
    for (int i = 0; i < cards; i++)
        sharers[seen[i].ordinal] = dealt[i];
    free(beside);
}

void node_deal_cards(const sluice_settings *settings, int cards, int *sharers) {
    for (int i = 0; i < cards; i++)
        sharers[i] = (int)most(1, settings->node_ranks);
    hwloc_topology_t topology = settings->node_ranks > 1 && cards > 0 ? machine_topology() : NULL;
    if (!topology)
        return;
    node_launch launch = launch_of(settings);
    deal_cards(topology, &launch, cards, sharers);
    hwloc_topology_destroy(topology);
}

int node_ranks_seeing_cards(const sluice_settings *settings, int cards) {
    if (settings->node_ranks <= 1)
        return 1;
    node_launch launch = launch_of(settings);
    bool is_apart[MOST_NODE_RANKS];
    launch_find_ranks_apart(&launch, cards, is_apart);
    int ranks = 0;
    for (int rank = 0; rank < launch.ranks; rank++)
        ranks += !is_apart[rank];
    return ranks;
}
