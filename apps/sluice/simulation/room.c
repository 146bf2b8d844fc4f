#include "room.h"

#include "program.h"

static sluice_status release(void *hold) {
    sluice_array_release(hold);
    return SLUICE_OK;
}

sluice_status take_room(job *run, const char *purpose, int64_t count, double **values) {
    sluice_array *room = NULL;
    sluice_hold *hold = NULL;
    sluice_tile tile;
    SLUICE_TRY(
        sluice_array_scratch(job_context(run), &(sluice_extent){SLUICE_F64, 1, {count}}, &room));
    SLUICE_TRY(job_own_array(run, room));
    SLUICE_TRY(explain(purpose, sluice_array_acquire(room, NULL, SLUICE_WRITE, &tile, &hold)));
    *values = tile.data;
    return job_defer(run, release, hold);
}
