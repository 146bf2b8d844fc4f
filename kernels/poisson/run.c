#include "run.h"

#include <float.h>
#include <math.h>
#include <sizes.h>

sluice_status shared_scratch_open(const geometry *grid, shared_scratch *made) {
    const sluice_extent sums = {SLUICE_F64, 2, {grid->shape[Z] + 1, TALLY_COUNT}};
    SLUICE_TRY(geometry_scratch(grid, grid->shape, &made->source));
    SLUICE_TRY(sluice_array_scratch(grid->context, &sums, &made->sums));
    SLUICE_TRY(sluice_array_scratch(grid->context, &sums, &made->change_sums));
    return sluice_array_scratch(grid->context, &sums, &made->source_sums);
}

void shared_scratch_close(shared_scratch *own) {
    sluice_array_destroy(own->source);
    sluice_array_destroy(own->sums);
    sluice_array_destroy(own->change_sums);
    sluice_array_destroy(own->source_sums);
}

sluice_status run_deliver(const poisson_run *run, sluice_operand part) {
    if (!run->host)
        return sluice_flush(run->sequence, part.array, &part.box);
    return run->host->streams ? sluice_spill(run->sequence, part.array, &part.box) : SLUICE_OK;
}

sluice_status run_kernel(const poisson_run *run, int64_t turn, kernel_arguments arguments,
                         const sluice_operand operands[VIEW_COUNT]) {
    sluice_group_begin(run->sequence, crew_turn(&run->crew, turn));
    sluice_status status = kernel_submit(run->sequence, arguments, operands);
    sluice_group_end(run->sequence);
    return status;
}

sluice_status run_read_sums(const poisson_run *run, sluice_array *sums, int64_t count,
                            tally *total) {
    return kernel_read_total(run->sequence, WITH_SUMS, sums, count, total);
}

int64_t run_side_room(const poisson_run *run, const level *finest) {
    const int64_t small_tiles = 8, alignment = 256;
    const int64_t shape[] = {2, finest->shape[Y], finest->shape[X]};
    kernel_arguments summing = arguments_for(run, &locate_kernel, NULL);
    int64_t bytes =
        finest->tables.size + small_tiles * alignment + kernel_cost(&summing, shape).cuda_workspace;
    /* A plan must leave room for any that its solves may bring. */
    const geometry *grid = run->grid;
    for (int d = Z; d <= X; d++)
        for (int side = LOW; side <= HIGH; side++)
            if (run->f ? run->face_values[d][side] != NULL : !is_periodic(&grid->axes[d]))
                bytes += plane_bytes(grid->shape[d == Z ? Y : Z], grid->shape[d == X ? Y : X],
                                     real_bytes(grid));
    return bytes;
}

double run_epsilon(const poisson_run *run) {
    return run->grid->single ? FLT_EPSILON : DBL_EPSILON;
}

double run_reference(const poisson_run *run, double f_squares, double source_squares) {
    const int64_t whole[] = {run->grid->whole_z.length, run->grid->shape[Y], run->grid->shape[X]};
    double source = sqrt(source_squares);
    double removed = fabs(run->outcome->removed_mean) * sqrt(cell_count(whole));
    if (source < 1e-13 * removed) /* f was a constant, and only the rounding of its mean is left */
        return removed;
    return f_squares > 0 ? fmin(sqrt(f_squares), source) : source;
}

bool run_accepts_mean(const poisson_run *run, double mean, double rms) {
    /* An f that was itself computed from differences carries more than its own rounding. */
    double rounding = is_given_in_f32(run->grid) ? 64 * FLT_EPSILON : 1e-12;
    if (fabs(mean) > fabs(run->outcome->removed_mean))
        run->outcome->removed_mean = mean;
    return run->options->remove_mean || fabs(mean) <= rounding * rms;
}

sluice_status run_refuse_mean(const poisson_run *run, double mean, const char *where) {
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "there is no solution: with no Dirichlet face and no shift, the mean of f%s "
                       "must be 0%s, but the defect is %.6g; remove_mean takes it off",
                       run->has_boundary_values ? ", less the flux through the boundary," : "",
                       where, mean);
}
