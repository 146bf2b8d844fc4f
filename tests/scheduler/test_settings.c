/* Settings, device lists, and the limits of mock machines. */
#include "../../scheduler/base/machine.h"
#include "../../scheduler/base/threads.h"
#include "harness.h"

#include <stdlib.h>
#include <string.h>

static void sizes_are_read_as_people_write_them(void) {
    static const struct {
        const char *text;
        int64_t bytes;
    } sizes[] = {{"512K", 512 << 10},    {"64m", 64 << 20},    {"8G", 8LL << 30},
                 {" 8 GiB ", 8LL << 30}, {"1.5GB", 3LL << 29}, {"1000000", 1000000},
                 {"auto", SLUICE_AUTO}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        sluice_settings settings = sluice_settings_default();
        ASSERT_OK(sluice_settings_set(&settings, "device-memory", sizes[i].text));
        CU_ASSERT_EQUAL(settings.device_memory, sizes[i].bytes);
    }
}

static void wrong_settings_are_named(void) {
    sluice_settings settings = sluice_settings_default();
    ASSERT_FAILS(sluice_settings_set(&settings, "device-memory", "8Q"), SLUICE_ERROR_INPUT, "'8Q'");
    ASSERT_FAILS(sluice_settings_set(&settings, "device-memory", "1,5G"), SLUICE_ERROR_INPUT,
                 "1,5G");
    ASSERT_FAILS(sluice_settings_set(&settings, "host-memory", "1K"), SLUICE_ERROR_INPUT, "262144");
    ASSERT_FAILS(sluice_settings_set(&settings, "streams", "-1"), SLUICE_ERROR_INPUT,
                 "whole number");
    ASSERT_FAILS(sluice_settings_set(&settings, "streams", "33"), SLUICE_ERROR_INPUT, "32");
    setenv("SLUICE_MOVERS", "many", 1);
    sluice_context *context = NULL;
    ASSERT_FAILS(sluice_context_create(NULL, &context), SLUICE_ERROR_INPUT,
                 "SLUICE_MOVERS is 'many'");
    unsetenv("SLUICE_MOVERS");
}

static void math_is_one_of_three_words(void) {
    sluice_settings settings = sluice_settings_default();
    CU_ASSERT_EQUAL(settings.math, SLUICE_MATH_AUTO);
    ASSERT_OK(sluice_settings_set(&settings, "math", "INT8"));
    CU_ASSERT_EQUAL(settings.math, SLUICE_MATH_INT8);
    ASSERT_OK(sluice_settings_set(&settings, "math", " Native\r\n"));
    CU_ASSERT_EQUAL(settings.math, SLUICE_MATH_NATIVE);
    ASSERT_FAILS(sluice_settings_set(&settings, "math", "int80"), SLUICE_ERROR_INPUT,
                 "'int80': give native, auto or int8");
    settings.math = SLUICE_MATH_INT8 + 1;
    sluice_context *context = NULL;
    ASSERT_FAILS(sluice_context_create(&settings, &context), SLUICE_ERROR_INPUT, "math is 3");
}

static void only_listed_devices_compute(void) {
    sluice_context *context = open_context("sim, SIM", "device-memory", "1M", NULL);
    CU_ASSERT_EQUAL(sluice_device_count(context), 3);
    CU_ASSERT_FALSE(sluice_device_describe(context, 0).computes);
    sluice_device_info second = sluice_device_describe(context, 2);
    CU_ASSERT(second.computes && second.budget == 1 << 20 && strcmp(second.name, "sim:1") == 0);
    CU_ASSERT_PTR_NULL(sluice_context_cpu_reason(context));
    ASSERT_OK(sluice_context_destroy(context));
}

static void an_unusable_listed_device_is_an_error(void) {
    static const char *const lists[][2] = {{"gpu", "'gpu' is not a device"},
                                           {"cpu,", "'' is not a device"},
                                           {"cuda:x", "'cuda:x' is not a device"},
                                           {"sim,cuda:99", "cuda:99 cannot be used"}};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        sluice_settings settings = sluice_settings_default();
        settings.devices = lists[i][0];
        sluice_context *context = NULL;
        ASSERT_FAILS(sluice_context_create(&settings, &context), SLUICE_ERROR_INPUT, lists[i][1]);
    }
}

static void a_job_far_above_the_task_sets_the_limits(void) {
    machine_limits v2 = machine_read_limits(MOCK_MACHINES "/cgroup-v2", 1);
    CU_ASSERT_EQUAL(v2.memory, 6LL << 30);
    CU_ASSERT_EQUAL(v2.available_memory, 5LL << 30);
    CU_ASSERT_EQUAL(v2.cores, 1);
    CU_ASSERT_EQUAL(machine_read_limits(MOCK_MACHINES "/cgroup-v1", 1).memory, 2LL << 30);
}

static void ranks_share_the_limits_of_a_job_but_not_those_of_a_task(void) {
    machine_limits shared = machine_read_limits(MOCK_MACHINES "/slurm-tasks", 8);
    CU_ASSERT_EQUAL(shared.memory, 4LL << 30);
    CU_ASSERT_EQUAL(shared.available_memory, 3LL << 30);
    CU_ASSERT_EQUAL(shared.cores, 2);
    CU_ASSERT_EQUAL(machine_read_limits(MOCK_MACHINES "/slurm-tasks", 2).memory, 6LL << 30);
}

static void each_rank_has_its_own_limit_on_addresses(void) {
    machine_limits capped = machine_read_limits(MOCK_MACHINES "/ulimit", 2);
    CU_ASSERT_EQUAL(capped.memory, 1LL << 30);
    CU_ASSERT_EQUAL(capped.available_memory, 1LL << 30);
}

static void a_budget_too_small_to_share_is_refused(void) {
    sluice_settings settings = sluice_settings_default();
    settings.host_memory = 512 << 10;
    settings.node_ranks = 3;
    sluice_context *context = NULL;
    ASSERT_FAILS(sluice_context_create(&settings, &context), SLUICE_ERROR_INPUT,
                 "3 ranks share, and the least that works is 786432 bytes");
    settings.node_rank = 3;
    ASSERT_FAILS(sluice_context_create(&settings, &context), SLUICE_ERROR_INPUT, "node_rank is 3");
}

static cpu_mask cpus_in(uint32_t bits) {
    cpu_mask cpus = {0};
    for (int i = 0; i < 32; i++)
        if (bits >> i & 1U)
            CPU_SET(i, cpus.sets);
    return cpus;
}

static bool gives(cpu_mask (*choose)(const locality *, const cpu_mask *, const cpu_mask *),
                  const locality *near, uint32_t allowed, uint32_t taken, uint32_t expected) {
    const cpu_mask masks[] = {cpus_in(allowed), cpus_in(taken), cpus_in(expected)};
    cpu_mask chosen = choose(near, &masks[0], &masks[1]);
    return CPU_EQUAL(chosen.sets, masks[2].sets);
}

/* Eight cores of two CPUs each, of which the first two are beside the card. */
static void lanes_get_whole_cores_while_half_are_left(void) {
    locality near = {.cpus = hwloc_bitmap_alloc(), .cores = 4};
    hwloc_bitmap_from_ulong(near.cpus, 0xF);
    hwloc_topology_init(&near.topology);
    hwloc_topology_set_synthetic(near.topology, "core:8 pu:2");
    CU_ASSERT_EQUAL_FATAL(hwloc_topology_load(near.topology), 0);
    CU_ASSERT(gives(locality_spare_core, &near, 0xFFFF, 0, 0xC));
    CU_ASSERT(gives(locality_spare_core, &near, 0xFFFF, 0xC, 0x3));
    CU_ASSERT(gives(locality_spare_core, &near, 0xFFFF, 0xF, 0xC000));
    CU_ASSERT(gives(locality_spare_core, &near, 0xFFFF, 0xF00F, 0));
    CU_ASSERT(gives(locality_spare_core, &near, 0x5550, 0, 0x4000));
    CU_ASSERT(gives(locality_spare_core, &near, 0x5, 0, 0));
    CU_ASSERT(gives(locality_cpus, &near, 0xFFFF, 0xC, 0x3));
    CU_ASSERT(gives(locality_cpus, &near, 0xFFFF, 0xF, 0xFFF0));
    locality_free(&near);
}

static void a_thread_avoids_any_cpu_but_its_last(void) {
    const cpu_mask before = thread_cpus();
    cpu_mask avoided = {0};
    for (int cpu = 0; cpu < MAX_CPUS; cpu++) {
        if (!CPU_ISSET_S(cpu, sizeof before, before.sets))
            continue;
        CPU_SET_S(cpu, sizeof avoided, avoided.sets);
        thread_avoid(&avoided);
        const cpu_mask left = thread_cpus();
        int others = cpus_count(&before) - cpus_count(&avoided);
        CU_ASSERT_EQUAL(cpus_count(&left), others > 0 ? others : 1);
        CU_ASSERT_EQUAL(CPU_ISSET_S(cpu, sizeof left, left.sets), others == 0);
    }
    thread_bind(pthread_self(), &before);
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(sizes_are_read_as_people_write_them),
        TEST_CASE(wrong_settings_are_named),
        TEST_CASE(math_is_one_of_three_words),
        TEST_CASE(only_listed_devices_compute),
        TEST_CASE(an_unusable_listed_device_is_an_error),
        TEST_CASE(a_job_far_above_the_task_sets_the_limits),
        TEST_CASE(ranks_share_the_limits_of_a_job_but_not_those_of_a_task),
        TEST_CASE(each_rank_has_its_own_limit_on_addresses),
        TEST_CASE(a_budget_too_small_to_share_is_refused),
        TEST_CASE(lanes_get_whole_cores_while_half_are_left),
        TEST_CASE(a_thread_avoids_any_cpu_but_its_last)};
    return RUN_TESTS(cases);
}
