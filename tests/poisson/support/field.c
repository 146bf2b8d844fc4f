#include "field.h"

#include <stdlib.h>
#include <string.h>

field field_of(sluice_extent extent, bool first_axis_fastest, layout arrangement) {
    field shape = {.extent = extent, .cells = 1};
    bool ascending = first_axis_fastest != (arrangement.order == REVERSED_ORDER);
    int64_t stride = 1 + arrangement.gaps, size = sluice_type_size(extent.type);
    for (int i = 0; i < extent.rank; i++) {
        int turn = (i + (arrangement.order == ROTATED_ORDER)) % extent.rank;
        int axis = ascending ? turn : extent.rank - 1 - turn;
        shape.strides[axis] = stride;
        shape.first += arrangement.ghosts * stride * size;
        shape.cells *= extent.shape[axis];
        stride *= extent.shape[axis] + 2L * arrangement.ghosts;
    }
    shape.bytes = stride * size;
    return shape;
}

static void *address(const field *shape, char *memory, int64_t cell) {
    int64_t offset = 0;
    for (int axis = shape->extent.rank - 1; axis >= 0; cell /= shape->extent.shape[axis--])
        offset += cell % shape->extent.shape[axis] * shape->strides[axis];
    return memory + shape->first + offset * sluice_type_size(shape->extent.type);
}

static void put(sluice_type type, void *element, double value) {
    switch (type) {
    case SLUICE_F32:
        *(float *)element = (float)value;
        break;
    case SLUICE_U8:
        *(uint8_t *)element = (uint8_t)value;
        break;
    case SLUICE_I32:
        *(int32_t *)element = (int32_t)value;
        break;
    case SLUICE_I64:
        *(int64_t *)element = (int64_t)value;
        break;
    default:
        *(double *)element = value;
    }
}

void field_write(const field *shape, char *memory, int filler, const double *values) {
    memset(memory, filler, shape->bytes);
    for (int64_t cell = 0; values && cell < shape->cells; cell++)
        put(shape->extent.type, address(shape, memory, cell), values[cell]);
}

double *field_take(const field *shape, char *memory, int filler) {
    double *values = malloc(shape->cells * sizeof *values);
    for (int64_t cell = 0; cell < shape->cells; cell++) {
        void *element = address(shape, memory, cell);
        values[cell] = shape->extent.type == SLUICE_F32 ? *(float *)element : *(double *)element;
        memset(element, filler, sluice_type_size(shape->extent.type));
    }
    return values;
}
