#include "rows.h"

#include "cleanup.h"
#include "distribution.h"
#include "feed.h"
#include "figures.h"
#include "timing.h"

#include <errno.h>
#include <out_of_memory.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

/* For the threads to start and fill their queues before the first frame is due. */
static const double head_start_seconds = 0.05;

enum { CALLS_ALONE = 3, CPU_SETS = 8 };

static const sluice_lane_isolation isolations[LANE_KIND_COUNT] = {
    [PLAIN] = SLUICE_LANE_PLAIN,
    [PRIORITY] = SLUICE_LANE_PRIORITY,
    [PARTITION] = SLUICE_LANE_PARTITION,
    [PERSISTENT] = SLUICE_LANE_PARTITION};

static sluice_status warm_up(const latency_row *run, sluice_context *context) {
    SLUICE_TRY(operands_warm_up(run->bulk, run_by_sluice, context, &run->bulk->call.shape));
    sluice_context_reset_counters(context);
    return SLUICE_OK;
}

static sluice_status multiply(const latency_row *run, sluice_context *context, stretch *done) {
    const sluice_blas_call call = as_column_major(&run->bulk->call);
    double seconds = 0;
    SLUICE_TRY(run_by_sluice(context, &call, &seconds));
    done->seconds += seconds;
    done->calls++;
    return SLUICE_OK;
}

static sluice_status verify_and_rate(const latency_row *run, sluice_context *context, stretch done,
                                     json_t *row) {
    double error = 0;
    SLUICE_TRY(operands_verify(run->bulk, done.calls, &error));
    set_figure(row, "error", error);
    set_count(row, "products", done.calls);
    sluice_totals totals = sluice_context_totals(context);
    set_figure(row, "int8_share", totals.int8_flops / totals.flops);
    if (get_flag(row, "is_timing"))
        set_figure(row, "tflops",
                   shape_teraflops(&run->bulk->call.shape, done.seconds / (double)done.calls));
    return SLUICE_OK;
}

sluice_status measure_bulk_alone(void *self, sluice_context *context, json_t *row) {
    latency_row *run = self;
    int repeat = run->options->common.repeat;
    sluice_context_open_cards(context);
    SLUICE_TRY(warm_up(run, context));
    stretch done = {0};
    while (repeat ? done.calls < repeat : done.calls < CALLS_ALONE || done.seconds < ENOUGH_SECONDS)
        SLUICE_TRY(multiply(run, context, &done));
    SLUICE_TRY(verify_and_rate(run, context, done, row));
    run->alone_tflops = get_figure(row, "tflops");
    return SLUICE_OK;
}

static sluice_status open_lanes(const latency_row *run, sluice_context *context, feed *feeds) {
    sluice_lane_settings settings = camera_lane_settings(run->source);
    settings.input_on_device = run->memory == FROM_CARD;
    settings.depth = (int)run->options->depth;
    settings.policy = SLUICE_LANE_DROP_NEWEST;
    settings.deadline = FRAME_SECONDS;
    settings.isolation = isolations[run->kind];
    settings.mode = run->kind == PERSISTENT ? SLUICE_LANE_PERSISTENT : SLUICE_LANE_GRAPH;
    settings.multiprocessors = (int)run->options->multiprocessors;
    for (int i = 0; i < run->lane_count; i++)
        SLUICE_TRY(sluice_lane_open(context, &settings, &feeds[i].lane));
    return SLUICE_OK;
}

static sluice_status start_feeds(const latency_row *run, feed *feeds) {
    double first_due = sluice_seconds() + head_start_seconds;
    double offset = run->options->staggered ? FRAME_SECONDS / run->lane_count : 0;
    for (int i = 0; i < run->lane_count; i++) {
        feeds[i].source = run->source;
        feeds[i].index = i;
        feeds[i].to_card = run->memory == FROM_CARD;
        feeds[i].frames = run->options->frames;
        feeds[i].first_due = first_due + i * offset;
        SLUICE_TRY(feed_start(&feeds[i]));
    }
    return SLUICE_OK;
}

/* Products go on until the last measured frame, and frames until the last product ends. So neither
 * is ever measured without the other. */
static sluice_status run_side_by_side(const latency_row *run, sluice_context *context, feed *feeds,
                                      stretch *done) {
    if (run->bulk)
        SLUICE_TRY(warm_up(run, context));
    sluice_status status = start_feeds(run, feeds);
    for (int i = 0; i < run->lane_count && run->bulk; i++)
        while (status == SLUICE_OK && (done->calls == 0 || !feeds[i].measured))
            status = multiply(run, context, done);
    for (int i = 0; i < run->lane_count; i++)
        feed_ask_to_stop(&feeds[i]);
    for (int i = 0; i < run->lane_count; i++)
        status = first_failure(status, feed_join(&feeds[i]));
    return status;
}

/* The feeds' threads inherit this thread's cores. */
static sluice_status run_off_the_lanes_cores(const latency_row *run, sluice_context *context,
                                             feed *feeds, stretch *done) {
    cpu_set_t allowed[CPU_SETS];
    if (sched_getaffinity(0, sizeof allowed, allowed) != 0)
        return sluice_fail(SLUICE_ERROR_DEVICE, "cannot list the cores: %s", strerror(errno));
    for (int i = 0; i < run->lane_count; i++)
        sluice_lane_avoid_core(feeds[i].lane);
    sluice_status status = run_side_by_side(run, context, feeds, done);
    sched_setaffinity(0, sizeof allowed, allowed);
    return status;
}

static json_t *describe_lane(const feed *ended, bool is_timing) {
    sluice_lane_info info = sluice_lane_describe(ended->lane);
    lane_kind in_effect = PLAIN;
    while (isolations[in_effect] != info.isolation)
        in_effect++;
    json_t *lane =
        json_pack("{s:s, s:s, s:i, s:i}", "isolation", lane_kind_names[in_effect], "reason",
                  info.reason, "multiprocessors", info.multiprocessors, "core", info.core);
    set_frame_counts(lane, &ended->latencies);
    if (is_timing)
        set_figure(lane, "p99_us", 1e6 * quantile_with_drops(&ended->latencies, 0.99));
    return lane;
}

static void set_lane_figures(const latency_row *run, const feed *feeds, json_t *row) {
    bool is_timing = get_flag(row, "is_timing");
    sluice_latencies all = {0};
    int64_t sent_late = 0;
    json_t *lanes = json_array();
    for (int i = 0; i < run->lane_count; i++) {
        sluice_latencies_merge(&all, &feeds[i].latencies);
        sent_late += feeds[i].sent_late;
        json_array_append_new(lanes, describe_lane(&feeds[i], is_timing));
    }
    json_object_set_new(row, "each_lane", lanes);
    set_frame_counts(row, &all);
    set_count(row, "sent_late", sent_late);
    if (is_timing)
        set_distribution(row, &all);
    /* If the card ran out of partitions, it did so for the last lane. */
    const json_t *last = json_array_get(lanes, run->lane_count - 1);
    json_object_set(row, "isolation", json_object_get(last, "isolation"));
    json_object_set(row, "multiprocessors", json_object_get(last, "multiprocessors"));
    if (*get_text(last, "reason"))
        json_object_set_new(row, "note",
                            json_sprintf("%s%s%s", get_text(last, "reason"),
                                         *get_text(row, "note") ? "; " : "",
                                         get_text(row, "note")));
}

static sluice_status measure_feeds(const latency_row *run, sluice_context *context, feed *feeds,
                                   json_t *row) {
    SLUICE_TRY(open_lanes(run, context, feeds));
    stretch done = {0};
    SLUICE_TRY(run_off_the_lanes_cores(run, context, feeds, &done));
    set_lane_figures(run, feeds, row);
    if (!run->bulk)
        return SLUICE_OK;
    SLUICE_TRY(verify_and_rate(run, context, done, row));
    set_figure(row, "kept_share", get_figure(row, "tflops") / run->alone_tflops);
    return SLUICE_OK;
}

sluice_status measure_lanes(void *self, sluice_context *context, json_t *row) {
    const latency_row *run = self;
    feed *feeds = calloc(run->lane_count, sizeof *feeds);
    if (!feeds)
        return out_of_memory();
    sluice_context_open_cards(context);
    sluice_status status = measure_feeds(run, context, feeds, row);
    for (int i = 0; i < run->lane_count; i++)
        status = first_failure(status, sluice_lane_close(feeds[i].lane));
    free(feeds);
    return status;
}
