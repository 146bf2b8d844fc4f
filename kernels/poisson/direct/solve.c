/* The way up Z transforms and eliminates each slab. The way down substitutes and transforms back.
 * If the spectrum does not fit, the way up keeps only the state at the start of each segment of
 * slabs, and the way down first makes the segment's spectrum again. So f is read twice and u is
 * written once, and those last two overlap. */
#include "solve.h"

#include "../faults.h"
#include "planes.h"
#include "schedule.h"

#include <math.h>
#include <sizes.h>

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
    parameters.mean = run->outcome->removed_mean - run->boundary.offset;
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
    bool spills = run->host && run->host->streams;
    sluice_status status = spills      ? sluice_spill(run->sequence, run->u, &u.box)
                           : run->host ? SLUICE_OK
                                       : sluice_flush(run->sequence, run->u, &u.box);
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
    if (!run->host)
        SLUICE_TRY(run_kernel(run, turn, over_modes,
                              (sluice_operand[VIEW_COUNT]){
                                  [RUNNING] = all_of(plan->running, SLUICE_READ),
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

/* Also says whether the mean is so much of f that the transforms have rounded the rest away. */
static sluice_status check_source(const schedule *slabs, bool *is_swamped) {
    const poisson_run *run = slabs->run;
    const grid_axis *z = &run->grid->axes[Z];
    bool singular = slabs->plan->mean_line != NULL;
    if (run->host)
        return SLUICE_OK;
    tally found;
    SLUICE_TRY(run_read_sums(run, run->scratch->sums, 1 + singular, &found));
    /* Nothing here is spoilt by a square that underflows. */
    if (!isfinite(found.first))
        return check_squares(run, found.first, NULL, NULL);
    if (!singular)
        return SLUICE_OK;
    run->outcome->singular_parts = 1;
    double mean = found.second, rms = sqrt(found.first / axis_extent(z));
    if (!run_accepts_mean(run, mean, rms))
        return run_refuse_mean(run, mean, "");
    run->outcome->removed_mean = mean + run->boundary.offset;
    *is_swamped = run->boundary.offset == 0 && fabs(mean) > 0.99 * rms;
    return SLUICE_OK;
}

static sluice_status judge_residual(const schedule *slabs) {
    const poisson_run *run = slabs->run;
    tally sums, source = {0};
    SLUICE_TRY(run_read_sums(run, run->scratch->sums, slabs->slab_count, &sums));
    if (run->has_boundary_values)
        SLUICE_TRY(run_read_sums(run, run->scratch->source_sums, slabs->slab_count, &source));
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

static sluice_status solve(const schedule *slabs, bool *is_swamped) {
    for (int64_t slab = 0; slab < slabs->slab_count; slab++)
        SLUICE_TRY(go_up(slabs, slab, true));
    SLUICE_TRY(turn_round(slabs));
    /* Otherwise the device need not wait while the host looks. */
    bool checks_first = slabs->measures || slabs->first_kept > 0;
    if (checks_first)
        SLUICE_TRY(check_source(slabs, is_swamped));
    for (int64_t end = slabs->slab_count, start; end > 0 && !*is_swamped; end = start) {
        start = end > slabs->first_kept ? slabs->first_kept
                                        : (end - 1) / slabs->segment * slabs->segment;
        for (int64_t slab = start; slab < end && start < slabs->first_kept; slab++)
            SLUICE_TRY(go_up(slabs, slab, false));
        for (int64_t slab = end - 1; slab >= start; slab--)
            SLUICE_TRY(go_down(slabs, slab));
    }
    if (!checks_first)
        SLUICE_TRY(check_source(slabs, is_swamped));
    return slabs->measures && !*is_swamped ? judge_residual(slabs) : SLUICE_OK;
}

static sluice_status attempt(const direct *plan, const poisson_run *run, bool *is_swamped) {
    schedule slabs = {.plan = plan,
                      .run = run,
                      .measures = run->options->measures_residual || run->options->tolerance > 0};
    choose_slabs(&slabs);
    sluice_status status = solve(&slabs, is_swamped);
    sluice_array *spent[] = {plan->spectrum, plan->entries, plan->checkpoints, plan->running};
    for (size_t i = 0; i < sizeof spent / sizeof(sluice_array *); i++)
        discard(&slabs, all_of(spent[i], SLUICE_READ));
    return status;
}

sluice_status direct_solve(const direct *plan, const poisson_run *run) {
    bool is_swamped = false;
    SLUICE_TRY(attempt(plan, run, &is_swamped));
    if (!is_swamped)
        return SLUICE_OK;
    poisson_run centred = *run;
    centred.has_boundary_values = true;
    centred.boundary.offset = run->outcome->removed_mean;
    return attempt(plan, &centred, &(bool){false});
}
