/* The sections that `sluice flow` adds to the page of --report. */
#ifndef APPS_FLOW_REPORT_H
#define APPS_FLOW_REPORT_H

#include "series.h"

typedef struct flow_report flow_report;

/* Once the flow exists: takes the first frame of the film, and keeps both pointers. The report is
 * the job's. Without --report it is NULL, which is fine below. */
sluice_status flow_report_start(const flow_gauge *gauge, const time_series *series,
                                flow_report **report);

/* Call it when the flow has reached each tick. It takes a frame if one is due. */
sluice_status flow_report_visit(flow_report *report, int64_t tick);

/* After the last tick. It plots the case's reference if the summary has compared with that. */
sluice_status flow_report_write(flow_report *report);

#endif
