/* The direct solver as a part of another algorithm of this library. */
#ifndef POISSON_WITHIN_H
#define POISSON_WITHIN_H

#include <crew.h>
#include <sluice/poisson.h>

typedef struct {
    sluice_sequence *sequence;
    crew members; /* with the room that the solver may take */
    bool streams; /* otherwise f and u are on the device, and stay there */
} poisson_host;

/* Only submits, so nothing is judged, and a singular problem loses its mean. The plan is direct and
 * row-major, and the boundary values are 0. f and u are scratch, and may be one array. */
sluice_status poisson_submit(const sluice_poisson *plan, const poisson_host *host, sluice_array *f,
                             sluice_array *u);

int64_t poisson_least_room(const sluice_poisson *plan, int device);

#endif
