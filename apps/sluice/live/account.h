/* What a replay says about itself. */
#ifndef APPS_LIVE_ACCOUNT_H
#define APPS_LIVE_ACCOUNT_H

#include "replay.h"

/* In the summary, and in the output's attributes. */
sluice_status account_for_replay(const replay *play);

#endif
