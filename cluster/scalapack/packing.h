/* Copies between narrow blocks that lie apart, and one dense piece. */
#ifndef SCALAPACK_PACKING_H
#define SCALAPACK_PACKING_H

#include "routes.h"

/* Some rows of some columns of a column-major matrix, and where they lie side by side. */
typedef struct {
    char *matrix;
    int64_t leading;
    const runs *chosen[2];
    char *dense;
} packing;

static inline int64_t packed_elements(const packing *piece) {
    return piece->chosen[ROWS]->total * piece->chosen[COLUMNS]->total;
}

typedef enum { PACK, UNPACK } packing_way;

/* Much is copied by a task, on the cores that the cards' movers leave. */
sluice_status copy_pieces(sluice_context *context, sluice_type type, packing_way way,
                          const packing *pieces, int count);

#endif
