#include "runtime.h"

int sluice_device_count(sluice_context *context) {
    context_lock(context);
    int count = context->device_count;
    context_unlock(context);
    return count;
}

void device_note_peak(device *owner) {
    const sluice_context *context = owner->context;
    int64_t beside = is_card(owner) ? 0 : context->slot_bytes + context->scratch.bytes;
    owner->counters.peak_bytes =
        most(owner->counters.peak_bytes, owner->arena.peak + owner->set_aside + beside);
}

sluice_device_info sluice_device_describe(sluice_context *context, int device_index) {
    sluice_device_info info = {.numa_node = -1};
    context_lock(context);
    if (has_device(context, device_index)) {
        const device *shown = context->devices[device_index];
        int64_t streams = context->settings.streams;
        info = (sluice_device_info){.kind = shown->backend->kind,
                                    .computes = shown->computes,
                                    .lost = shown->lost != NULL,
                                    .total_memory = shown->hardware.total_memory,
                                    .budget = shown->budget,
                                    .tile_room = shown->arena.capacity,
                                    .cores = is_card(shown) ? shown->near.cores : context->cores,
                                    .numa_node = shown->near.numa_node,
                                    .counters = shown->counters};
        if (is_card(shown)) {
            info.streams = streams == SLUICE_AUTO ? DEFAULT_STREAMS : (int)streams;
            info.held = shown->arena.backed + shown->set_aside;
            info.movers = shown->movers.wanted;
        }
        memcpy(info.name, shown->name, sizeof info.name);
        memcpy(info.model, shown->hardware.model, sizeof info.model);
    }
    context_unlock(context);
    return info;
}

sluice_totals sluice_context_totals(sluice_context *context) {
    context_lock(context);
    sluice_totals totals = {.peak_host_bytes = host_of(context)->counters.peak_bytes,
                            .bytes_read = context->bytes_read,
                            .bytes_written = context->bytes_written};
    for (int i = 0; i < context->device_count; i++) {
        sluice_counters counters = context->devices[i]->counters;
        totals.tasks += counters.tasks;
        totals.flops += counters.flops;
        totals.int8_flops += counters.int8_flops;
        totals.checks += counters.checks;
        totals.corrections += counters.corrections;
        totals.bytes_to_device += counters.bytes_to_device;
        totals.bytes_from_device += counters.bytes_from_device;
        if (i > 0)
            totals.peak_device_bytes = most(totals.peak_device_bytes, counters.peak_bytes);
    }
    context_unlock(context);
    return totals;
}

void sluice_context_reset_counters(sluice_context *context) {
    context_lock(context);
    for (int i = 0; i < context->device_count; i++) {
        device *counted = context->devices[i];
        counted->counters = (sluice_counters){0};
        counted->arena.peak = counted->arena.top;
        device_note_peak(counted);
    }
    context->bytes_read = context->bytes_written = 0;
    context->trace.count = context->trace.dropped = 0;
    context_unlock(context);
}
