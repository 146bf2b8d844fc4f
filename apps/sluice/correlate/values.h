/* The value of each option of `sluice correlate`. */
#ifndef APPS_CORRELATE_VALUES_H
#define APPS_CORRELATE_VALUES_H

#include "arguments.h"

/* `text` is NULL where the option has none. */
sluice_status parse_correlate_value(correlate_arguments *asked, correlate_option option,
                                    const char *text);

#endif
