#include "machine.h"

#include "box.h"
#include "threads.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { LINE_BYTES = 1024 };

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

static int64_t process_limit(const char *root, const char *name) {
    return find_number(root, "proc/self/limits", name, INT64_MAX);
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
    /* Under ulimit -v or -d, a larger budget would leave no addresses for threads or malloc. */
    limits.memory = least(limits.memory, process_limit(root, "Max address space"));
    limits.memory = least(limits.memory, process_limit(root, "Max data size"));
    int64_t own = find_number(root, "proc/self/status", "RssAnon:", 0) * KIB;
    limits.available_memory = least(limits.available_memory, limits.memory - own / ranks);
    return limits;
}

void machine_cpu_model(char *model, size_t bytes) {
    char name[LINE_BYTES] = "CPU";
    find_line("", "proc/cpuinfo", "model name\t: ", name);
    snprintf(model, bytes, "%.*s", (int)bytes - 1, name);
}
