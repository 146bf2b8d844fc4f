/* What a flow's files keep of its study, and how a run goes on from that. */
#ifndef APPS_FLOW_RESUME_H
#define APPS_FLOW_RESUME_H

#include "study.h"

/* The case, the parameters, the inputs' names and the clock. */
sluice_status save_flow_study(const flow_study *study, sluice_output *output);

/* Once the settings are read: takes all of those but the parameters. */
sluice_status open_resumed_flow(flow_study *study);

/* So that a checkpoint that is replaced gives up its room on the disk. */
tidying close_resumed_flow;

/* Once the parameters are settled: refuses changes to those that made the flow, and notes others.
 */
sluice_status reconcile_resumed_flow(flow_study *study);

#endif
