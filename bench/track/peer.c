#include "peer.h"

#include "figures.h"
#include "python_peer.h"
#include "text.h"

static const char script[] = {
#include "tckgen_peer.inc"
    0};

void add_tckgen(track_state *state) {
    const track_options *options = &state->options;
    const scan_files *files = &state->files;
    if (!options->scan || options->no_peers || !(options->stages >> STAGE_TRACK & 1) ||
        !machine_has_cpu_alone(&state->bench->machine))
        return;
    json_t *request =
        json_pack("{s:s, s:o, s:o, s:o, s:o, s:o, s:f, s:I, s:I, s:i}", "library", "MRtrix3", "dwi",
                  json_text(files->dwi.text), "mask", json_text(files->mask.text), "bvals",
                  json_text(files->bvals.text), "bvecs", json_text(files->bvecs.text), "directory",
                  json_text(scratch_file(".").text), "step", state->tracking.limits.step, "samples",
                  (json_int_t)options->samples, "cores",
                  (json_int_t)python_peer_cores(state->bench, &state->points), "repeat",
                  options->common.repeat);
    json_t *references = json_array();
    sluice_status status = python_peer_run(script, request, references);
    const json_t *peer = json_array_get(references, 0);
    double kilometres = get_figure(peer, "kilometres");
    state->peer_rate = kilometres / get_figure(peer, "seconds");
    python_peer_add(state->bench, "MRtrix3", status, references, kilometres);
}
