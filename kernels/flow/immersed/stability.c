/* How long a step the membranes allow, and whether they have gone wrong. */
#include "coupling.h"

#include <math.h>

static const double most_stretch = 8, most_volume_change = 0.5;

/* How the stable step among crowded cells follows the ratio of viscosities, as measured. */
static double contrast_gain(double contrast) {
    static const double contrasts[] = {0.02, 0.2, 1, 2, 5, 50, 500};
    static const double gains[] = {0.2, 0.37, 1, 1.5, 2.4, 2.4, 0.5};
    int above = 1;
    while (above + 1 < (int)(sizeof gains / sizeof *gains) && contrasts[above] < contrast)
        above++;
    double power =
        log(gains[above] / gains[above - 1]) / log(contrasts[above] / contrasts[above - 1]);
    return gains[above] * pow(contrast / contrasts[above], power);
}

/* What a stretch adds to the modulus of waves along it. */
static double hardening(const immersed *own) {
    double stretch = 1;
    for (int64_t cell = 0; cell < own->count; cell++)
        stretch = fmax(stretch, fmin(own->latest[cell].stretch, most_stretch));
    double square = stretch * stretch;
    return own->membrane.shear_modulus *
           (own->membrane.law == SLUICE_SKALAK ? square * (3 * square - 1) - 2 : square - 1);
}

/* Of the sphere with a cell's area. */
static double radius_of(const immersed *own) {
    return sqrt(own->facts->size.area / (4 * M_PI));
}

/* The viscosity over the longest step. A mode gives its modulus over a length, which is the spacing
 * for the shortest waves that the delta function passes. The factors are measured. */
static double stiffest_mode(const sluice_flow *flow) {
    const double of_waves = 25, of_bending = 5, of_area = 5.5;
    const immersed *own = flow->immersed;
    double spacing = flow->box.spacing, modulus = own->facts->wave_modulus;
    double waves = (modulus + hardening(own)) / (of_waves * spacing);
    double bending = own->membrane.bending_modulus / (of_bending * pow(spacing, 3));
    double area = own->membrane.keeps_area * modulus / (of_area * radius_of(own));
    return fmax(fmax(waves, area), bending);
}

/* Likewise for a cell that lies against a vessel. It moves the plasma alone, which an excess of
 * implicit viscosity makes ring. */
static double wall_mode(const sluice_flow *flow) {
    const double of_wall = 110;
    const immersed *own = flow->immersed;
    double bedding = 2 * own->wall_law.strength / own->wall_law.range *
                     (double)own->facts->mesh.vertex_count / own->facts->size.area;
    return bedding * radius_of(own) / of_wall * flow->implicit_viscosity / plasma_viscosity(flow);
}

double immersed_longest_step(const sluice_flow *flow, bool implicit) {
    const double margin = 0.8, most_gain_in_vessel = 1.6, explicit_gain = 0.4;
    double contrast = flow->immersed->inner_viscosity / plasma_viscosity(flow);
    /* Explicit viscosity damps no swing, and a thinner inside lets the membrane move faster. */
    double gain = implicit ? contrast_gain(contrast) : explicit_gain * fmin(1, (1 + contrast) / 2);
    double stiffness = flow->vessel
                           ? stiffest_mode(flow) / fmin(gain, most_gain_in_vessel) + wall_mode(flow)
                           : stiffest_mode(flow) / gain;
    return margin * flow->setup.viscosity / stiffness;
}

static sluice_status judge_cell(const immersed *own, int64_t cell, bool has_escaped) {
    const sluice_cell_measures *now = &own->latest[cell];
    long long name = cell;
    if (!isfinite(now->area))
        return sluice_fail(SLUICE_ERROR_CONVERGENCE, "cell %lld has vertices that are not finite",
                           name);
    if (!(now->stretch <= most_stretch))
        return sluice_fail(SLUICE_ERROR_CONVERGENCE,
                           "cell %lld is overstretched, to %.3g times its length at rest", name,
                           now->stretch);
    double volume = now->volume / own->facts->size.volume;
    if (!(fabs(volume - 1) <= most_volume_change))
        return sluice_fail(SLUICE_ERROR_CONVERGENCE,
                           "cell %lld has not kept its volume, and has %.3g of that at rest", name,
                           volume);
    if (has_escaped)
        return sluice_fail(
            SLUICE_ERROR_CONVERGENCE,
            "cell %lld has gone through a wall, which a greater contact strength may prevent",
            name);
    return SLUICE_OK;
}

sluice_status immersed_judge(sluice_flow *flow) {
    const immersed *own = flow->immersed;
    SLUICE_TRY(measure_cells(flow, own->latest));
    sluice_tile tile;
    sluice_hold *hold;
    SLUICE_TRY(sluice_array_acquire(own->escapes, NULL, SLUICE_READ, &tile, &hold));
    sluice_status status = SLUICE_OK;
    for (int64_t cell = 0; cell < own->count && status == SLUICE_OK; cell++)
        status = judge_cell(own, cell, ((const int64_t *)tile.data)[cell] > 0);
    sluice_array_release(hold);
    return status;
}
