/* The world before its first tick. */
#ifndef TISSUE_ANATOMY_H
#define TISSUE_ANATOMY_H

#include "model.h"

ELEMENTAL patch healthy_patch(const anatomy *given, const int64_t at[AXES]) {
    (void)given, (void)at;
    patch made = {{0}, 0, 0};
    return made;
}

/* How badly the parameters' injury hurts a patch, from 0 to 1. */
ELEMENTAL float harm_at(const anatomy *given, const int64_t at[AXES], const patch *here) {
    (void)given, (void)at, (void)here;
    return 0;
}

/* No harm changes nothing. */
ELEMENTAL void injure(const anatomy *given, const int64_t at[AXES], float harm, patch *here) {
    (void)given, (void)at, (void)harm, (void)here;
}

#endif
