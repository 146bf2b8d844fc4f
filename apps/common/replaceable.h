/* Reports, traces and plots replace earlier ones without being told to, but nothing else. */
#ifndef APPS_REPLACEABLE_H
#define APPS_REPLACEABLE_H

#include <sluice/status.h>

typedef struct {
    const char *noun;      /* "report", whose option is --report */
    const char *signature; /* how every such file begins */
} file_kind;

extern const file_kind trace_kind;

/* Refuses a `path` that is a regular file with other content, and advises `cure`. NULL is fine. */
sluice_status check_replaceable(const file_kind *kind, const char *path, const char *cure);

#endif
