/* Settings, device lists, and the limits of mock machines. */
#include "../../scheduler/base/machine.h"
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
    machine_limits v2 = machine_read_limits(MOCK_MACHINES "/cgroup-v2");
    CU_ASSERT_EQUAL(v2.memory, 6LL << 30);
    CU_ASSERT_EQUAL(v2.available_memory, 5LL << 30);
    CU_ASSERT_EQUAL(v2.cores, 1);
    CU_ASSERT_EQUAL(machine_read_limits(MOCK_MACHINES "/cgroup-v1").memory, 2LL << 30);
}

int main(void) {
    static const test_case cases[] = {TEST_CASE(sizes_are_read_as_people_write_them),
                                      TEST_CASE(wrong_settings_are_named),
                                      TEST_CASE(math_is_one_of_three_words),
                                      TEST_CASE(only_listed_devices_compute),
                                      TEST_CASE(an_unusable_listed_device_is_an_error),
                                      TEST_CASE(a_job_far_above_the_task_sets_the_limits)};
    return RUN_TESTS(cases);
}
