/* Ways into what sluice-bench prints with --json. */
#ifndef TESTS_BENCH_RESULTS_H
#define TESTS_BENCH_RESULTS_H

#include "figures.h"

static inline size_t count_of(const json_t *object, const char *list) {
    return json_array_size(json_object_get(object, list));
}

static inline json_t *item_of(const json_t *object, const char *list, size_t index) {
    return json_array_get(json_object_get(object, list), index);
}

/* Of the first problem. */
static inline const json_t *row_of(const json_t *said, size_t index) {
    return item_of(item_of(said, "problems", 0), "rows", index);
}

#endif
