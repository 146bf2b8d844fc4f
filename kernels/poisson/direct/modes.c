#include "modes.h"

#include <math.h>

static basis basis_for(const grid_axis *axis, table *tables) {
    char low = axis->letters[LOW], high = axis->letters[HIGH];
    basis made = {.length = axis->length,
                  .period = low == high ? axis->length : 2 * axis->length,
                  .periodic = low == 'p',
                  .alternates = low == 'd' && high == 'd',
                  .is_mirrored = low != high,
                  .is_reversed = low == 'd' && high == 'n'};
    made.twiddles = table_column(tables, made.period / 2 + 1, 2 * sizeof(double));
    return made;
}

/* Of the second difference, negated. */
static double eigenvalue(const basis *axis, int64_t mode, double spacing) {
    int64_t half_waves = axis->is_mirrored  ? 2 * mode + 1
                         : axis->alternates ? axis->period - mode
                         : axis->periodic
                             ? 2 * (2 * mode > axis->period ? axis->period - mode : mode)
                             : mode;
    double root = 2 * sin(M_PI * (double)half_waves / (2 * (double)axis->period)) / spacing;
    return root * root;
}

static void fill_axis(const table *tables, const basis *axis, double spacing, int64_t eigenvalues,
                      int64_t count, int slots_for_a_mode) {
    double *twiddles = table_at(tables, axis->twiddles);
    for (int64_t i = 0; i <= axis->period / 2; i++) {
        double angle = axis->periodic ? 0 : -M_PI * (double)i / (2 * (double)axis->period);
        twiddles[2 * i] = cos(angle);
        twiddles[2 * i + 1] = sin(angle);
    }
    for (int64_t i = 0; i < count; i++)
        ((double *)table_at(tables, eigenvalues))[i] =
            eigenvalue(axis, i / slots_for_a_mode, spacing);
}

static void fill_lines(const table *tables, const grid_axis *z, lines *system) {
    double *widths = table_at(tables, system->widths), *links = table_at(tables, system->links);
    double *walls = table_at(tables, system->walls);
    int64_t last = z->length - 1;
    for (int64_t k = 0; k <= last; k++) {
        widths[k] = z->widths[k];
        links[k] = k < last ? face_conductance(z, k, HIGH) : 0;
    }
    if (is_periodic(z)) {
        system->border = face_conductance(z, 0, LOW);
    } else {
        walls[0] = face_conductance(z, 0, LOW);
        walls[last] += face_conductance(z, last, HIGH);
    }
}

sluice_status modes_open(const geometry *grid, modes *made) {
    const grid_axis *axes = grid->axes;
    *made = (modes){.is_complex = is_periodic(&axes[Y]) && is_periodic(&axes[X]),
                    .shape = {axes[Z].length, axes[Y].length, axes[X].length}};
    table *tables = &made->tables;
    const basis *y = &made->bases.y, *x = &made->bases.x;
    made->bases.y = basis_for(&axes[Y], tables);
    made->bases.x = basis_for(&axes[X], tables);
    if (made->is_complex)
        made->shape[X] = 2 * (x->period / 2 + 1);
    lines *system = &made->along_z;
    *system = (lines){.plane_count = axes[Z].length,
                      .shift = grid->shift,
                      .scale = 1 / ((double)y->period * (double)x->period),
                      .singular = geometry_is_singular(grid)};
    system->y_eigenvalues = table_column(tables, made->shape[Y], sizeof(double));
    system->x_eigenvalues = table_column(tables, made->shape[X], sizeof(double));
    system->widths = table_column(tables, made->shape[Z], sizeof(double));
    system->links = table_column(tables, made->shape[Z], sizeof(double));
    system->walls = table_column(tables, made->shape[Z], sizeof(double));
    SLUICE_TRY(table_open(tables, grid->context));
    fill_axis(tables, y, axes[Y].widths[0], system->y_eigenvalues, made->shape[Y], 1);
    fill_axis(tables, x, axes[X].widths[0], system->x_eigenvalues, made->shape[X],
              made->is_complex ? 2 : 1);
    fill_lines(tables, &axes[Z], system);
    return SLUICE_OK;
}
