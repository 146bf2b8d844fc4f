/* Both gcc and nvcc compile this. */
#ifndef MEMBRANES_CONTACT_LAW_H
#define MEMBRANES_CONTACT_LAW_H

#include <on_both.h>
#include <sluice/membranes.h>

/* The size of the push. Beyond a wall the distance is negative, and the push grows linearly. */
ON_BOTH double contact_force(sluice_contact law, double distance) {
    double depth = 1 - distance / law.range;
    if (depth > 1)
        return law.strength * (2 * depth - 1);
    return depth > 0 ? law.strength * depth * depth : 0;
}

#endif
