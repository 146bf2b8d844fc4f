/* A problem's grid, checked and put in the order of memory: Z is the slowest axis. */
#ifndef POISSON_GEOMETRY_H
#define POISSON_GEOMETRY_H

#include <grid/frame.h>
#include <out_of_memory.h>
#include <sluice/poisson.h>

enum { LOW, HIGH };

typedef struct {
    int64_t length;
    char letters[2];
    double *widths;   /* of each cell */
    int callers_axis; /* -1 for the Y of a 2-D grid */
    double beyond[2]; /* the width of another rank's cell at that end, or 0 */
} grid_axis;

typedef struct {
    sluice_context *context;
    sluice_extent given; /* in the caller's order */
    bool is_reversed;
    /* With a coefficient, a mask or a stretched axis, multigrid preconditions conjugate gradients.
     */
    bool is_hard;
    /* The arithmetic. A hard problem's is f64, since f32 loses the weak links beside strong ones.
     */
    bool single;
    grid_axis axes[GRID_AXES];
    int64_t shape[GRID_AXES];
    double shift;
    bool is_direct;
    /* On several ranks, all of the above describes this rank's slab, which starts here. */
    int64_t first_plane;
    grid_axis whole_z; /* owns the widths */
} geometry;

/* Destroy it whatever the result. */
sluice_status geometry_read(sluice_context *context, const sluice_poisson_problem *problem,
                            geometry *grid);
void geometry_destroy(geometry *grid);

/* Leaves only a slab of it, which may be empty. */
void geometry_cut(geometry *grid, sluice_portion slab);

/* A view of the caller's `array` in the order of memory, after checking it against `wanted`. NULL
 * gives NULL. */
sluice_status geometry_view(const geometry *grid, const char *name, const sluice_extent *wanted,
                            sluice_array *array, sluice_array **ordered);

/* Such as "(3, 0, 7)", in the caller's order, from indices in that of memory. */
typedef struct {
    char text[80];
} index_text;
index_text geometry_index_text(const geometry *grid, int rank, const int64_t *indices);

sluice_status geometry_scratch(const geometry *grid, const int64_t *shape, sluice_array **array);

/* Of a tile of one plane, with its padding. */
int64_t plane_bytes(int64_t rows, int64_t columns, int64_t element_bytes);

static inline bool is_periodic(const grid_axis *axis) {
    return axis->letters[LOW] == 'p';
}

static inline bool is_cut(const geometry *grid) {
    return grid->shape[Z] < grid->whole_z.length;
}

static inline double axis_extent(const grid_axis *axis) {
    double total = 0;
    for (int64_t i = 0; i < axis->length; i++)
        total += axis->widths[i];
    return total;
}

/* Whether u is defined only up to a constant, if there is no mask. */
bool geometry_is_singular(const geometry *grid);

static inline bool is_given_in_f32(const geometry *grid) {
    return grid->given.type == SLUICE_F32;
}

static inline bool is_widened(const geometry *grid) {
    return is_given_in_f32(grid) && !grid->single;
}

static inline int64_t real_bytes(const geometry *grid) {
    return grid->single ? 4 : 8;
}

static inline double cell_count(const int64_t *shape) {
    return (double)shape[Z] * (double)shape[Y] * (double)shape[X];
}

#endif
