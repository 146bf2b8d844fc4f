#include "teams.h"

#include <sizes.h>

sluice_status run_teams(executor where, const team_kernel *kernel, const void *parameters,
                        int64_t units, int64_t unit_cells) {
    if (where.on_card)
        return units > 0 ? kernel->on_card(parameters, units, where.call->stream) : SLUICE_OK;
    int threads = host_team(where.call->threads, units * unit_cells);
    if (threads == 1) {
        kernel->on_host(parameters, 0, units);
        return SLUICE_OK;
    }
    int64_t shares = least(units, 8 * (int64_t)threads);
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (int64_t i = 0; i < shares; i++)
        kernel->on_host(parameters, i * units / shares, (i + 1) * units / shares);
    return SLUICE_OK;
}
