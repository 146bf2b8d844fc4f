#include "headline.h"

#include "figures.h"

#include <string.h>

/* INT8 products pass the native ceiling, so they are held to their own. */
static double share_of_limit(const json_t *row) {
    double int8 = get_figure(row, "int8_ceiling_share"), native = get_figure(row, "ceiling_share");
    return !isnan(int8) ? int8 : !isnan(native) ? native : 1 / get_figure(row, "floor_ratio");
}

static const json_t *fastest_peer(const json_t *references, const char *rate_key) {
    const json_t *fastest = NULL;
    double highest = 0;
    for (size_t i = 0; i < json_array_size(references); i++) {
        const json_t *reference = json_array_get(references, i);
        if (strcmp(get_text(reference, "role"), "peer") == 0 &&
            get_figure(reference, rate_key) > highest) {
            fastest = reference;
            highest = get_figure(reference, rate_key);
        }
    }
    return fastest;
}

void headline_from_document(const json_t *document, json_t *headline) {
    const json_t *metric = json_object_get(document, "metric");
    const json_t *problem = json_array_get(json_object_get(document, "problems"), 0);
    const json_t *rows = json_object_get(problem, "rows");
    const json_t *row = json_array_get(rows, json_array_size(rows) - 1);
    /* A distribution is known by its tail. */
    const char *key = json_object_get(row, "quantiles") ? "p99_us" : get_text(metric, "key");
    const json_t *peer = fastest_peer(json_object_get(problem, "references"), key);
    json_object_update_new(headline, json_pack("{s:O*, s:O*, s:O*, s:O*}", "command",
                                               json_object_get(document, "command"), "note",
                                               json_object_get(problem, "title"), "unit",
                                               json_object_get(metric, "unit"), "peer",
                                               json_object_get(peer, "label")));
    set_figure(headline, "figure", get_figure(row, key));
    set_figure(headline, "seconds", get_figure(row, "seconds"));
    set_figure(headline, "limit_share", share_of_limit(row));
    set_figure(headline, "peer_ratio", get_figure(row, key) / get_figure(peer, key));
}
