/* Another program, run to its end. */
#ifndef BENCH_CHILD_H
#define BENCH_CHILD_H

#include <jansson.h>
#include <sluice/status.h>

/* The program is found on the PATH, and prints JSON. If it cannot be started, the failure is
 * SLUICE_ERROR_INPUT. The caller frees `answer`, after a failure too. */
sluice_status child_run(const char *const *arguments, json_t **answer);

/* The same, and gives the most memory that it had resident. Its messages are shown if it fails. */
sluice_status child_run_weighed(const char *const *arguments, json_t **answer, double *peak_bytes);

#endif
