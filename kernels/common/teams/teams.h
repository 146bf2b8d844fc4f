/* Kernels whose unit of work, such as a row, goes to a team of lanes: a warp on a card, and one
 * thread on the CPU. A header in lanes.h's terms defines
 *
 *     ELEMENTAL void NAME(const PARAMETERS *given, int64_t unit)
 *
 * and then says TEAM_KERNEL(NAME, PARAMETERS). A folder's on_host.c includes host_teams.h and those
 * headers, its on_card.cu includes card_teams.h and the same, and they give NAME_kernel. */
#ifndef SLUICE_TEAMS_H
#define SLUICE_TEAMS_H

#include <executor.h>

typedef union {
    float value;
    uint32_t bits;
} float_bits;

typedef void host_units(const void *parameters, int64_t from, int64_t to);
typedef sluice_status card_units(const void *parameters, int64_t units, void *stream);

typedef struct {
    host_units *on_host;
    card_units *on_card;
} team_kernel;

/* Within a body. `unit_cells` is about how many values a unit visits. */
sluice_status run_teams(executor where, const team_kernel *kernel, const void *parameters,
                        int64_t units, int64_t unit_cells);

/* On one thread of the CPU: for the core library, which does not need OpenMP. */
static inline sluice_status run_units(executor where, const team_kernel *chosen,
                                      const void *parameters, int64_t units) {
    if (where.on_card)
        return chosen->on_card(parameters, units, where.call->stream);
    chosen->on_host(parameters, 0, units);
    return SLUICE_OK;
}

#endif
