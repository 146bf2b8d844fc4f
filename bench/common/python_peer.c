#include "python_peer.h"

#include "child.h"
#include "figures.h"
#include "units.h"

#include <stdlib.h>

static const char shared_module[] = {
#include "peer_timing.inc"
    0};

/* With -c, Python would look for packages in the current folder first. */
static const char launcher[] = "import sys; sys.path = [p for p in sys.path if p]\n"
                               "shared = sys.modules['peer_timing'] = type(sys)('peer_timing')\n"
                               "exec(sys.argv.pop(1), vars(shared)); exec(sys.argv.pop(1))";

int64_t python_peer_cores(const benchmark *bench, const sweep *points) {
    int64_t threads = points->points[0].values[SWEEP_THREADS];
    return threads == SLUICE_AUTO ? bench->machine.cores : threads;
}

sluice_status python_peer_run(const char *script, json_t *request, json_t *references) {
    char *fields = json_dumps(request, 0);
    json_t *answer = NULL;
    sluice_status status = child_run(
        (const char *[]){"python3", "-c", launcher, shared_module, script, fields, NULL}, &answer);
    if (status == SLUICE_ERROR_INPUT) {
        answer = json_pack("[{s:s, s:s}]", "label", get_text(request, "library"), "note",
                           sluice_last_error());
        status = SLUICE_OK;
    }
    json_array_extend(references, answer);
    json_decref(answer);
    json_decref(request);
    free(fields);
    return status;
}

void python_peer_add(benchmark *bench, const char *library, sluice_status status,
                     json_t *references, double work) {
    if (status != SLUICE_OK) {
        json_t *failure = json_pack("{s:s}", "label", library);
        benchmark_note_failure(bench, failure);
        json_array_append_new(references, failure);
    }
    for (size_t i = 0; i < json_array_size(references); i++) {
        json_t *peer = json_array_get(references, i);
        double seconds = get_figure(peer, "seconds");
        json_object_update_new(peer, json_pack("{s:s, s:s}", "role", "peer", "library", library));
        set_figure(peer, bench->metric->key, work / seconds);
        if (!isnan(seconds))
            json_object_set_new(
                peer, "note",
                json_sprintf("%s  %s", format_duration(seconds).text, get_text(peer, "note")));
        benchmark_add_reference(bench, json_incref(peer));
    }
    json_decref(references);
}
