/* Text files for the tests of tables. */
#ifndef TESTS_DATASETS_TEXTS_H
#define TESTS_DATASETS_TEXTS_H

#include "fixtures.h"

#include <sluice/tables.h>
#include <string.h>
#include <unistd.h>

/* Returns `name`. */
static inline const char *saved_as(const char *name, const char *text) {
    unlink(name);
    write_bytes(name, 0, text, strlen(text));
    return name;
}

#endif
