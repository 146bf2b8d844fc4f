/* What the examples share. */
#ifndef EXAMPLES_EXAMPLE_H
#define EXAMPLES_EXAMPLE_H

#include <sluice/sluice.h>
#include <stdio.h>
#include <stdlib.h>

/* An example stops at its first failure. */
static inline void check(sluice_status status) {
    if (status == SLUICE_OK)
        return;
    fprintf(stderr, "%s\n", sluice_last_error());
    fflush(stdout);
    /* exit() would have OpenBLAS free its buffers under the tasks that still run. */
    _Exit(status == SLUICE_ERROR_INPUT ? 2 : EXIT_FAILURE);
}

static inline void *zeroed(int64_t count, size_t bytes) {
    void *memory = calloc((size_t)count, bytes);
    if (!memory)
        check(sluice_fail(SLUICE_ERROR_MEMORY, "no memory for %lld elements", (long long)count));
    return memory;
}

/* The size at argv[place], or `usual` if there is none. */
static inline int64_t size_argument(int argc, char **argv, int place, int64_t usual,
                                    const char *usage) {
    if (place >= argc)
        return usual;
    char *end = NULL;
    long long size = strtoll(argv[place], &end, 10);
    if (*end || size < 1 || size > INT32_MAX)
        check(
            sluice_fail(SLUICE_ERROR_INPUT, "\"%s\" is not a size. Usage: %s", argv[place], usage));
    return size;
}

/* A seeded number in [0, 1). */
static inline double uniform(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 11) * 0x1p-53;
}

static inline void print_traffic(sluice_context *context) {
    sluice_totals totals = sluice_context_totals(context);
    printf("%lld tasks, %lld bytes to the cards, %lld back\n", (long long)totals.tasks,
           (long long)totals.bytes_to_device, (long long)totals.bytes_from_device);
}

#endif
