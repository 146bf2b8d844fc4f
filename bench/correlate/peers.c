#include "peers.h"

#include "figures.h"
#include "program.h"
#include "python_peer.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

static const char script[] = {
#include "correlate_peers.inc"
    0};

/* The script inherits a file in memory that holds the series. */
static sluice_status run_script(const bold_data *bold, json_t *request, json_t *references) {
    FILE *file = fdopen(memfd_create("series", 0), "w");
    sluice_status status = SLUICE_OK;
    if (file && fwrite(bold->values, bold_bytes(bold), 1, file) == 1 && fflush(file) == 0) {
        set_count(request, "descriptor", fileno(file));
        status = python_peer_run(script, json_incref(request), references);
    } else {
        status = sluice_fail(SLUICE_ERROR_IO, "cannot hand over the series: %s", strerror(errno));
    }
    if (file)
        fclose(file);
    json_decref(request);
    return status;
}

void correlate_add_peer(const correlate_state *state, correlate_peer library, const char *device) {
    const char *name = correlate_peer_names[library];
    const bold_data *bold = &state->bold;
    json_t *results = json_array(), *references = json_array();
    for (int result = RESULT_THRESHOLD; result <= RESULT_TOP_K; result++)
        if (state->options->results >> result & 1)
            json_array_append_new(results, json_string(result_names[result]));
    json_t *request =
        json_pack("{s:s, s:s, s:I, s:I, s:o, s:f, s:I, s:I, s:i}", "library", name, "device",
                  device, "voxels", (json_int_t)bold->voxels, "frames", (json_int_t)bold->frames,
                  "results", results, "threshold", state->threshold, "k", (json_int_t)state->k,
                  "cores", (json_int_t)python_peer_cores(state->bench, &state->points), "repeat",
                  state->options->common.repeat);
    python_peer_add(state->bench, name, run_script(bold, request, references), references,
                    1e-9 * (double)bold_pairs(bold));
}

void correlate_compare_with_peers(const correlate_state *state, bool on_card, json_t *row) {
    static const struct {
        const char *name, *key;
        bool on_card;
    } peers[] = {{"PyTorch FP32", "fp32_ratio", true},
                 {"PyTorch TF32", "tf32_ratio", true},
                 {"NumPy", "numpy_ratio", false}};
    const json_t *references = json_object_get(state->bench->problem, "references");
    for (size_t i = 0; i < json_array_size(references); i++) {
        const json_t *peer = json_array_get(references, i);
        for (size_t p = 0; p < COUNT_OF(peers); p++)
            if (peers[p].on_card == on_card && strcmp(get_text(peer, "peer"), peers[p].name) == 0 &&
                strcmp(get_text(peer, "result"), get_text(row, "result")) == 0)
                set_figure(row, peers[p].key,
                           get_figure(peer, "seconds") / get_figure(row, "seconds"));
    }
}
