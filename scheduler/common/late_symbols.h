/* For libraries that are loaded on first use. It is not installed. */
#ifndef SLUICE_LATE_SYMBOLS_H
#define SLUICE_LATE_SYMBOLS_H

#include <dlfcn.h>

#define TEXT(token) #token
#define TEXT_OF(macro) TEXT(macro)
#define DECLARE(name) __typeof__(name) *(name);

#endif
