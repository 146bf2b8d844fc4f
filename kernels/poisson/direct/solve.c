/* The way up Z transforms and eliminates each slab. The way down substitutes and transforms back.
 * If the spectrum does not fit, the way up keeps only the state at the start of each segment of
 * slabs, and the way down first makes the segment's spectrum again. So f is read twice and u is
 * written once, and those last two overlap. */
#include "solve.h"

#include "../faults.h"
#include "planes.h"

#include <math.h>
#include <sizes.h>
#include <stdlib.h>

struct direct {
    modes modes;
    level finest; /* for the residual */
    sluice_array *spectrum, *entries, *checkpoints, *running, *mean_line;
};

typedef struct {
    const direct *plan;
    const poisson_run *run;
    bool measures;
    int64_t thickness, slab_count;
    int64_t segment;    /* slabs */
    int64_t first_kept; /* the spectrum from this slab on is made only once */
    int64_t workspace_room;
} schedule;

static int64_t state_layers(const modes *own) {
    return own->along_z.border > 0 ? STATE_BORDER + 1 : STATE_BORDER;
}

static int64_t running_planes(const modes *own) {
    return own->along_z.border > 0 ? RUNNING_LOAD + 1 : RUNNING_GROUND;
}

static sluice_status f64_scratch(const geometry *grid, int64_t planes, int64_t rows,
                                 int64_t columns, sluice_array **array) {
    const sluice_extent extent = {SLUICE_F64, GRID_AXES, {planes, rows, columns}};
    return sluice_array_scratch(grid->context, &extent, array);
}

sluice_status direct_create(const geometry *grid, direct **plan) {
    direct *made = *plan = calloc(1, sizeof *made);
    if (!made)
        return no_memory();
    grid_axis axes[] = {grid->axes[Z], grid->axes[Y], grid->axes[X]};
    SLUICE_TRY(level_open(grid, axes, 0, &made->finest));
    SLUICE_TRY(modes_open(grid, &made->modes));
    const int64_t *shape = made->modes.shape;
    int64_t state_rows = state_layers(&made->modes) * shape[Y];
    SLUICE_TRY(geometry_scratch(grid, shape, &made->spectrum));
    SLUICE_TRY(f64_scratch(grid, shape[Z], state_rows, shape[X], &made->entries));
    SLUICE_TRY(f64_scratch(grid, shape[Z], state_rows, shape[X], &made->checkpoints));
    SLUICE_TRY(f64_scratch(grid, running_planes(&made->modes), shape[Y], shape[X], &made->running));
    if (!made->modes.along_z.singular)
        return SLUICE_OK;
    return sluice_array_scratch(grid->context, &(sluice_extent){SLUICE_F64, 1, {shape[Z]}},
                                &made->mean_line);
}

void direct_destroy(direct *plan) {
    if (!plan)
        return;
    sluice_array *arrays[] = {plan->spectrum, plan->entries, plan->checkpoints, plan->running,
                              plan->mean_line};
    for (size_t i = 0; i < sizeof arrays / sizeof(sluice_array *); i++)
        sluice_array_destroy(arrays[i]);
    level_close(&plan->finest);
    table_close(&plan->modes.tables);
    free(plan);
}

typedef struct {
    int64_t cells, spectrum, state, running; /* bytes of a plane of each, and of all of the last */
} footprint;

static footprint footprint_of(const schedule *slabs) {
    const modes *own = &slabs->plan->modes;
    const geometry *grid = slabs->run->grid;
    int64_t f64_plane = plane_bytes(own->shape[Y], own->shape[X], sizeof(double));
    return (footprint){plane_bytes(grid->shape[Y], grid->shape[X], real_bytes(grid)),
                       plane_bytes(own->shape[Y], own->shape[X], real_bytes(grid)),
                       state_layers(own) * f64_plane, running_planes(own) * f64_plane};
}

/* That of the largest task on slabs of one plane. */
static int64_t least_room(const void *self, int device) {
    const schedule *slabs = self;
    const direct *plan = slabs->plan;
    footprint plane = footprint_of(slabs);
    sluice_cost cost = planes_cost(slabs->run->grid, &plan->modes, device, 1, 0);
    int64_t transform = plane.cells + most(cost.cpu_workspace, cost.cuda_workspace);
    return plane.spectrum +
           most(most(transform, 2 * plane.state + plane.running), 3 * plane.cells) +
           plan->modes.tables.size + array_bytes(plan->mean_line) +
           run_side_room(slabs->run, &plan->finest);
}

sluice_status direct_choose_crew(const direct *plan, poisson_run *run) {
    const double transforms_worth = 3; /* of the whole solve */
    sluice_cost cost = planes_cost(run->grid, &plan->modes, 0, run->grid->shape[Z], 0);
    cost.bytes *= transforms_worth;
    return choose_crew(run->grid->context,
                       &(grid_call){.name = "the direct solver",
                                    .operation = &to_modes,
                                    .cost = cost,
                                    .task_count = 12,
                                    .in = run->f,
                                    .out = run->u,
                                    .least_room = least_room,
                                    .self = &(schedule){.plan = plan, .run = run}},
                       &run->crew);
}

static void choose_slabs(schedule *slabs) {
    const int64_t most_slab_bytes = 128 * MIB, least_slab_bytes = 4 * MIB, slabs_to_overlap = 16;
    const int64_t slabs_in_room = 32, slabs_in_flight = 4, most_workspace = GIB;
    const int64_t thin_planes = 4, tight_slabs_in_room = 8;
    const poisson_run *run = slabs->run;
    int device = run->crew.smallest;
    int64_t planes = run->grid->shape[Z];
    int64_t room = run->crew.info.tile_room - least_room(slabs, device);
    int64_t fixed_tile = sluice_context_settings(run->grid->context)->tile;
    footprint plane = footprint_of(slabs);
    bool in_place = is_in_place(run->f, device) && is_in_place(run->u, device);
    int64_t whole = planes * (plane.spectrum + plane.state / BLOCK_PLANES +
                              (run->has_boundary_values ? plane.cells : 0));

    slabs->workspace_room = least(most_workspace, room / 16);
    int64_t bytes = most(least_slab_bytes, least(most_slab_bytes, whole / slabs_to_overlap));
    slabs->thickness = most(1, least(bytes, room / slabs_in_room) / plane.spectrum);
    /* The states between thinner slabs would take more room than the slabs. */
    slabs->thickness =
        most(slabs->thickness, least(thin_planes, room / tight_slabs_in_room / plane.spectrum));
    if (slabs->thickness > BLOCK_PLANES)
        slabs->thickness -= slabs->thickness % BLOCK_PLANES;
    if (in_place && whole < room * 5 / 6)
        slabs->thickness = planes;
    if (fixed_tile != SLUICE_AUTO)
        slabs->thickness = least(fixed_tile, most(slabs->thickness, room / 8 / plane.spectrum));
    slabs->thickness = least(slabs->thickness, planes);
    slabs->slab_count = divide_up(planes, slabs->thickness);

    int64_t slab = slabs->thickness * (plane.spectrum + (slabs->measures ? plane.cells : 0)) +
                   divide_up(slabs->thickness, BLOCK_PLANES) * plane.state;
    int64_t spare =
        run->crew.count *
        (room * 7 / 8 - (in_place ? 0 : slabs_in_flight * slabs->thickness * plane.cells));
    slabs->segment = most(1, spare / 3 / slab);
    if (slabs->slab_count * slab > spare)
        spare -= divide_up(slabs->slab_count, slabs->segment) * plane.state;
    slabs->first_kept = most(0, slabs->slab_count - most(slabs->segment, spare / slab));
}

static sluice_operand slab_of(const schedule *slabs, sluice_array *array, int64_t slab,
                              sluice_access access) {
    int64_t from = slab * slabs->thickness;
    return planes_of(array, from, least(from + slabs->thickness, slabs->run->grid->shape[Z]),
                     access);
}

static sluice_operand spectrum_of(const schedule *slabs, int64_t slab, sluice_access access) {
    sluice_operand part = slab_of(slabs, slabs->plan->spectrum, slab, access);
    part.dense = true;
    return part;
}

static int64_t blocks_of(const schedule *slabs, int64_t slab) {
    sluice_box box = spectrum_of(slabs, slab, SLUICE_READ).box;
    return divide_up(box.hi[Z] - box.lo[Z], BLOCK_PLANES);
}

static sluice_operand checkpoints_of(const schedule *slabs, int64_t slab, sluice_access access) {
    int64_t from = slab * slabs->thickness;
    return planes_of(slabs->plan->checkpoints, from, from + blocks_of(slabs, slab) - 1, access);
}

static sluice_operand entry_of(const schedule *slabs, int64_t slab, sluice_access access) {
    bool exists = slab > 0 && slab < slabs->slab_count;
    return planes_of(slabs->plan->entries, slab, slab + exists, access);
}

static bool starts_segment(const schedule *slabs, int64_t slab) {
    return slab == slabs->first_kept || (slab < slabs->first_kept && slab % slabs->segment == 0);
}

static void discard(const schedule *slabs, sluice_operand part) {
    if (part.array)
        sluice_discard(slabs->run->sequence, part.array, &part.box);
}

static void evict(const schedule *slabs, sluice_array *array, int64_t slab) {
    sluice_operand part = slab_of(slabs, array, slab, SLUICE_READ);
    if (part.array && slabs->slab_count > 1)
        sluice_evict(slabs->run->sequence, array, &part.box);
}

static kernel_arguments along_z(const schedule *slabs, const kernel *cells, int64_t blocks) {
    kernel_arguments made = arguments_for(slabs->run, cells, &slabs->plan->modes.along_z);
    made.shape[Z] = blocks;
    return made;
}

/* Discard the scratch source once this has been used. */
static sluice_operand source_of(const schedule *slabs, int64_t slab) {
    const poisson_run *run = slabs->run;
    if (!run->has_boundary_values)
        return slab_of(slabs, run->f, slab, SLUICE_READ);
    sluice_operand operands[VIEW_COUNT] = {
        [FIELD] = slab_of(slabs, run->f, slab, SLUICE_READ),
        [RESULT] = slab_of(slabs, run->scratch->source, slab, SLUICE_WRITE),
        [SUMS] = planes_of(run->scratch->source_sums, slab, slab + 1, SLUICE_WRITE)};
    for (int face = 0; face < 2 * GRID_AXES; face++)
        operands[FACE_VALUES + face] = all_of(run->face_values[face / 2][face % 2], SLUICE_READ);
    run_kernel(run, slab, arguments_for(run, &boundary_kernel, &run->boundary), operands);
    return slab_of(slabs, run->scratch->source, slab, SLUICE_READ);
}

static sluice_status go_up(const schedule *slabs, int64_t slab, bool is_first_time) {
    const direct *plan = slabs->plan;
    const poisson_run *run = slabs->run;
    bool is_kept = !is_first_time || slab >= slabs->first_kept;
    planes_submit(run, &plan->modes, slab, spectrum_of(slabs, slab, SLUICE_WRITE),
                  source_of(slabs, slab), slabs->workspace_room);
    discard(slabs, slab_of(slabs, run->scratch->source, slab, SLUICE_READ));
    if (!is_kept || !slabs->measures)
        evict(slabs, run->f, slab);
    sluice_operand operands[VIEW_COUNT] = {
        [SPECTRUM] = spectrum_of(slabs, slab, SLUICE_READ),
        [MODE_TABLES] = all_of(plan->modes.tables.array, SLUICE_READ),
        [ENTRY] = entry_of(slabs, slab, SLUICE_READ),
        [CHECKPOINTS] = checkpoints_of(slabs, slab, SLUICE_WRITE)};
    if (is_first_time || !starts_segment(slabs, slab + 1))
        operands[EXIT] = entry_of(slabs, slab + 1, SLUICE_WRITE);
    if (is_first_time) {
        operands[RUNNING] = all_of(plan->running, slab > 0 ? SLUICE_READ_WRITE : SLUICE_WRITE);
        operands[MEAN_LINE] = slab_of(slabs, plan->mean_line, slab, SLUICE_WRITE);
    }
    sluice_status status =
        run_kernel(run, slab, along_z(slabs, &eliminate_kernel, blocks_of(slabs, slab)), operands);
    if (!is_kept) {
        discard(slabs, operands[SPECTRUM]);
        discard(slabs, operands[CHECKPOINTS]);
        if (!starts_segment(slabs, slab))
            discard(slabs, operands[ENTRY]);
    }
    return status;
}

static void measure(const schedule *slabs, int64_t slab) {
    const poisson_run *run = slabs->run;
    const level *finest = &slabs->plan->finest;
    stencil parameters = finest->parameters;
    parameters.mean = run->outcome->removed_mean;
    sluice_operand own = slab_of(slabs, run->u, slab, SLUICE_READ);
    int64_t planes = finest->shape[Z], from = own.box.lo[0], to = own.box.hi[0];
    int64_t below = parameters.periodic[Z] ? (from + planes - 1) % planes : most(0, from - 1);
    int64_t above = parameters.periodic[Z] ? to % planes : least(to, planes - 1);
    run_kernel(run, slab, arguments_for(run, &residual_uniform_kernel, &parameters),
               (sluice_operand[VIEW_COUNT]){
                   [FIELD] = own,
                   [BELOW] = planes_of(run->u, below, below + 1, SLUICE_READ),
                   [ABOVE] = planes_of(run->u, above, above + 1, SLUICE_READ),
                   [SOURCE] = source_of(slabs, slab),
                   [TABLES] = all_of(finest->tables.array, SLUICE_READ),
                   [SUMS] = planes_of(run->scratch->sums, slab, slab + 1, SLUICE_WRITE)});
    discard(slabs, slab_of(slabs, run->scratch->source, slab, SLUICE_READ));
    evict(slabs, run->f, slab);
    evict(slabs, run->u, slab + 1);
}

static sluice_status go_down(const schedule *slabs, int64_t slab) {
    const direct *plan = slabs->plan;
    const poisson_run *run = slabs->run;
    const sluice_operand operands[VIEW_COUNT] = {
        [SPECTRUM] = spectrum_of(slabs, slab, SLUICE_READ_WRITE),
        [MODE_TABLES] = all_of(plan->modes.tables.array, SLUICE_READ),
        [ENTRY] = entry_of(slabs, slab, SLUICE_READ),
        [CHECKPOINTS] = checkpoints_of(slabs, slab, SLUICE_READ),
        [RUNNING] = all_of(plan->running, SLUICE_READ_WRITE),
        [MEAN_LINE] = slab_of(slabs, plan->mean_line, slab, SLUICE_READ)};
    run_kernel(run, slab, along_z(slabs, &substitute_kernel, blocks_of(slabs, slab)), operands);
    discard(slabs, operands[ENTRY]);
    discard(slabs, operands[CHECKPOINTS]);
    sluice_operand u = slab_of(slabs, run->u, slab, SLUICE_WRITE);
    planes_submit(run, &plan->modes, slab, operands[SPECTRUM], u, slabs->workspace_room);
    discard(slabs, operands[SPECTRUM]);
    sluice_status status = sluice_flush(run->sequence, run->u, &u.box);
    /* A periodic grid's last slab waits for the first. */
    int64_t waiting = slabs->slab_count - plan->finest.parameters.periodic[Z];
    if (!slabs->measures)
        evict(slabs, run->u, slab);
    else if (slab + 1 < waiting)
        measure(slabs, slab + 1);
    if (slabs->measures && slab == 0) {
        measure(slabs, 0);
        if (waiting > 0 && waiting < slabs->slab_count)
            measure(slabs, waiting);
    }
    return status;
}

/* The first two rows of the sums then add up to the energy of the spectrum, and the mean. */
static sluice_status turn_round(const schedule *slabs) {
    const direct *plan = slabs->plan;
    const poisson_run *run = slabs->run;
    int64_t turn = slabs->slab_count - 1;
    kernel_arguments over_modes = along_z(slabs, &energy_kernel, 1);
    over_modes.shaped_by = RUNNING;
    SLUICE_TRY(run_kernel(
        run, turn, over_modes,
        (sluice_operand[VIEW_COUNT]){[RUNNING] = all_of(plan->running, SLUICE_READ),
                                     [SUMS] = planes_of(run->scratch->sums, 0, 1, SLUICE_WRITE)}));
    if (!plan->mean_line)
        return SLUICE_OK;
    kernel_arguments one_cell = along_z(slabs, &mean_line_kernel, 1);
    one_cell.shape[Y] = one_cell.shape[X] = 1;
    return run_kernel(
        run, turn, one_cell,
        (sluice_operand[VIEW_COUNT]){[MODE_TABLES] = all_of(plan->modes.tables.array, SLUICE_READ),
                                     [MEAN_LINE] = all_of(plan->mean_line, SLUICE_READ_WRITE),
                                     [SUMS] = planes_of(run->scratch->sums, 1, 2, SLUICE_WRITE)});
}

static sluice_status check_source(const schedule *slabs) {
    const poisson_run *run = slabs->run;
    const grid_axis *z = &run->grid->axes[Z];
    bool singular = slabs->plan->mean_line != NULL;
    tally found;
    SLUICE_TRY(run_read_sums(run, run->scratch->sums, 0, 1 + singular, &found));
    /* Nothing here is spoilt by a square that underflows. */
    if (!isfinite(found.first))
        return check_squares(run, found.first, NULL, NULL);
    if (!singular)
        return SLUICE_OK;
    run->outcome->singular_parts = 1;
    return run_accepts_mean(run, found.second, sqrt(found.first / axis_extent(z)))
               ? SLUICE_OK
               : run_refuse_mean(run, found.second, "");
}

static sluice_status judge_residual(const schedule *slabs) {
    const poisson_run *run = slabs->run;
    tally sums, source = {0};
    SLUICE_TRY(run_read_sums(run, run->scratch->sums, 0, slabs->slab_count, &sums));
    if (run->has_boundary_values)
        SLUICE_TRY(run_read_sums(run, run->scratch->source_sums, 0, slabs->slab_count, &source));
    residual_sums squares = residual_sums_of(sums);
    double reference = run_reference(run, source.first, squares.source);
    double residual = run->outcome->residual =
        reference > 0 ? sqrt(squares.residual) / reference : 0;
    if (!isfinite(residual))
        return check_squares(run, residual, NULL, NULL);
    if (run->options->tolerance > 0 && residual > run->options->tolerance)
        return sluice_fail(SLUICE_ERROR_CONVERGENCE,
                           "rounding left the direct solver with a residual of %.3g, above the "
                           "tolerance %.3g",
                           residual, run->options->tolerance);
    return SLUICE_OK;
}

static sluice_status solve(const schedule *slabs) {
    for (int64_t slab = 0; slab < slabs->slab_count; slab++)
        SLUICE_TRY(go_up(slabs, slab, true));
    SLUICE_TRY(turn_round(slabs));
    /* Otherwise the device need not wait while the host looks. */
    bool checks_first = slabs->measures || slabs->first_kept > 0;
    if (checks_first)
        SLUICE_TRY(check_source(slabs));
    for (int64_t end = slabs->slab_count, start; end > 0; end = start) {
        start = end > slabs->first_kept ? slabs->first_kept
                                        : (end - 1) / slabs->segment * slabs->segment;
        for (int64_t slab = start; slab < end && start < slabs->first_kept; slab++)
            SLUICE_TRY(go_up(slabs, slab, false));
        for (int64_t slab = end - 1; slab >= start; slab--)
            SLUICE_TRY(go_down(slabs, slab));
    }
    if (!checks_first)
        SLUICE_TRY(check_source(slabs));
    return slabs->measures ? judge_residual(slabs) : SLUICE_OK;
}

sluice_status direct_solve(const direct *plan, const poisson_run *run) {
    schedule slabs = {.plan = plan,
                      .run = run,
                      .measures = run->options->measures_residual || run->options->tolerance > 0};
    choose_slabs(&slabs);
    sluice_status status = solve(&slabs);
    sluice_array *spent[] = {plan->spectrum, plan->entries, plan->checkpoints, plan->running};
    for (size_t i = 0; i < sizeof spent / sizeof(sluice_array *); i++)
        discard(&slabs, all_of(spent[i], SLUICE_READ));
    return status;
}
