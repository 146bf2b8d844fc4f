/* Tidying up after a failure may fail in turn. The first failure is the one to tell. */
#ifndef APPS_TIDYING_H
#define APPS_TIDYING_H

#include <sluice/array.h>

enum { MAX_MESSAGE = 4096 };

typedef sluice_status tidying(void *object);

/* Calls `tidy`, and returns the first failure, `status` or its own, with its message. */
sluice_status tidy_after(sluice_status status, tidying *tidy, void *object);

/* sluice_array_destroy(), as a `tidying` and through tidy_after(). */
sluice_status destroy_array(void *array);
sluice_status destroy_after(sluice_status status, sluice_array *array);

#endif
