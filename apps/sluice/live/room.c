#include "room.h"

#include <inttypes.h>
#include <math.h>
#include <sizes.h>
#include <sluice/estimate.h>

static int64_t host_room(const replay *play) {
    return sluice_device_describe(job_context(play->study->run), 0).tile_room;
}

/* The frames, the latencies, the drops and each seed's maps have a cursor. */
static int64_t batch_count(const replay *play) {
    const int64_t batches_a_cursor = 4;
    return batches_a_cursor * (3 + play->study->asked->seed_count);
}

/* Small, since the slots must cover the time that one takes to fetch or to put away. */
int64_t batch_bytes_of(const replay *play) {
    return least(4 * MIB, host_room(play) / batch_count(play));
}

/* Refuses a lane that leaves the cursors no room. */
static sluice_status open_at_depth(replay *play, const sluice_live_maps *maps) {
    sluice_context *context = job_context(play->study->run);
    int64_t needed = batch_count(play) * most(4 * KIB, maps->rows * sluice_type_size(maps->type));
    int64_t before = host_room(play);
    sluice_status status = sluice_live_open(context, maps, &play->settings, &play->lane);
    if (status == SLUICE_ERROR_INPUT)
        return REFUSAL("%s; beside it, the replay needs %" PRId64 " bytes of host-memory",
                       sluice_last_error(), 2 * needed); /* half of a small budget is for tiles */
    int64_t left = host_room(play);
    if (status != SLUICE_OK || left >= needed)
        return status;
    SLUICE_TRY(sluice_lane_close(play->lane));
    return REFUSAL("the lane leaves the replay no room: the least host-memory that works is "
                   "%" PRId64 " bytes",
                   sluice_budget_for(context, 0, before - left + needed));
}

/* Half a second of frames rides out a slow write. Fewer will do if the budget is short. */
static sluice_status open_at_best_depth(replay *play, const sluice_live_maps *maps) {
    enum { FEWEST = 2, USUAL = 8, MOST = 256 };
    int *depth = &play->settings.depth;
    *depth = (int)least(frames_of(play), (int64_t)fmax(USUAL, fmin(play->rate / 2, MOST)));
    for (;; *depth = (int)most(FEWEST, *depth / 2)) {
        sluice_status status = open_at_depth(play, maps);
        if (status != SLUICE_ERROR_INPUT || *depth == FEWEST)
            return status;
    }
}

sluice_status open_lane_with_room(replay *play, const sluice_live_maps *maps) {
    bool has_depth = play->settings.depth > 0;
    sluice_status status = has_depth ? open_at_depth(play, maps) : open_at_best_depth(play, maps);
    if (status != SLUICE_ERROR_INPUT)
        return status;
    return REFUSAL("%s; or else give %sa shorter --window, or fewer voxels or seeds",
                   sluice_last_error(), has_depth ? "a smaller --depth, " : "");
}
