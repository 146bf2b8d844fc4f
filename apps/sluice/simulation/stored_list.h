#ifndef APPS_SIMULATION_STORED_LIST_H
#define APPS_SIMULATION_STORED_LIST_H

#include <sluice/results.h>

/* Reads into `list` a dataset of one axis, which the rest of its file says has `count` values. */
sluice_status load_list(sluice_input *input, const char *path, sluice_type type, int64_t count,
                        void *list);

#endif
