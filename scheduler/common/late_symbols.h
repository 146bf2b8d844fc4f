/* For libraries that are loaded on first use. It is not installed. */
#ifndef SLUICE_LATE_SYMBOLS_H
#define SLUICE_LATE_SYMBOLS_H

#include <dlfcn.h>
#include <sluice/status.h>

#define TEXT(token) #token
#define TEXT_OF(macro) TEXT(macro)
#define DECLARE(name) __typeof__(name) *(name);

static inline sluice_status card_library_is_missing(const char *name) {
    return sluice_fail(SLUICE_ERROR_DEVICE,
                       "cannot load %s: put its folder in LD_LIBRARY_PATH, or use the device cpu",
                       name);
}

#endif
