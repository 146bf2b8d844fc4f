#include "headline.h"

#include "figures.h"

/* INT8 products pass the native ceiling, so they are held to their own. */
static double share_of_limit(const json_t *row) {
    double int8 = get_figure(row, "int8_ceiling_share"), native = get_figure(row, "ceiling_share");
    return !isnan(int8) ? int8 : !isnan(native) ? native : 1 / get_figure(row, "floor_ratio");
}

/* A row's ratios are to the peers that start from the same memory. */
static void set_fastest_peer(const json_t *problem, const json_t *row, json_t *headline) {
    const char *only = get_text(json_array_get(json_object_get(problem, "references"), 0), "label");
    const struct {
        const char *key, *name;
    } peers[] = {{"malloc_peer_ratio", "cuBLASXt"},
                 {"nvblas_peer_ratio", "ScaLAPACK over NVBLAS"},
                 {"openblas_peer_ratio", "ScaLAPACK over OpenBLAS"},
                 {"cupy_ratio", "CuPy"},
                 {"scipy_ratio", "SciPy"},
                 {"fp32_ratio", "PyTorch FP32"},
                 {"tf32_ratio", "PyTorch TF32"},
                 {"numpy_ratio", "NumPy"},
                 {"peer_ratio", only}};
    double lowest = INFINITY;
    for (size_t i = 0; i < sizeof peers / sizeof *peers; i++)
        if (get_figure(row, peers[i].key) < lowest) {
            lowest = get_figure(row, peers[i].key);
            json_object_set_new(headline, "peer", json_string(peers[i].name));
        }
    set_figure(headline, "peer_ratio", lowest);
}

void headline_from_document(const json_t *document, json_t *headline) {
    const json_t *metric = json_object_get(document, "metric");
    const json_t *problem = json_array_get(json_object_get(document, "problems"), 0);
    const json_t *rows = json_object_get(problem, "rows");
    const json_t *row = json_array_get(rows, json_array_size(rows) - 1);
    /* A distribution is known by its tail. */
    const char *key = json_object_get(row, "quantiles") ? "p99_us" : get_text(metric, "key");
    json_object_update_new(
        headline, json_pack("{s:s, s:s, s:s}", "command", get_text(document, "command"), "note",
                            get_text(problem, "title"), "unit", get_text(metric, "unit")));
    set_figure(headline, "figure", get_figure(row, key));
    set_figure(headline, "seconds", get_figure(row, "seconds"));
    set_figure(headline, "limit_share", share_of_limit(row));
    set_fastest_peer(problem, row, headline);
}
