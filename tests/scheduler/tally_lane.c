#include "tally_lane.h"

#include <harness.h>
#include <math.h>
#include <string.h>

#ifdef MIX_HAS_KERNEL
#define ON_CARD(body) body
#else
#define ON_CARD(body) NULL
#endif

enum { SALT = 17 };

sluice_status tally_on_host(const sluice_call *call) {
    const tally_arguments *arguments = call->arguments;
    const sluice_tile *tiles = call->tiles;
    for (int64_t i = 0; i < arguments->count; i++)
        tally_element(arguments, tiles[SLUICE_LANE_INPUT].data, tiles[SLUICE_LANE_STATE].data,
                      tiles[SLUICE_LANE_OUTPUT].data, tiles[SLUICE_LANE_COUNTS].data, i);
    return SLUICE_OK;
}

static sluice_status negate_on_host(const sluice_call *call) {
    int64_t *values = call->tiles[SLUICE_LANE_OUTPUT].data, *workspace = call->workspace;
    for (int64_t i = 0; i < TALLY_COUNT; i++)
        workspace[i] = -values[i];
    memcpy(values, workspace, (size_t)call->workspace_bytes);
    return SLUICE_OK;
}

static const sluice_operation tally = {
    .name = "tally", .cpu = tally_on_host, .cuda = ON_CARD(tally_on_card)};
static const sluice_operation negate = {
    .name = "negate", .cpu = negate_on_host, .cuda = ON_CARD(negate_on_card)};

void tally_prepare(tally_lane *self, sluice_lane_mode mode) {
    const sluice_extent frame = {.type = SLUICE_I64, .rank = 1, .shape = {TALLY_COUNT}};
    *self = (tally_lane){.settings = sluice_lane_settings_default(),
                         .arguments = {SALT, TALLY_COUNT},
                         .stages = {{&tally, &self->arguments, sizeof self->arguments, 0},
                                    {.operation = &negate, .workspace_bytes = sizeof self->sums}},
                         .state = {frame, self->sums}};
    for (int64_t i = 0; i < TALLY_COUNT; i++)
        self->sums[i] = i % 5;
    self->settings.input = self->settings.output = frame;
    self->settings.stages = self->stages;
    self->settings.stage_count = self->settings.state_count = 1;
    self->settings.states = &self->state;
    self->settings.mode = mode;
    self->settings.policy = SLUICE_LANE_WAIT;
    self->settings.watchdog = 120;
}

static int64_t input_of(int64_t number, int64_t i) {
    return (number * 31 + i * 7) % 101;
}

void tally_fill(int64_t *input, int64_t number) {
    for (int64_t i = 0; i < TALLY_COUNT; i++)
        input[i] = input_of(number, i);
}

sluice_status tally_send(tally_lane *self, double due) {
    int64_t frame[TALLY_COUNT];
    tally_fill(frame, self->sent++);
    return sluice_lane_send(self->lane, due, frame);
}

sluice_lane_outcome tally_take(tally_lane *self) {
    sluice_lane_result result;
    ASSERT_OK(sluice_lane_take(self->lane, INFINITY, &result));
    if (result.outcome == SLUICE_LANE_ENDED)
        return result.outcome;
    CU_ASSERT_EQUAL_FATAL(result.number, self->taken++);
    if (result.outcome == SLUICE_LANE_DROPPED) {
        CU_ASSERT(!result.output && isinf(result.latency));
        return result.outcome;
    }
    int64_t sign = self->settings.stage_count == 2 ? -1 : 1;
    int64_t offset = SALT + 1000 * (result.number + 1000 * self->answered++);
    int64_t wrong = 0;
    for (int64_t i = 0; i < TALLY_COUNT; i++) {
        self->sums[i] += input_of(result.number, i);
        wrong += ((const int64_t *)result.output)[i] != sign * (self->sums[i] + offset);
    }
    CU_ASSERT_EQUAL_FATAL(wrong, 0);
    CU_ASSERT(result.latency >= 0 && isfinite(result.latency));
    sluice_lane_release(self->lane);
    return result.outcome;
}

void tally_pass(tally_lane *self, int frames) {
    for (int i = 0; i < frames; i++) {
        ASSERT_OK(tally_send(self, sluice_seconds()));
        CU_ASSERT_EQUAL(tally_take(self), SLUICE_LANE_ANSWERED);
    }
}

sluice_latency_summary tally_summary(const tally_lane *self) {
    static sluice_latencies latencies;
    sluice_lane_latencies(self->lane, &latencies);
    return sluice_latencies_summarise(&latencies);
}
