#include "slabs.h"

#include <sizes.h>

static int64_t field_plane_bytes(const poisson_run *run, const level *own) {
    return plane_bytes(own->shape[Y], own->shape[X], real_bytes(run->grid));
}

static int64_t faces_plane_bytes(const poisson_run *run, const level *own) {
    return own->faces ? plane_bytes(FACE_LAYERS * own->shape[Y] + 1, own->shape[X] + 1,
                                    real_bytes(run->grid))
                      : 0;
}

typedef struct {
    const multigrid *plan;
    const poisson_run *run;
} sizing;

/* That of the largest task on slabs of two planes, which a coarse plane may need. */
static int64_t least_room(const void *self, int device) {
    (void)device;
    const sizing *of = self;
    const level *finest = &of->plan->levels[0].grid;
    const singular_parts *singular = &of->plan->singular;
    int64_t field = field_plane_bytes(of->run, finest), faces = faces_plane_bytes(of->run, finest);
    int64_t centring = 4 * field + array_bytes(singular->of_f) + singular->part_of_label.size;
    return 2 * faces + most(most(8 * field, faces), centring) + run_side_room(of->run, finest);
}

sluice_status multigrid_choose_crew(const multigrid *plan, poisson_run *run) {
    const double smoothing_steps_worth = 100; /* of the whole solve */
    const int64_t tasks_for_a_level = 80;
    const level *finest = &plan->levels[0].grid;
    double plane = (double)(3 * field_plane_bytes(run, finest) + faces_plane_bytes(run, finest));
    return choose_crew(
        run->grid->context,
        &(whole_call){.name = "multigrid",
                      .operation = &KERNEL_FOR(finest, smooth)->operation,
                      .cost.bytes = smoothing_steps_worth * plane * (double)finest->shape[Z],
                      .cells = (int64_t)cell_count(finest->shape),
                      .task_count = tasks_for_a_level * plan->level_count,
                      .in = run->f,
                      .out = run->u,
                      .least_room = least_room,
                      .self = &(sizing){plan, run}},
        &run->crew);
}

/* Never through a coarse cell. */
static void cut(multigrid_level *own, int64_t thickness) {
    const int32_t *first_children =
        table_at(&own->grid.tables, own->grid.parameters.axes[Z].first_children);
    int64_t count = 0, coarse_planes = own->grid.coarse_shape[Z];
    for (int64_t plane = 1; plane <= coarse_planes; plane++) {
        if (plane == coarse_planes || first_children[plane + 1] - own->cuts[count] > thickness) {
            own->cuts[++count] = first_children[plane];
            own->coarse_cuts[count] = plane;
        }
    }
    own->slab_count = count;
}

/* What the levels keep between sweeps, if each has `fields` beside its faces. */
static double level_bytes(const poisson_run *run, const level *own, int64_t fields) {
    return (double)own->shape[Z] *
           (double)(fields * field_plane_bytes(run, own) + faces_plane_bytes(run, own));
}

multigrid_run multigrid_run_begin(multigrid *plan, const poisson_run *run) {
    /* A wavefront has a dozen slabs of each of three arrays in hand, and more are on their way.
     */
    const int64_t slabs_in_room = 96, most_slab_bytes = 128 * MIB, slabs_worth_cutting = 4;
    multigrid_run made = {.plan = plan,
                          .run = run,
                          .needs_source = run->has_boundary_values || plan->has_mask ||
                                          is_widened(run->grid) || plan->singular.count > 0};
    int device = run->crew.smallest;
    int64_t room = run->crew.info.tile_room;
    int64_t finest_fields = !is_in_place(run->f, device) + !is_in_place(run->u, device) +
                            made.needs_source + (plan->singular.labels != NULL) +
                            3 * run->grid->is_hard + (plan->conductivity != NULL);
    double kept = 0, spares = 0;
    for (int i = 0; i < plan->level_count; i++) {
        const level *own = &plan->levels[i].grid;
        kept += level_bytes(run, own, i == 0 ? finest_fields : 2);
        spares += (double)(own->shape[Z] * field_plane_bytes(run, own));
    }
    bool fits = kept + spares < 0.85 * (double)(room - least_room(&(sizing){plan, run}, device));
    made.streams = !fits && kept > 0.6 * (double)room * run->crew.count;

    if (made.streams && plan->keeps_faces) {
        plan->keeps_faces = false;
        sluice_discard(run->sequence, plan->levels[0].grid.faces, NULL);
    }

    int64_t fixed_tile = sluice_context_settings(run->grid->context)->tile;
    int64_t slab_bytes = least(most_slab_bytes, room / slabs_in_room);
    for (int i = 0; i < plan->level_count; i++) {
        const level *own = &plan->levels[i].grid;
        int64_t planes = own->shape[Z];
        int64_t plane = field_plane_bytes(run, own) + faces_plane_bytes(run, own) / 3;
        int64_t thickness = fits || planes * plane <= slabs_worth_cutting * slab_bytes
                                ? planes
                                : slab_bytes / plane;
        cut(&plan->levels[i], fixed_tile != SLUICE_AUTO ? least(fixed_tile, thickness) : thickness);
    }
    return made;
}

void sweep_begin(sweep *over, multigrid_run *within, int level_index) {
    const multigrid_level *own = &within->plan->levels[level_index];
    over->within = within;
    over->level = own;
    over->has_faces = level_index > 0 || within->plan->keeps_faces;
    stages_begin(&over->stages,
                 (sluice_sweep){.slab_count = own->slab_count,
                                .cuts = own->cuts,
                                .periodic = own->grid.parameters.periodic[Z],
                                .devices = within->run->crew.mask},
                 own->grid.shape[Y], own->grid.shape[X]);
}

sluice_status sweep_submit(const sweep *over) {
    return sluice_submit_sweep(over->within->run->sequence, &over->stages.sweep);
}

void sweep_add(sweep *over, const kernel *cells, double factor, double next_factor,
               sluice_stage_operand operands[VIEW_COUNT]) {
    stencil parameters = over->level->grid.parameters;
    parameters.factor = factor;
    parameters.next_factor = next_factor;
    kernel_arguments arguments = arguments_for(over->within->run, cells, &parameters);
    arguments.shaped_by = operands[COARSE].access == SLUICE_WRITE ? COARSE
                          : operands[FIELD].array                 ? FIELD
                                                                  : RESULT;
    operands[TABLES] = uncut(over->level->grid.tables.array, SLUICE_READ);
    stages_add(&over->stages, arguments, operands);
}

sluice_stage_operand cells_of(const sweep *over, sluice_array *array, sluice_access access) {
    const multigrid_run *within = over->within;
    sluice_stage_operand used = {.array = array, .access = access};
    if (array == over->level->spare || (array == within->run->scratch->source && within->streams))
        return spent(over, used);
    if (within->streams && over->level == within->plan->levels)
        used.fate = SLUICE_EVICT;
    return used;
}

sluice_stage_operand with_halo(const sweep *over, sluice_array *array) {
    sluice_stage_operand used = cells_of(over, array, SLUICE_READ);
    used.radius = 1;
    return used;
}

sluice_stage_operand faces_of(sweep *over) {
    multigrid *plan = over->within->plan;
    sluice_array *faces = over->level->grid.faces;
    if (faces && !over->has_faces) {
        sweep_add(
            over, &faces_kernel, 0, 0,
            (sluice_stage_operand[VIEW_COUNT]){[FIELD] = with_halo(over, plan->conductivity),
                                               [FACES] = cells_of(over, faces, SLUICE_WRITE)});
        over->has_faces = true;
        plan->keeps_faces = !over->within->streams;
    }
    sluice_stage_operand used = cells_of(over, faces, SLUICE_READ);
    return over->level == plan->levels && !plan->keeps_faces ? spent(over, used) : used;
}

sluice_stage_operand coarse_cells_of(const sweep *over, sluice_array *array, sluice_access access) {
    return (sluice_stage_operand){
        .array = array, .access = access, .cuts = over->level->coarse_cuts};
}

sluice_stage_operand sums_of(const sweep *over, sluice_array *sums) {
    return (sluice_stage_operand){
        .array = sums, .access = SLUICE_WRITE, .cuts = over->within->plan->slab_numbers};
}

/* A whole level keeps its tile, which the next sweep would only have to find again. */
sluice_stage_operand spent(const sweep *over, sluice_stage_operand used) {
    used.fate = over->level->slab_count > 1 ? SLUICE_DISCARD : SLUICE_KEEP;
    return used;
}

sluice_status read_sums(const multigrid_run *within, sluice_array *sums, tally *total) {
    return run_read_sums(within->run, sums, within->plan->levels[0].slab_count, total);
}
