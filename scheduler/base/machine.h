/* What this process may use of the machine, and its threads. */
#ifndef SLUICE_MACHINE_H
#define SLUICE_MACHINE_H

#include <hwloc.h>
#include <pthread.h>
#include <sched.h>
#include <sluice/status.h>
#include <stdbool.h>
#include <stdint.h>

enum { MAX_CPUS = 8192 };

typedef struct {
    cpu_set_t sets[MAX_CPUS / CPU_SETSIZE];
} cpu_mask;

typedef struct {
    cpu_mask allowed;
    int cores;                /* that the cgroup's quota pays for */
    int64_t memory;           /* RAM, or the cgroup's limit */
    int64_t available_memory; /* of that, now */
} machine_limits;

/* For one of `ranks` that share the node evenly. `root` is put before /proc and /sys: "" except
 * for a mock machine. */
machine_limits machine_read_limits(const char *root, int ranks);

/* All that the cgroup allows, or NULL. The caller destroys it. */
hwloc_topology_t machine_topology(void);

void machine_cpu_model(char *model, size_t bytes);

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

static inline int cpus_count(const cpu_mask *cpus) {
    return CPU_COUNT_S(sizeof *cpus, cpus->sets);
}

static inline bool cpus_equal(const cpu_mask *a, const cpu_mask *b) {
    return CPU_EQUAL_S(sizeof *a, a->sets, b->sets);
}

cpu_mask cpus_with(const cpu_mask *cpus, const cpu_mask *others);
cpu_mask cpus_within(const cpu_mask *cpus, const cpu_mask *others);
cpu_mask cpus_of(hwloc_const_bitmap_t bitmap);

/* NULL if there is no memory. The caller frees it. */
hwloc_bitmap_t bitmap_of(const cpu_mask *cpus);

/* Waits for a signal, but not beyond a time of sluice_seconds(). It may return sooner. */
void wait_until(pthread_cond_t *signal, pthread_mutex_t *mutex, double time);

/* The thread takes no signals: those are the program's. It runs on `allowed`, or if that is NULL
 * wherever the calling thread may. */
sluice_status thread_start(pthread_t *thread, const char *name, const cpu_mask *allowed,
                           void *(*run)(void *), void *argument);

static inline void thread_bind(pthread_t thread, const cpu_mask *cpus) {
    pthread_setaffinity_np(thread, sizeof *cpus, cpus->sets);
}

/* Where the calling thread may run. */
cpu_mask thread_cpus(void);

/* For the calling thread. Nothing changes if it would have no CPU left. */
void thread_avoid(const cpu_mask *cpus);

/* Zeroed, page-aligned memory that is backed when touched and that children do not inherit. */
void *pages_map(int64_t bytes);
void pages_unmap(void *pages, int64_t bytes);

#endif
