/* The connected parts of a mask, by union and find over its runs of cells. It is done once for a
 * plan, slab after slab, and has only a CPU body. */
#include "hierarchy.h"

#include <grid/any_real.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <stdlib.h>

typedef struct {
    int32_t parent;
    bool is_grounded; /* it touches a Dirichlet face */
    singular_part part;
} label;

/* Label 0 is the outside. */
typedef struct {
    const geometry *grid;
    double mean_width;
    label *labels;
    int64_t count, capacity;
} forest;

enum { MASK, OWN, PREVIOUS, FIRST };

static int32_t root_of(const forest *known, int32_t own) {
    label *labels = known->labels;
    while (labels[own].parent != own)
        own = labels[own].parent = labels[labels[own].parent].parent;
    return own;
}

/* Of a label and the outside, the label. The older root stays, so a part is named by its first
 * cell.
 */
static int32_t unite(const forest *known, int32_t first, int32_t second) {
    if (first == 0 || second == 0 || first == second)
        return first ? first : second;
    int32_t a = root_of(known, first), b = root_of(known, second);
    return known->labels[a < b ? b : a].parent = a < b ? a : b;
}

static sluice_status add_label(forest *known, int64_t z, int64_t y, int64_t x, int32_t *made) {
    if (known->count == known->capacity) {
        if (known->count == INT32_MAX)
            return sluice_fail(SLUICE_ERROR_MEMORY, "the mask has too many pieces to label");
        int64_t capacity = least(INT32_MAX, most(1024, 2 * known->capacity));
        label *more = realloc(known->labels, (size_t)capacity * sizeof *more);
        if (!more)
            return out_of_memory();
        known->capacity = capacity;
        known->labels = more;
    }
    *made = (int32_t)known->count++;
    known->labels[*made] = (label){.parent = *made, .part.cell = {z, y, x}};
    return SLUICE_OK;
}

static bool touches_ground(const grid_axis *axis, int64_t from, int64_t to) {
    return (from == 0 && axis->letters[LOW] == 'd') ||
           (to == axis->length && axis->letters[HIGH] == 'd');
}

static int32_t *labels_at(const view *tile, int64_t z, int64_t y) {
    return (int32_t *)tile->data + offset_in(tile, z, y, 0);
}

/* `row` holds 1 inside the mask. `earlier` are the labelled rows that adjoin it. */
static sluice_status label_row(forest *known, int64_t z, int64_t y, int32_t *row,
                               const int32_t *const *earlier, int earlier_count) {
    const grid_axis *axes = known->grid->axes;
    for (int64_t from = 0, to; from < axes[X].length; from = to + 1) {
        for (to = from; to < axes[X].length && row[to];)
            to++;
        if (to == from)
            continue;
        int32_t own = 0;
        for (int i = 0; i < earlier_count; i++)
            for (int64_t x = from; x < to; x++)
                if (x == from || earlier[i][x] != earlier[i][x - 1])
                    own = unite(known, own, earlier[i][x]);
        if (own == 0)
            SLUICE_TRY(add_label(known, z, y, from, &own));
        for (int64_t x = from; x < to; x++)
            row[x] = own;
        known->labels[own].part.volume +=
            (double)(to - from) * axes[Z].widths[z] / known->mean_width;
        known->labels[own].is_grounded |= touches_ground(&axes[Z], z, z + 1) ||
                                          touches_ground(&axes[Y], y, y + 1) ||
                                          touches_ground(&axes[X], from, to);
    }
    if (is_periodic(&axes[X]))
        unite(known, row[0], row[axes[X].length - 1]);
    return SLUICE_OK;
}

static sluice_status label_slab(const sluice_call *call) {
    forest *known = *(forest *const *)call->arguments;
    const grid_axis *axes = known->grid->axes;
    view at[FIRST + 1] = {0};
    for (int i = 0; i < call->tile_count; i++)
        at[i] = view_of(&call->tiles[i]);
    const view *own = &at[OWN], *first = own->origin[Z] > 0 ? &at[FIRST] : own;
    for (int64_t k = 0, z = own->origin[Z]; k < own->shape[Z]; k++, z++) {
        for (int64_t y = 0; y < own->shape[Y]; y++) {
            int32_t *row = labels_at(own, k, y);
            for (int64_t x = 0; x < own->shape[X]; x++)
                row[x] = any_real(at[MASK].data, call->tiles[MASK].type,
                                  offset_in(&at[MASK], k, y, x)) != 0;
            const int32_t *earlier[4];
            int count = 0;
            if (y > 0)
                earlier[count++] = labels_at(own, k, y - 1);
            if (y > 0 && y == axes[Y].length - 1 && is_periodic(&axes[Y]))
                earlier[count++] = labels_at(own, k, 0);
            if (z > 0)
                earlier[count++] =
                    k > 0 ? labels_at(own, k - 1, y) : labels_at(&at[PREVIOUS], 0, y);
            if (z > 0 && z == axes[Z].length - 1 && is_periodic(&axes[Z]))
                earlier[count++] = labels_at(first, 0, y);
            SLUICE_TRY(label_row(known, z, y, row, earlier, count));
        }
    }
    return SLUICE_OK;
}

static sluice_status label_mask(const poisson_run *run, sluice_array *mask, sluice_array *labels,
                                forest *known) {
    static const sluice_operation labelling = {.name = "label", .cpu = label_slab};
    const int64_t *shape = run->grid->shape, bytes_for_a_cell = 12;
    int64_t room =
        least(run->crew.info.tile_room, sluice_device_describe(run->grid->context, 0).tile_room);
    int64_t thickness =
        most(1, least(256 * MIB, room / 4) / (bytes_for_a_cell * shape[Y] * shape[X]));
    int32_t outside;
    SLUICE_TRY(add_label(known, 0, 0, 0, &outside));
    for (int64_t from = 0; from < shape[Z]; from += thickness) {
        int64_t to = least(from + thickness, shape[Z]);
        const sluice_operand operands[] = {[MASK] = planes_of(mask, from, to, SLUICE_READ),
                                           [OWN] = planes_of(labels, from, to, SLUICE_WRITE),
                                           [PREVIOUS] =
                                               planes_of(labels, from - 1, from, SLUICE_READ),
                                           [FIRST] = planes_of(labels, 0, 1, SLUICE_READ)};
        sluice_submit(run->sequence,
                      &(sluice_task){.operation = &labelling,
                                     .operands = operands,
                                     .operand_count = from > 0 ? FIRST + 1 : OWN + 1,
                                     .arguments = &known,
                                     .argument_bytes = sizeof(forest *),
                                     .cost.bytes = (double)(bytes_for_a_cell * (to - from) *
                                                            shape[Y] * shape[X])});
    }
    return sluice_sequence_wait(run->sequence);
}

/* A label's root comes before it. */
static sluice_status number_parts(const forest *known, singular_parts *found) {
    table_column(&found->part_of_label, known->count, sizeof(int32_t));
    SLUICE_TRY(table_open(&found->part_of_label, known->grid->context));
    int32_t *part_of = table_at(&found->part_of_label, 0);
    for (int32_t i = 1; i < known->count; i++) {
        label *own = &known->labels[i], *root = &known->labels[root_of(known, i)];
        root->is_grounded |= own->is_grounded;
        root->part.volume += root == own ? 0 : own->part.volume;
    }
    part_of[0] = -1;
    for (int32_t i = 1; i < known->count; i++) {
        int32_t root = root_of(known, i);
        part_of[i] = root != i                      ? part_of[root]
                     : known->labels[i].is_grounded ? -1
                                                    : (int32_t)found->count++;
    }
    found->parts = malloc((size_t)most(1, found->count) * sizeof *found->parts);
    if (!found->parts)
        return out_of_memory();
    for (int32_t i = 1; i < known->count; i++)
        if (known->labels[i].parent == i && part_of[i] >= 0)
            found->parts[part_of[i]] = known->labels[i].part;
    return SLUICE_OK;
}

static sluice_status find_in_mask(const poisson_run *run, sluice_array *mask,
                                  singular_parts *found) {
    const geometry *grid = run->grid;
    const sluice_extent cells = {
        SLUICE_I32, GRID_AXES, {grid->shape[Z], grid->shape[Y], grid->shape[X]}};
    SLUICE_TRY(sluice_array_scratch(grid->context, &cells, &found->labels));
    forest known = {.grid = grid,
                    .mean_width = axis_extent(&grid->axes[Z]) / (double)grid->shape[Z]};
    sluice_status status = label_mask(run, mask, found->labels, &known);
    if (status == SLUICE_OK)
        status = number_parts(&known, found);
    free(known.labels);
    if (status == SLUICE_OK && found->count == 0) {
        sluice_array_destroy(found->labels);
        found->labels = NULL;
    }
    return status;
}

sluice_status find_singular_parts(const poisson_run *run, sluice_array *mask,
                                  singular_parts *found) {
    const geometry *grid = run->grid;
    if (mask && grid->shift == 0) {
        SLUICE_TRY(find_in_mask(run, mask, found));
    } else if (geometry_is_singular(grid)) {
        if (!(found->parts = malloc(sizeof *found->parts)))
            return out_of_memory();
        found->parts[found->count++] = (singular_part){.volume = cell_count(grid->shape)};
    }
    if (found->count == 0)
        return SLUICE_OK;
    const sluice_extent rows = {SLUICE_F64, 2, {found->count, PART_COLUMNS}};
    SLUICE_TRY(sluice_array_scratch(grid->context, &rows, &found->of_f));
    return sluice_array_scratch(grid->context, &rows, &found->of_u);
}
