/* A replay's sections of the report: its latencies, and each seed's first and last map. */
#ifndef APPS_LIVE_REPORT_H
#define APPS_LIVE_REPORT_H

#include "replay.h"

/* Does nothing without --report. */
sluice_status report_replay(const replay *play);

#endif
