/* The public calls: their checks, and the caller's arrays in the order of memory. */
#include "direct/solve.h"
#include "faults.h"
#include "multigrid/solve.h"

#include <element_types.h>
#include <math.h>
#include <sizes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_HANDLES = 2 * GRID_AXES + 4, MOST_MESSAGE = 1024 };

static const sluice_poisson_options defaults;

struct sluice_poisson {
    geometry grid;
    company company;
    shared_scratch scratch;
    direct *direct;
    multigrid *multigrid;
};

/* What a call has made, to be let go when it ends. */
typedef struct {
    sluice_sequence *sequence;
    sluice_array *arrays[MOST_HANDLES];
    int count;
} handles;

static sluice_array **next_handle(handles *held) {
    return &held->arrays[held->count++];
}

/* Returns the first failure with its message, unless that only says that u is not good enough. */
static sluice_status let_go(handles *held, sluice_status status) {
    char message[MOST_MESSAGE];
    snprintf(message, sizeof message, "%s", status != SLUICE_OK ? sluice_last_error() : "");
    sluice_status later = sluice_sequence_destroy(held->sequence);
    while (held->count > 0) {
        sluice_status own = sluice_array_destroy(held->arrays[--held->count]);
        later = own != SLUICE_OK ? own : later;
    }
    if (status == SLUICE_OK || (status == SLUICE_ERROR_CONVERGENCE && later != SLUICE_OK))
        return later;
    return sluice_fail(status, "%s", message);
}

static sluice_status take_view(const geometry *grid, handles *held, const char *name,
                               const sluice_extent *wanted, sluice_array *array,
                               sluice_array **ordered) {
    SLUICE_TRY(geometry_view(grid, name, wanted, array, ordered));
    *next_handle(held) = *ordered;
    return SLUICE_OK;
}

static bool has_planes(const sluice_poisson *plan) {
    return plan->grid.shape[Z] > 0;
}

static sluice_status read_problem(sluice_context *context, const sluice_poisson_problem *problem,
                                  geometry *grid) {
    SLUICE_TRY(geometry_read(context, problem, grid));
    int count = sluice_ranks_count(problem->ranks);
    if (count == 1 || grid->is_direct)
        return SLUICE_OK;
    return sluice_fail(
        SLUICE_ERROR_INPUT,
        "multigrid%s runs on one rank, not on %d; only the direct solver takes slabs",
        problem->mask          ? ", which a mask needs,"
        : problem->coefficient ? ", which a coefficient needs,"
                               : "",
        count);
}

static sluice_status make_plan(sluice_context *context, const sluice_poisson_problem *problem,
                               sluice_poisson *plan, handles *held) {
    const geometry *grid = &plan->grid;
    SLUICE_TRY(sluice_ranks_agree(problem->ranks, read_problem(context, problem, &plan->grid)));
    SLUICE_TRY(company_open(problem, &plan->grid, &plan->company));
    if (!has_planes(plan))
        return SLUICE_OK;
    SLUICE_TRY(shared_scratch_open(grid, &plan->scratch));
    if (grid->is_direct)
        return direct_create(grid, sluice_ranks_count(plan->company.holders.ranks), &plan->direct);

    sluice_extent of_mask = grid->given;
    if (problem->mask)
        of_mask.type = sluice_array_extent(problem->mask)->type;
    if (is_complex(of_mask.type))
        return sluice_fail(SLUICE_ERROR_INPUT, "the mask must be real");
    sluice_array *coefficient, *mask;
    SLUICE_TRY(take_view(grid, held, "the coefficient k", &grid->given, problem->coefficient,
                         &coefficient));
    SLUICE_TRY(take_view(grid, held, "the mask", &of_mask, problem->mask, &mask));
    SLUICE_TRY(sluice_sequence_create(context, &held->sequence));
    poisson_run run = {.grid = grid, .scratch = &plan->scratch, .sequence = held->sequence};
    return multigrid_create(&run, coefficient, mask, &plan->multigrid);
}

sluice_status sluice_poisson_create(sluice_context *context, const sluice_poisson_problem *problem,
                                    sluice_poisson **plan) {
    *plan = calloc(1, sizeof **plan);
    handles held = {0};
    sluice_status status = sluice_ranks_agree(problem->ranks, *plan ? SLUICE_OK : out_of_memory());
    if (*plan && status == SLUICE_OK)
        status = sluice_ranks_agree(problem->ranks,
                                    let_go(&held, make_plan(context, problem, *plan, &held)));
    if (status != SLUICE_OK) {
        sluice_poisson_destroy(*plan);
        *plan = NULL;
    }
    return status;
}

void sluice_poisson_destroy(sluice_poisson *plan) {
    if (!plan)
        return;
    direct_destroy(plan->direct);
    multigrid_destroy(plan->multigrid);
    shared_scratch_close(&plan->scratch);
    company_close(&plan->company);
    geometry_destroy(&plan->grid);
    free(plan);
}

static sluice_status take_face(poisson_run *run, handles *held, int axis, int side) {
    const geometry *grid = run->grid;
    const grid_axis *own = &grid->axes[axis];
    const sluice_face_value *given = &run->options->faces[own->callers_axis][side];
    if (!given->values && given->constant == 0)
        return SLUICE_OK;
    index_text name = face_name(grid, axis, side);
    if (is_periodic(own))
        return sluice_fail(SLUICE_ERROR_INPUT, "%s is given, but that axis is periodic", name.text);
    if (own->beyond[side] > 0) /* another rank has that face */
        return SLUICE_OK;
    if (!given->values && !isfinite(given->constant))
        return sluice_fail(SLUICE_ERROR_INPUT, "%s is %g, but it must be finite", name.text,
                           given->constant);
    sluice_extent face = {.type = grid->given.type};
    for (int d = 0; d < grid->given.rank; d++)
        if (d != own->callers_axis)
            face.shape[face.rank++] = grid->given.shape[d];
    double width = own->widths[side == LOW ? 0 : own->length - 1];
    run->boundary.constants[axis][side] = given->constant;
    run->boundary.factors[axis][side] = (own->letters[side] == 'd' ? 2 / width : 1) / width;
    run->has_boundary_values = true;
    return take_view(grid, held, name.text, &face, given->values, &run->face_values[axis][side]);
}

static sluice_status take_options(poisson_run *run, handles *held) {
    const sluice_poisson_options *options = run->options;
    if (!(options->tolerance >= 0 && isfinite(options->tolerance)) || options->max_cycles < 0)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the tolerance is %g and max_cycles %lld, but neither may be negative",
                           options->tolerance, (long long)options->max_cycles);
    for (int side = LOW; side <= HIGH && run->grid->given.rank == 2; side++)
        if (options->faces[2][side].values || options->faces[2][side].constant != 0)
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "a value is given on axis 2, but the grid has 2 axes");
    run->boundary = (boundary_terms){.type = run->grid->given.type,
                                     .plane_count = run->grid->shape[Z],
                                     .is_flat = run->grid->given.rank == 2};
    for (int axis = Z; axis <= X; axis++)
        for (int side = LOW; side <= HIGH && run->grid->axes[axis].callers_axis >= 0; side++)
            SLUICE_TRY(take_face(run, held, axis, side));
    return SLUICE_OK;
}

static sluice_status copy(const poisson_run *run, sluice_array *from, sluice_array *to) {
    const copying types = {sluice_array_extent(from)->type, sluice_array_extent(to)->type};
    int64_t planes = run->grid->shape[Z];
    int64_t slab_bytes = least(256 * MIB, run->crew.info.tile_room / 8);
    int64_t thickness = most(1, slab_bytes / plane_bytes(run->grid->shape[Y], run->grid->shape[X],
                                                         real_bytes(run->grid)));
    for (int64_t first = 0; first < planes; first += thickness) {
        int64_t end = least(first + thickness, planes);
        const sluice_operand operands[VIEW_COUNT] = {
            [FIELD] = planes_of(from, first, end, SLUICE_READ),
            [RESULT] = planes_of(to, first, end, SLUICE_WRITE)};
        run_kernel(run, 0, arguments_for(run, &copy_kernel, &types), operands);
        sluice_evict(run->sequence, from, &operands[FIELD].box);
        SLUICE_TRY(sluice_evict(run->sequence, to, &operands[RESULT].box));
    }
    return SLUICE_OK;
}

/* The solvers need rows whose cells are adjacent. An array that lies otherwise gets a stand-in, and
 * so does one that must become f64. */
static sluice_status put_in_rows(const poisson_run *run, handles *held, sluice_array **array,
                                 bool widens, bool is_read) {
    sluice_array *given = *array;
    sluice_extent extent = *sluice_array_extent(given);
    if (!widens && (run->grid->shape[X] == 1 || sluice_array_inner_axis(given) == extent.rank - 1))
        return SLUICE_OK;
    extent.type = widens ? SLUICE_F64 : extent.type;
    SLUICE_TRY(sluice_array_scratch(run->grid->context, &extent, array));
    *next_handle(held) = *array;
    return is_read ? copy(run, given, *array) : SLUICE_OK;
}

static sluice_status solve(sluice_poisson *plan, sluice_array *f, sluice_array *u, poisson_run *run,
                           handles *held) {
    const geometry *grid = &plan->grid;
    if (!f || !u || sluice_array_overlaps(f, u))
        return sluice_fail(SLUICE_ERROR_INPUT, "f and u must be two arrays that do not overlap");
    if (!sluice_array_is_writable(u))
        return sluice_fail(SLUICE_ERROR_INPUT, "u is read-only");
    SLUICE_TRY(take_view(grid, held, "f", &grid->given, f, &run->f));
    SLUICE_TRY(take_view(grid, held, "u", &grid->given, u, &run->u));
    SLUICE_TRY(take_options(run, held));
    SLUICE_TRY(plan->direct ? direct_choose_crew(plan->direct, run)
                            : multigrid_choose_crew(plan->multigrid, run));
    SLUICE_TRY(sluice_sequence_create(grid->context, &held->sequence));
    run->sequence = held->sequence;
    /* The kernels are bound by memory, and nearly each waits for the one before. */
    sluice_sequence_use_streams(run->sequence, 1);

    sluice_array *result = run->u;
    SLUICE_TRY(put_in_rows(run, held, &run->f, false, true));
    SLUICE_TRY(put_in_rows(run, held, &run->u, is_widened(grid),
                           plan->multigrid && run->options->has_guess));
    sluice_status status =
        plan->direct ? direct_solve(plan->direct, run) : multigrid_solve(plan->multigrid, run);
    if (run->u != result && (status == SLUICE_OK || status == SLUICE_ERROR_CONVERGENCE))
        SLUICE_TRY(copy(run, run->u, result));
    return status;
}

static sluice_poisson_outcome no_outcome(const sluice_poisson *plan) {
    return (sluice_poisson_outcome){.method = plan->grid.is_direct ? SLUICE_POISSON_FFT
                                                                   : SLUICE_POISSON_MULTIGRID,
                                    .residual = NAN};
}

static sluice_status solve_arrays(sluice_poisson *plan, sluice_array *f, sluice_array *u,
                                  const sluice_poisson_options *options,
                                  sluice_poisson_outcome *outcome) {
    poisson_run run = {.grid = &plan->grid,
                       .scratch = &plan->scratch,
                       .company = &plan->company,
                       .options = options ? options : &defaults,
                       .outcome = outcome};
    handles held = {0};
    return let_go(&held, solve(plan, f, u, &run, &held));
}

sluice_status sluice_poisson_solve_arrays(sluice_poisson *plan, sluice_array *f, sluice_array *u,
                                          const sluice_poisson_options *options,
                                          sluice_poisson_outcome *outcome) {
    sluice_poisson_outcome unasked, *told = outcome ? outcome : &unasked;
    *told = no_outcome(plan);
    sluice_status status = has_planes(plan) ? solve_arrays(plan, f, u, options, told) : SLUICE_OK;
    return company_finish(&plan->company, status, told);
}

sluice_status poisson_submit(const sluice_poisson *plan, const poisson_host *host, sluice_array *f,
                             sluice_array *u) {
    return direct_submit(plan->direct, &(poisson_run){.grid = &plan->grid,
                                                      .scratch = &plan->scratch,
                                                      .sequence = host->sequence,
                                                      .crew = host->members,
                                                      .host = host,
                                                      .options = &defaults,
                                                      .f = f,
                                                      .u = u});
}

int64_t poisson_least_room(const sluice_poisson *plan, int device) {
    return direct_least_room(plan->direct, &(poisson_run){.grid = &plan->grid}, device);
}

static sluice_status wrap(const geometry *grid, const char *name, const void *data,
                          const int64_t *strides, sluice_access access, sluice_array **array) {
    const int64_t *shape = grid->given.shape;
    const int64_t first_fastest[] = {1, shape[0], shape[0] * shape[1]};
    if (!strides && grid->is_reversed)
        strides = first_fastest;
    return wrap_named(grid->context, name, &grid->given, data, strides, access, array);
}

static sluice_status solve_pointers(sluice_poisson *plan, const void *f, const int64_t *f_strides,
                                    void *u, const int64_t *u_strides,
                                    const sluice_poisson_options *options,
                                    sluice_poisson_outcome *outcome) {
    handles held = {.count = 2};
    sluice_status status = wrap(&plan->grid, "f", f, f_strides, SLUICE_READ, &held.arrays[0]);
    if (status == SLUICE_OK)
        status = wrap(&plan->grid, "u", u, u_strides, SLUICE_READ_WRITE, &held.arrays[1]);
    /* With strides, they may be components of one array. */
    uintptr_t first = (uintptr_t)f, second = (uintptr_t)u;
    int64_t apart = (int64_t)(first > second ? first - second : second - first);
    bool overlap = apart == 0 || (!f_strides && !u_strides && apart < array_bytes(held.arrays[0]));
    if (status == SLUICE_OK)
        status = solve_arrays(plan, held.arrays[0], held.arrays[!overlap], options, outcome);
    return let_go(&held, status);
}

sluice_status sluice_poisson_solve(sluice_poisson *plan, const void *f, const int64_t *f_strides,
                                   void *u, const int64_t *u_strides,
                                   const sluice_poisson_options *options,
                                   sluice_poisson_outcome *outcome) {
    sluice_poisson_outcome unasked, *told = outcome ? outcome : &unasked;
    *told = no_outcome(plan);
    sluice_status status = has_planes(plan)
                               ? solve_pointers(plan, f, f_strides, u, u_strides, options, told)
                               : SLUICE_OK;
    return company_finish(&plan->company, status, told);
}
