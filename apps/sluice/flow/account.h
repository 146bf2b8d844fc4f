/* A flow's part of the summary. */
#ifndef APPS_FLOW_ACCOUNT_H
#define APPS_FLOW_ACCOUNT_H

#include "series.h"
#include "ticks.h"

/* The case, the grid and the cells' number. */
void summarise_flow_study(const flow_study *study);

/* After the last tick. `seconds` went on the ticks. */
void summarise_flow(const flow_gauge *gauge, const flow_ticks *ticks, const time_series *series,
                    double seconds);

#endif
