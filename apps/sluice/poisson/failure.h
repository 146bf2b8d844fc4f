/* The solver's messages in the command's terms: its files and its options. */
#ifndef APPS_POISSON_FAILURE_H
#define APPS_POISSON_FAILURE_H

#include "inputs.h"

/* Rewrites the latest message, which is the solver's, and returns `status`. */
sluice_status explain_failure(sluice_status status, const poisson_inputs *inputs);

#endif
