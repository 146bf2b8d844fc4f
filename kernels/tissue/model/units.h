/* From the table's physical units to patches and ticks. `value` holds the parameters. */
#ifndef TISSUE_UNITS_H
#define TISSUE_UNITS_H

#include "table.h"

#include <sluice/tissue.h>

#define HOURS_A_DAY 24.0
#define TICK_HOURS (HOURS_A_DAY / SLUICE_TICKS_A_DAY)

/* In um^3. */
static inline double patch_volume(const double *value) {
    return value[P_PATCH_SIZE] * value[P_PATCH_SIZE] * value[P_PATCH_SIZE];
}

/* From a number in a mm^3. */
static inline double count_a_patch(const double *value, int index) {
    return value[index] * patch_volume(value) / 1e9;
}

/* From a number that leaves a mm of capillary in an hour. */
static inline double arrivals_a_tick(const double *value, int index) {
    return value[index] * TICK_HOURS * value[P_PATCH_SIZE] / 1e3;
}

#endif
