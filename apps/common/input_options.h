/* The options that say how datasets are read, as argp children whose input is a
 * sluice_input_options. */
#ifndef APPS_INPUT_OPTIONS_H
#define APPS_INPUT_OPTIONS_H

#include <argp.h>

/* --order, which a program that only writes datasets takes too. */
extern const struct argp order_argp;

/* --raw and --follow-external. */
extern const struct argp reading_argp;

#endif
