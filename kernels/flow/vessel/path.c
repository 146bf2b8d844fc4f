/* Union and find, plane after plane, on the CPU. Each piece knows how many times the way to its
 * parent goes around the box. A loop whose turns do not cancel is a path around. */
#include "path.h"

#include <array_parts.h>
#include <out_of_memory.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int32_t parent, turns[GRID_AXES];
} piece;

/* Piece 0 stands for a cell that has none yet. */
typedef struct {
    flow_box box;
    piece *pieces;
    int64_t count, capacity;
    bool winds[GRID_AXES];
} forest;

enum { DRAGS, LABELS };
/* Planes 0 and 1 of the labels take turns. This one keeps the cells that open on the low side. */
enum { INLET_PLANE = 2, LABEL_PLANES };

/* Adds `sign` times the turns from a piece to its root. */
static int32_t climb(piece *pieces, int32_t own, int sign, int32_t turns[GRID_AXES]) {
    for (; pieces[own].parent != own; own = pieces[own].parent) {
        const piece *above = &pieces[pieces[own].parent];
        for (int d = 0; d < GRID_AXES; d++) {
            pieces[own].turns[d] += above->turns[d];
            turns[d] += sign * pieces[own].turns[d];
        }
        pieces[own].parent = above->parent;
    }
    return own;
}

static sluice_status give_piece(forest *known, int32_t *label) {
    if (*label != 0)
        return SLUICE_OK;
    if (known->count >= known->capacity) {
        int64_t capacity = 2 * known->count;
        piece *more =
            capacity <= INT32_MAX ? realloc(known->pieces, (size_t)capacity * sizeof *more) : NULL;
        if (!more)
            return out_of_memory();
        known->capacity = capacity;
        known->pieces = more;
    }
    *label = (int32_t)known->count++;
    known->pieces[*label] = (piece){.parent = *label};
    return SLUICE_OK;
}

/* Two cells with an open face between them, which may be the box's side. */
static sluice_status join(forest *known, int32_t *low, int32_t *high, int axis, bool wraps) {
    SLUICE_TRY(give_piece(known, low));
    if (!wraps && (*high == 0 || *high == *low)) {
        *high = *low;
        return SLUICE_OK;
    }
    SLUICE_TRY(give_piece(known, high));
    piece link = {0};
    link.turns[axis] = wraps;
    link.parent = climb(known->pieces, *low, 1, link.turns);
    int32_t root = climb(known->pieces, *high, -1, link.turns);
    if (root != link.parent)
        known->pieces[root] = link;
    for (int d = 0; d < GRID_AXES; d++)
        known->winds[d] |= root == link.parent && link.turns[d] != 0;
    return SLUICE_OK;
}

static int32_t *label_at(const view *labels, int64_t plane, int64_t y, int64_t x) {
    return (int32_t *)labels->data + offset_in(labels, plane, y, x);
}

static bool is_open(const forest *known, const view *drags, int axis, int64_t y, int64_t x) {
    return ((const double *)drags->data)[offset_in(drags, 0, axis * known->box.shape[Y] + y, x)] >=
           0;
}

static sluice_status join_cell(forest *known, const view *drags, const view *labels, int64_t y,
                               int64_t x) {
    const int64_t *shape = known->box.shape, z = drags->origin[Z];
    int32_t *own = label_at(labels, z % 2, y, x), *inlet = label_at(labels, INLET_PLANE, y, x);
    if (x > 0 && is_open(known, drags, X, y, x))
        SLUICE_TRY(join(known, label_at(labels, z % 2, y, x - 1), own, X, false));
    if (y > 0 && is_open(known, drags, Y, y, x))
        SLUICE_TRY(join(known, label_at(labels, z % 2, y - 1, x), own, Y, false));
    if (is_open(known, drags, Z, y, x))
        SLUICE_TRY(z > 0 ? join(known, label_at(labels, (z - 1) % 2, y, x), own, Z, false)
                         : join(known, own, inlet, Z, false));
    if (x == shape[X] - 1 && is_open(known, drags, X, y, 0))
        SLUICE_TRY(join(known, own, label_at(labels, z % 2, y, 0), X, true));
    if (y == shape[Y] - 1 && is_open(known, drags, Y, 0, x))
        SLUICE_TRY(join(known, own, label_at(labels, z % 2, 0, x), Y, true));
    return z == shape[Z] - 1 && *inlet != 0 ? join(known, own, inlet, Z, true) : SLUICE_OK;
}

static sluice_status join_plane(const sluice_call *call) {
    forest *known = *(forest *const *)call->arguments;
    view drags = view_of(&call->tiles[DRAGS]), labels = view_of(&call->tiles[LABELS]);
    int64_t z = drags.origin[Z];
    for (int64_t y = 0; y < labels.shape[Y]; y++) {
        size_t row_bytes = (size_t)labels.shape[X] * sizeof(int32_t);
        memset(label_at(&labels, z % 2, y, 0), 0, row_bytes);
        if (z == 0)
            memset(label_at(&labels, INLET_PLANE, y, 0), 0, row_bytes);
    }
    for (int64_t y = 0; y < labels.shape[Y]; y++)
        for (int64_t x = 0; x < labels.shape[X]; x++)
            SLUICE_TRY(join_cell(known, &drags, &labels, y, x));
    return SLUICE_OK;
}

sluice_status find_paths_around(const sluice_flow *flow, sluice_array *drags,
                                bool winds[GRID_AXES]) {
    static const sluice_operation joining = {.name = "find_path", .cpu = join_plane};
    const int64_t *shape = flow->box.shape;
    const sluice_extent planes = {SLUICE_I32, GRID_AXES, {LABEL_PLANES, shape[Y], shape[X]}};
    sluice_array *labels;
    SLUICE_TRY(sluice_array_scratch(flow->context, &planes, &labels));
    forest known = {.box = flow->box, .count = 1}, *address = &known;
    for (int64_t z = 0; z < shape[Z]; z++) {
        const sluice_operand operands[] = {
            [DRAGS] = planes_of(drags, z, z + 1, SLUICE_READ),
            [LABELS] = all_of(labels, z == 0 ? SLUICE_WRITE : SLUICE_READ_WRITE)};
        sluice_submit(flow->sequence, &(sluice_task){.operation = &joining,
                                                     .operands = operands,
                                                     .operand_count = LABELS + 1,
                                                     .arguments = &address,
                                                     .argument_bytes = sizeof(forest *),
                                                     .cost.bytes = (double)array_bytes(labels)});
    }
    sluice_status status = sluice_sequence_wait(flow->sequence);
    sluice_array_destroy(labels);
    free(known.pieces);
    memcpy(winds, known.winds, sizeof known.winds);
    return status;
}
