/* The program and the libraries that are loaded now. */
#ifndef DROPIN_OBJECTS_H
#define DROPIN_OBJECTS_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uintptr_t start, length;
} address_range;

static inline bool range_holds(address_range range, const void *address) {
    return (uintptr_t)address - range.start < range.length;
}

typedef struct {
    address_range range;
    char path[PATH_MAX]; /* empty for the program */
} loaded_object;

bool object_at(const void *address, loaded_object *found);

/* In the order of loading. False past the last. */
bool object_by_number(int number, loaded_object *found);

/* Searches a library and what it depends on. NULL for the program, whose scope is the global one.
 */
void *object_symbol(const loaded_object *library, const char *name);

#endif
