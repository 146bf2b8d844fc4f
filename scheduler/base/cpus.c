#include "cpus.h"

#include <ctype.h>
#include <hwloc/linux.h>
#include <limits.h>
#include <sizes.h>
#include <stdio.h>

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

cpu_mask cpus_without(const cpu_mask *cpus, const cpu_mask *others) {
    cpu_mask rest = cpus_within(cpus, others);
    CPU_XOR_S(sizeof rest, rest.sets, cpus->sets, rest.sets);
    return rest;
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
