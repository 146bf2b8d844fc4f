#include "state.h"

#include <stdlib.h>
#include <string.h>

state state_without_fields(const int64_t shape[AXES]) {
    return (state){{shape[Z], shape[Y], shape[X]}, shape[Z] * shape[Y] * shape[X], {NULL}};
}

state state_to_fill(const int64_t shape[AXES]) {
    state made = state_without_fields(shape);
    for (int field = 0; field < SLUICE_FIELD_COUNT; field++) {
        int64_t bytes = state_bytes(&made, field);
        made.fields[field] = memset(malloc(bytes), 0xff, bytes);
    }
    return made;
}

void state_free(state *gone) {
    for (int field = 0; field < SLUICE_FIELD_COUNT; field++) {
        free(gone->fields[field]);
        gone->fields[field] = NULL;
    }
}

int64_t state_index(const state *of, const int64_t at[AXES]) {
    return (at[Z] * of->shape[Y] + at[Y]) * of->shape[X] + at[X];
}

int64_t state_position(const state *of, int64_t index, int axis) {
    for (int later = X; later > axis; later--)
        index /= of->shape[later];
    return index % of->shape[axis];
}

int64_t state_bytes(const state *of, int field) {
    return of->patches * sluice_type_size(sluice_tissue_field_type(field));
}

sluice_extent state_extent(const state *of, int field) {
    return (sluice_extent){
        sluice_tissue_field_type(field), AXES, {of->shape[Z], of->shape[Y], of->shape[X]}};
}

double state_value(const state *of, int field, int64_t index) {
    if (field <= SLUICE_STRESS)
        return ((const float *)of->fields[field])[index];
    return field == SLUICE_AGE ? ((const int32_t *)of->fields[field])[index]
                               : ((const uint8_t *)of->fields[field])[index];
}

void state_set(state *of, int field, int64_t index, double value) {
    if (!of->fields[field])
        of->fields[field] = calloc(state_bytes(of, field), 1);
    if (field <= SLUICE_STRESS)
        ((float *)of->fields[field])[index] = (float)value;
    else if (field == SLUICE_AGE)
        ((int32_t *)of->fields[field])[index] = (int32_t)value;
    else
        ((uint8_t *)of->fields[field])[index] = (uint8_t)value;
}

void state_set_all(state *of, int field, double value) {
    for (int64_t i = 0; i < of->patches; i++)
        state_set(of, field, i, value);
}

double state_sum(const state *of, int field) {
    double sum = 0;
    for (int64_t i = 0; i < of->patches; i++)
        sum += state_value(of, field, i);
    return sum;
}

int64_t state_count(const state *of, int field, double value) {
    int64_t count = 0;
    for (int64_t i = 0; i < of->patches; i++)
        count += state_value(of, field, i) == value;
    return count;
}

void state_wrap(sluice_context *context, const state *of,
                sluice_array *arrays[SLUICE_FIELD_COUNT]) {
    for (int field = 0; field < SLUICE_FIELD_COUNT; field++) {
        sluice_extent extent = state_extent(of, field);
        arrays[field] = NULL;
        if (of->fields[field])
            ASSERT_OK(sluice_array_wrap(context, &extent, of->fields[field], NULL,
                                        SLUICE_READ_WRITE, &arrays[field]));
    }
}

sluice_status destroy_arrays(sluice_array *arrays[SLUICE_FIELD_COUNT]) {
    sluice_status first = SLUICE_OK;
    for (int field = 0; field < SLUICE_FIELD_COUNT; field++) {
        sluice_status status = sluice_array_destroy(arrays[field]);
        arrays[field] = NULL;
        first = first == SLUICE_OK ? status : first;
    }
    return first;
}

bool same_field(const state *first, const state *second, int field) {
    if (memcmp(first->fields[field], second->fields[field], state_bytes(first, field)) == 0)
        return true;
    int64_t i = 0;
    while (i < first->patches - 1 && state_value(first, field, i) == state_value(second, field, i))
        i++;
    printf("\n%s at (%lld, %lld, %lld) is %.9g and %.9g", sluice_tissue_field_name(field),
           (long long)state_position(first, i, Z), (long long)state_position(first, i, Y),
           (long long)state_position(first, i, X), state_value(first, field, i),
           state_value(second, field, i));
    return false;
}

bool same_states(const state *first, const state *second) {
    for (int field = 0; field < SLUICE_FIELD_COUNT; field++)
        if (!same_field(first, second, field))
            return false;
    return true;
}
