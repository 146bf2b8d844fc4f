#ifndef APPS_FLOW_VERDICT_H
#define APPS_FLOW_VERDICT_H

#include "series.h"

/* After the last tick: sets the case's results beside its reference in the summary, or says why
 * that does not apply. */
sluice_status compare_with_reference(const flow_gauge *gauge, const time_series *series);

#endif
