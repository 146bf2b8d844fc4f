/* libsluice, loaded when it is first needed. Linking it would slow the start of every preloaded
 * process, and put its hwloc and Jansson before the program's. */
#ifndef DROPIN_LIBRARY_H
#define DROPIN_LIBRARY_H

#include "objects.h"

#include <fenv.h>
#include <sluice/sluice.h>

/* The last two are in libm, which comes with it. */
#define LIBRARY_FUNCTIONS(X)                                                                       \
    X(sluice_blas_flops)                                                                           \
    X(sluice_blas_predict)                                                                         \
    X(sluice_blas_run)                                                                             \
    X(sluice_context_cpu_reason)                                                                   \
    X(sluice_context_create)                                                                       \
    X(sluice_context_destroy)                                                                      \
    X(sluice_context_open_cards)                                                                   \
    X(sluice_context_trim)                                                                         \
    X(sluice_device_count)                                                                         \
    X(sluice_device_describe)                                                                      \
    X(sluice_last_error)                                                                           \
    X(sluice_settings_default)                                                                     \
    X(sluice_settings_read_environment)                                                            \
    X(sluice_settings_set)                                                                         \
    X(sluice_type_size)                                                                            \
    X(feholdexcept)                                                                                \
    X(fesetenv)
#define DECLARE_FUNCTION(name) __typeof__(name) *(name);

typedef struct {
    LIBRARY_FUNCTIONS(DECLARE_FUNCTION)
    address_range code, loader_code;
} sluice_library;

/* Valid once library_load() has succeeded. */
extern sluice_library library;

/* Says why, the first time that it fails. */
bool library_load(void);

#endif
