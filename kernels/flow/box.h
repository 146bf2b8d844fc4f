/* The grid as cell kernels see it. Both gcc and nvcc compile this.
 *
 * A component lies on the low face of its cell. Between walls, its first face is a wall and holds
 * 0, and so does the face past the last, which is not stored. A vector is one array whose planes
 * hold the rows of its Z component, then Y's, then X's. */
#ifndef FLOW_BOX_H
#define FLOW_BOX_H

#include <grid/frame.h>

typedef struct {
    int64_t shape[GRID_AXES];
    bool has_walls[GRID_AXES];
    double spacing;
} flow_box;

#endif
