#ifndef APPS_HEAL_ARGUMENTS_H
#define APPS_HEAL_ARGUMENTS_H

#include "simulation/run_options.h"

enum { WORLD_INPUT, WOUND_INPUT, STRESS_INPUT, HEAL_INPUT_COUNT };

extern const char *const heal_input_roles[HEAL_INPUT_COUNT];

typedef struct {
    int64_t size[3]; /* zeros if not given */
    int64_t seed;    /* or NOT_GIVEN */
    const char *inputs[HEAL_INPUT_COUNT];
    run_options course;
} heal_arguments;

extern const struct argp heal_argp;

#endif
