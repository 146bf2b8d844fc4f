/* Cell kernels as tasks, and as steps within another operation's body. */
#ifndef GRID_KERNEL_H
#define GRID_KERNEL_H

#include "frame.h"

typedef tally host_span(const frame *tiles, const void *parameters, int64_t z, int64_t y,
                        int64_t from, int64_t to);
typedef sluice_status card_launch(const frame *tiles, const void *parameters,
                                  const sluice_call *call);

typedef struct {
    sluice_operation operation;
    walk order;
    size_t parameter_bytes;
    host_span *on_host[2]; /* f64, then f32 */
    card_launch *on_card[2];
} kernel;

view view_of(const sluice_tile *tile);

static inline view dense_view(void *data, int64_t planes, int64_t rows, int64_t columns) {
    view made = {data, {planes, rows, columns}, {rows * columns, columns, 1}, {0, 0, 0}};
    return made;
}

/* A kernel with a total uses the call's workspace. */
sluice_status kernel_run(executor where, const kernel *cells, bool single, const frame *tiles,
                         const void *parameters);

/* The arguments of a task whose operation is a kernel's. */
typedef struct {
    const kernel *cells;
    bool single;
    uint32_t present;         /* a bit for each view that has an operand, in their order */
    int64_t shape[GRID_AXES]; /* of the frame; 0 takes that of the view `shaped_by` */
    int shaped_by;
    int64_t parameters[32];
} kernel_arguments;

/* `parameters` may be NULL if the kernel reads none. */
kernel_arguments kernel_arguments_of(const kernel *cells, bool single, const void *parameters);

/* All but the bytes, for frames of up to `shape`. */
sluice_cost kernel_cost(const kernel_arguments *arguments, const int64_t *shape);

/* `operands` has an entry for each view; those with no array are left out. */
sluice_status kernel_submit(sluice_sequence *sequence, kernel_arguments arguments,
                            const sluice_operand operands[VIEW_COUNT]);

/* Waits for the first `count` rows of an array of tallies, and joins them. */
sluice_status kernel_read_total(sluice_sequence *sequence, walk order, sluice_array *sums,
                                int64_t count, tally *total);

/* The bodies of every kernel's operation. */
sluice_status kernel_body_on_host(const sluice_call *call);
sluice_status kernel_body_on_card(const sluice_call *call);

void host_walk(host_span *span, walk order, const frame *tiles, const void *parameters,
               int threads);

#endif
