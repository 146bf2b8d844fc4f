/* The results under /states whose rows belong to subjects, as tables that name them. */
#ifndef APPS_STATE_TABLE_H
#define APPS_STATE_TABLE_H

#include "job/job.h"

#include <sluice/results.h>
#include <sluice/tables.h>

bool is_by_subject(sluice_input *input, const char *path);

/* A line for each subject; for each of its states, if they are transitions; or for each of its
 * windows, if it is the sequence. */
sluice_status write_state_table(job *run, sluice_table_writer *table, sluice_input *input,
                                const char *path);

#endif
