#include "field.h"

#include "runner.h"

#include <float.h>
#include <sizes.h>
#include <string.h>

int extent_axis(const sluice_extent *extent, int axis) {
    if (axis == FAST)
        return extent->rank - 1;
    return axis < extent->rank - 1 ? axis : -1;
}

int64_t extent_edge(const sluice_extent *extent, int axis) {
    int place = extent_axis(extent, axis);
    return place < 0 ? 1 : extent->shape[place];
}

int64_t extent_cells(const sluice_extent *extent) {
    return extent_edge(extent, SLOW) * extent_edge(extent, MIDDLE) * extent_edge(extent, FAST);
}

int64_t extent_bytes(const sluice_extent *extent) {
    return extent->rank ? extent_cells(extent) * sluice_type_size(extent->type) : 0;
}

double extent_epsilon(const sluice_extent *extent) {
    return is_single(extent->type) ? FLT_EPSILON : DBL_EPSILON;
}

int64_t extent_run_count(const sluice_extent *extent) {
    return extent_edge(extent, SLOW) * extent_edge(extent, MIDDLE) *
           divide_up(extent_edge(extent, FAST), RUN);
}

grid_run extent_run(const sluice_extent *extent, int64_t index) {
    int64_t length = extent_edge(extent, FAST), middle = extent_edge(extent, MIDDLE);
    int64_t row = index / divide_up(length, RUN), column = index % divide_up(length, RUN) * RUN;
    return (grid_run){.at = {row / middle, row % middle, column},
                      .first = row * length + column,
                      .cells = least(RUN, length - column)};
}

const double *field_read(const field *source, int64_t first, int64_t cells, double *spare) {
    sluice_type type = source->extent.type;
    int64_t parts = is_complex(type) ? 2 : 1;
    if (type == SLUICE_U8)
        for (int64_t i = 0; i < cells; i++)
            spare[i] = ((const uint8_t *)source->data)[first + i];
    else if (is_single(type))
        for (int64_t i = 0; i < parts * cells; i++)
            spare[i] = ((const float *)source->data)[parts * first + i];
    else
        return (const double *)source->data + parts * first;
    return spare;
}

void field_write(const field *target, int64_t first, int64_t cells, const double *values) {
    sluice_type type = target->extent.type;
    int64_t parts = is_complex(type) ? 2 : 1;
    if (type == SLUICE_U8) {
        uint8_t *bytes = (uint8_t *)target->data + first;
        for (int64_t i = 0; i < cells; i++)
            bytes[i] = (uint8_t)values[i];
    } else if (is_single(type)) {
        for (int64_t i = 0; i < parts * cells; i++)
            ((float *)target->data)[parts * first + i] = (float)values[i];
    } else {
        memcpy((double *)target->data + parts * first, values, parts * cells * sizeof *values);
    }
}
