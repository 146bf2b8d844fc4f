/* The coefficients of a model, by name. One table gives their units, defaults and limits. */
#ifndef SLUICE_PARAMETERS_H
#define SLUICE_PARAMETERS_H

#include <sluice/status.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    SLUICE_FROM_LITERATURE,
    SLUICE_FITTED,
    SLUICE_CHOSEN /* describes the run or the geometry, and was not fitted */
} sluice_provenance;

typedef struct {
    const char *name;   /* in lower case, such as "tnf.half_life" */
    const char *unit;   /* "" for a pure number */
    double standard;    /* the default */
    double least, most; /* both allowed; `most` may be INFINITY, which is then a value too */
    sluice_provenance provenance;
    bool whole;
    const char *meaning;
    const char *const *choices; /* NULL, or words that end with NULL: the value is an index */
} sluice_parameter;

typedef struct {
    const sluice_parameter *entries;
    int count;
} sluice_parameter_table;

/* A value for each entry of a table, always within its limits. The table outlives it. */
typedef struct sluice_parameters sluice_parameters;

/* With the defaults. */
SLUICE_API sluice_status sluice_parameters_create(const sluice_parameter_table *table,
                                                  sluice_parameters **parameters);
SLUICE_API sluice_status sluice_parameters_copy(const sluice_parameters *parameters,
                                                sluice_parameters **copy);

/* NULL is fine. */
SLUICE_API void sluice_parameters_destroy(sluice_parameters *parameters);

SLUICE_API const sluice_parameter_table *
sluice_parameters_table(const sluice_parameters *parameters);

/* In the table's order. */
SLUICE_API const double *sluice_parameters_values(const sluice_parameters *parameters);

/* Whether the entry has been given a value, even its default. */
SLUICE_API bool sluice_parameters_is_set(const sluice_parameters *parameters, int index);

/* Letter case does not matter. An unknown name is refused with the nearest valid one. */
SLUICE_API sluice_status sluice_parameters_find(const sluice_parameter_table *table,
                                                const char *name, int *index);

/* A value outside the limits is refused by name, and changes nothing. */
SLUICE_API sluice_status sluice_parameters_set(sluice_parameters *parameters, const char *name,
                                               double value);

/* `text` is one of the entry's choices, in either case, or else a number with a decimal point in
 * any locale, which the entry's own unit may follow. */
SLUICE_API sluice_status sluice_parameters_parse(sluice_parameters *parameters, const char *name,
                                                 const char *text);

#endif
