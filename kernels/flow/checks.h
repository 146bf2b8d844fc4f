/* What is wrong with a call's arguments. */
#ifndef FLOW_CHECKS_H
#define FLOW_CHECKS_H

#include "state.h"

extern const char *const flow_field_names[SLUICE_FLOW_FIELD_COUNT];

/* All but the cells and the values in the arrays. */
sluice_status flow_check_setup(const sluice_flow_setup *setup, double duration);

/* Also makes each step of 0 a 1. */
sluice_status flow_check_export(const sluice_flow *flow, sluice_flow_sample *sample,
                                sluice_array *const fields[SLUICE_FLOW_FIELD_COUNT]);

#endif
