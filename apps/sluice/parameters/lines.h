/* The lines of an INI file, as people save one. */
#ifndef APPS_PARAMETERS_LINES_H
#define APPS_PARAMETERS_LINES_H

#include <sluice/status.h>

/* `section` may be "". Comments, quotes and surrounding spaces are gone. */
typedef sluice_status ini_visitor(void *data, int line, const char *section, const char *name,
                                  const char *value);

/* Calls `visit` for each NAME = VALUE. The first failure gets the file and the line in front. */
sluice_status visit_ini_file(const char *path, ini_visitor *visit, void *data);

#endif
