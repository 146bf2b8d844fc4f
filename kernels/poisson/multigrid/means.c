#include "means.h"

#include "../faults.h"

#include <exact_sums.h>
#include <math.h>
#include <sizes.h>
#include <stdio.h>
#include <string.h>

static void add_parts(const sweep *over, sluice_stage_operand *operands, sluice_array *parts,
                      sluice_access access) {
    const singular_parts *singular = &over->within->plan->singular;
    operands[PARTS] = uncut(parts, access);
    if (parts && singular->labels) {
        operands[LABELS] = cells_of(over, singular->labels, SLUICE_READ);
        operands[PART_OF_LABEL] = uncut(singular->part_of_label.array, SLUICE_READ);
    }
}

void add_centring(sweep *over, sluice_array *array, sluice_array *means, bool rounds) {
    sluice_stage_operand operands[VIEW_COUNT] = {[RESULT] =
                                                     cells_of(over, array, SLUICE_READ_WRITE)};
    if (over->within->plan->has_mask)
        operands[FACES] = faces_of(over);
    add_parts(over, operands, means, SLUICE_READ);
    sweep_add(over, &centre_kernel, rounds, 0, operands);
}

sluice_array *add_source(sweep *over) {
    multigrid_run *within = over->within;
    const poisson_run *run = within->run;
    sluice_array *source = run->scratch->source;
    if (!within->needs_source)
        return run->f;
    if (!within->has_source) {
        sluice_stage_operand operands[VIEW_COUNT] = {
            [FIELD] = cells_of(over, run->f, SLUICE_READ),
            [RESULT] = cells_of(over, source, SLUICE_WRITE),
            [FACES] = faces_of(over),
            [SUMS] = sums_of(over, run->scratch->source_sums)};
        for (int face = 0; face < 2 * GRID_AXES; face++)
            operands[FACE_VALUES + face] = uncut(run->face_values[face / 2][face % 2], SLUICE_READ);
        stages_add(&over->stages, arguments_for(run, &boundary_kernel, &run->boundary), operands);
    }
    if (within->has_means && !within->source_is_centred)
        add_centring(over, source, within->plan->singular.of_f, false);
    within->has_source = !within->streams;
    within->source_is_centred = !within->streams && within->has_means;
    return source;
}

/* Ends the sweep with a stage that adds `array` up over each part. */
static sluice_status sum_over_parts(sweep *over, sluice_array *array, double squares,
                                    sluice_array *parts) {
    const poisson_run *run = over->within->run;
    const level *finest = &over->level->grid;
    sluice_tile tile;
    sluice_hold *hold;
    SLUICE_TRY(sluice_array_acquire(parts, NULL, SLUICE_WRITE, &tile, &hold));
    memset(tile.data, 0, (size_t)(tile.shape[0] * tile.strides[0]) * sizeof(double));
    sluice_array_release(hold);

    double cells = cell_count(finest->shape); /* no relative width is over the number of planes */
    double high = rounding_for(sqrt(cells * squares * (double)finest->shape[Z]));
    const part_summing summing = {finest->parameters.axes[Z].widths, high,
                                  rounding_for(high * 0x1p-52 * cells)};
    kernel_arguments arguments = arguments_for(run, &sum_parts_kernel, &summing);
    /* A card needs many stretches, and a CPU few atomic sums. */
    arguments.shape[X] = divide_up(finest->shape[X], run->crew.smallest > 0 ? 128 : 4096);
    sluice_stage_operand operands[VIEW_COUNT] = {[FIELD] = cells_of(over, array, SLUICE_READ),
                                                 [TABLES] =
                                                     uncut(finest->tables.array, SLUICE_READ)};
    add_parts(over, operands, parts, SLUICE_READ_WRITE);
    stages_add(&over->stages, arguments, operands);
    return sweep_submit(over);
}

static sluice_status refuse_mean(const multigrid_run *within, const singular_part *part,
                                 double mean) {
    const geometry *grid = within->run->grid;
    const int64_t *cell =
        grid->given.rank == 2 ? (int64_t[]){part->cell[Z], part->cell[X]} : part->cell;
    char where[160] = "";
    if (within->plan->has_mask)
        snprintf(where, sizeof where, " on the part of the mask that holds %s",
                 geometry_index_text(grid, grid->given.rank, cell).text);
    return run_refuse_mean(within->run, mean, where);
}

/* `squares` is over the whole grid: a part that f hardly touches may carry the rest's rounding. */
static sluice_status sums_to_means(const multigrid_run *within, sluice_array *parts,
                                   double squares) {
    const singular_parts *singular = &within->plan->singular;
    double overall = squares / cell_count(within->run->grid->shape), defect = 0;
    const singular_part *worst = NULL;
    sluice_tile tile;
    sluice_hold *hold;
    SLUICE_TRY(sluice_array_acquire(parts, NULL, SLUICE_READ_WRITE, &tile, &hold));
    for (int64_t i = 0; i < singular->count; i++) {
        double *row = (double *)tile.data + i * tile.strides[0], volume = singular->parts[i].volume;
        double mean = row[PART_MEAN] = (row[SUM_HIGH] + row[SUM_LOW]) / volume;
        double rms = sqrt(fmax(row[SUM_OF_SQUARES] / volume, overall));
        if (parts == singular->of_f && !run_accepts_mean(within->run, mean, rms) &&
            fabs(mean) > fabs(defect)) {
            worst = &singular->parts[i];
            defect = mean;
        }
    }
    sluice_array_release(hold);
    return worst ? refuse_mean(within, worst, defect) : SLUICE_OK;
}

sluice_status balance_source(multigrid_run *within) {
    const poisson_run *run = within->run;
    sluice_array *parts = within->plan->singular.of_f;
    sweep over;
    sweep_begin(&over, within, 0);
    add_source(&over);
    SLUICE_TRY(sweep_submit(&over));
    tally squares;
    SLUICE_TRY(read_sums(within, run->scratch->source_sums, &squares));
    SLUICE_TRY(check_squares(run, squares.second, within->plan->conductivity, NULL));
    sweep_begin(&over, within, 0);
    SLUICE_TRY(sum_over_parts(&over, add_source(&over), squares.second, parts));
    within->has_means = true;
    return sums_to_means(within, parts, squares.second);
}

sluice_status sum_squares(sweep *over, sluice_array *array, double *squares) {
    multigrid_run *within = over->within;
    sluice_array *sums = within->run->scratch->sums;
    sweep_add(over, &square_kernel, 0, 0,
              (sluice_stage_operand[VIEW_COUNT]){
                  [FIELD] = cells_of(over, array, SLUICE_READ), [SUMS] = sums_of(over, sums)});
    SLUICE_TRY(sweep_submit(over));
    sweep_begin(over, within, 0);
    tally total;
    SLUICE_TRY(read_sums(within, sums, &total));
    *squares = total.first;
    return SLUICE_OK;
}

sluice_status add_own_centring(sweep *over, sluice_array *array, double squares, bool rounds) {
    multigrid_run *within = over->within;
    /* What is not finite stays where it is, to be found. */
    sluice_array *means = isfinite(squares) ? within->plan->singular.of_u : NULL;
    if (means) {
        SLUICE_TRY(sum_over_parts(over, array, squares, means));
        SLUICE_TRY(sums_to_means(within, means, squares));
        sweep_begin(over, within, 0);
    }
    add_centring(over, array, means, rounds);
    return SLUICE_OK;
}
