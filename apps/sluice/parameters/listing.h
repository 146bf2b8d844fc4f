/* A table of parameters, for people. */
#ifndef APPS_PARAMETERS_LISTING_H
#define APPS_PARAMETERS_LISTING_H

#include "file.h"
#include "units.h"

/* A choice's word, or a number as short as reads back to the same bits. */
short_text format_parameter(const sluice_parameter *entry, double value);

/* As Markdown. */
void list_parameters(FILE *stream, const sluice_parameter_table *table);

/* As HTML: those that differ from their defaults. */
void tabulate_changes(FILE *page, const sluice_parameters *parameters);

/* A parameter file that sets every default, with comments. Own keys are there as comments. */
void write_default_parameters(FILE *stream, const sluice_parameter_table *table,
                              const own_keys *own);

#endif
