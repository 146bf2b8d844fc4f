#include "command.h"

#include "cleanup.h"
#include "rows.h"
#include "text.h"
#include "units.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const track_options card_sizes = {.shape = {128, 128, 52}, .seeds = 150000, .samples = 5000};
static const track_options cpu_sizes = {.shape = {64, 64, 26}, .seeds = 4000, .samples = 100};

static sluice_status choose_sizes(track_options *options, const machine *found) {
    const track_options *usual = found->card_count > 0 ? &card_sizes : &cpu_sizes;
    if (!options->shape[0])
        memcpy(options->shape, usual->shape, sizeof usual->shape);
    if (!options->seeds)
        options->seeds = options->scan ? INT64_MAX : usual->seeds;
    if (!options->samples)
        options->samples = usual->samples;
    double bytes = 2 * sizeof(float[SCAN_DIRECTIONS]);
    for (int d = 0; d < 3; d++)
        bytes *= (double)options->shape[d];
    return machine_require_room(found, (int64_t)fmin(bytes, 0x1p62), "give a smaller --shape");
}

static void begin_problem(const track_state *state) {
    const track_options *options = &state->options;
    json_t *scan = options->scan ? json_text(options->scan)
                                 : json_sprintf("a phantom of %s with %d directions, %" PRId64
                                                " voxels in its bundles",
                                                format_shape(3, options->shape).text,
                                                SCAN_DIRECTIONS, state->scan.voxel_count);
    json_t *title =
        json_sprintf("%s; %" PRId64 " samples a seed along %s fibres, in steps of %g voxels",
                     json_string_value(scan), options->samples,
                     options->planted ? "planted" : "fitted", options->step);
    json_decref(scan);
    benchmark_begin_problem(state->bench,
                            json_pack("{s:o, s:I, s:f}", "title", title, "samples",
                                      (json_int_t)options->samples, "step", options->step));
}

static sluice_status run_stages(track_state *state) {
    const track_options *options = &state->options;
    if (!options->scan)
        SLUICE_TRY(scan_create(state->cpu, options->shape, &state->scan));
    begin_problem(state);
    bool skips_fit = options->planted && !(options->stages >> STAGE_FIBRES & 1);
    for (stage_kind kind = skips_fit ? STAGE_TRACK : STAGE_FIBRES;
         options->stages >> kind && state->bench->failure_count == 0; kind++)
        SLUICE_TRY(run_stage(state, kind));
    return SLUICE_OK;
}

static sluice_status run_workload(benchmark *bench, void *self) {
    track_state *state = self;
    state->bench = bench;
    SLUICE_TRY(sweep_expand(&state->options.common.sweep, &state->points));
    SLUICE_TRY(choose_sizes(&state->options, &bench->machine));
    SLUICE_TRY(create_cpu_context(&state->cpu));
    if (!state->options.whole_commands) {
        if (!state->options.no_ceiling)
            SLUICE_TRY(copy_rates_measure(bench, &state->copies));
        return run_stages(state);
    }
    SLUICE_TRY(whole_command_find(&state->command));
    SLUICE_TRY(scratch_create(state->options.directory));
    sluice_status status = run_stages(state);
    scratch_remove();
    return status;
}

sluice_status track_command(int argc, char **argv) {
    static const workload track = {.name = "track",
                                   .metric = {"kilometres_per_second", "km/s"},
                                   .run = run_workload,
                                   .outlives_failures = true};
    track_state state = {.peer_rate = NAN};
    SLUICE_TRY(track_options_parse(argc, argv, &state.options));
    sluice_status status = benchmark_run(&track, &state.options.common, &state);
    count_matrix_free(&state.matrix);
    count_matrix_free(&state.sample);
    free(state.targets);
    fibres_destroy(&state.fitted);
    free(state.signal);
    scan_destroy(&state.scan);
    json_decref(state.command.summary);
    return first_failure(status, sluice_context_destroy(state.cpu));
}
