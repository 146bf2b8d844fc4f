#include "hierarchy.h"

#include "../faults.h"
#include "slabs.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Only cells that are near the narrowest are joined, since smoothing is poor along the wide axes of
 * a flat cell. That serves unequal spacing, a stretched axis and the last cell of an odd one. */
static const double joined_widths = 2.9;

static double narrowest_pair(const grid_axis axes[GRID_AXES]) {
    double width = INFINITY;
    for (int d = Z; d <= X; d++)
        for (int64_t i = 1; i < axes[d].length; i++)
            width = fmin(width, axes[d].widths[i - 1] + axes[d].widths[i]);
    return width;
}

static sluice_status add_level(const geometry *grid, multigrid *plan, grid_axis axes[GRID_AXES],
                               double joined_width, bool has_faces) {
    multigrid_level *made = &plan->levels[plan->level_count++];
    SLUICE_TRY(level_open(grid, axes, joined_width, &made->grid));
    const int64_t *shape = made->grid.shape;
    made->cuts = calloc((size_t)shape[Z] + 1, sizeof *made->cuts);
    made->coarse_cuts = calloc((size_t)shape[Z] + 1, sizeof *made->cuts);
    if (!made->cuts || !made->coarse_cuts)
        return out_of_memory();
    if (has_faces)
        SLUICE_TRY(geometry_scratch(grid,
                                    (int64_t[]){shape[Z], FACE_LAYERS * shape[Y] + 1, shape[X] + 1},
                                    &made->grid.faces));
    SLUICE_TRY(geometry_scratch(grid, shape, &made->u));
    SLUICE_TRY(geometry_scratch(grid, shape, &made->f));
    return geometry_scratch(grid, shape, &made->spare);
}

/* The width at least doubles from level to level, and the geometry limits its range on an axis. The
 * last level is one cell, and is not the first. */
static sluice_status add_levels(const geometry *grid, multigrid *plan, grid_axis axes[GRID_AXES],
                                bool has_faces) {
    for (double width = 0;;) {
        double pair = narrowest_pair(axes);
        width = 2 * width >= pair ? 2 * width : joined_widths / 2 * pair;
        SLUICE_TRY(add_level(grid, plan, axes, width, has_faces));
        if (isinf(pair) && plan->level_count > 1)
            return SLUICE_OK;
    }
}

static sluice_status open_levels(const geometry *grid, multigrid *plan, bool has_faces) {
    double *widths =
        malloc((size_t)(grid->shape[Z] + grid->shape[Y] + grid->shape[X]) * sizeof *widths);
    plan->slab_numbers = malloc(((size_t)grid->shape[Z] + 1) * sizeof *plan->slab_numbers);
    sluice_status status = widths && plan->slab_numbers ? SLUICE_OK : out_of_memory();
    if (status == SLUICE_OK) {
        for (int64_t i = 0; i <= grid->shape[Z]; i++)
            plan->slab_numbers[i] = i;
        grid_axis axes[GRID_AXES];
        double *next = widths;
        for (int d = Z; d <= X; next += grid->shape[d++]) {
            axes[d] = grid->axes[d];
            axes[d].widths = memcpy(next, axes[d].widths, (size_t)grid->shape[d] * sizeof *next);
        }
        status = add_levels(grid, plan, axes, has_faces);
    }
    free(widths);
    return status;
}

static sluice_status make_conductivity(multigrid_run *within, sluice_array *coefficient,
                                       sluice_array *mask) {
    const poisson_run *run = within->run;
    const inspection types = {.field_type = run->grid->given.type,
                              .mask_type = mask ? sluice_array_extent(mask)->type : SLUICE_F64};
    sweep over;
    sweep_begin(&over, within, 0);
    sluice_array *k = within->plan->conductivity;
    kernel_arguments arguments = arguments_for(run, &conductivity_kernel, &types);
    arguments.shaped_by = RESULT;
    stages_add(
        &over.stages, arguments,
        (sluice_stage_operand[VIEW_COUNT]){[FIELD] = cells_of(&over, coefficient, SLUICE_READ),
                                           [RESULT] = cells_of(&over, k, SLUICE_WRITE),
                                           [OTHER] = cells_of(&over, mask, SLUICE_READ),
                                           [SUMS] = sums_of(&over, run->scratch->sums)});
    SLUICE_TRY(sweep_submit(&over));
    tally sums;
    SLUICE_TRY(read_sums(within, run->scratch->sums, &sums));
    within->plan->contrast = sums.third / sums.second * (sums.fourth / sums.second);
    if (sums.first == 0)
        return SLUICE_OK;
    SLUICE_TRY(report_fault(run, (suspect){"the mask", mask, NOT_A_NUMBER, NULL, 0}));
    return report_fault(run, (suspect){"the coefficient k", coefficient, NOT_POSITIVE, mask, 0});
}

static sluice_status make_coarse_faces(multigrid_run *within, int index) {
    const level *fine = &within->plan->levels[index].grid;
    sweep over;
    sweep_begin(&over, within, index);
    kernel_arguments arguments =
        arguments_for(within->run, &coarse_faces_kernel, &fine->parameters);
    arguments.shaped_by = COARSE;
    arguments.shape[Y] = fine->coarse_shape[Y];
    arguments.shape[X] = fine->coarse_shape[X];
    stages_add(&over.stages, arguments,
               (sluice_stage_operand[VIEW_COUNT]){
                   [FACES] = faces_of(&over),
                   [TABLES] = uncut(fine->tables.array, SLUICE_READ),
                   [COARSE] = coarse_cells_of(&over, over.level[1].grid.faces, SLUICE_WRITE)});
    return sweep_submit(&over);
}

sluice_status multigrid_create(poisson_run *run, sluice_array *coefficient, sluice_array *mask,
                               multigrid **plan) {
    const geometry *grid = run->grid;
    multigrid *made = *plan = calloc(1, sizeof *made);
    if (!made)
        return out_of_memory();
    made->has_mask = mask != NULL;

    SLUICE_TRY(open_levels(grid, made, coefficient || mask));
    SLUICE_TRY(geometry_scratch(grid, grid->shape, &made->direction));
    if (coefficient || mask) {
        SLUICE_TRY(geometry_scratch(grid, grid->shape, &made->conductivity));
        SLUICE_TRY(multigrid_choose_crew(made, run));
        multigrid_run within = multigrid_run_begin(made, run);
        SLUICE_TRY(make_conductivity(&within, coefficient, mask));
        for (int i = 0; i + 1 < made->level_count; i++)
            SLUICE_TRY(make_coarse_faces(&within, i));
    }
    return find_singular_parts(run, mask, &made->singular);
}

void multigrid_destroy(multigrid *plan) {
    if (!plan)
        return;
    for (multigrid_level *own = plan->levels; own < plan->levels + plan->level_count; own++) {
        sluice_array_destroy(own->u);
        sluice_array_destroy(own->f);
        sluice_array_destroy(own->spare);
        level_close(&own->grid);
        free(own->cuts);
        free(own->coarse_cuts);
    }
    singular_parts *singular = &plan->singular;
    sluice_array *arrays[] = {plan->direction, plan->conductivity, singular->labels, singular->of_f,
                              singular->of_u};
    for (size_t i = 0; i < sizeof arrays / sizeof(sluice_array *); i++)
        sluice_array_destroy(arrays[i]);
    table_close(&singular->part_of_label);
    free(singular->parts);
    free(plan->slab_numbers);
    free(plan);
}
