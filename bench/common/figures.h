/* A measurement is a JSON object. The table, the plot and --json all show the same ones. */
#ifndef BENCH_FIGURES_H
#define BENCH_FIGURES_H

#include <jansson.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* A figure that was not measured is NaN, as is whatever derives from it, and gets no key. */
static inline void set_figure(json_t *object, const char *key, double value) {
    if (isfinite(value))
        json_object_set_new(object, key, json_real(value));
}

static inline double get_figure(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static inline void set_count(json_t *object, const char *key, int64_t value) {
    json_object_set_new(object, key, json_integer(value));
}

/* Of a row that has its "seconds". `cause` is what sets the floor. */
static inline void set_floor(json_t *row, double seconds, const char *cause) {
    set_figure(row, "floor_seconds", seconds);
    set_figure(row, "floor_ratio", get_figure(row, "seconds") / seconds);
    json_object_set_new(row, "floor_of", json_string(cause));
}

static inline bool get_flag(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

/* "" if there is none. */
static inline const char *get_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

#endif
