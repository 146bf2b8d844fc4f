/* Options that cannot go together, or that would do nothing. */
#ifndef APPS_CORRELATE_CONFLICTS_H
#define APPS_CORRELATE_CONFLICTS_H

#include "analysis.h"

/* What the command line alone shows. */
sluice_status check_options(const correlate_arguments *asked);

/* What shows once the first run's kind is known. */
sluice_status check_options_for_input(const analysis *study);

#endif
