/* A lane's memory: one block that the host and the device both reach, and one on the device. */
#include "../memory/array.h"
#include "state.h"

#include <stdlib.h>

/* Until the block is allocated, this only adds up its size. */
static void *carve(lane_block *from, int64_t bytes) {
    char *part = from->memory ? from->memory + from->bytes : NULL;
    from->bytes += round_up(bytes, BLOCK_ALIGNMENT);
    return part;
}

static sluice_tile dense_tile(const sluice_extent *extent, void *data) {
    sluice_tile tile = {.data = data, .type = extent->type, .rank = extent->rank};
    sluice_box box = box_of_shape(extent->rank, extent->shape);
    box_dense_strides(&box, tile.strides);
    memcpy(tile.shape, box.hi, sizeof tile.shape);
    return tile;
}

/* Gives the first slot its tiles. */
static void lay_out(sluice_lane *lane) {
    const sluice_lane_settings *settings = &lane->settings;
    const sluice_extent counts = {.type = SLUICE_I64, .rank = 1, .shape = {2}};
    lane_buffers *own = &lane->buffers;
    int64_t workspace_bytes = 0;
    for (int i = 0; i < settings->stage_count; i++)
        workspace_bytes = most(workspace_bytes, settings->stages[i].workspace_bytes);
    own->mapped.bytes = own->on_device.bytes = 0;
    own->inputs = carve(settings->input_on_device ? &own->on_device : &own->mapped,
                        settings->depth * own->input_pitch);
    own->outputs = carve(&own->mapped, settings->depth * own->output_pitch);
    own->counts = carve(&own->mapped, extent_bytes(&counts));
    own->doorbell = carve(&own->mapped, sizeof *own->doorbell);
    own->receipts = carve(&own->mapped, lane->blocks * (int64_t)sizeof *own->receipts);
    own->relay = carve(&own->on_device, sizeof *own->relay);
    own->workspace = carve(&own->on_device, workspace_bytes);
    own->tiles[SLUICE_LANE_INPUT] = dense_tile(&settings->input, own->inputs);
    own->tiles[SLUICE_LANE_OUTPUT] = dense_tile(&settings->output, own->outputs);
    own->tiles[SLUICE_LANE_COUNTS] = dense_tile(&counts, own->counts);
    for (int i = 0; i < settings->state_count; i++) {
        const sluice_extent *extent = &settings->states[i].extent;
        own->tiles[SLUICE_LANE_STATE + i] =
            dense_tile(extent, carve(&own->on_device, extent_bytes(extent)));
    }
}

void buffers_measure(sluice_lane *lane) {
    lane_buffers *own = &lane->buffers;
    own->input_bytes = extent_bytes(&lane->settings.input);
    own->output_bytes = extent_bytes(&lane->settings.output);
    own->input_pitch = round_up(own->input_bytes, BLOCK_ALIGNMENT);
    own->output_pitch = round_up(own->output_bytes, BLOCK_ALIGNMENT);
    own->tile_count = SLUICE_LANE_STATE + lane->settings.state_count;
    own->tiles = record_new(sizeof *own->tiles * own->tile_count * lane->settings.depth);
    lay_out(lane);
}

static sluice_status allocate(const device *owner, lane_block *wanted, bool mapped) {
    if (wanted->bytes == 0)
        return SLUICE_OK;
    wanted->memory = owner->backend->lanes->allocate(owner->self, wanted->bytes, mapped);
    if (!wanted->memory)
        return sluice_fail(SLUICE_ERROR_MEMORY, "a lane on %s cannot get %lld bytes of %s memory",
                           owner->name, (long long)wanted->bytes, mapped ? "pinned" : "its");
    if (!mapped)
        return owner->backend->lanes->fill(owner->self, wanted->memory, NULL, wanted->bytes);
    memset(wanted->memory, 0, (size_t)wanted->bytes);
    return SLUICE_OK;
}

sluice_status buffers_allocate(sluice_lane *lane) {
    lane_buffers *own = &lane->buffers;
    SLUICE_TRY(allocate(lane->device, &own->mapped, true));
    SLUICE_TRY(allocate(lane->device, &own->on_device, false));
    lay_out(lane);
    for (int64_t slot = 1; slot < lane->settings.depth; slot++) {
        sluice_tile *tiles = own->tiles + slot * own->tile_count;
        memcpy(tiles, own->tiles, sizeof *tiles * own->tile_count);
        tiles[SLUICE_LANE_INPUT].data = own->inputs + slot * own->input_pitch;
        tiles[SLUICE_LANE_OUTPUT].data = own->outputs + slot * own->output_pitch;
    }
    return buffers_reset(lane);
}

/* To what the first frame is to find. Nothing may be running. */
sluice_status buffers_reset(sluice_lane *lane) {
    const device *owner = lane->device;
    lane_buffers *own = &lane->buffers;
    *own->doorbell = 0;
    memset(own->receipts, 0, lane->blocks * sizeof *own->receipts);
    for (int i = 0; i < lane->settings.state_count; i++) {
        const sluice_lane_state *state = &lane->settings.states[i];
        SLUICE_TRY(owner->backend->lanes->fill(owner->self, own->tiles[SLUICE_LANE_STATE + i].data,
                                               state->initial, extent_bytes(&state->extent)));
    }
    return SLUICE_OK;
}

void buffers_release(sluice_lane *lane) {
    const device *owner = lane->device;
    const lane_buffers *own = &lane->buffers;
    if (own->mapped.memory)
        owner->backend->lanes->release(owner->self, own->mapped.memory, own->mapped.bytes, true);
    if (own->on_device.memory)
        owner->backend->lanes->release(owner->self, own->on_device.memory, own->on_device.bytes,
                                       false);
}
