#include "runs.h"

#include <stdlib.h>
#include <string.h>

const char *devices;

void choose_devices(int count, char **arguments) {
    devices = count > 1 ? arguments[1] : "sim";
    require_devices(devices);
}

bool uses_cards(void) {
    return strcmp(devices, "cpu") != 0;
}

sluice_context *open_with_tile(const char *listed, int64_t bytes, int64_t tile) {
    sluice_settings settings = sluice_settings_default();
    settings.devices = listed;
    settings.tile = tile;
    *(uses_cards() ? &settings.device_memory : &settings.host_memory) = bytes;
    sluice_context *context = NULL;
    ASSERT_OK(sluice_context_create(&settings, &context));
    return context;
}

sluice_context *open_with_budget(const char *listed, int64_t bytes) {
    return open_with_tile(listed, bytes, SLUICE_AUTO);
}

const char *devices_without_fallback(void) {
    static char listed[128];
    const char *host = strstr(devices, ",cpu");
    snprintf(listed, sizeof listed, "%.*s",
             (int)(host ? (size_t)(host - devices) : strlen(devices)), devices);
    return listed;
}

int64_t smallest_budget(void) {
    return uses_cards() ? 4096 : 256 << 10;
}

int64_t least_budget(const scene *of) {
    int64_t bytes = smallest_budget();
    sluice_context *context = open_with_budget(devices_without_fallback(), bytes);
    sluice_tissue *world = NULL;
    sluice_status status = try_world(context, of, &world);
    if (status != SLUICE_OK) {
        const char *words = uses_cards() ? "the least device-memory that works is "
                                         : "the least host-memory that works is ";
        ASSERT_FAILS(status, SLUICE_ERROR_INPUT, words);
        const char *named = strstr(sluice_last_error(), words);
        bytes = named ? strtoll(named + strlen(words), NULL, 10) : bytes;
    }
    sluice_tissue_destroy(world);
    ASSERT_OK(sluice_context_destroy(context));
    return bytes;
}

sluice_status try_world(sluice_context *context, const scene *of, sluice_tissue **world) {
    sluice_tissue_setup setup = of->setup;
    sluice_extent extent = state_extent(&of->given, SLUICE_STRESS);
    state_wrap(context, &of->given, setup.fields);
    if (of->wound)
        ASSERT_OK(sluice_array_wrap(context, &extent, of->wound, NULL, SLUICE_READ, &setup.wound));
    sluice_status status = sluice_tissue_create(context, &setup, 10, world);
    ASSERT_OK(destroy_arrays(setup.fields));
    ASSERT_OK(sluice_array_destroy(setup.wound));
    return status;
}

sluice_tissue *make_world(sluice_context *context, const scene *of) {
    sluice_tissue *world = NULL;
    ASSERT_OK(try_world(context, of, &world));
    return world;
}

sluice_status try_export(sluice_context *context, sluice_tissue *world,
                         const sluice_tissue_sample *sample, state *into) {
    sluice_array *arrays[SLUICE_FIELD_COUNT];
    state_wrap(context, into, arrays);
    sluice_status status = sluice_tissue_export(world, sample, arrays);
    sluice_status at_the_end = destroy_arrays(arrays);
    return status == SLUICE_OK ? at_the_end : status;
}

state take_state(sluice_context *context, sluice_tissue *world, const int64_t shape[AXES]) {
    state taken = state_to_fill(shape);
    ASSERT_OK(try_export(context, world, NULL, &taken));
    return taken;
}

static sluice_status run_world(sluice_context *context, sluice_tissue *world, outcome *result) {
    result->plan = sluice_tissue_describe(world);
    SLUICE_TRY(sluice_tissue_measure(world, result->rows[0]));
    SLUICE_TRY(sluice_tissue_advance(world, result->ticks, result->rows + 1));
    return try_export(context, world, NULL, &result->last);
}

sluice_status try_run(sluice_context *context, const scene *of, int64_t ticks, outcome *result) {
    *result = (outcome){.last = state_to_fill(of->setup.shape),
                        .rows = calloc(ticks + 1, sizeof(series_row)),
                        .ticks = ticks};
    sluice_tissue *world = NULL;
    sluice_status status = try_world(context, of, &world);
    if (status == SLUICE_OK)
        status = run_world(context, world, result);
    sluice_tissue_destroy(world);
    const sluice_settings *settings = sluice_context_settings(context);
    sluice_totals used = sluice_context_totals(context);
    CU_ASSERT(settings->device_memory == SLUICE_AUTO ||
              used.peak_device_bytes <= settings->device_memory);
    CU_ASSERT(settings->host_memory == SLUICE_AUTO ||
              used.peak_host_bytes <= settings->host_memory);
    ASSERT_OK(sluice_context_destroy(context));
    return status;
}

outcome run_on(sluice_context *context, const scene *of, int64_t ticks) {
    outcome result;
    ASSERT_OK(try_run(context, of, ticks, &result));
    return result;
}

outcome run_plainly(const scene *of, int64_t ticks) {
    return run_on(open_context("cpu", "threads", "1", NULL), of, ticks);
}

void outcome_free(outcome *gone) {
    state_free(&gone->last);
    free(gone->rows);
}

bool same_rows(series_row *first, series_row *second, int64_t count) {
    for (int64_t row = 0; row < count; row++) {
        for (int column = 0; column < SLUICE_SERIES_COUNT; column++) {
            if (first[row][column] != second[row][column]) {
                printf("\n%s in row %lld is %.17g and %.17g", sluice_tissue_series_name(column),
                       (long long)row, first[row][column], second[row][column]);
                return false;
            }
        }
    }
    return true;
}

bool same_outcomes(const outcome *first, const outcome *second) {
    return same_states(&first->last, &second->last) &&
           same_rows(first->rows, second->rows, first->ticks + 1);
}
