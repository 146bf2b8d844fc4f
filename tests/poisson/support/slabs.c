#include "slabs.h"

#include <stdlib.h>
#include <string.h>

static position in_whole(const equation *part, sluice_portion slab, int64_t cell) {
    position place = equation_position(part, cell);
    place.at[equation_slowest_axis(part)] += slab.first;
    return place;
}

/* It has values only on the faces that it touches. */
static equation cut(const equation *whole, sluice_portion slab) {
    int slowest = equation_slowest_axis(whole);
    equation part = {.first_axis_fastest = whole->first_axis_fastest};
    memcpy(part.shape, whole->shape, sizeof part.shape);
    part.shape[slowest] = slab.count;
    part.rank = whole->rank;
    part.cells = whole->cells / whole->shape[slowest] * slab.count;
    part.f = malloc(part.cells * sizeof *part.f);
    for (int64_t cell = 0; cell < part.cells; cell++)
        part.f[cell] = whole->f[equation_cell(whole, in_whole(&part, slab, cell))];

    const bool touches[] = {slab.first == 0, slab.first + slab.count == whole->shape[slowest]};
    for (int face = 0; face < 2 * part.rank; face++) {
        int axis = face / 2, side = face % 2;
        const double *values = whole->face_values[axis][side];
        if (axis == slowest && !touches[side] && values)
            continue;
        part.constants[axis][side] = whole->constants[axis][side];
        double *own = part.face_values[axis][side] =
            values ? malloc(part.cells / part.shape[axis] * sizeof *own) : NULL;
        for (int64_t cell = 0; own && cell < part.cells; cell++)
            own[equation_face_cell(&part, axis, equation_position(&part, cell))] =
                values[equation_face_cell(whole, axis, in_whole(&part, slab, cell))];
    }
    return part;
}

answer solve_slab_with(sluice_context *context, sluice_poisson *plan, const equation *problem,
                       const trial *how) {
    answer result = {0};
    double *u = calloc(problem->cells, sizeof *u);
    if (how->slab.count == 0) {
        result.status = sluice_poisson_solve(plan, NULL, NULL, NULL, NULL, NULL, &result.outcome);
    } else {
        equation part = cut(problem, how->slab);
        result = solve_with(context, plan, &part, how);
        for (int64_t cell = 0; cell < part.cells; cell++)
            u[equation_cell(problem, in_whole(&part, how->slab, cell))] = result.u[cell];
        free(result.u);
        equation_free(&part);
    }
    ASSERT_OK(sluice_ranks_reduce(how->ranks, SLUICE_SUM, SLUICE_F64, u, problem->cells));
    result.u = u;
    return result;
}

answer solve_slab(sluice_context *context, const equation *problem, const trial *how) {
    sluice_poisson *plan = NULL;
    answer result = {.status = make_plan(context, problem, how, &plan)};
    if (result.status == SLUICE_OK)
        result = solve_slab_with(context, plan, problem, how);
    sluice_poisson_destroy(plan);
    return result;
}
