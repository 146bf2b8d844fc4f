#ifndef SLUICE_SETTINGS_H
#define SLUICE_SETTINGS_H

#include <sluice/context.h>

enum { LEAST_HOST_BUDGET = 256 << 10 };

sluice_status settings_check(const sluice_settings *settings);

#endif
