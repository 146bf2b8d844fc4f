/* A design as what is exchanged, and an orthonormal basis over that. */
#ifndef CONNECTOME_GROUP_MODEL_H
#define CONNECTOME_GROUP_MODEL_H

#include <sluice/groups.h>

/* An item is a scan, or the mean of a subject's scans. The items of a block are adjacent, have one
 * intercept, and are exchanged among themselves. */
struct sluice_model {
    sluice_model_info info;
    int64_t items, item_scans, blocks, columns;
    int32_t *members; /* the scans, item after item; then `starts` */
    int32_t *starts;  /* blocks + 1 */
    int32_t *kinds;   /* with few arrangements: the block's first item with the same design row */
    /* columns x items, with no mean in any block. The first is what the others leave of the tested
     * column, whose length was `contrast_length`. */
    double *basis;
    double contrast_length;
};

#endif
