#include "../memory/array.h"
#include "state.h"

#include <math.h>

enum { MOST_STATES = 64 };

/* Small enough that the sum over all slots and parts cannot overflow. */
#define MOST_PART_BYTES (1024 * GIB)

sluice_lane_settings sluice_lane_settings_default(void) {
    return (sluice_lane_settings){.device = SLUICE_AUTO,
                                  .depth = 8,
                                  .policy = SLUICE_LANE_DROP_NEWEST,
                                  .deadline = INFINITY,
                                  .watchdog = 10,
                                  .isolation = SLUICE_LANE_PARTITION,
                                  .mode = SLUICE_LANE_GRAPH,
                                  .multiprocessors = 8};
}

static sluice_status check_range(const char *name, int64_t value, int64_t low, int64_t high) {
    if (value >= low && value <= high)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT, "a lane's %s must be from %lld to %lld, not %lld", name,
                       (long long)low, (long long)high, (long long)value);
}

static sluice_status check_time(const char *name, double seconds) {
    if (seconds > 0)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT, "a lane's %s must be more than 0 seconds, not %g", name,
                       seconds);
}

static sluice_status check_part(const char *name, const sluice_extent *extent) {
    if (check_extent(extent) != SLUICE_OK)
        return sluice_fail(SLUICE_ERROR_INPUT, "a lane's %s: %s", name, sluice_last_error());
    int64_t bytes = extent_bytes(extent);
    if (bytes > 0 && bytes <= MOST_PART_BYTES)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT, "a lane's %s must have from 1 byte to 1 TiB, not %lld",
                       name, (long long)bytes);
}

static sluice_status check_stages(const sluice_lane_settings *settings) {
    SLUICE_TRY(check_range("stage_count", settings->stage_count, 1, MOST_STAGES));
    if (settings->mode == SLUICE_LANE_PERSISTENT && settings->stage_count > 1)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "a persistent lane has one stage, not %d: join them, or use graphs",
                           settings->stage_count);
    for (int i = 0; i < settings->stage_count; i++) {
        const sluice_lane_stage *stage = settings->stages ? &settings->stages[i] : NULL;
        if (!stage || !stage->operation || !stage->operation->name)
            return sluice_fail(SLUICE_ERROR_INPUT, "a lane's stage %d has no named operation", i);
        if (stage->argument_bytes > 0 && !stage->arguments)
            return sluice_fail(SLUICE_ERROR_INPUT, "a lane's stage %d lacks its arguments", i);
        SLUICE_TRY(check_range("argument_bytes", (int64_t)stage->argument_bytes, 0, GIB));
        SLUICE_TRY(check_range("workspace_bytes", stage->workspace_bytes, 0, MOST_PART_BYTES));
    }
    return SLUICE_OK;
}

sluice_status lane_check_settings(const sluice_lane_settings *settings) {
    if (!settings)
        return sluice_fail(SLUICE_ERROR_INPUT, "a lane needs settings, which name its stages");
    SLUICE_TRY(check_range("depth", settings->depth, 1, SLUICE_LANE_MAX_DEPTH));
    SLUICE_TRY(check_range("policy", settings->policy, 0, SLUICE_LANE_WAIT));
    SLUICE_TRY(check_range("isolation", settings->isolation, 0, SLUICE_LANE_PLAIN));
    SLUICE_TRY(check_range("mode", settings->mode, 0, SLUICE_LANE_PERSISTENT));
    SLUICE_TRY(check_range("multiprocessors", settings->multiprocessors, 1,
                           SLUICE_LANE_MAX_MULTIPROCESSORS));
    SLUICE_TRY(check_time("deadline", settings->deadline));
    SLUICE_TRY(check_time("watchdog", settings->watchdog));
    SLUICE_TRY(check_part("input", &settings->input));
    SLUICE_TRY(check_part("output", &settings->output));
    SLUICE_TRY(check_range("state_count", settings->state_count, 0, MOST_STATES));
    if (settings->state_count > 0 && !settings->states)
        return sluice_fail(SLUICE_ERROR_INPUT, "a lane has a state_count but no states");
    for (int i = 0; i < settings->state_count; i++)
        SLUICE_TRY(check_part("state", &settings->states[i].extent));
    return check_stages(settings);
}

static sluice_status check_bodies(const device *runner, const sluice_lane_settings *settings) {
    for (int i = 0; i < settings->stage_count; i++)
        if (!has_body(runner, settings->stages[i].operation))
            return sluice_fail(SLUICE_ERROR_INPUT, "%s has no body for %s, where its lane runs",
                               settings->stages[i].operation->name, runner->name);
    return SLUICE_OK;
}

static sluice_status choose_locked(const sluice_context *context,
                                   const sluice_lane_settings *settings, device **chosen) {
    if (settings->device == SLUICE_AUTO) {
        *chosen = host_of(context);
        for (int i = context->device_count - 1; i > 0; i--)
            if (context->devices[i]->computes &&
                check_bodies(context->devices[i], settings) == SLUICE_OK)
                *chosen = context->devices[i];
    } else {
        SLUICE_TRY(check_range("device", settings->device, 0, context->device_count - 1));
        *chosen = context->devices[settings->device];
        if (!(*chosen)->computes)
            return sluice_fail(SLUICE_ERROR_INPUT, "a lane needs %s in the list of devices",
                               (*chosen)->name);
    }
    return check_bodies(*chosen, settings);
}

sluice_status lane_choose_device(sluice_context *context, const sluice_lane_settings *settings,
                                 device **chosen) {
    if (settings->device != 0 && settings->stages[0].operation->cuda)
        sluice_context_open_cards(context);
    context_lock(context);
    sluice_status status = choose_locked(context, settings, chosen);
    context_unlock(context);
    return status;
}
