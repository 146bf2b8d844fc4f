#include "route.h"

#include "arguments.h"
#include "messages.h"
#include "options.h"

#include <stdlib.h>

static void warn_of_width(const route *way) {
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&warned))
        say("%s has %d-bit integers in %s and %d-bit ones here, so that library keeps its calls: "
            "use %s",
            way->entry->name, way->host.integer_bits, way->host.library, way->entry->integer_bits,
            way->host.integer_bits == 64 ? "libsluice_blas64.so" : "libsluice_blas.so");
}

static pass_policy policy_of(const route *way) {
    if (!way->host.function)
        return PASS_NONE;
    if (way->host.integer_bits != way->entry->integer_bits)
        return PASS_ALL;
    const options *chosen = options_get();
    return chosen->logs || chosen->sends == SEND_ALL || way->program_handles_errors ? PASS_NONE
                                                                                    : PASS_SMALL;
}

/* Takes no lock, since a library's constructor may be the caller. Threads that race add equal
 * routes. */
const route *route_add(entry_point *entry, const void *caller) {
    const uintptr_t page = 4096; /* of code that was generated at run time */
    loaded_object library;
    bool is_known = object_at(caller, &library);
    route *way = malloc(sizeof *way);
    if (!way)
        die("%s: out of memory", entry->name);
    *way = (route){.callers = is_known ? library.range
                                       : (address_range){(uintptr_t)caller / page * page, page},
                   .program_handles_errors = program_handles_errors(entry),
                   .entry = entry,
                   .host = host_find(entry, is_known ? &library : NULL)};
    way->policy = policy_of(way);
    if (way->policy == PASS_ALL)
        warn_of_width(way);
    way->next = entry->routes;
    while (!atomic_compare_exchange_weak(&entry->routes, &way->next, way))
        continue;
    return way;
}
