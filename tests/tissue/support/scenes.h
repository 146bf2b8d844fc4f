/* What a world is made from, apart from any context. */
#ifndef TESTS_TISSUE_SCENES_H
#define TESTS_TISSUE_SCENES_H

#include "state.h"

typedef struct {
    sluice_tissue_setup setup; /* without arrays */
    sluice_parameters *parameters;
    state given;
    float *wound;
} scene;

/* Prime sides with z, y and x the longest in turn, and then sides of 1. */
enum { LONG_SHAPES = 3, SHAPES = 9 };
extern const int64_t shapes[SHAPES][AXES];

scene default_scene(const int64_t shape[AXES], uint64_t seed);

/* Cells of every kind come, move, divide and die within a few ticks. */
scene lively_scene(const int64_t shape[AXES], uint64_t seed);

/* All is lamina, with no cell or chemical. Those that are given do not come, go, spread or secrete;
 * the cells only move. */
scene inert_scene(const int64_t shape[AXES], uint64_t seed);

void scene_free(scene *gone);

/* `settings` is such as "injury=none patch_size=10". */
void scene_set(scene *of, const char *settings);
void set_chemical(scene *of, int chemical, const char *name, double value);

/* So that a tick spreads it by `sigma` patches of the present size. */
void set_spread(scene *of, int chemical, double sigma);

#endif
