#include "hosts.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char own_name[] = "libsluice_blas";

/* Asks for a dot product whose length is 1 in its low half and negative as a whole. */
static int integer_bits_of(const loaded_object *library, const char *dot_name, int if_unknown) {
    double (*dot)(const int64_t *, const double *, const int64_t *, const double *,
                  const int64_t *);
    *(void **)&dot = object_symbol(library, dot_name);
    if (!dot)
        return if_unknown;
    const int64_t length = INT64_MIN / 2 + 1;
    const int64_t step = 1;
    const double one = 1;
    return dot(&length, &one, &step, &one, &step) == 1 ? 32 : 64;
}

/* No host if the function is missing, or belongs to either drop-in. */
static host_blas host_at(void *function, const char *dot_name, const entry_point *entry) {
    host_blas host = {0};
    loaded_object library;
    if (!object_at(function, &library) || range_holds(library.range, own_name) ||
        strstr(basename(library.path), own_name) ||
        !dlopen(library.path, RTLD_LAZY | RTLD_NOLOAD)) /* never closed */
        return host;
    *(void **)&host.function = function;
    host.integer_bits = integer_bits_of(&library, dot_name, entry->integer_bits);
    snprintf(host.library, sizeof host.library, "%.63s", basename(library.path));
    return host;
}

static host_blas host_in(const loaded_object *library, const entry_point *entry) {
    return host_at(object_symbol(library, entry->name), entry->dot_name, entry);
}

/* For a caller that does not name its BLAS, or was hidden by a tail call. */
static host_blas any_loaded_host(const entry_point *entry) {
    host_blas of_other_width = {0};
    loaded_object library;
    for (int i = 0; object_by_number(i, &library); i++) {
        host_blas host = host_in(&library, entry);
        if (host.integer_bits == entry->integer_bits)
            return host;
        if (!of_other_width.function)
            of_other_width = host;
    }
    /* A preloaded program was built for some BLAS that it has. One that links us chose our width.
     */
    const char *preloaded = getenv("LD_PRELOAD");
    return preloaded && strstr(preloaded, own_name) ? of_other_width : (host_blas){0};
}

static host_blas system_openblas(const entry_point *entry) {
    void *library = dlopen(entry->integer_bits == 64 ? "libopenblas64.so.0" : "libopenblas.so.0",
                           RTLD_LAZY | RTLD_LOCAL);
    host_blas host = host_at(library ? dlsym(library, entry->plain_name) : NULL, "ddot_", entry);
    return host.integer_bits == entry->integer_bits ? host : (host_blas){0};
}

/* The first two places are the dynamic linker's, in its order. */
host_blas host_find(const entry_point *entry, const loaded_object *caller) {
    host_blas host = host_at(dlsym(RTLD_NEXT, entry->name), entry->dot_name, entry);
    if (!host.function && caller)
        host = host_in(caller, entry);
    if (!host.function)
        host = any_loaded_host(entry);
    if (!host.function)
        host = system_openblas(entry);
    dlerror(); /* the misses are not the program's */
    return host;
}
