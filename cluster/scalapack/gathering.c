/* MPI's datatypes pick the narrow blocks out of the caller's memory and lay them side by side in
 * the runtime's, so nothing is packed. All processes send at once, each as much as it gets. */
#include "gathering.h"

#include "../requests.h"

#include <out_of_memory.h>
#include <stdlib.h>

/* Column-major memory, and the rows and columns of it that a message has. */
typedef struct {
    char *data;
    int64_t leading;
    const runs *chosen[2];
} selection;

sluice_status gathering_begin(sluice_context *context, const cyclic_product *product,
                              gathering *work) {
    const int *shape = product->grid.shape;
    size_t most_requests = (size_t)shape[ROWS] * (size_t)shape[COLUMNS] * 2 * 2 * MOST_PANELS;
    *work = (gathering){.context = context,
                        .product = product,
                        .requests = malloc(most_requests * sizeof(MPI_Request))};
    if (!work->requests)
        return out_of_memory();
    SLUICE_TRY(route_lines(product, ROWS, &work->lines[ROWS]));
    return route_lines(product, COLUMNS, &work->lines[COLUMNS]);
}

void gathering_end(gathering *work) {
    routes_free(&work->lines[ROWS]);
    routes_free(&work->lines[COLUMNS]);
    free(work->requests);
}

static sluice_status post(gathering *work, selection part, const int *peer, bool sends) {
    const process_grid *grid = &work->product->grid;
    const runs *rows = part.chosen[ROWS], *columns = part.chosen[COLUMNS];
    if (rows->count == 0 || columns->count == 0)
        return SLUICE_OK;
    sluice_type type = work->product->type;
    MPI_Datatype column, spaced, all;
    SLUICE_TRY(mpi_checked(MPI_Type_indexed(rows->count, rows->lengths, rows->starts,
                                            type == SLUICE_F32 ? MPI_FLOAT : MPI_DOUBLE, &column)));
    SLUICE_TRY(mpi_checked(
        MPI_Type_create_resized(column, 0, part.leading * sluice_type_size(type), &spaced)));
    SLUICE_TRY(mpi_checked(
        MPI_Type_indexed(columns->count, columns->lengths, columns->starts, spaced, &all)));
    SLUICE_TRY(mpi_checked(MPI_Type_commit(&all)));
    MPI_Count bytes = 0;
    MPI_Type_size_x(all, &bytes);
    if (sends && (peer[ROWS] != grid->place[ROWS] || peer[COLUMNS] != grid->place[COLUMNS]))
        work->bytes_sent += bytes;
    int rank = peer[ROWS] * grid->shape[COLUMNS] + peer[COLUMNS];
    MPI_Request *request = &work->requests[work->request_count++];
    int error = sends ? MPI_Isend(part.data, 1, all, rank, 0, grid->communicator, request)
                      : MPI_Irecv(part.data, 1, all, rank, 0, grid->communicator, request);
    MPI_Type_free(&all);
    MPI_Type_free(&spaced);
    MPI_Type_free(&column);
    return mpi_checked(error);
}

/* What everyone has along a side of the grid, no one sends along it. */
static bool is_in_reach(const cyclic_product *product, int side, const int *peer) {
    for (int along = ROWS; along <= COLUMNS; along++)
        if (product->factors[side].axes[along].source == EVERYONE &&
            peer[along] != product->grid.place[along])
            return false;
    return true;
}

/* `room` is NULL if the process needs nothing, or has it in place. */
static sluice_status post_all(gathering *work, int side, const axis_routes *depths,
                              const sluice_tile *room) {
    const cyclic_product *product = work->product;
    const cyclic_matrix *factor = &product->factors[side];
    const int *shape = product->grid.shape, *place = product->grid.place;
    int outer = outer_axis(product, side)->side, inner = !outer;
    /* Each starts with itself and goes round, so that they do not all turn to one peer first. */
    for (int step = 0; step < shape[ROWS] * shape[COLUMNS]; step++) {
        const int peer[] = {(place[ROWS] + step / shape[COLUMNS]) % shape[ROWS],
                            (place[COLUMNS] + step) % shape[COLUMNS]};
        if (room) {
            selection arriving = {room->data, room->strides[0], {NULL}};
            arriving.chosen[outer] = &work->lines[side].arriving[peer[outer]];
            arriving.chosen[inner] = &depths->arriving[peer[inner]];
            SLUICE_TRY(post(work, arriving, peer, false));
        }
        if (is_in_reach(product, side, peer) && has_part_of_c(product, peer) &&
            (room || step > 0)) {
            selection leaving = {factor->data, factor->leading, {NULL}};
            leaving.chosen[outer] = &work->lines[side].leaving[peer[side]];
            leaving.chosen[inner] = depths->leaving;
            SLUICE_TRY(post(work, leaving, peer, true));
        }
    }
    return SLUICE_OK;
}

static bool is_one_run(const runs *list, int64_t length) {
    return list->count == 1 && list->lengths[0] == length;
}

static bool is_in_place(const gathering *work, int side, const axis_routes *depths, int64_t depth) {
    const cyclic_product *product = work->product;
    return is_one_run(depths->leaving, depth) &&
           is_one_run(&work->lines[side].leaving[product->grid.place[side]],
                      local_length(product, side));
}

sluice_status has_in_place(const gathering *work, int side, panel wanted, bool *in_place) {
    axis_routes depths = {0};
    sluice_status status = route_depths(work->product, side, wanted, &depths);
    *in_place =
        status == SLUICE_OK && is_in_place(work, side, &depths, panel_depth(work->product, wanted));
    routes_free(&depths);
    return status;
}

sluice_status wrap_block(sluice_context *context, sluice_type type, const cyclic_matrix *matrix,
                         const int64_t *first, const int64_t *shape, sluice_access access,
                         sluice_array **array) {
    int64_t skipped = first[COLUMNS] * matrix->leading + first[ROWS];
    return sluice_array_wrap(context, &(sluice_extent){type, 2, {shape[COLUMNS], shape[ROWS]}},
                             matrix->data + skipped * sluice_type_size(type),
                             (int64_t[]){matrix->leading, 1}, access, array);
}

sluice_status panel_scratch(const gathering *work, int side, int64_t depth, sluice_array **array) {
    const cyclic_product *product = work->product;
    sluice_extent extent = {product->type, 2, {depth, depth}};
    extent.shape[!outer_axis(product, side)->side] = local_length(product, side);
    return sluice_array_scratch(work->context, &extent, array);
}

static sluice_status begin_factor(gathering *work, int side, const axis_routes *depths,
                                  int64_t depth, sluice_array **array, sluice_hold **hold) {
    const cyclic_product *product = work->product;
    if (!has_part_of_c(product, product->grid.place))
        return post_all(work, side, depths, NULL);
    if (is_in_place(work, side, depths, depth)) {
        int outer = outer_axis(product, side)->side;
        int64_t first[2], shape[2];
        first[outer] = work->lines[side].leaving[product->grid.place[side]].starts[0];
        shape[outer] = local_length(product, side);
        first[!outer] = depths->leaving->starts[0];
        shape[!outer] = depth;
        SLUICE_TRY(wrap_block(work->context, product->type, &product->factors[side], first, shape,
                              SLUICE_READ, array));
        return post_all(work, side, depths, NULL);
    }
    sluice_tile room;
    SLUICE_TRY(panel_scratch(work, side, depth, array));
    SLUICE_TRY(sluice_array_acquire(*array, NULL, SLUICE_WRITE, &room, hold));
    return post_all(work, side, depths, &room);
}

sluice_status gather_panels(gathering *work, const panel *wanted, int count, panel_arrays *arrays) {
    sluice_hold *holds[MOST_PANELS][2] = {{NULL}};
    work->request_count = 0;
    for (int i = 0; i < count; i++) {
        for (int side = ROWS; side <= COLUMNS; side++) {
            axis_routes depths = {0};
            sluice_status status = route_depths(work->product, side, wanted[i], &depths);
            if (status == SLUICE_OK)
                status = begin_factor(work, side, &depths, panel_depth(work->product, wanted[i]),
                                      &arrays[i].factors[side], &holds[i][side]);
            routes_free(&depths);
            SLUICE_TRY(status);
        }
    }
    SLUICE_TRY(mpi_checked(MPI_Waitall(work->request_count, work->requests, MPI_STATUSES_IGNORE)));
    for (int i = 0; i < count; i++) {
        sluice_array_release(holds[i][ROWS]);
        sluice_array_release(holds[i][COLUMNS]);
    }
    return SLUICE_OK;
}
