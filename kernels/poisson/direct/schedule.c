#include "schedule.h"

#include "planes.h"

#include <stdlib.h>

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

static sluice_status f64_line(const geometry *grid, int64_t length, sluice_array **array) {
    return sluice_array_scratch(grid->context, &(sluice_extent){SLUICE_F64, 1, {length}}, array);
}

static sluice_status prepare_for_others(const geometry *grid, int holder_count, direct *plan) {
    const int64_t *shape = plan->modes.shape, halo[] = {4, grid->shape[Y], grid->shape[X]};
    int64_t length = round_up(shape[Y] * shape[X], holder_count) * PORT_NUMBERS;
    SLUICE_TRY(f64_line(grid, length, &plan->ports[0]));
    SLUICE_TRY(f64_line(grid, length, &plan->ports[1]));
    SLUICE_TRY(geometry_scratch(grid, halo, &plan->halo));
    plan->finest.parameters.periodic[Z] = true; /* it reads the halo, which is 0 beyond a wall */
    plan->messages = calloc(2 * (size_t)holder_count, sizeof *plan->messages);
    return plan->messages ? SLUICE_OK : out_of_memory();
}

sluice_status direct_create(const geometry *grid, int holder_count, direct **plan) {
    direct *made = *plan = calloc(1, sizeof *made);
    if (!made)
        return out_of_memory();
    grid_axis axes[] = {grid->axes[Z], grid->axes[Y], grid->axes[X]};
    SLUICE_TRY(level_open(grid, axes, 0, &made->finest));
    SLUICE_TRY(modes_open(grid, &made->modes));
    const int64_t *shape = made->modes.shape;
    int64_t state_rows = state_layers(&made->modes) * shape[Y];
    SLUICE_TRY(geometry_scratch(grid, shape, &made->spectrum));
    SLUICE_TRY(f64_scratch(grid, shape[Z] + 1, state_rows, shape[X], &made->entries));
    SLUICE_TRY(f64_scratch(grid, shape[Z], state_rows, shape[X], &made->checkpoints));
    SLUICE_TRY(f64_scratch(grid, running_planes(&made->modes), shape[Y], shape[X], &made->running));
    if (made->modes.along_z.singular)
        SLUICE_TRY(f64_line(grid, grid->whole_z.length, &made->mean_line));
    return is_cut(grid) ? prepare_for_others(grid, holder_count, made) : SLUICE_OK;
}

void direct_destroy(direct *plan) {
    if (!plan)
        return;
    sluice_array *arrays[] = {plan->spectrum,  plan->entries,  plan->checkpoints, plan->running,
                              plan->mean_line, plan->ports[0], plan->ports[1],    plan->halo};
    for (size_t i = 0; i < sizeof arrays / sizeof(sluice_array *); i++)
        sluice_array_destroy(arrays[i]);
    level_close(&plan->finest);
    table_close(&plan->modes.tables);
    free(plan->messages);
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

/* Both lines of ports are held at once, wherever the first lies. A halo is gathered from parts. */
static int64_t exchange_room(const schedule *slabs) {
    const int64_t alignment = 256;
    const direct *plan = slabs->plan;
    return !plan->halo ? 0
                       : most(3 * round_up(array_bytes(plan->ports[0]), alignment),
                              most(8 * footprint_of(slabs).cells,
                                   3 * round_up(array_bytes(plan->mean_line), alignment)));
}

/* That of the largest task on slabs of one plane. */
static int64_t least_room(const void *self, int device) {
    const schedule *slabs = self;
    const direct *plan = slabs->plan;
    footprint plane = footprint_of(slabs);
    sluice_cost cost = planes_cost(slabs->run->grid, &plan->modes, device, 1, 0);
    int64_t transform = plane.cells + most(cost.cpu_workspace, cost.cuda_workspace);
    int64_t states = plane.state + plane.running + most(plane.state, array_bytes(plan->ports[0]));
    int64_t exchange = device == 0 ? exchange_room(slabs) : 0;
    return plane.spectrum + most(most(transform, states), most(3 * plane.cells, exchange)) +
           plan->modes.tables.size + array_bytes(plan->mean_line) +
           run_side_room(slabs->run, &plan->finest);
}

int64_t direct_least_room(const direct *plan, const poisson_run *run, int device) {
    return least_room(&(schedule){.plan = plan, .run = run}, device);
}

sluice_status direct_choose_crew(const direct *plan, poisson_run *run) {
    const double transforms_worth = 3; /* of the whole solve */
    sluice_cost cost = planes_cost(run->grid, &plan->modes, 0, run->grid->shape[Z], 0);
    cost.bytes *= transforms_worth;
    const char *name = "the direct solver";
    const schedule slabs = {.plan = plan, .run = run};
    const crew host = {.count = 1, .info = sluice_device_describe(run->grid->context, 0)};
    if (exchange_room(&slabs) > host.info.tile_room)
        return crew_refuse(run->grid->context, &host, name,
                           host.info.computes ? least_room(&slabs, 0) : exchange_room(&slabs));
    return choose_crew(run->grid->context,
                       &(whole_call){.name = name,
                                     .operation = &to_modes,
                                     .cost = cost,
                                     .cells = (int64_t)cell_count(run->grid->shape),
                                     .task_count = 12,
                                     .in = run->f,
                                     .out = run->u,
                                     .least_room = least_room,
                                     .self = &slabs},
                       &run->crew);
}

void choose_slabs(schedule *slabs) {
    const int64_t most_slab_bytes = 128 * MIB, least_slab_bytes = 4 * MIB, slabs_to_overlap = 16;
    const int64_t slabs_in_room = 32, slabs_in_flight = 4, most_workspace = GIB;
    const int64_t thin_planes = 4, tight_slabs_in_room = 8;
    const poisson_run *run = slabs->run;
    int device = run->crew.smallest;
    int64_t planes = run->grid->shape[Z];
    int64_t room = run->crew.info.tile_room - least_room(slabs, device);
    int64_t fixed_tile = sluice_context_settings(run->grid->context)->tile;
    footprint plane = footprint_of(slabs);
    bool in_place = run_has_in_place(run, run->f) && run_has_in_place(run, run->u);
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

sluice_operand source_of(const schedule *slabs, int64_t slab) {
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
