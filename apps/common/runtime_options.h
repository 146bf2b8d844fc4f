/* The options that set up a context: --devices, --device-memory, --host-memory, --streams,
 * --movers, --threads, --tile, --reproducible, --math, --trace and --verify. */
#ifndef APPS_RUNTIME_OPTIONS_H
#define APPS_RUNTIME_OPTIONS_H

#include <argp.h>
#include <sluice/context.h>

/* An argp child whose input is a sluice_settings. By the parent's ARGP_KEY_END, that holds the
 * defaults, overridden by the SLUICE_* variables, overridden by the options. */
extern const struct argp runtime_argp;

/* sluice_settings_set(), for a parser that takes one of these options itself. It also unsets the
 * option's variable, so that a later sluice_settings_read_environment() leaves the value alone. */
sluice_status runtime_option_set(sluice_settings *settings, const char *name, const char *value);

#endif
