/* The signal that a real FFT takes, for each pair of letters:
 *
 *   pp      the cells as they are
 *   nn      the even cells and then the odd ones backwards, which gives a cosine transform
 *   dd      the same with every other sign changed
 *   nd, dn  as nn, after the axis is doubled by an odd mirror at its Dirichlet wall; only the odd
 *           frequencies are then used */
#include "modes.h"

#include <math.h>
#include <sizes.h>
#include <string.h>

static bool is_mirrored(const grid_axis *axis) {
    return axis->letters[LOW] != axis->letters[HIGH];
}

static bool alternates(const grid_axis *axis) {
    return !is_mirrored(axis) && axis->letters[LOW] == 'd';
}

static basis basis_for(const grid_axis *axis, table *tables) {
    basis made = {.length = axis->length, .period = axis->length << is_mirrored(axis)};
    made.cells_of_samples = table_column(tables, made.period, sizeof(signed_index));
    made.samples_of_cells = table_column(tables, made.length, sizeof(signed_index));
    made.frequencies = table_column(tables, made.period / 2 + 1, sizeof(frequency));
    return made;
}

static void fill_signal(const table *tables, const grid_axis *axis, const basis *own) {
    signed_index *cells = table_at(tables, own->cells_of_samples);
    signed_index *samples = table_at(tables, own->samples_of_cells);
    bool is_reversed = is_mirrored(axis) && axis->letters[LOW] == 'd';
    for (int64_t i = 0; i < own->period; i++) {
        bool is_image = i >= own->length;
        int64_t along = is_image ? own->period - 1 - i : i;
        int64_t cell = is_reversed ? own->length - 1 - along : along;
        int64_t sample = is_periodic(axis) ? i : i % 2 ? own->period - 1 - i / 2 : i / 2;
        float sign = is_image || (alternates(axis) && i % 2) ? -1 : 1;
        cells[sample] = (signed_index){(int32_t)cell, sign};
        if (!is_image)
            samples[cell] = (signed_index){(int32_t)sample, sign};
    }
}

static void fill_frequencies(const table *tables, const grid_axis *axis, const basis *own) {
    frequency *frequencies = table_at(tables, own->frequencies);
    for (int64_t i = 0; i <= own->period / 2; i++) {
        double angle = is_periodic(axis) ? 0 : -M_PI * (double)i / (2 * (double)own->period);
        int64_t opposite = i > 0 ? own->period - i : 0;
        bool is_used = !is_mirrored(axis) || i % 2;
        /* At half of the period, a cosine transform has its mode in both parts. */
        bool is_real = opposite == i && (i == 0 || is_periodic(axis));
        frequencies[i] = (frequency){.twiddle_re = cos(angle),
                                     .twiddle_im = sin(angle),
                                     .mode = (int32_t)(i >> is_mirrored(axis)),
                                     .partner = (int32_t)(opposite >> is_mirrored(axis)),
                                     .opposite = (int32_t)opposite,
                                     .weight = is_used,
                                     .partner_weight = is_used && !is_real ? 1 : 0};
    }
}

/* Of the second difference, negated. */
static double eigenvalue(const grid_axis *axis, int64_t period, int64_t mode) {
    int64_t half_waves = is_mirrored(axis)   ? 2 * mode + 1
                         : alternates(axis)  ? period - mode
                         : is_periodic(axis) ? 2 * least(mode, period - mode)
                                             : mode;
    double root = 2 * sin(M_PI * (double)half_waves / (2 * (double)period)) / axis->widths[0];
    return root * root;
}

static void fill_axis(const table *tables, const grid_axis *axis, const basis *own,
                      int64_t eigenvalues, int64_t count, int slots_for_a_mode) {
    fill_signal(tables, axis, own);
    fill_frequencies(tables, axis, own);
    for (int64_t i = 0; i < count; i++)
        ((double *)table_at(tables, eigenvalues))[i] =
            eigenvalue(axis, own->period, i / slots_for_a_mode);
}

static void fill_lines(const geometry *grid, modes *own) {
    const grid_axis *z = &grid->axes[Z], *whole = &grid->whole_z;
    lines *system = &own->along_z;
    double *links = table_at(&own->tables, system->links);
    double *walls = table_at(&own->tables, system->walls);
    memcpy(table_at(&own->tables, system->widths), whole->widths,
           (size_t)whole->length * sizeof(double));
    int64_t last = z->length - 1;
    for (int64_t k = 0; k < last; k++)
        links[k] = face_conductance(z, k, HIGH);
    system->border = is_periodic(whole) ? face_conductance(whole, 0, LOW) : 0;
    own->whole_line = *system;
    if (is_cut(grid)) { /* half a cell to each face, walls too; so no plane here is the last */
        system->widths += grid->first_plane * (int64_t)sizeof(double);
        system->border = 2 / z->widths[0];
        links[last] = 2 / z->widths[last];
        system->plane_count = z->length + 1;
    } else if (!is_periodic(z)) {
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
    *system = (lines){.plane_count = grid->whole_z.length,
                      .shift = grid->shift,
                      .scale = 1 / ((double)y->period * (double)x->period),
                      .singular = geometry_is_singular(grid)};
    system->y_eigenvalues = table_column(tables, made->shape[Y], sizeof(double));
    system->x_eigenvalues = table_column(tables, made->shape[X], sizeof(double));
    system->widths = table_column(tables, grid->whole_z.length, sizeof(double));
    system->links = table_column(tables, made->shape[Z], sizeof(double));
    system->walls = table_column(tables, made->shape[Z], sizeof(double));
    SLUICE_TRY(table_open(tables, grid->context));
    fill_axis(tables, &axes[Y], y, system->y_eigenvalues, made->shape[Y], 1);
    fill_axis(tables, &axes[X], x, system->x_eigenvalues, made->shape[X], made->is_complex ? 2 : 1);
    fill_lines(grid, made);
    return SLUICE_OK;
}
