/* Brings panels of A and B to the processes that need them. */
#ifndef SCALAPACK_GATHERING_H
#define SCALAPACK_GATHERING_H

#include "routes.h"

enum { MOST_PANELS = 4 }; /* at once */

typedef struct {
    sluice_context *context;
    const cyclic_product *product;
    axis_routes lines[2];
    MPI_Request *requests;
    int request_count;
    int64_t bytes_sent;
} gathering;

/* The part of a panel that goes with this process's part of C. The arrays are row-major, and so
 * show A and B transposed. Both are NULL if it has no part of C. */
typedef struct {
    sluice_array *factors[2];
} panel_arrays;

sluice_status gathering_begin(sluice_context *context, const cyclic_product *product,
                              gathering *work);
void gathering_end(gathering *work);

/* Whether this process has all that it needs of a factor, in one piece. */
sluice_status has_in_place(const gathering *work, int side, panel wanted, bool *in_place);

/* Collective. The caller destroys the arrays. */
sluice_status gather_panels(gathering *work, const panel *wanted, int count, panel_arrays *arrays);

/* A factor's array for a panel of that depth, with no values yet. */
sluice_status panel_scratch(const gathering *work, int side, int64_t depth, sluice_array **array);

/* A column-major block as a row-major array of its transpose. */
sluice_status wrap_block(sluice_context *context, sluice_type type, const cyclic_matrix *matrix,
                         const int64_t *first, const int64_t *shape, sluice_access access,
                         sluice_array **array);

#endif
