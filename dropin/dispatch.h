/* Every call that is not passed straight to the host. */
#ifndef DROPIN_DISPATCH_H
#define DROPIN_DISPATCH_H

#include "choice.h"
#include "route.h"
#include "shape.h"

typedef struct {
    const route *way;
    sluice_blas_call call; /* with the caller's own `pivots` and `info`, of either width */
    job work;
    bool is_followed; /* it is on the host, and dispatch_after_host() has something to do */
    bool is_weighed;  /* its time informs later choices */
    bool was_refused, was_changed;
    double started;
} request;

/* True if the call is over. Otherwise the caller gives it to the host, and then reports back. */
bool dispatch(request *asked);
void dispatch_after_host(const request *asked);

#endif
