/* The sections that `sluice flow` adds to the page of --report. */
#ifndef APPS_FLOW_REPORT_H
#define APPS_FLOW_REPORT_H

#include "cases.h"
#include "simulation/series.h"

#include <sluice/flow.h>

/* Whatever it points to lasts until flow_report_write(). A tick is a row of the series, and the
 * columns are found by their names. */
typedef struct {
    flow_case which;
    const sluice_parameters *parameters;
    const sluice_flow_setup *setup; /* with its vessel's array and its cells */
    sluice_flow *flow;
    const time_series *series;
    int64_t first_tick, last_tick; /* of this run; the series starts at 0 */
} reported_flow;

typedef struct flow_report flow_report;

/* Takes the first frame of the film. The report is the job's. Without --report it is NULL, which is
 * fine below. */
sluice_status flow_report_start(job *run, const reported_flow *course, flow_report **report);

/* Call it when the flow has reached each tick. It takes a frame if one is due. */
sluice_status flow_report_visit(flow_report *report, int64_t tick);

/* After the last tick, while the flow still exists. */
sluice_status flow_report_write(flow_report *report);

#endif
