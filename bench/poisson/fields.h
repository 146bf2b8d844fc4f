/* The right-hand side and the media of the Poisson problems. */
#ifndef BENCH_POISSON_FIELDS_H
#define BENCH_POISSON_FIELDS_H

#include "grid/field.h"

typedef enum { UNIFORM, SPHERE, VESSEL, MEDIUM_COUNT } medium_kind;

/* Of a sphere's coefficient or a vessel's mask. A uniform medium has no field. */
sluice_extent medium_extent(medium_kind kind, const sluice_extent *grid);

/* f is a smooth field plus white noise, and has a zero mean. It is 0 outside a vessel. */
sluice_status fill_fields(medium_kind kind, const field *medium, const field *f);

#endif
