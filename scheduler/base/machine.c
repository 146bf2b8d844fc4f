#include "machine.h"

#include "box.h"

#include <ctype.h>
#include <errno.h>
#include <hwloc/linux.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <sluice/monitor.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { LINE_BYTES = 1024 };

double sluice_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void wait_until(pthread_cond_t *signal, pthread_mutex_t *mutex, double time) {
    const double far_future = 2e9;
    time = fmax(0, fmin(time, far_future));
    struct timespec deadline = {(time_t)time, (long)(1e9 * (time - floor(time)))};
    pthread_cond_clockwait(signal, mutex, CLOCK_MONOTONIC, &deadline);
}

/* Gives what follows `key` in the first line that has it. */
static bool find_line(const char *folder, const char *name, const char *key, char *rest) {
    char path[PATH_MAX + NAME_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    char line[LINE_BYTES];
    const char *found = NULL;
    while (!found && fgets(line, sizeof line, file))
        found = strstr(line, key);
    fclose(file);
    if (found) {
        found += strlen(key);
        snprintf(rest, LINE_BYTES, "%.*s", (int)strcspn(found, "\n"), found);
    }
    return found != NULL;
}

/* `otherwise` stands for a missing file, "max" and -1. */
static int64_t find_number(const char *folder, const char *name, const char *key,
                           int64_t otherwise) {
    char text[LINE_BYTES];
    int64_t number = find_line(folder, name, key, text) ? strtoll(text, NULL, 10) : 0;
    return number > 0 ? number : otherwise;
}

static void apply_memory_limit(const char *folder, int ranks, machine_limits *limits) {
    static const char *const memory_files[] = {"memory.max", "memory.high",
                                               "memory.limit_in_bytes"};
    const int64_t no_limit = INT64_MAX / 2;
    int64_t memory = no_limit;
    for (size_t i = 0; i < sizeof memory_files / sizeof *memory_files; i++)
        memory = least(memory, find_number(folder, memory_files[i], "", no_limit));
    if (memory == no_limit)
        return;
    int64_t used = find_number(folder, "memory.stat", "total_rss ",
                               find_number(folder, "memory.stat", "anon ", 0));
    limits->memory = least(limits->memory, memory / ranks);
    limits->available_memory = least(limits->available_memory, (memory - used) / ranks);
}

static void apply_cgroup(const char *folder, int ranks, machine_limits *limits) {
    apply_memory_limit(folder, ranks, limits);
    int64_t quota =
        find_number(folder, "cpu.max", "", find_number(folder, "cpu.cfs_quota_us", "", 0));
    int64_t period =
        find_number(folder, "cpu.max", " ", find_number(folder, "cpu.cfs_period_us", "", 0));
    if (quota && period)
        limits->cores = (int)least(limits->cores, most(1, divide_up(quota, period) / ranks));
}

/* A Slurm task sits several levels below the job that holds the limit, and may have its own. */
static void apply_hierarchy(const char *root, const char *key, const char *mount, int ranks,
                            machine_limits *limits) {
    char group[LINE_BYTES];
    if (!find_line(root, "proc/self/cgroup", key, group))
        return;
    for (;;) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%s/sys/fs/cgroup%s%s", root, mount, group);
        apply_cgroup(folder, strstr(group, "/task_") ? 1 : ranks, limits);
        char *last = strrchr(group, '/');
        if (!last)
            return;
        *last = '\0';
    }
}

machine_limits machine_read_limits(const char *root, int ranks) {
    int64_t ram = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / KIB;
    machine_limits limits = {
        .allowed = thread_cpus(),
        .cores = MAX_CPUS,
        .memory = find_number(root, "proc/meminfo", "MemTotal:", ram) * KIB / ranks,
        .available_memory = find_number(root, "proc/meminfo", "MemAvailable:", ram) * KIB / ranks};
    apply_hierarchy(root, "0::", "", ranks, &limits);
    apply_hierarchy(root, ":memory:", "/memory", ranks, &limits);
    apply_hierarchy(root, ":cpu,cpuacct:", "/cpu,cpuacct", ranks, &limits);
    int64_t own = find_number(root, "proc/self/status", "RssAnon:", 0) * KIB;
    limits.available_memory = least(limits.available_memory, limits.memory - own / ranks);
    return limits;
}

void machine_cpu_model(char *model, size_t bytes) {
    char name[LINE_BYTES] = "CPU";
    find_line("", "proc/cpuinfo", "model name\t: ", name);
    snprintf(model, bytes, "%.*s", (int)bytes - 1, name);
}

hwloc_topology_t machine_topology(void) {
    hwloc_topology_t topology = NULL;
    if (hwloc_topology_init(&topology) != 0)
        return NULL;
    hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_IS_THISSYSTEM |
                                           HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
    if (hwloc_topology_load(topology) == 0)
        return topology;
    hwloc_topology_destroy(topology);
    return NULL;
}

cpu_mask cpus_beside_card(const char *pci_address) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "/sys/bus/pci/devices/%s/local_cpus", pci_address);
    for (char *letter = path; *letter; letter++)
        *letter = (char)tolower(*letter);
    hwloc_bitmap_t bitmap = hwloc_bitmap_alloc();
    bool is_known = bitmap && hwloc_linux_read_path_as_cpumask(path, bitmap) == 0;
    cpu_mask cpus = is_known ? cpus_of(bitmap) : (cpu_mask){0};
    hwloc_bitmap_free(bitmap);
    return cpus;
}

locality locality_of_card(const char *pci_address, const cpu_mask *allowed) {
    cpu_mask beside = cpus_beside_card(pci_address);
    beside = cpus_within(&beside, allowed);
    locality near = {.topology = machine_topology(), .cpus = bitmap_of(&beside), .numa_node = -1};
    if (!near.topology || !near.cpus)
        return near;
    near.cores = cpus_count(&beside);
    hwloc_obj_t node = hwloc_get_next_obj_covering_cpuset_by_type(near.topology, near.cpus,
                                                                  HWLOC_OBJ_NUMANODE, NULL);
    if (node)
        near.numa_node = (int)node->os_index;
    return near;
}

cpu_mask cpus_of(hwloc_const_bitmap_t bitmap) {
    cpu_mask cpus = {0};
    for (int i = hwloc_bitmap_first(bitmap); i >= 0 && i < MAX_CPUS;
         i = hwloc_bitmap_next(bitmap, i))
        CPU_SET_S(i, sizeof cpus, cpus.sets);
    return cpus;
}

hwloc_bitmap_t bitmap_of(const cpu_mask *cpus) {
    hwloc_bitmap_t bitmap = hwloc_bitmap_alloc();
    for (int i = 0; bitmap && i < MAX_CPUS; i++)
        if (CPU_ISSET_S(i, sizeof *cpus, cpus->sets))
            hwloc_bitmap_set(bitmap, (unsigned)i);
    return bitmap;
}

cpu_mask cpus_with(const cpu_mask *cpus, const cpu_mask *others) {
    cpu_mask all;
    CPU_OR_S(sizeof all, all.sets, cpus->sets, others->sets);
    return all;
}

cpu_mask cpus_within(const cpu_mask *cpus, const cpu_mask *others) {
    cpu_mask common;
    CPU_AND_S(sizeof common, common.sets, cpus->sets, others->sets);
    return common;
}

static cpu_mask cpus_without(const cpu_mask *cpus, const cpu_mask *others) {
    cpu_mask rest = cpus_within(cpus, others);
    CPU_XOR_S(sizeof rest, rest.sets, cpus->sets, rest.sets);
    return rest;
}

cpu_mask thread_cpus(void) {
    cpu_mask allowed = {0};
    sched_getaffinity(0, sizeof allowed, allowed.sets);
    return allowed;
}

void thread_avoid(const cpu_mask *cpus) {
    cpu_mask allowed = thread_cpus();
    allowed = cpus_without(&allowed, cpus);
    thread_bind(pthread_self(), &allowed);
}

cpu_mask locality_cpus(const locality *near, const cpu_mask *allowed, const cpu_mask *taken) {
    cpu_mask beside = near->cores > 0 ? cpus_of(near->cpus) : *allowed;
    beside = cpus_without(&beside, taken);
    return cpus_count(&beside) > 0 ? beside : cpus_without(allowed, taken);
}

cpu_mask locality_spare_core(const locality *near, const cpu_mask *allowed, const cpu_mask *taken) {
    cpu_mask untaken = cpus_without(allowed, taken);
    int64_t to_spare = cpus_count(&untaken) - most(2, divide_up(cpus_count(allowed), 2));
    cpu_mask best = {0};
    bool best_is_near = false;
    if (!near->topology)
        return best;
    int depth = hwloc_get_type_or_below_depth(near->topology, HWLOC_OBJ_CORE);
    /* The last is best, since the first cores take most of the interrupts. */
    for (hwloc_obj_t core = NULL;
         (core = hwloc_get_next_obj_by_depth(near->topology, depth, core));) {
        cpu_mask cpus = cpus_of(core->cpuset);
        cpus = cpus_within(&cpus, &untaken);
        bool is_near = near->cores > 0 && hwloc_bitmap_intersects(core->cpuset, near->cpus);
        if (cpus_count(&cpus) > 0 && cpus_count(&cpus) <= to_spare && is_near >= best_is_near) {
            best = cpus;
            best_is_near = is_near;
        }
    }
    return best;
}

void locality_free(locality *near) {
    hwloc_bitmap_free(near->cpus);
    if (near->topology)
        hwloc_topology_destroy(near->topology);
}

sluice_status thread_start(pthread_t *thread, const char *name, const cpu_mask *allowed,
                           void *(*run)(void *), void *argument) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (allowed)
        pthread_attr_setaffinity_np(&attributes, sizeof *allowed, allowed->sets);
    int error = pthread_create(thread, &attributes, run, argument);
    if (error == EINVAL) /* the cgroup has since taken all of those cores away */
        error = pthread_create(thread, NULL, run, argument);
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (error)
        return sluice_fail(SLUICE_ERROR_MEMORY, "cannot start a thread: %s", strerror(error));
    pthread_setname_np(*thread, name);
    return SLUICE_OK;
}

void *pages_map(int64_t bytes) {
    void *pages = mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    madvise(pages, (size_t)bytes, MADV_HUGEPAGE);
    madvise(pages, (size_t)bytes, MADV_DONTFORK);
    return pages;
}

void pages_unmap(void *pages, int64_t bytes) {
    if (pages)
        munmap(pages, (size_t)bytes);
}
