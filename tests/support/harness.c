#include "harness.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_SKIPPED = 77 };

int run_tests(const char *suite, const test_case *cases, size_t count) {
    const char *only = getenv("TEST_ONLY");
    if (CU_initialize_registry() != CUE_SUCCESS)
        return EXIT_FAILURE;
    CU_pSuite registered = CU_add_suite(suite, NULL, NULL);
    for (size_t i = 0; i < count; i++)
        if (!only || strcmp(only, cases[i].name) == 0)
            CU_add_test(registered, cases[i].name, cases[i].run);
    CU_basic_set_mode(CU_BRM_VERBOSE);
    CU_basic_run_tests();
    bool passed = CU_get_number_of_failures() == 0 && CU_get_number_of_asserts() > 0;
    CU_cleanup_registry();
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

void skip_tests(const char *reason) {
    printf("skipped: %s\n", reason);
    exit(EXIT_SKIPPED);
}

void require_devices(const char *devices) {
    if (!strstr(devices, "cuda"))
        return;
    sluice_settings settings = sluice_settings_default();
    sluice_context *context = NULL;
    if (sluice_context_create(&settings, &context) != SLUICE_OK)
        exit(EXIT_FAILURE);
    sluice_context_open_cards(context);
    const char *reason = sluice_context_cpu_reason(context);
    char why[256];
    snprintf(why, sizeof why, "%s", reason ? reason : "");
    sluice_context_destroy(context);
    if (why[0])
        skip_tests(why);
}

const char *devices_to_test(int argc, char **argv) {
    const char *devices = argc > 1 ? argv[1] : "cpu";
    require_devices(devices);
    return devices;
}

int run_in_context(int argc, char **argv, sluice_context **context, const test_case *cases,
                   size_t count) {
    sluice_settings settings = sluice_settings_default();
    settings.devices = devices_to_test(argc, argv);
    if (sluice_context_create(&settings, context) != SLUICE_OK) {
        puts(sluice_last_error());
        return EXIT_FAILURE;
    }
    int status = run_tests(argv[0], cases, count);
    return sluice_context_destroy(*context) == SLUICE_OK ? status : EXIT_FAILURE;
}

sluice_context *open_context(const char *devices, ...) {
    sluice_settings settings = sluice_settings_default();
    settings.devices = devices;
    va_list pairs;
    va_start(pairs, devices);
    sluice_status status = SLUICE_OK;
    for (const char *name; status == SLUICE_OK && (name = va_arg(pairs, const char *));)
        status = sluice_settings_set(&settings, name, va_arg(pairs, const char *));
    va_end(pairs);
    ASSERT_OK(status);
    sluice_context *context = NULL;
    ASSERT_OK(sluice_context_create(&settings, &context));
    return context;
}

void configure_sims(sluice_context *context, sluice_sim_behaviour behaviour) {
    for (int i = 0; i < sluice_device_count(context); i++, behaviour.seed++)
        if (sluice_device_describe(context, i).kind == SLUICE_SIM)
            ASSERT_OK(sluice_sim_configure(context, i, &behaviour));
}

void assert_ok(sluice_status status, const char *text, const char *file, unsigned line) {
    if (status != SLUICE_OK)
        printf("\n%s:%u: %s\n", file, line, sluice_last_error());
    CU_assertImplementation(status == SLUICE_OK, line, text, file, "", CU_TRUE);
}

void assert_fails(sluice_status status, sluice_status expected, const char *words, const char *text,
                  const char *file, unsigned line) {
    bool as_expected = status == expected && strstr(sluice_last_error(), words);
    if (!as_expected)
        printf("\n%s:%u: status %d, \"%s\"\n", file, line, status, sluice_last_error());
    CU_assertImplementation(as_expected, line, text, file, "", CU_FALSE);
}

int64_t random_below(uint64_t *state, int64_t bound) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (int64_t)((*state >> 24) % (uint64_t)bound);
}
