/* Sums slide: the frame that enters is added, and the one that leaves is taken away, both less an
 * anchor that was once in the window. Each step leaves a rounding error in proportion to the sum of
 * squares at that time, so the total of those, the wear, bounds the error. Sums whose wear is too
 * large beside their scatter are made anew from the ring, with the newest value as their anchor.
 *
 * That happens when a huge value has left, when a series has become constant, and otherwise after
 * some 10^8 frames. A seed's wear bounds the error in its products likewise. */
#ifndef CONNECTOME_LIVE_WEAR_H
#define CONNECTOME_LIVE_WEAR_H

#include <common/teams/lanes.h>
#include <float.h>

/* The variance, times the square of the count. */
ELEMENTAL double scatter_of(double sum, double squares, double count) {
    return count * squares - sum * sum;
}

/* Keeps the error in r to about 1e-7. Sums that have overflowed are worn too. */
ELEMENTAL bool is_worn(double wear, double scatter, double count) {
    const double most_wear = 1 << 28;
    return !(count * wear - most_wear * scatter <= 0);
}

ELEMENTAL double gain_of(double scatter) {
    return scatter > 0 ? 1 / sqrt(scatter) : 0;
}

ELEMENTAL int32_t held_after(int32_t held, double value, int32_t window) {
    return fabs(value) <= DBL_MAX ? held + (held < window) : 0;
}

#endif
