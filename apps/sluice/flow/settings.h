/* From the user's settings to a value for every parameter. */
#ifndef APPS_FLOW_SETTINGS_H
#define APPS_FLOW_SETTINGS_H

#include "study.h"

/* The file, --set and the options, each over the one before. */
sluice_status read_flow_settings(flow_study *study);

/* Puts them over the case, or over the resumed run, and works out those that follow from others. */
sluice_status settle_flow_parameters(flow_study *study);

/* Of those that were changed, and that this flow has no use for. */
void warn_of_idle_parameters(const flow_study *study);

/* In the flow's own units. */
double density_of(const flow_study *study);
double shear_rate_of(const flow_study *study);

/* With the pulse. */
double gradient_at(const sluice_parameters *parameters, double time);

#endif
