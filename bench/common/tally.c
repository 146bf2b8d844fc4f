#include "tally.h"

#include "figures.h"
#include "program.h"

#include <sizes.h>
#include <sluice/monitor.h>

void tally_call(row_tally *tally, sluice_context *context, double seconds) {
    sluice_totals totals = sluice_context_totals(context);
    tally->calls++;
    tally->seconds += seconds;
    tally->flops += totals.flops;
    tally->int8_flops += totals.int8_flops;
    tally->checks += (double)totals.checks;
    tally->corrections += (double)totals.corrections;
    tally->bytes_to_device += (double)totals.bytes_to_device;
    tally->bytes_from_device += (double)totals.bytes_from_device;
    tally->bytes_read += (double)totals.bytes_read;
    tally->peak_device_bytes = most(tally->peak_device_bytes, totals.peak_device_bytes);
    tally->peak_host_bytes = most(tally->peak_host_bytes, totals.peak_host_bytes);
    for (int i = 0; i < sluice_device_count(context); i++) {
        sluice_device_info device = sluice_device_describe(context, i);
        if (device.kind == SLUICE_CPU) {
            tally->cpu_flops += device.counters.flops;
        } else if (device.computes) {
            tally->card_busy_seconds += device.counters.busy_seconds;
            tally->card_seconds += seconds;
        }
    }
}

sluice_status tally_merge(row_tally *tally, sluice_ranks *ranks, json_t *row) {
    double *sums[] = {&tally->bytes_to_device, &tally->bytes_from_device, &tally->card_busy_seconds,
                      &tally->card_seconds,    &tally->cpu_flops,         &tally->int8_flops,
                      &tally->flops,           &tally->bytes_read,        &tally->bytes_sent,
                      &tally->checks,          &tally->corrections};
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        SLUICE_TRY(sluice_ranks_reduce(ranks, SLUICE_SUM, SLUICE_F64, sums[i], 1));
    set_count(row, "bytes_sent", llround(tally->bytes_sent / tally->calls));
    SLUICE_TRY(sluice_ranks_reduce(ranks, SLUICE_MOST, SLUICE_I64, &tally->peak_device_bytes, 1));
    return sluice_ranks_reduce(ranks, SLUICE_MOST, SLUICE_I64, &tally->peak_host_bytes, 1);
}

void tally_set_figures(const row_tally *tally, double flops, json_t *row) {
    set_count(row, "bytes_to_device", llround(tally->bytes_to_device / tally->calls));
    set_count(row, "bytes_from_device", llround(tally->bytes_from_device / tally->calls));
    set_count(row, "peak_device_bytes", tally->peak_device_bytes);
    set_count(row, "peak_host_bytes", tally->peak_host_bytes);
    set_figure(row, "cpu_flop_share", tally->cpu_flops / tally->flops);
    if (!isnan(flops))
        set_figure(row, "int8_share", tally->int8_flops / tally->flops);
    if (tally->checks > 0) {
        set_count(row, "blocks_checked", llround(tally->checks));
        set_count(row, "blocks_corrected", llround(tally->corrections));
    }
    if (!get_flag(row, "is_timing"))
        return;
    set_figure(row, "tflops", 1e-12 * flops / get_figure(row, "seconds"));
    if (tally->card_seconds == 0)
        return;
    set_figure(row, "upload_gbps", 1e-9 * tally->bytes_to_device / tally->seconds);
    set_figure(row, "download_gbps", 1e-9 * tally->bytes_from_device / tally->seconds);
    set_figure(row, "card_busy_share", tally->card_busy_seconds / tally->card_seconds);
}
