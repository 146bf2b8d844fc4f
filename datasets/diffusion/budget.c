#include "budget.h"

#include "fill.h"

#include <inttypes.h>
#include <sizes.h>
#include <sluice/estimate.h>
#include <sluice/monitor.h>

sluice_status refuse_budget(sluice_context *context, int64_t bytes, const char *contents,
                            const char *name) {
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "the %s of %s need more memory; give --host-memory %" PRId64 "M or more",
                       contents, name, divide_up(sluice_budget_for(context, CPU, bytes), MIB));
}

sluice_status take_fibre_room(sluice_context *context, int64_t count, int64_t spare,
                              const char *name, host_room *room, float **parts) {
    /* Tiles on their way in or out take a quarter of the whole room, whatever is held. */
    int64_t bytes = 5 * count * (int64_t)sizeof(float), needed = (bytes + spare) * 3 / 2;
    if (needed > sluice_device_describe(context, CPU).tile_room)
        return refuse_budget(context, needed, "fibres", name);
    SLUICE_TRY(host_room_take(context, bytes, room));
    parts[0] = room->data;
    parts[1] = parts[0] + 3 * count;
    parts[2] = parts[1] + count;
    return SLUICE_OK;
}
