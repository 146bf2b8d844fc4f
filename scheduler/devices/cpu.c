#include "backend.h"

#include "../base/box.h"
#include "../base/machine.h"
#include "../base/pages.h"
#include "../base/record.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    char *base;
    int64_t bytes;
} host_pages;

/* On the low side: work that a card does as fast is better there, since the cores stay free. */
static const hardware one_core = {.growth_unit = 256,
                                  .flop_rate = {25e9, 50e9},
                                  .int8_rate = 10e9,
                                  .memory_rate = 2e9,
                                  .link_rate = 10e9,
                                  .launch_seconds = 5e-6};

static sluice_status cpu_open(int ordinal, hardware *description, void **self) {
    (void)ordinal;
    *description = one_core;
    machine_cpu_model(description->model, sizeof description->model);
    *self = calloc(1, sizeof(host_pages));
    return *self ? SLUICE_OK : out_of_memory();
}

static void cpu_close(void *self) {
    host_pages *pages = self;
    pages_unmap(pages->base, pages->bytes);
    free(pages);
}

static int64_t cpu_free_memory(void *self) {
    (void)self;
    return INT64_MAX / 2; /* the host's budget is settled when the context is made */
}

static char *cpu_reserve(void *self, int64_t *bytes) {
    host_pages *pages = self;
    for (pages->bytes = *bytes; pages->bytes > 0; pages->bytes /= 2)
        if ((pages->base = pages_map(pages->bytes)))
            break;
    *bytes = pages->bytes;
    return pages->base;
}

static bool cpu_grow(void *self, int64_t from, int64_t to) {
    (void)self;
    return from <= to; /* pages are backed when they are touched */
}

static int64_t cpu_shrink(void *self, int64_t to) {
    const host_pages *pages = self;
    int64_t from = round_up(to, sysconf(_SC_PAGESIZE));
    if (from < pages->bytes)
        madvise(pages->base + from, (size_t)(pages->bytes - from), MADV_DONTNEED);
    return to;
}

static void cpu_enter(void *self) {
    (void)self;
}

static sluice_status cpu_launch(void *self, void *stream, const sluice_operation *operation,
                                const sluice_call *call) {
    (void)self;
    (void)stream;
    return operation->cpu(call);
}

static void *cpu_allocate(void *self, int64_t bytes, bool mapped) {
    (void)self;
    (void)mapped;
    return pages_map(bytes);
}

static void cpu_release(void *self, void *memory, int64_t bytes, bool mapped) {
    (void)self;
    (void)mapped;
    pages_unmap(memory, bytes);
}

static sluice_status cpu_fill(void *self, void *to, const void *from, int64_t bytes) {
    (void)self;
    if (from)
        memcpy(to, from, (size_t)bytes);
    else
        memset(to, 0, (size_t)bytes);
    return SLUICE_OK;
}

static const lane_support cpu_lanes = {
    .allocate = cpu_allocate, .release = cpu_release, .fill = cpu_fill};

const backend cpu_backend = {.kind = SLUICE_CPU,
                             .synchronous = true,
                             .lanes = &cpu_lanes,
                             .open = cpu_open,
                             .close = cpu_close,
                             .free_memory = cpu_free_memory,
                             .reserve = cpu_reserve,
                             .grow = cpu_grow,
                             .shrink = cpu_shrink,
                             .enter = cpu_enter,
                             .launch = cpu_launch};
