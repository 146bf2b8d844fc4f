/* The options that set up a context: --devices, --device-memory, --host-memory, --streams,
 * --movers, --threads, --tile, --reproducible, --math, --trace and --verify. */
#ifndef APPS_RUNTIME_OPTIONS_H
#define APPS_RUNTIME_OPTIONS_H

#include <argp.h>
#include <sluice/context.h>

/* An argp child whose input is a sluice_settings. By the parent's ARGP_KEY_END, that holds the
 * defaults, overridden by the SLUICE_* variables, overridden by the options. */
extern const struct argp runtime_argp;

#endif
