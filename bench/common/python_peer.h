/* Peers that a script measures, under the python3 on the PATH. */
#ifndef BENCH_PYTHON_PEER_H
#define BENCH_PYTHON_PEER_H

#include "benchmark.h"

/* Those that the first row may use. */
int64_t python_peer_cores(const benchmark *bench, const sweep *points);

/* Takes over `request`, which names a "library", and appends the references that the text `script`
 * prints. A lack of Python, of a package or of memory is no failure, and gives one with only a
 * note. */
sluice_status python_peer_run(const char *script, json_t *request, json_t *references);

/* Takes over `references`, which a run with that `status` gave, and adds them to the present
 * problem. Their rate is `work` over their time. */
void python_peer_add(benchmark *bench, const char *library, sluice_status status,
                     json_t *references, double work);

#endif
