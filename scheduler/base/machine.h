/* What this process may use of the machine, and its threads. */
#ifndef SLUICE_MACHINE_H
#define SLUICE_MACHINE_H

#include <hwloc.h>
#include <pthread.h>
#include <sched.h>
#include <sluice/status.h>
#include <stdint.h>

enum { MAX_CPUS = 8192 };

typedef struct {
    cpu_set_t sets[MAX_CPUS / CPU_SETSIZE];
} cpu_mask;

typedef struct {
    cpu_mask allowed;
    int cores;                /* within the affinity mask and the cgroup's quota */
    int64_t memory;           /* RAM, or the cgroup's limit */
    int64_t available_memory; /* of that, now */
} machine_limits;

/* `root` is put before /proc and /sys: "" except for a mock machine. */
machine_limits machine_read_limits(const char *root);

void machine_cpu_model(char *model, size_t bytes);

/* The allowed cores beside a card. Without them, threads stay unbound. */
typedef struct {
    hwloc_topology_t topology;
    hwloc_bitmap_t cpus;
    int cores, numa_node;
} locality;

locality locality_of_card(const char *pci_address);
void locality_free(locality *near);

/* Where a thread for the card may run: beside it if that is possible, and never on `taken`. */
cpu_mask locality_cpus(const locality *near, const cpu_mask *allowed, const cpu_mask *taken);

/* The allowed CPUs of a whole core that is not taken, beside the card if possible. There are none
 * unless half of all that are allowed, and at least two, would be left. */
cpu_mask locality_spare_core(const locality *near, const cpu_mask *allowed, const cpu_mask *taken);

static inline int cpus_count(const cpu_mask *cpus) {
    return CPU_COUNT_S(sizeof *cpus, cpus->sets);
}

/* Waits for a signal, but not beyond a time of sluice_seconds(). It may return sooner. */
void wait_until(pthread_cond_t *signal, pthread_mutex_t *mutex, double time);

/* The thread takes no signals: those are the program's. It runs on `allowed`, or if that is NULL
 * wherever the calling thread may. */
sluice_status thread_start(pthread_t *thread, const char *name, const cpu_mask *allowed,
                           void *(*run)(void *), void *argument);

static inline void thread_bind(pthread_t thread, const cpu_mask *cpus) {
    pthread_setaffinity_np(thread, sizeof *cpus, cpus->sets);
}

/* For the calling thread. Nothing changes if it would have no CPU left. */
void thread_avoid(const cpu_mask *cpus);

/* Zeroed, page-aligned memory that is backed when touched and that children do not inherit. */
void *pages_map(int64_t bytes);
void pages_unmap(void *pages, int64_t bytes);

#endif
