#ifndef GRID_ANY_REAL_H
#define GRID_ANY_REAL_H

#include "frame.h"

ELEMENTAL double any_real(const void *data, sluice_type type, int64_t offset) {
    switch (type) {
    case SLUICE_F32:
        return ((const float *)data)[offset];
    case SLUICE_U8:
        return ((const uint8_t *)data)[offset];
    case SLUICE_I32:
        return ((const int32_t *)data)[offset];
    case SLUICE_I64:
        return (double)((const int64_t *)data)[offset];
    default:
        return ((const double *)data)[offset];
    }
}

#endif
