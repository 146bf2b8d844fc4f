#include "fields.h"

#include "random.h"

#include <math.h>
#include <stdlib.h>

/* Lengths are fractions of the grid's edges. */
static const double sphere_radius = 0.25, sphere_coefficient = 1000;
static const double vessel_radius = 0.15, vessel_spread = 0.25;

/* Waves that fit no kind of boundary, so that f is not one mode. Their product has about the size
 * of the noise. */
static const double waves_an_edge = 1.3, wave_phase = 0.4, wave_height = 1.2;

typedef struct {
    medium_kind kind;
    const sluice_extent *grid;
    double *waves[AXIS_COUNT];
} recipe;

/* From -1/2 to 1/2. */
static double position(int64_t index, int64_t edge) {
    return ((double)index + 0.5) * (1 / (double)edge) - 0.5;
}

/* The vessel runs along the slow axis, as two branches that part and join again. */
static void describe_medium(const recipe *made, const grid_run *run, double *k) {
    double z = position(run->at[SLOW], extent_edge(made->grid, SLOW));
    double y = position(run->at[MIDDLE], extent_edge(made->grid, MIDDLE));
    double bulge = 1 - 4 * z * z, branch = vessel_spread * bulge * bulge;
    int64_t length = extent_edge(made->grid, FAST);
    for (int64_t i = 0; i < run->cells; i++) {
        double x = fabs(position(run->at[FAST] + i, length));
        if (made->kind == VESSEL)
            k[i] = (x - branch) * (x - branch) + y * y < vessel_radius * vessel_radius;
        else
            k[i] = x * x + y * y + z * z < sphere_radius * sphere_radius ? sphere_coefficient : 1;
    }
}

static void describe_source(const recipe *made, const grid_run *run, double *f) {
    double across = made->waves[SLOW][run->at[SLOW]] * made->waves[MIDDLE][run->at[MIDDLE]];
    const double *along = made->waves[FAST] + run->at[FAST];
    for (int64_t i = 0; i < run->cells; i++)
        f[i] = across * along[i] + random_real(run->first + i);
}

/* Writes the medium, and returns the mean of the source inside it. */
static double fill_medium(const recipe *made, const field *medium) {
    double sum = 0;
    int64_t inside = 0, runs = extent_run_count(made->grid);
#pragma omp parallel for schedule(static) reduction(+ : sum, inside)
    for (int64_t index = 0; index < runs; index++) {
        const grid_run run = extent_run(made->grid, index);
        double f[RUN], k[RUN], part = 0;
        describe_source(made, &run, f);
        if (made->kind != UNIFORM) {
            describe_medium(made, &run, k);
            field_write(medium, run.first, run.cells, k);
        }
        for (int64_t i = 0; i < run.cells; i++)
            if (made->kind != VESSEL || k[i] != 0) {
                part += f[i];
                inside++;
            }
        sum += part;
    }
    return sum / (double)inside;
}

static void fill_source(const recipe *made, double mean, const field *medium, const field *source) {
    int64_t runs = extent_run_count(made->grid);
#pragma omp parallel for schedule(static)
    for (int64_t index = 0; index < runs; index++) {
        const grid_run run = extent_run(made->grid, index);
        double f[RUN], spare[RUN];
        describe_source(made, &run, f);
        const double *mask =
            made->kind == VESSEL ? field_read(medium, run.first, run.cells, spare) : NULL;
        for (int64_t i = 0; i < run.cells; i++)
            f[i] = !mask || mask[i] != 0 ? f[i] - mean : 0;
        field_write(source, run.first, run.cells, f);
    }
}

sluice_extent medium_extent(medium_kind kind, const sluice_extent *grid) {
    sluice_extent extent = *grid;
    if (kind == UNIFORM)
        extent.rank = 0;
    if (kind == VESSEL)
        extent.type = SLUICE_U8;
    return extent;
}

sluice_status fill_fields(medium_kind kind, const field *medium, const field *f) {
    const sluice_extent *grid = &f->extent;
    int64_t count = extent_edge(grid, SLOW) + extent_edge(grid, MIDDLE) + extent_edge(grid, FAST);
    double *tables = malloc(count * sizeof *tables), *next = tables;
    if (!tables)
        return sluice_fail(SLUICE_ERROR_MEMORY, "cannot allocate the tables for f");
    recipe made = {.kind = kind, .grid = grid};
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        made.waves[axis] = next;
        int64_t edge = extent_edge(grid, axis);
        for (int64_t i = 0; i < edge; i++)
            *next++ = wave_height * cos(2 * M_PI * waves_an_edge * position(i, edge) + wave_phase);
    }
    fill_source(&made, fill_medium(&made, medium), medium, f);
    free(tables);
    return SLUICE_OK;
}
