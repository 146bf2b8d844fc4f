#ifndef APPS_FLOW_SUSPENSION_H
#define APPS_FLOW_SUSPENSION_H

#include "study.h"

/* After the vessel: gives any cells their room, places, material and forces. */
sluice_status make_suspension(flow_study *study);

#endif
