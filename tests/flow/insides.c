#include "insides.h"

#include <flow/vessel/shape.h>

sluice_array *distance_within(const sluice_flow *flow) {
    return flow->vessel->distance;
}
