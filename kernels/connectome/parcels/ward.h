/* Ward's agglomeration among neighbours: each step joins the two touching clusters whose union adds
 * least to the sum of squared distances from the clusters' means. */
#ifndef CONNECTOME_WARD_H
#define CONNECTOME_WARD_H

#include "sketch_access.h"

/* `leaders` and `neighbours` are as in layout.h. Each leader starts as a cluster, and `count` are
 * left. Then a row's leader is one row of its cluster. The rows' sketches start at `first`, and the
 * clusters' means are kept in half as many again, after them. */
sluice_status join_clusters(sketch_access *sketches, int64_t first, const int32_t *neighbours,
                            int64_t rows, int64_t count, int32_t *leaders);

#endif
