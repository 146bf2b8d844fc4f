/* Kinds of element type, for every folder of the project. It is not installed. */
#ifndef SLUICE_ELEMENT_TYPES_H
#define SLUICE_ELEMENT_TYPES_H

#include "on_both.h"

#include <sluice/array.h>

ON_BOTH bool is_complex(sluice_type type) {
    return type == SLUICE_C64 || type == SLUICE_C128;
}

ON_BOTH bool is_single(sluice_type type) {
    return type == SLUICE_F32 || type == SLUICE_C64;
}

#endif
