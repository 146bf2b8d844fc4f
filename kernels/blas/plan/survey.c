#include "survey.h"

static bool holds_operands(const crew *members, const work *job, double copies) {
    double bytes = 0;
    for (int i = 0; i < OPERAND_COUNT; i++)
        bytes += (double)matrix_estimate(*operand_of(job, i), members->smallest).bytes;
    if (job->a.array && job->b.array && sluice_array_same(job->a.array, job->b.array))
        bytes -= (double)matrix_estimate(job->b, members->smallest).bytes;
    return copies * bytes <= 0.9 * (double)members->info.tile_room;
}

void survey_announce(blas_run *run, const work *job) {
    sluice_cost whole = tile_cost(*job);
    sluice_expect_work(run->context, tile_operation(job->routine, job->type), &whole);
}

survey survey_for(blas_run *run, const work *job) {
    const sluice_settings *settings = sluice_context_settings(run->context);
    survey seen = {.host = crew_of(run->context, false), .cards = crew_of(run->context, true)};
    if (settings->tile != SLUICE_AUTO)
        seen.fixed_tile = least(settings->tile, longest_tile(job->routine));
    else if (settings->reproducible)
        seen.fixed_tile = USUAL_TILE;
    run->int8 = (int8_stage){0};
    run->keeps_tiles = !run->is_last_stage && holds_operands(preferred_crew(&seen), job, 1);
    seen.stays_on_cards = run->is_async && run->keeps_tiles && seen.cards.count > 0;
    seen.has_room_for_residues =
        seen.stays_on_cards && holds_operands(&seen.cards, job, RESIDUE_COPIES);
    return seen;
}

sluice_status survey_conclude(blas_run *run, const survey *seen, const work *job, uint32_t devices,
                              double seconds) {
    uint32_t cuda = seen->cards.cuda_mask;
    SLUICE_TRY(tile_load_libraries(job->routine, devices & ~cuda, devices & cuda));
    run->devices = devices;
    run->forecast.devices |= devices;
    run->forecast.seconds += seconds;
    return SLUICE_OK;
}

sluice_status survey_open_int8(blas_run *run, const crew *members, const work *job) {
    run->int8 = (int8_stage){.device = members->smallest,
                             .room = members->info.tile_room,
                             .result_shape = {job->c.shape[ROWS], job->c.shape[COLUMNS]}};
    return int8_open(&run->int8, run->sequence, members->cuda_mask);
}

sluice_status survey_refuse(blas_run *run, const survey *seen, const work *job, int64_t bytes) {
    if (bytes <= run->lacking_room && preferred_crew(seen)->count > 0)
        return SLUICE_ERROR_INPUT;
    run->lacking_room = bytes;
    return crew_refuse(run->context, preferred_crew(seen),
                       tile_operation(job->routine, job->type)->name, bytes);
}

int64_t shared_edge(const crew *members, sluice_type type) {
    const int64_t tiles_in_room = 16;
    int64_t edge = USUAL_TILE;
    while (edge > LEAST_TILE &&
           edge * edge * sluice_type_size(type) * tiles_in_room > members->info.tile_room)
        edge /= 2;
    return edge;
}
