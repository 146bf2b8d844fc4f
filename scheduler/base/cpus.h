/* Sets of CPUs, and which of them lie beside a card. */
#ifndef SLUICE_CPUS_H
#define SLUICE_CPUS_H

#include <hwloc.h>
#include <sched.h>
#include <stdbool.h>

enum { MAX_CPUS = 8192 };

typedef struct {
    cpu_set_t sets[MAX_CPUS / CPU_SETSIZE];
} cpu_mask;

static inline int cpus_count(const cpu_mask *cpus) {
    return CPU_COUNT_S(sizeof *cpus, cpus->sets);
}

static inline bool cpus_equal(const cpu_mask *a, const cpu_mask *b) {
    return CPU_EQUAL_S(sizeof *a, a->sets, b->sets);
}

cpu_mask cpus_with(const cpu_mask *cpus, const cpu_mask *others);
cpu_mask cpus_within(const cpu_mask *cpus, const cpu_mask *others);
cpu_mask cpus_without(const cpu_mask *cpus, const cpu_mask *others);
cpu_mask cpus_of(hwloc_const_bitmap_t bitmap);

/* NULL if there is no memory. The caller frees it. */
hwloc_bitmap_t bitmap_of(const cpu_mask *cpus);

/* All that the cgroup allows, or NULL. The caller destroys it. */
hwloc_topology_t machine_topology(void);

/* The allowed cores beside a card. Without them, threads stay unbound. */
typedef struct {
    hwloc_topology_t topology;
    hwloc_bitmap_t cpus;
    int cores, numa_node;
} locality;

/* None if that is not known. */
cpu_mask cpus_beside_card(const char *pci_address);

locality locality_of_card(const char *pci_address, const cpu_mask *allowed);
void locality_free(locality *near);

/* Where a thread for the card may run: beside it if that is possible, and never on `taken`. */
cpu_mask locality_cpus(const locality *near, const cpu_mask *allowed, const cpu_mask *taken);

/* The allowed CPUs of a whole core that is not taken, beside the card if possible. There are none
 * unless half of all that are allowed, and at least two, would be left. */
cpu_mask locality_spare_core(const locality *near, const cpu_mask *allowed, const cpu_mask *taken);

#endif
