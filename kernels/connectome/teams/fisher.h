#ifndef CONNECTOME_FISHER_H
#define CONNECTOME_FISHER_H

#include <common/teams/lanes.h>

/* Finite: its limit is about that of the nearest r to 1 that f32 can tell from it. */
ELEMENTAL double fisher_z(double r) {
    const double largest = 8.4;
    double z = r >= 1 ? largest : r <= -1 ? -largest : 0.5 * log((1 + r) / (1 - r));
    return z > largest ? largest : z < -largest ? -largest : z;
}

#endif
