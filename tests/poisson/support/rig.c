#include "rig.h"

#include "scheduler/ram_store.h"

#include <stdlib.h>
#include <string.h>

/* Bytes that make a NaN, and a huge number, in either precision. */
enum { INPUT_FILLER = 0xFF, OUTPUT_FILLER = 0xFE };

const trial direct_f64 = {.type = SLUICE_F64, .method = SLUICE_POISSON_FFT};
const trial multigrid_f64 = {.type = SLUICE_F64, .method = SLUICE_POISSON_MULTIGRID};

trial trial_of_way(int way) {
    trial how = way < 2 ? direct_f64 : multigrid_f64;
    how.type = way % 2 ? SLUICE_F32 : SLUICE_F64;
    return how;
}

bool trial_suits(const trial *how, const equation *problem) {
    return how->method != SLUICE_POISSON_FFT || !(problem->coefficient || problem->mask);
}

enum { NO_AXIS = -1 };

static sluice_extent extent_without(const equation *problem, sluice_type type, int left_out) {
    sluice_extent extent = {.type = type};
    for (int axis = 0; axis < problem->rank; axis++)
        if (axis != left_out)
            extent.shape[extent.rank++] = problem->shape[axis];
    return extent;
}

typedef struct {
    field shape;
    char *memory;
    sluice_array *array;
} input;

static input lend(sluice_context *context, const equation *problem, const trial *how,
                  sluice_extent extent, const double *values) {
    if (!values)
        return (input){0};
    input lent = {.shape = field_of(extent, problem->first_axis_fastest, how->inputs)};
    lent.memory = malloc(lent.shape.bytes);
    field_write(&lent.shape, lent.memory, INPUT_FILLER, values);
    ASSERT_OK(sluice_array_wrap(context, &extent, lent.memory + lent.shape.first,
                                lent.shape.strides, SLUICE_READ, &lent.array));
    return lent;
}

static void take_back(input *lent) {
    if (!lent->memory)
        return;
    ASSERT_OK(sluice_array_destroy(lent->array));
    field_write(&lent->shape, lent->memory, INPUT_FILLER, NULL);
    free(lent->memory);
}

sluice_status make_plan(sluice_context *context, const equation *problem, const trial *how,
                        sluice_poisson **plan) {
    sluice_extent grid = extent_without(problem, how->type, NO_AXIS);
    sluice_extent line = {SLUICE_F64, 1, {problem->shape[equation_slowest_axis(problem)]}};
    input coefficient = lend(context, problem, how, grid, problem->coefficient);
    input mask = lend(context, problem, how, extent_without(problem, how->mask_type, NO_AXIS),
                      problem->mask);
    input widths = lend(context, problem, &(trial){0}, line, problem->widths);
    char *boundaries = strdup(problem->boundaries);
    sluice_poisson_problem posed = {.grid = grid,
                                    .first_axis_fastest = problem->first_axis_fastest,
                                    .boundaries = boundaries,
                                    .widths = (const double *)widths.memory,
                                    .shift = problem->shift,
                                    .coefficient = coefficient.array,
                                    .mask = mask.array,
                                    .method = how->method,
                                    .ranks = how->ranks,
                                    .slab = how->slab};
    memcpy(posed.spacing, problem->spacing, sizeof posed.spacing);
    sluice_status status = sluice_poisson_create(context, &posed, plan);
    free(boundaries);
    take_back(&widths);
    take_back(&mask);
    take_back(&coefficient);
    return status;
}

static const int64_t *strides_unless_dense(const field *shape, layout arrangement) {
    bool dense = arrangement.order == PLAN_ORDER && !arrangement.ghosts && !arrangement.gaps;
    return dense ? NULL : shape->strides;
}

typedef struct {
    field f, u;
    char *memory; /* f and then u, since a sim takes only one range for its own */
} operands;

static sluice_status solve_on_pointers(sluice_context *context, sluice_poisson *plan,
                                       const trial *how, const operands *data,
                                       sluice_poisson_outcome *outcome) {
    bool together = how->f.memory == how->u.memory;
    int64_t first_bytes = data->f.bytes + (together ? data->u.bytes : 0);
    char *home_of_u = data->memory + data->f.bytes;
    char *f = memory_place(context, data->memory, first_bytes, how->f.memory);
    char *u = together ? f + data->f.bytes
                       : memory_place(context, home_of_u, data->u.bytes, how->u.memory);
    sluice_status status = sluice_poisson_solve(
        plan, f + data->f.first, strides_unless_dense(&data->f, how->f), u + data->u.first,
        strides_unless_dense(&data->u, how->u), &how->options, outcome);
    if (!together)
        memory_bring_back(context, home_of_u, u, data->u.bytes, how->u.memory);
    memory_bring_back(context, data->memory, f, first_bytes, how->f.memory);
    return status;
}

static sluice_status solve_on_stores(sluice_context *context, sluice_poisson *plan,
                                     const trial *how, const operands *data,
                                     sluice_poisson_outcome *outcome) {
    ram_store stores[2] = {{(double *)data->memory, data->f.extent, .refuses_writes = true},
                           {(double *)(data->memory + data->f.bytes), data->u.extent}};
    sluice_array *arrays[2];
    for (int i = 0; i < 2; i++) {
        sluice_store store = ram_store_open(&stores[i]);
        ASSERT_OK(sluice_array_from_store(context, &stores[i].extent, &store, &arrays[i]));
    }
    sluice_status status =
        sluice_poisson_solve_arrays(plan, arrays[0], arrays[1], &how->options, outcome);
    stores[1].refuses_writes = status == SLUICE_OK; /* u has been flushed by now */
    for (int i = 0; i < 2; i++)
        CU_ASSERT(sluice_array_destroy(arrays[i]) == SLUICE_OK || status != SLUICE_OK);
    return status;
}

static answer solve_as_posed(sluice_context *context, sluice_poisson *plan, const equation *problem,
                             const trial *how) {
    sluice_extent grid = extent_without(problem, how->type, NO_AXIS);
    bool first_axis_fastest = problem->first_axis_fastest && !how->through_stores;
    operands data = {field_of(grid, first_axis_fastest, how->f),
                     field_of(grid, first_axis_fastest, how->u), NULL};
    int64_t bytes = data.f.bytes + data.u.bytes;
    char *before = malloc(bytes);
    field_write(&data.f, before, INPUT_FILLER, problem->f);
    field_write(&data.u, before + data.f.bytes, OUTPUT_FILLER, NULL);
    data.memory = memcpy(malloc(bytes), before, bytes);
    field_write(&data.u, data.memory + data.f.bytes, OUTPUT_FILLER, how->guess);

    answer result = {0};
    result.status = how->through_stores
                        ? solve_on_stores(context, plan, how, &data, &result.outcome)
                        : solve_on_pointers(context, plan, how, &data, &result.outcome);
    result.u = field_take(&data.u, data.memory + data.f.bytes, OUTPUT_FILLER);
    bool only_u_was_written = memcmp(data.memory, before, bytes) == 0;
    CU_ASSERT(only_u_was_written);
    free(data.memory);
    free(before);
    return result;
}

answer solve_with(sluice_context *context, sluice_poisson *plan, const equation *problem,
                  const trial *how) {
    trial posed = *how;
    input datasets[6];
    for (int face = 0; face < 6; face++) {
        int axis = face / 2, side = face % 2;
        datasets[face] = lend(context, problem, how, extent_without(problem, how->type, axis),
                              problem->face_values[axis][side]);
        posed.options.faces[axis][side] =
            (sluice_face_value){problem->constants[axis][side], datasets[face].array};
    }
    answer result = solve_as_posed(context, plan, problem, &posed);
    for (int face = 0; face < 6; face++)
        take_back(&datasets[face]);
    return result;
}

answer solve(sluice_context *context, const equation *problem, const trial *how) {
    sluice_poisson *plan = NULL;
    answer result = {.status = make_plan(context, problem, how, &plan)};
    if (result.status == SLUICE_OK)
        result = solve_with(context, plan, problem, how);
    sluice_poisson_destroy(plan);
    return result;
}
