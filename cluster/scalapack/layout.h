/* Where the elements of a block-cyclic sub-matrix are. */
#ifndef SCALAPACK_LAYOUT_H
#define SCALAPACK_LAYOUT_H

#include <sizes.h>
#include <sluice/array.h>

enum { ROWS, COLUMNS };
enum { EVERYONE = -1 };

/* Indices count from the sub-matrix's start, and local ones from that of a process's memory. */
typedef struct {
    int side;      /* ROWS or COLUMNS: of the matrix, and of the grid that it is dealt over */
    int processes; /* along that side */
    int source;    /* of the first block, or EVERYONE if each has all of the axis */
    int64_t first_block, block;
    int64_t offset, length; /* of the sub-matrix */
} cyclic_axis;

typedef struct {
    char *data; /* this process's elements, by columns */
    int64_t leading;
    cyclic_axis axes[2];
} cyclic_matrix;

static inline int64_t block_of(const cyclic_axis *axis, int64_t index) {
    int64_t beyond_first = axis->offset + index - axis->first_block;
    return beyond_first < 0 ? 0 : 1 + beyond_first / axis->block;
}

/* The next index that may have another owner. */
static inline int64_t block_end(const cyclic_axis *axis, int64_t index) {
    if (axis->source == EVERYONE)
        return axis->length;
    return least(axis->length,
                 axis->first_block + block_of(axis, index) * axis->block - axis->offset);
}

/* As seen from the process at `asker`, which has its own copy of what everyone has. */
static inline int owner_of(const cyclic_axis *axis, int64_t index, int asker) {
    return axis->source == EVERYONE
               ? asker
               : (int)((axis->source + block_of(axis, index)) % axis->processes);
}

/* How many of a process's elements lie before `index`: its local index, if it is the owner. */
static inline int64_t local_index(const cyclic_axis *axis, int64_t index, int process) {
    int64_t global = axis->offset + index;
    if (axis->source == EVERYONE)
        return global;
    int64_t turn = (process - axis->source + axis->processes) % axis->processes;
    int64_t block = block_of(axis, index);
    if (block == 0)
        return turn == 0 ? global : 0;
    int64_t in_whole_blocks = divide_up(block - turn, axis->processes) * axis->block +
                              (turn == 0 ? axis->first_block - axis->block : 0);
    int64_t in_last_block = (global - axis->first_block) % axis->block;
    return in_whole_blocks + (block % axis->processes == turn ? in_last_block : 0);
}

static inline int64_t owned_between(const cyclic_axis *axis, int64_t first, int64_t end,
                                    int process) {
    return local_index(axis, end, process) - local_index(axis, first, process);
}

/* A block of a process's memory, as a row-major array of its transpose. */
static inline sluice_status wrap_block(sluice_context *context, sluice_type type,
                                       const cyclic_matrix *matrix, const int64_t *first,
                                       const int64_t *shape, sluice_access access,
                                       sluice_array **array) {
    int64_t skipped = first[COLUMNS] * matrix->leading + first[ROWS];
    return sluice_array_wrap(context, &(sluice_extent){type, 2, {shape[COLUMNS], shape[ROWS]}},
                             matrix->data + skipped * sluice_type_size(type),
                             (int64_t[]){matrix->leading, 1}, access, array);
}

#endif
