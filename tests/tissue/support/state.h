/* A world's fields in host memory, row-major in (z, y, x). */
#ifndef TESTS_TISSUE_STATE_H
#define TESTS_TISSUE_STATE_H

#include "harness.h"

#include <sluice/tissue.h>

enum { Z, Y, X, AXES };

typedef struct {
    int64_t shape[AXES], patches;
    void *fields[SLUICE_FIELD_COUNT]; /* NULL where it has none */
} state;

state state_without_fields(const int64_t shape[AXES]);

/* With every field, and each byte 0xff. */
state state_to_fill(const int64_t shape[AXES]);
void state_free(state *gone);

int64_t state_index(const state *of, const int64_t at[AXES]);
int64_t state_position(const state *of, int64_t index, int axis);
int64_t state_bytes(const state *of, int field);
sluice_extent state_extent(const state *of, int field);

/* Of any type. A field that is set for the first time starts as zeros. */
double state_value(const state *of, int field, int64_t index);
void state_set(state *of, int field, int64_t index, double value);
void state_set_all(state *of, int field, double value);

double state_sum(const state *of, int field);
int64_t state_count(const state *of, int field, double value);

void state_wrap(sluice_context *context, const state *of, sluice_array *arrays[SLUICE_FIELD_COUNT]);

/* Gives the first failure. */
sluice_status destroy_arrays(sluice_array *arrays[SLUICE_FIELD_COUNT]);

/* Bit for bit. It prints the first difference. */
bool same_field(const state *first, const state *second, int field);
bool same_states(const state *first, const state *second);

#endif
