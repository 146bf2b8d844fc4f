/* The way up Z transforms and eliminates each slab. The way down substitutes and transforms back.
 * If the spectrum does not fit, the way up keeps only the state at the start of each segment of
 * slabs, and the way down first makes the segment's spectrum again. So f is read twice and u is
 * written once, and those last two overlap. Ranks each do so on their own planes, and are joined
 * between the two ways. */
#include "solve.h"

#include "../faults.h"
#include "planes.h"
#include "ports.h"
#include "residual.h"

#include <math.h>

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
    bool exists = slab > 0 && slab < slabs->slab_count + is_cut(slabs->run->grid);
    return planes_of(slabs->plan->entries, slab, slab + exists, access);
}

static sluice_operand mean_line_of(const schedule *slabs, int64_t slab, sluice_access access) {
    sluice_operand part = slab_of(slabs, slabs->plan->mean_line, slab, access);
    part.box.lo[0] += slabs->run->grid->first_plane;
    part.box.hi[0] += slabs->run->grid->first_plane;
    return part;
}

static bool starts_segment(const schedule *slabs, int64_t slab) {
    return slab == slabs->first_kept || (slab < slabs->first_kept && slab % slabs->segment == 0);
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
        operands[MEAN_LINE] = mean_line_of(slabs, slab, SLUICE_WRITE);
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

static sluice_status go_down(const schedule *slabs, int64_t slab) {
    const direct *plan = slabs->plan;
    const poisson_run *run = slabs->run;
    const sluice_operand operands[VIEW_COUNT] = {
        [SPECTRUM] = spectrum_of(slabs, slab, SLUICE_READ_WRITE),
        [MODE_TABLES] = all_of(plan->modes.tables.array, SLUICE_READ),
        [ENTRY] = entry_of(slabs, slab, SLUICE_READ),
        [CHECKPOINTS] = checkpoints_of(slabs, slab, SLUICE_READ),
        [RUNNING] = all_of(plan->running, SLUICE_READ_WRITE),
        [MEAN_LINE] = mean_line_of(slabs, slab, SLUICE_READ)};
    run_kernel(run, slab, along_z(slabs, &substitute_kernel, blocks_of(slabs, slab)), operands);
    discard(slabs, operands[ENTRY]);
    discard(slabs, operands[CHECKPOINTS]);
    sluice_operand u = slab_of(slabs, run->u, slab, SLUICE_WRITE);
    planes_submit(run, &plan->modes, slab, operands[SPECTRUM], u, slabs->workspace_room);
    discard(slabs, operands[SPECTRUM]);
    sluice_status status = run_deliver(run, u);
    if (slabs->measures)
        residual_follow(slabs, slab);
    else
        evict(slabs, run->u, slab);
    return status;
}

static sluice_status way_up(const schedule *slabs) {
    for (int64_t slab = 0; slab < slabs->slab_count; slab++)
        SLUICE_TRY(go_up(slabs, slab, true));
    return SLUICE_OK;
}

static sluice_status way_down(const schedule *slabs) {
    for (int64_t end = slabs->slab_count, start; end > 0; end = start) {
        start = end > slabs->first_kept ? slabs->first_kept
                                        : (end - 1) / slabs->segment * slabs->segment;
        for (int64_t slab = start; slab < end && start < slabs->first_kept; slab++)
            SLUICE_TRY(go_up(slabs, slab, false));
        for (int64_t slab = end - 1; slab >= start; slab--)
            SLUICE_TRY(go_down(slabs, slab));
    }
    return SLUICE_OK;
}

/* Into the first row of the sums. */
static sluice_status add_up_energy(const schedule *slabs) {
    const poisson_run *run = slabs->run;
    return run_kernel(
        run, slabs->slab_count - 1, along_z(slabs, &energy_kernel, 1),
        (sluice_operand[VIEW_COUNT]){[RUNNING] = all_of(slabs->plan->running, SLUICE_READ),
                                     [SUMS] = planes_of(run->scratch->sums, 0, 1, SLUICE_WRITE)});
}

/* Every rank solves all of it. The mean goes to the second row of the sums. */
static sluice_status solve_mean_line(const schedule *slabs) {
    const direct *plan = slabs->plan;
    const poisson_run *run = slabs->run;
    if (!plan->mean_line)
        return SLUICE_OK;
    if (is_cut(run->grid))
        SLUICE_TRY(share_mean_line(slabs));
    kernel_arguments one_cell = arguments_for(run, &mean_line_kernel, &plan->modes.whole_line);
    one_cell.shape[Z] = one_cell.shape[Y] = one_cell.shape[X] = 1;
    return run_kernel(
        run, slabs->slab_count - 1, one_cell,
        (sluice_operand[VIEW_COUNT]){[MODE_TABLES] = all_of(plan->modes.tables.array, SLUICE_READ),
                                     [MEAN_LINE] = all_of(plan->mean_line, SLUICE_READ_WRITE),
                                     [SUMS] = planes_of(run->scratch->sums, 1, 2, SLUICE_WRITE)});
}

/* Also says whether the mean is so much of f that the transforms have rounded the rest away. */
static sluice_status check_source(const schedule *slabs, bool *is_swamped) {
    const poisson_run *run = slabs->run;
    bool singular = slabs->plan->mean_line != NULL;
    tally found;
    SLUICE_TRY(run_read_sums(run, run->scratch->sums, 1 + singular, &found));
    /* Nothing here is spoilt by a square that underflows. Only a fault's own rank can name it. */
    if (!isfinite(found.first))
        return check_squares(run, found.first, NULL, NULL);
    if (!singular)
        return SLUICE_OK;
    /* All must judge the same bits, whatever their devices. */
    found.second = run->grid->first_plane == 0 ? found.second : 0;
    SLUICE_TRY(company_add_up(run->company, &found));
    if (!isfinite(found.first))
        return check_squares(run, found.first, NULL, NULL);
    run->outcome->singular_parts = 1;
    double mean = found.second, rms = sqrt(found.first / axis_extent(&run->grid->whole_z));
    if (!run_accepts_mean(run, mean, rms))
        return run_refuse_mean(run, mean, "");
    run->outcome->removed_mean = mean + run->boundary.offset;
    *is_swamped = run->boundary.offset == 0 && fabs(mean) > 0.99 * rms;
    return SLUICE_OK;
}

static sluice_status solve(const schedule *slabs, bool *is_swamped) {
    bool is_slab = is_cut(slabs->run->grid);
    SLUICE_TRY(way_up(slabs));
    SLUICE_TRY(add_up_energy(slabs));
    SLUICE_TRY(solve_mean_line(slabs));
    /* Otherwise the device need not wait while the host looks. */
    bool checks_first = is_slab || slabs->measures || slabs->first_kept > 0;
    if (checks_first)
        SLUICE_TRY(check_source(slabs, is_swamped));
    if (*is_swamped)
        return SLUICE_OK;
    if (is_slab)
        SLUICE_TRY(join_slabs(slabs, entry_of(slabs, slabs->slab_count, SLUICE_READ)));
    SLUICE_TRY(way_down(slabs));
    if (!checks_first)
        return check_source(slabs, is_swamped);
    return slabs->measures ? residual_finish(slabs) : SLUICE_OK;
}

static sluice_status after_clearing(const schedule *slabs, sluice_status status) {
    const direct *plan = slabs->plan;
    sluice_array *spent[] = {plan->spectrum, plan->entries,  plan->checkpoints, plan->running,
                             plan->ports[0], plan->ports[1], plan->halo};
    for (size_t i = 0; i < sizeof spent / sizeof(sluice_array *); i++)
        discard(slabs, all_of(spent[i], SLUICE_READ));
    return status;
}

static sluice_status attempt(const direct *plan, const poisson_run *run, bool measures,
                             bool *is_swamped) {
    schedule slabs = {.plan = plan, .run = run, .measures = measures};
    choose_slabs(&slabs);
    return after_clearing(&slabs, solve(&slabs, is_swamped));
}

sluice_status direct_solve(const direct *plan, const poisson_run *run) {
    /* These shape what the ranks exchange, so each holds for all if it does for one. */
    tally wishes = {.first = run->options->measures_residual || run->options->tolerance > 0,
                    .second = run->has_boundary_values};
    SLUICE_TRY(company_add_up(run->company, &wishes));
    poisson_run agreed = *run;
    agreed.has_boundary_values = wishes.second > 0;
    bool measures = wishes.first > 0, is_swamped = false;
    SLUICE_TRY(attempt(plan, &agreed, measures, &is_swamped));
    if (!is_swamped)
        return SLUICE_OK;
    agreed.has_boundary_values = true;
    agreed.boundary.offset = run->outcome->removed_mean;
    return attempt(plan, &agreed, measures, &(bool){false});
}

static sluice_status submit(const schedule *slabs) {
    SLUICE_TRY(way_up(slabs));
    SLUICE_TRY(solve_mean_line(slabs));
    return way_down(slabs);
}

sluice_status direct_submit(const direct *plan, const poisson_run *run) {
    schedule slabs = {.plan = plan, .run = run};
    choose_slabs(&slabs);
    return after_clearing(&slabs, submit(&slabs));
}
