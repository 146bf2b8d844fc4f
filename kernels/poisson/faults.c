#include "faults.h"

#include <math.h>
#include <sizes.h>
#include <stdio.h>

static const char *const rules[] = {
    [NOT_FINITE] = "it must be finite",
    [NOT_POSITIVE] = "it must be positive and finite",
    [NOT_A_NUMBER] = "it must be 0 outside and another number inside",
    [TOO_SMALL] = "all of it is too small to be squared; change its units"};

static sluice_status count_faults(const poisson_run *run, const suspect *input, int64_t from,
                                  int64_t to, double limit, tally *found) {
    inspection sought = {sluice_array_extent(input->array)->type,
                         input->mask ? sluice_array_extent(input->mask)->type : SLUICE_F64,
                         input->sought, limit};
    SLUICE_TRY(run_kernel(
        run, 0, arguments_for(run, &locate_kernel, &sought),
        (sluice_operand[VIEW_COUNT]){[FIELD] = planes_of(input->array, from, to, SLUICE_READ),

                                     [OTHER] = planes_of(input->mask, from, to, SLUICE_READ),
                                     [SUMS] = planes_of(run->scratch->sums, 0, 1, SLUICE_WRITE)}));
    return run_read_sums(run, run->scratch->sums, 1, found);
}

static sluice_status name_fault(const poisson_run *run, const suspect *input, int64_t index,
                                double value) {
    const sluice_extent *extent = sluice_array_extent(input->array);
    int64_t cell[GRID_AXES] = {0};
    for (int d = extent->rank - 1; d >= 0; d--) {
        cell[d] = index % extent->shape[d];
        index /= extent->shape[d];
    }
    cell[0] += input->first_plane;
    char text[32] = "NaN";
    if (!isnan(value))
        snprintf(text, sizeof text, "%g", value);
    return sluice_fail(SLUICE_ERROR_INPUT, "%s is %s at %s, but %s", input->name, text,
                       geometry_index_text(run->grid, extent->rank, cell).text,
                       rules[input->sought]);
}

sluice_status report_fault(const poisson_run *run, suspect input) {
    if (!input.array)
        return SLUICE_OK;
    const sluice_extent *extent = sluice_array_extent(input.array);
    int64_t planes = extent->shape[0];
    int64_t plane_cells = array_bytes(input.array) / sluice_type_size(extent->type) / planes;
    int64_t thickness = most(1, least(8 * MIB, run->crew.info.tile_room / 256) / plane_cells);
    for (int64_t from = 0; from < planes; from += thickness) {
        int64_t to = least(from + thickness, planes);
        tally found;
        SLUICE_TRY(count_faults(run, &input, from, to, INFINITY, &found));
        /* The first lies before the mean of their indices. */
        while (found.first > 1)
            SLUICE_TRY(count_faults(run, &input, from, to, found.second / found.first, &found));
        if (found.first > 0)
            return name_fault(run, &input, from * plane_cells + (int64_t)found.second, found.third);
    }
    return SLUICE_OK;
}

index_text face_name(const geometry *grid, int axis, int side) {
    index_text made;
    snprintf(made.text, sizeof made.text, "the value on the %s face of axis %d",
             side == LOW ? "low" : "high", grid->axes[axis].callers_axis);
    return made;
}

sluice_status check_squares(const poisson_run *run, double squares, sluice_array *mask,
                            sluice_array *guess) {
    if (isfinite(squares) && squares >= LEAST_TO_SQUARE * LEAST_TO_SQUARE)
        return SLUICE_OK;
    fault sought = isfinite(squares) ? TOO_SMALL : NOT_FINITE;
    int64_t first = run->grid->first_plane;
    SLUICE_TRY(report_fault(run, (suspect){"f", run->f, sought, mask, first}));
    for (int face = 0; face < 2 * GRID_AXES; face++) {
        index_text name = face_name(run->grid, face / 2, face % 2);
        double constant = run->boundary.constants[face / 2][face % 2];
        if (sought == TOO_SMALL && constant != 0 && fabs(constant) < LEAST_TO_SQUARE)
            return sluice_fail(SLUICE_ERROR_INPUT, "%s is %g, but %s", name.text, constant,
                               rules[sought]);
        SLUICE_TRY(report_fault(run, (suspect){name.text, run->face_values[face / 2][face % 2],
                                               sought, NULL, face / 2 == Z ? 0 : first}));
    }
    if (sought == TOO_SMALL)
        return SLUICE_OK;
    SLUICE_TRY(report_fault(run, (suspect){"the guess", guess, NOT_FINITE, mask, first}));
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "f, the boundary values or u are too large for %s; change their units",
                       is_given_in_f32(run->grid) ? "f32" : "f64");
}
