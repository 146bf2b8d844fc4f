/* Makes TEAM_KERNEL a CUDA kernel and its launch. See teams.h. */
#ifndef SLUICE_CARD_TEAMS_H
#define SLUICE_CARD_TEAMS_H

#include "lanes.h"

#include <sizes.h>

namespace {

template <typename Parameters, void (*work)(const Parameters *, int64_t)>
__global__
__launch_bounds__(BLOCK_TEAMS *LANES) void each_unit(const __grid_constant__ Parameters given,
                                                     int64_t units) {
    int64_t unit = int64_t{blockIdx.x} * BLOCK_TEAMS + threadIdx.x / LANES;
    if (unit < units)
        work(&given, unit);
}

} // namespace

#define TEAM_KERNEL(name, parameter_type)                                                          \
    extern "C" sluice_status name##_on_card(const void *parameters, int64_t units, void *stream) { \
        each_unit<parameter_type, name>                                                            \
            <<<static_cast<unsigned>(divide_up(units, BLOCK_TEAMS)), BLOCK_TEAMS * LANES, 0,       \
               static_cast<cudaStream_t>(stream)>>>(                                               \
                *static_cast<const parameter_type *>(parameters), units);                          \
        return card_launch_status();                                                               \
    }                                                                                              \
    static_assert(true)

#endif
