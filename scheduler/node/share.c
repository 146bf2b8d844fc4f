#include "share.h"

#include "../base/box.h"
#include "../base/record.h"

#include <limits.h>
#include <stdlib.h>

/* Entry `index` of Slurm's list, which repeats. It is empty if the list is not of masks. */
static cpu_mask listed_mask(const char *masks, int index) {
    const char *text = masks;
    for (int i = 0; i < index; i++)
        text = strchr(text, ',') ? strchr(text, ',') + 1 : masks;
    char *entry = strndup(text, strcspn(text, ","));
    hwloc_bitmap_t bitmap = hwloc_bitmap_alloc();
    bool is_mask = entry && bitmap && strncmp(entry, "0x", 2) == 0 &&
                   hwloc_bitmap_taskset_sscanf(bitmap, entry) == 0;
    cpu_mask cpus = is_mask ? cpus_of(bitmap) : (cpu_mask){0};
    hwloc_bitmap_free(bitmap);
    free(entry);
    return cpus;
}

/* The smallest part of the machine that holds them all. */
static cpu_mask part_around(hwloc_topology_t topology, const cpu_mask *cpus) {
    hwloc_bitmap_t bitmap = bitmap_of(cpus);
    hwloc_obj_t part = bitmap ? hwloc_get_obj_covering_cpuset(topology, bitmap) : NULL;
    hwloc_bitmap_free(bitmap);
    return cpus_of((part ? part : hwloc_get_root_obj(topology))->cpuset);
}

/* A default binding is to a whole core or socket. Any other shape is a wrapper's doing. */
static bool is_bound_unasked(hwloc_topology_t topology, const node_launch *launch) {
    cpu_mask part = part_around(topology, &launch->own);
    return launch->binds_unasked && cpus_equal(&part, &launch->own);
}

/* The CPUs that all of the node's ranks have between them. */
static cpu_mask job_cpus(hwloc_topology_t topology, const node_launch *launch) {
    cpu_mask job = {0};
    for (int rank = 0; launch->masks && rank < launch->ranks; rank++) {
        cpu_mask listed = listed_mask(launch->masks, rank);
        job = cpus_with(&job, &listed);
    }
    if (cpus_count(&job) == 0) {
        job = cpus_of(hwloc_topology_get_allowed_cpuset(topology));
        job = cpus_within(&job, &launch->launcher);
    }
    bool can_do_without_own = cpus_count(&job) > 0 && is_bound_unasked(topology, launch);
    return can_do_without_own ? job : cpus_with(&job, &launch->own);
}

/* Ranks that were dealt round the sockets stay on them, since their memory is there. */
static int place_in_order(int rank, int ranks, int sockets) {
    int socket = rank % sockets;
    return socket * (ranks / sockets) + (int)least(socket, ranks % sockets) + rank / sockets;
}

/* A part for each rank. With more ranks than CPUs each has them all, and the kernel balances. */
static cpu_mask *divide(hwloc_topology_t topology, const node_launch *launch, const cpu_mask *job) {
    int ranks = launch->ranks;
    cpu_mask *parts = record_new((size_t)ranks * sizeof *parts);
    hwloc_bitmap_t *sets = record_new((size_t)ranks * sizeof(hwloc_bitmap_t));
    hwloc_bitmap_t usable = bitmap_of(job);
    hwloc_topology_t within = NULL;
    int sockets = 0;
    if (usable && ranks <= cpus_count(job) && hwloc_topology_dup(&within, topology) == 0 &&
        hwloc_topology_restrict(within, usable, HWLOC_RESTRICT_FLAG_REMOVE_CPULESS) == 0) {
        hwloc_obj_t root = hwloc_get_root_obj(within);
        hwloc_distrib(within, &root, 1, sets, (unsigned)ranks, INT_MAX, 0);
        sockets = launch->deals_by_socket ? hwloc_get_nbobjs_by_type(within, HWLOC_OBJ_PACKAGE) : 1;
        sockets = (int)most(1, sockets);
    }
    for (int rank = 0; rank < ranks; rank++) {
        hwloc_bitmap_t set = sockets ? sets[place_in_order(rank, ranks, sockets)] : NULL;
        parts[rank] = set ? cpus_of(set) : *job;
        hwloc_bitmap_free(set);
    }
    if (within)
        hwloc_topology_destroy(within);
    hwloc_bitmap_free(usable);
    free(sets);
    return parts;
}

core_share share_cores(hwloc_topology_t topology, const node_launch *launch) {
    cpu_mask job = job_cpus(topology, launch);
    int in_job = cpus_count(&job);
    if (!cpus_equal(&job, &launch->own) && !is_bound_unasked(topology, launch)) {
        /* A binding that was chosen is kept. Several ranks may have the same, as of a socket. */
        int own = cpus_count(&launch->own);
        int alike = (int)most(1, (launch->ranks * own + in_job / 2) / in_job);
        return (core_share){launch->own, (int)most(1, own / alike)};
    }
    cpu_mask *parts = divide(topology, launch, &job);
    core_share share = {parts[launch->rank],
                        launch->ranks > in_job ? 1 : cpus_count(&parts[launch->rank])};
    free(parts);
    return share;
}

static int distance_between(hwloc_topology_t topology, const cpu_mask *a, const cpu_mask *b) {
    cpu_mask common = cpus_within(a, b);
    cpu_mask both = cpus_with(a, b);
    cpu_mask around = part_around(topology, &both);
    return cpus_count(&common) > 0 ? 0 : cpus_count(&around);
}

typedef struct {
    int distance, rank, card;
} pairing;

static int nearer_first(const void *first, const void *second) {
    const pairing *a = first, *b = second;
    if (a->distance != b->distance)
        return a->distance - b->distance;
    return a->rank != b->rank ? a->rank - b->rank : a->card - b->card;
}

/* Where the others run is known from Slurm's list, and otherwise taken to be as if divided here. */
static int list_pairings(hwloc_topology_t topology, const node_launch *launch, const bool *is_apart,
                         const cpu_mask *beside_cards, int cards, pairing *pairs) {
    cpu_mask job = job_cpus(topology, launch);
    cpu_mask *parts = divide(topology, launch, &job);
    int count = 0;
    for (int rank = 0; rank < launch->ranks; rank++) {
        cpu_mask listed = launch->masks ? listed_mask(launch->masks, rank) : job;
        const cpu_mask *cpus = cpus_equal(&listed, &job) ? &parts[rank] : &listed;
        for (int card = 0; card < cards && !is_apart[rank]; card++)
            pairs[count++] =
                (pairing){distance_between(topology, cpus, &beside_cards[card]), rank, card};
    }
    free(parts);
    qsort(pairs, (size_t)count, sizeof *pairs, nearer_first);
    return count;
}

void share_cards(hwloc_topology_t topology, const node_launch *launch, const bool *is_apart,
                 const cpu_mask *beside_cards, int cards, int *sharers) {
    pairing *pairs = record_new((size_t)launch->ranks * (size_t)cards * sizeof *pairs);
    int count = list_pairings(topology, launch, is_apart, beside_cards, cards, pairs);
    int ranks = count / cards;
    size_t bytes = (size_t)(launch->ranks + cards) * sizeof(int);
    int *cards_of = memset(record_new(bytes), 0, bytes);
    int *ranks_on = cards_of + launch->ranks;
    memset(sharers, 0, (size_t)cards * sizeof *sharers);
    /* In each round, each of the fewer kind takes one more of the other. */
    for (int round = 1, left = (int)most(ranks, cards); left > 0; round++) {
        for (const pairing *pair = pairs; pair < pairs + count; pair++) {
            if (cards_of[pair->rank] >= (ranks < cards ? round : 1) ||
                ranks_on[pair->card] >= (ranks < cards ? 1 : round))
                continue;
            left--;
            cards_of[pair->rank]++;
            ranks_on[pair->card]++;
            sharers[pair->card] |= pair->rank == launch->rank;
        }
    }
    for (int card = 0; card < cards; card++)
        sharers[card] *= ranks_on[card];
    free(cards_of);
    free(pairs);
}

int64_t share_of_card_memory(int64_t total_bytes, int ranks) {
    const int64_t context_and_libraries = 1280 * MIB;
    int64_t each = (total_bytes - total_bytes / 32) / ranks;
    return each - least(context_and_libraries, each * 3 / 4);
}
