#ifndef APPS_FLOW_DOMAIN_H
#define APPS_FLOW_DOMAIN_H

#include "study.h"

/* Once any vessel's file is described: all of the setup that is numbers. */
sluice_status settle_domain(flow_study *study);

/* Of a point from the wall of the built-in tube, positive inside. */
double tube_distance(const flow_study *study, const double point[AXES]);

#endif
