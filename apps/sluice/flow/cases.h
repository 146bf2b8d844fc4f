/* The built-in cases, each a preset of parameters. */
#ifndef APPS_FLOW_CASES_H
#define APPS_FLOW_CASES_H

#include "parameters.h"

typedef enum {
    CASE_TAYLOR_GREEN_2D,
    CASE_TAYLOR_GREEN,
    CASE_CAVITY,
    CASE_POISEUILLE,
    CASE_CAPSULE_SHEAR,
    CASE_TWEEZERS,
    CASE_VESSEL,
    CASE_CUSTOM, /* no preset, and no reference */
    FLOW_CASES
} flow_case;

extern const char *const flow_case_names[FLOW_CASES];

typedef struct {
    sluice_parameter_table table;
    sluice_parameter entries[FLOW_PARAMETERS];
} case_table;

/* The parameters, with the case's values as their defaults, and no units if its own are plain. */
void fill_case_table(flow_case which, case_table *filled);

#endif
