/* The command line of `sluice poisson`. */
#ifndef APPS_POISSON_ARGUMENTS_H
#define APPS_POISSON_ARGUMENTS_H

#include "boundaries.h"

#include <argp.h>
#include <sluice/poisson.h>

/* The inputs. Those before WIDTHS have a value for each cell. */
enum { SOURCE, COEFFICIENT, MASK, GUESS, WIDTHS, INPUT_COUNT };

typedef struct {
    const char *names[INPUT_COUNT]; /* NULL where there is none */
    boundaries walls;
    double spacing[MAX_AXES];
    int spacing_count;
    int method;
    double shift, tolerance;
    int64_t max_cycles;
    bool remove_mean, has_type;
    sluice_type type;
} poisson_arguments;

extern const char *const poisson_methods[3];

/* Its input is a poisson_arguments of zeros. Afterwards there is a spacing for each axis. */
extern const struct argp poisson_argp;

#endif
