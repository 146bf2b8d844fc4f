/* Parameters in an output: each is an attribute of /parameters, and /parameters/names lists them.
 */
#ifndef APPS_PARAMETERS_STORED_H
#define APPS_PARAMETERS_STORED_H

#include <sluice/parameters.h>
#include <sluice/results.h>

sluice_status save_parameters(sluice_output *output, const sluice_parameters *parameters);

/* Sets those that the file has, exactly, and leaves the others. One that the table lacks is
 * refused. */
sluice_status load_parameters(sluice_input *input, sluice_parameters *parameters);

#endif
