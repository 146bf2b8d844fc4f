/* Makes TEAM_KERNEL a loop over units. See teams.h. */
#ifndef SLUICE_HOST_TEAMS_H
#define SLUICE_HOST_TEAMS_H

#include "lanes.h"

#define TEAM_KERNEL(name, parameter_type)                                                          \
    WITH_WIDE_VECTORS static void name##_on_host(const void *parameters, int64_t from,             \
                                                 int64_t to) {                                     \
        const parameter_type given = *(const parameter_type *)parameters;                          \
        for (int64_t unit = from; unit < to; unit++)                                               \
            name(&given, unit);                                                                    \
    }                                                                                              \
    card_units name##_on_card;                                                                     \
    const team_kernel name##_kernel = {name##_on_host, IF_CUDA(name##_on_card)}

#endif
