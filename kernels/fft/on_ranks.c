#include "on_ranks.h"

#include "rounds.h"

#include <sluice/fft.h>
#include <string.h>

static sluice_status check_is_shared(const fft_problem *problem, sluice_ranks *ranks) {
    const int64_t *points = problem->points.hi;
    const sluice_extent *in = sluice_array_extent(problem->in);
    const int64_t own[] = {
        in->rank,         points[0],          points[1], points[2],
        problem->inverse, problem->is_halved, in->type,  sluice_array_extent(problem->out)->type};
    int64_t first[sizeof own / sizeof *own];
    memcpy(first, own, sizeof own);
    SLUICE_TRY(sluice_ranks_broadcast(ranks, 0, first, sizeof first));
    sluice_status status = SLUICE_OK;
    if (memcmp(first, own, sizeof own) != 0)
        status = sluice_fail(SLUICE_ERROR_INPUT,
                             "the transform's direction, types or shapes differ on ranks 0 and %d",
                             sluice_ranks_index(ranks));
    return sluice_ranks_agree(ranks, status);
}

/* The first rank's, since the others' arrays may lie in another way. */
static sluice_status settle_spread(const fft_problem *problem, sluice_ranks *ranks,
                                   fft_spread *spread) {
    int64_t room = sluice_device_describe(problem->context, 0).tile_room;
    SLUICE_TRY(sluice_ranks_reduce(ranks, SLUICE_LEAST, SLUICE_I64, &room, 1));
    *spread = fft_spread_for(problem, sluice_ranks_count(ranks), room);
    return sluice_ranks_broadcast(ranks, 0, spread, sizeof *spread);
}

/* Past the last band, the part is empty. */
static fft_part start_band(fft_submitter *tasks, int64_t band, int rank) {
    const fft_spread *spread = tasks->problem->spread;
    if (band == fft_band_count(spread))
        return (fft_part){0};
    fft_part made = fft_open_middle(tasks, fft_share_before(spread, band, rank));
    fft_submit(tasks, 0, tasks->plan->passes_before, &made);
    return made;
}

/* While one band is exchanged, the next is read and transformed. */
static sluice_status send_bands(fft_submitter *tasks, sluice_ranks *ranks, const fft_part *to) {
    fft_rounds rounds;
    sluice_sequence_report(tasks->sequence, fft_rounds_open(tasks, ranks, &rounds));
    int rank = sluice_ranks_index(ranks);
    sluice_status status = SLUICE_OK;
    fft_part present = start_band(tasks, 0, rank);
    for (int64_t band = 0; band < fft_band_count(rounds.spread) && status == SLUICE_OK; band++) {
        fft_part next = start_band(tasks, band + 1, rank);
        status = fft_exchange_band(&rounds, band, &present, to);
        sluice_sequence_report(tasks->sequence, status);
        fft_close_part(tasks, &present);
        present = next;
    }
    fft_close_part(tasks, &present);
    fft_rounds_close(&rounds);
    return status;
}

/* No rank writes before all have read, so the output may be the input. */
static sluice_status run_share(const fft_problem *problem, sluice_ranks *ranks) {
    fft_plan plan;
    fft_submitter tasks;
    sluice_status opened = fft_plan_for(problem, &plan);
    if (opened == SLUICE_OK)
        opened = fft_submitter_open(problem, &plan, &tasks);
    sluice_status agreed = sluice_ranks_agree(ranks, opened);
    if (opened != SLUICE_OK)
        return agreed;
    sluice_sequence_report(tasks.sequence, agreed);
    fft_part own =
        fft_open_middle(&tasks, fft_share_after(problem->spread, sluice_ranks_index(ranks)));
    if (agreed == SLUICE_OK && send_bands(&tasks, ranks, &own) == SLUICE_OK)
        fft_submit(&tasks, plan.passes_before, plan.pass_count, &own);
    return fft_submitter_close(&tasks, &own);
}

sluice_status fft_run_on_ranks(const fft_problem *problem, sluice_ranks *ranks) {
    SLUICE_TRY(check_is_shared(problem, ranks));
    if (!sluice_fft_spreads(
            sluice_array_extent(is_real(problem->out) ? problem->out : problem->in)))
        return sluice_ranks_agree(ranks,
                                  sluice_ranks_index(ranks) == 0 ? fft_run(problem) : SLUICE_OK);
    fft_spread spread;
    SLUICE_TRY(settle_spread(problem, ranks, &spread));
    fft_problem shared = *problem;
    shared.spread = &spread;
    return sluice_ranks_agree(ranks, run_share(&shared, ranks));
}
