/* Where one library's calls to one name go. Two libraries may each have a BLAS of their own. */
#ifndef DROPIN_ROUTE_H
#define DROPIN_ROUTE_H

#include "hosts.h"

#include <stdatomic.h>

/* Which calls go to the host without being looked at. */
typedef enum { PASS_NONE, PASS_SMALL, PASS_ALL } pass_policy;

/* Never changed or freed, so it is read without a lock. */
typedef struct route {
    address_range callers;
    const struct route *next;
    pass_policy policy;
    bool program_handles_errors;
    const entry_point *entry;
    host_blas host;
} route;

const route *route_add(entry_point *entry, const void *caller);

static inline const route *route_for(entry_point *entry, const void *caller) {
    const route *known = atomic_load_explicit(&entry->routes, memory_order_acquire);
    while (known && !range_holds(known->callers, caller))
        known = known->next;
    return known ? known : route_add(entry, caller);
}

#endif
