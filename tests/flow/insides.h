#ifndef TESTS_FLOW_INSIDES_H
#define TESTS_FLOW_INSIDES_H

#include <sluice/flow.h>

/* The distance that repels cells from the wall, which no public call shows. */
sluice_array *distance_within(const sluice_flow *flow);

#endif
