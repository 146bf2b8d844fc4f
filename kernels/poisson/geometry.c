#include "geometry.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <sizes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double widest_ratio = 1e12; /* of two cells along one axis */

static index_text join(int rank, const int64_t *numbers, bool reversed, const char *between) {
    index_text made = {{0}};
    for (int d = 0; d < rank; d++) {
        size_t used = strlen(made.text);
        snprintf(made.text + used, sizeof made.text - used, "%s%" PRId64, d > 0 ? between : "",
                 numbers[reversed ? rank - 1 - d : d]);
    }
    return made;
}

index_text geometry_index_text(const geometry *grid, int rank, const int64_t *indices) {
    index_text made;
    snprintf(made.text, sizeof made.text, "(%.70s)",
             join(rank, indices, grid->is_reversed, ", ").text);
    return made;
}

static sluice_status check_grid(const sluice_extent *given) {
    if (given->type != SLUICE_F32 && given->type != SLUICE_F64)
        return sluice_fail(SLUICE_ERROR_INPUT, "the grid must be of f32 or f64");
    if (given->rank != 2 && given->rank != 3)
        return sluice_fail(SLUICE_ERROR_INPUT, "the grid must have 2 or 3 axes, not %d",
                           given->rank);
    double cells = 1;
    for (int d = 0; d < given->rank; d++) {
        if (given->shape[d] < 1 || given->shape[d] > GIB)
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "axis %d has %" PRId64 " cells, but must have 1 to 2^30", d,
                               given->shape[d]);
        cells *= (double)given->shape[d];
    }
    if (cells > 0x1p48)
        return sluice_fail(SLUICE_ERROR_INPUT, "a grid has at most 2^48 cells");
    return SLUICE_OK;
}

static sluice_status read_letters(const char *text, int rank, char letters[][2]) {
    int count = 0;
    for (const char *rest = text; rest; count++) {
        char pair[3] = {0};
        int used = 0;
        if (sscanf(rest, " %2[pdnPDN] %n", pair, &used) != 1 || !pair[1] ||
            (rest[used] && rest[used] != ','))
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "the boundaries '%s' need two letters for axis %d, each p "
                               "(periodic), d (Dirichlet) or n (Neumann), as in pp,dn,nn",
                               text, count);
        for (int side = LOW; side <= HIGH && count < rank; side++)
            letters[count][side] = (char)tolower(pair[side]);
        if ((tolower(pair[LOW]) == 'p') != (tolower(pair[HIGH]) == 'p'))
            return sluice_fail(
                SLUICE_ERROR_INPUT,
                "the boundaries '%s' have a lone p on axis %d: a periodic axis is pp", text, count);
        rest = rest[used] ? rest + used + 1 : NULL;
    }
    if (count != rank)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the boundaries '%s' are for %d axes, but the grid has %d",
                           text ? text : "", count, rank);
    return SLUICE_OK;
}

/* `given` is NULL unless the axis is stretched. */
static sluice_status read_widths(const geometry *grid, grid_axis *axis, double spacing,
                                 const double *given) {
    /* So that one over a square stays in range, with room for sums. */
    double widest = is_given_in_f32(grid) ? 1e12 : 1e60, lowest = INFINITY, highest = 0;
    axis->widths = malloc((size_t)axis->length * sizeof(double));
    if (!axis->widths)
        return out_of_memory();
    for (int64_t i = 0; i < axis->length; i++) {
        double width = axis->widths[i] = given ? given[i] : spacing != 0 ? spacing : 1;
        if (!(width >= 1 / widest && width <= widest)) {
            char what[64] = "the spacing";
            if (given)
                snprintf(what, sizeof what, "the width of cell %" PRId64, i);
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "%s of axis %d is %g, but must be positive, from %g to %g", what,
                               axis->callers_axis, width, 1 / widest, widest);
        }
        lowest = fmin(lowest, width);
        highest = fmax(highest, width);
    }
    if (highest > widest_ratio * lowest)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the widths of axis %d run from %g to %g, but may differ by at most %g",
                           axis->callers_axis, lowest, highest, widest_ratio);
    return SLUICE_OK;
}

sluice_status geometry_read(sluice_context *context, const sluice_poisson_problem *problem,
                            geometry *grid) {
    bool varies = problem->coefficient || problem->mask;
    bool is_direct = problem->method != SLUICE_POISSON_MULTIGRID && !varies;
    bool is_hard = !is_direct && (varies || problem->widths);
    *grid = (geometry){.context = context,
                       .given = problem->grid,
                       .is_reversed = problem->first_axis_fastest,
                       .is_hard = is_hard,
                       .single = problem->grid.type == SLUICE_F32 && !is_hard,
                       .shift = problem->shift,
                       .is_direct = is_direct};
    int rank = problem->grid.rank;
    char letters[GRID_AXES][2] = {{0}};
    if ((unsigned)problem->method > SLUICE_POISSON_MULTIGRID)
        return sluice_fail(SLUICE_ERROR_INPUT, "%d is not a method", (int)problem->method);
    if (problem->method == SLUICE_POISSON_FFT && varies)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the fft method takes no %s; use the method multigrid or auto",
                           problem->mask ? "mask" : "coefficient");
    SLUICE_TRY(check_grid(&problem->grid));
    SLUICE_TRY(read_letters(problem->boundaries, rank, letters));
    double shift = grid->single ? (float)problem->shift : problem->shift;
    if (problem->shift != 0 && !(shift > 0 && isnormal(shift)))
        return sluice_fail(
            SLUICE_ERROR_INPUT,
            "the shift is %g, but must be 0, or positive and in the range of the grid's type",
            problem->shift);
    for (int d = Z; d <= X; d++) {
        grid_axis *axis = d == Z ? &grid->whole_z : &grid->axes[d];
        int own = d == X ? rank - 1 : d;
        int callers = grid->is_reversed ? rank - 1 - own : own;
        if (rank == 2 && d == Y)
            *axis = (grid_axis){.length = 1, .letters = {'p', 'p'}, .callers_axis = -1};
        else
            *axis = (grid_axis){.length = problem->grid.shape[callers],
                                .letters = {letters[callers][LOW], letters[callers][HIGH]},
                                .callers_axis = callers};
        grid->shape[d] = axis->length;
        SLUICE_TRY(
            read_widths(grid, axis, problem->spacing[callers], d == Z ? problem->widths : NULL));
    }
    grid->axes[Z] = grid->whole_z;
    return SLUICE_OK;
}

void geometry_destroy(geometry *grid) {
    free(grid->whole_z.widths);
    free(grid->axes[Y].widths);
    free(grid->axes[X].widths);
}

void geometry_cut(geometry *grid, sluice_portion slab) {
    const grid_axis *whole = &grid->whole_z;
    grid_axis *z = &grid->axes[Z];
    z->length = grid->shape[Z] = grid->given.shape[z->callers_axis] = slab.count;
    if (slab.count == 0 || !is_cut(grid))
        return;
    grid->first_plane = slab.first;
    z->widths += slab.first;
    const int64_t next[] = {[LOW] = slab.first - 1, [HIGH] = slab.first + slab.count};
    for (int side = LOW; side <= HIGH; side++)
        if (is_periodic(whole) || (next[side] >= 0 && next[side] < whole->length))
            z->beyond[side] = whole->widths[(next[side] + whole->length) % whole->length];
}

sluice_status geometry_view(const geometry *grid, const char *name, const sluice_extent *wanted,
                            sluice_array *array, sluice_array **ordered) {
    *ordered = NULL;
    if (!array)
        return SLUICE_OK;
    const sluice_extent *own = sluice_array_extent(array);
    if (own->rank != wanted->rank ||
        memcmp(own->shape, wanted->shape, (size_t)own->rank * sizeof *own->shape) != 0)
        return sluice_fail(SLUICE_ERROR_INPUT, "%s has the shape %s, but must have %s", name,
                           join(own->rank, own->shape, false, " x ").text,
                           join(wanted->rank, wanted->shape, false, " x ").text);
    if (own->type != wanted->type)
        return sluice_fail(SLUICE_ERROR_INPUT, "%s is %s, but must have the grid's type, %s", name,
                           own->type == SLUICE_F32   ? "f32"
                           : own->type == SLUICE_F64 ? "f64"
                                                     : "of another type",
                           is_given_in_f32(grid) ? "f32" : "f64");
    int axes[GRID_AXES];
    for (int d = 0; d < own->rank; d++)
        axes[d] = grid->is_reversed ? own->rank - 1 - d : d;
    return sluice_array_view(array, NULL, axes, ordered);
}

sluice_status geometry_scratch(const geometry *grid, const int64_t *shape, sluice_array **array) {
    const sluice_extent extent = {
        grid->single ? SLUICE_F32 : SLUICE_F64, GRID_AXES, {shape[Z], shape[Y], shape[X]}};
    return sluice_array_scratch(grid->context, &extent, array);
}

int64_t plane_bytes(int64_t rows, int64_t columns, int64_t element_bytes) {
    return round_up(rows * round_up(columns * element_bytes, 32), 256);
}

bool geometry_is_singular(const geometry *grid) {
    for (int d = Z; d <= X; d++)
        if (memchr(grid->axes[d].letters, 'd', 2))
            return false;
    return grid->shift == 0;
}
