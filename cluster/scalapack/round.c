/* One round's exchange. Each process packs what it holds of the panels, once for all that need the
 * same lines. Those on its node are told where that is, and the others are sent it. All send at
 * once, each about as much as it gets. A panel that comes in one piece is used where it lies. */
#include "gathering.h"
#include "packing.h"

#include "../requests.h"

#include <out_of_memory.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Between this process and one other. */
typedef struct {
    packing piece;
    int rank;
    char *peers_outbox; /* if that is in reach */
    int64_t offset;     /* of the piece, in its sender's outbox */
} parcel;

/* One factor of one panel. */
typedef struct {
    int side;
    int64_t shape[2];
    axis_routes depths;
    bool is_needed, is_in_place;
    parcel *arrivals;
    int arrival_count;
} factor_part;

typedef struct {
    gathering *work;
    char *outbox_free, *inbox_free;
    factor_part parts[2 * MOST_PANELS];
    parcel *departures, *arrivals;
    packing *copies;
    MPI_Request *requests;
    int part_count, departure_count, arrival_count, copy_count, request_count;
} exchange;

static char *take_room(const exchange *round, char **first_free, int64_t elements) {
    char *taken = *first_free;
    *first_free += elements * sluice_type_size(round->work->product->type);
    return taken;
}

static parcel parcel_for(const gathering *work, packing piece, const int *peer) {
    int rank = rank_at(&work->product->grid, peer);
    return (parcel){piece, rank, work->shared ? node_memory_of(work->shared, rank) : NULL, 0};
}

static packing piece_of(const cyclic_product *product, int side, const runs *lines,
                        const runs *depths) {
    int outer = outer_axis(product, side)->side;
    packing piece = {0};
    piece.chosen[outer] = lines;
    piece.chosen[!outer] = depths;
    return piece;
}

/* Gives where the piece for the processes at `user` will be, or NULL if none of them takes it. */
static char *plan_departures(exchange *round, const factor_part *part, int user) {
    gathering *work = round->work;
    const cyclic_product *product = work->product;
    int side = part->side, peer[2];
    packing piece = piece_of(product, side, &work->lines[side].leaving[user], part->depths.leaving);
    bool is_for_self = part->is_needed && !part->is_in_place && user == product->grid.place[side];
    if (packed_elements(&piece) == 0 || !(is_for_self || is_sent(product, side, user)))
        return NULL;
    piece.matrix = product->factors[side].data;
    piece.leading = product->factors[side].leading;
    piece.dense = take_room(round, &round->outbox_free, packed_elements(&piece));
    round->copies[round->copy_count++] = piece;
    peer[side] = user;
    for (peer[!side] = 0; peer[!side] < product->grid.shape[!side]; peer[!side]++) {
        if (!sends_to(product, side, peer))
            continue;
        parcel *leaving = &round->departures[round->departure_count++];
        *leaving = parcel_for(work, piece, peer);
        leaving->offset = piece.dense - work->outbox;
        work->bytes_sent += packed_elements(&piece) * sluice_type_size(product->type);
    }
    return piece.dense;
}

static sluice_status post(exchange *round, parcel *passing, bool sends) {
    const cyclic_product *product = round->work->product;
    const runs *const *chosen = passing->piece.chosen;
    bool is_near = passing->peers_outbox != NULL;
    MPI_Datatype unit; /* a column, since MPI counts in an int */
    MPI_Datatype element = product->type == SLUICE_F32 ? MPI_FLOAT : MPI_DOUBLE;
    SLUICE_TRY(mpi_checked(MPI_Type_contiguous(is_near ? 1 : (int)chosen[ROWS]->total,
                                               is_near ? MPI_INT64_T : element, &unit)));
    SLUICE_TRY(mpi_checked(MPI_Type_commit(&unit)));
    void *data = is_near ? (void *)&passing->offset : passing->piece.dense;
    int count = is_near ? 1 : (int)chosen[COLUMNS]->total;
    MPI_Comm among = product->grid.communicator;
    MPI_Request *request = &round->requests[round->request_count++];
    int error = sends ? MPI_Isend(data, count, unit, passing->rank, 0, among, request)
                      : MPI_Irecv(data, count, unit, passing->rank, 0, among, request);
    MPI_Type_free(&unit);
    return mpi_checked(error);
}

static sluice_status expect_arrivals(exchange *round, factor_part *part, char *own_piece) {
    const gathering *work = round->work;
    const cyclic_product *product = work->product;
    const process_grid *grid = &product->grid;
    int side = part->side, outer = outer_axis(product, side)->side;
    part->arrivals = &round->arrivals[round->arrival_count];
    for (int rank = 0; rank < grid->shape[ROWS] * grid->shape[COLUMNS]; rank++) {
        const int peer[] = {rank / grid->shape[COLUMNS], rank % grid->shape[COLUMNS]};
        packing piece = piece_of(product, side, &work->lines[side].arriving[peer[outer]],
                                 &part->depths.arriving[peer[!outer]]);
        if (packed_elements(&piece) == 0)
            continue;
        parcel *coming = &part->arrivals[part->arrival_count++];
        *coming = parcel_for(work, piece, peer);
        if (rank == rank_at(grid, grid->place)) {
            coming->piece.dense = own_piece;
            continue;
        }
        if (!coming->peers_outbox)
            coming->piece.dense = take_room(round, &round->inbox_free, packed_elements(&piece));
        SLUICE_TRY(post(round, coming, false));
    }
    round->arrival_count += part->arrival_count;
    return SLUICE_OK;
}

static sluice_status plan_part(exchange *round, int side, panel wanted) {
    const gathering *work = round->work;
    const cyclic_product *product = work->product;
    factor_part *part = &round->parts[round->part_count++];
    int64_t depth = panel_depth(product, wanted);
    *part = (factor_part){.side = side,
                          .shape = {depth, depth},
                          .is_needed = has_part_of_c(product, product->grid.place)};
    part->shape[outer_axis(product, side)->side] = local_length(product, side);
    SLUICE_TRY(route_depths(product, side, wanted, &part->depths));
    part->is_in_place = is_in_place(product, side, &work->lines[side], &part->depths, depth);
    char *own_piece = NULL;
    for (int user = 0; user < product->grid.shape[side]; user++) {
        char *piece = plan_departures(round, part, user);
        own_piece = user == product->grid.place[side] ? piece : own_piece;
    }
    return part->is_needed && !part->is_in_place ? expect_arrivals(round, part, own_piece)
                                                 : SLUICE_OK;
}

static sluice_status deliver(exchange *round) {
    const gathering *work = round->work;
    SLUICE_TRY(
        copy_pieces(work->context, work->product->type, PACK, round->copies, round->copy_count));
    atomic_thread_fence(memory_order_release);
    for (int i = 0; i < round->departure_count; i++)
        SLUICE_TRY(post(round, &round->departures[i], true));
    SLUICE_TRY(
        mpi_checked(MPI_Waitall(round->request_count, round->requests, MPI_STATUSES_IGNORE)));
    atomic_thread_fence(memory_order_acquire);
    for (parcel *come = round->arrivals; come < round->arrivals + round->arrival_count; come++)
        if (!come->piece.dense)
            come->piece.dense = come->peers_outbox + come->offset;
    return SLUICE_OK;
}

/* Adds the copies that still have to be made. */
static sluice_status lay_out(exchange *round, const factor_part *part, sluice_array **array) {
    const gathering *work = round->work;
    const cyclic_product *product = work->product;
    int side = part->side;
    int64_t first[2] = {0, 0};
    cyclic_matrix whole = {.leading = part->shape[ROWS]};
    if (part->is_in_place) {
        int outer = outer_axis(product, side)->side;
        whole = product->factors[side];
        first[outer] = work->lines[side].leaving[product->grid.place[side]].of[0].start;
        first[!outer] = part->depths.leaving->of[0].start;
    } else if (part->arrival_count == 1) {
        whole.data = part->arrivals[0].piece.dense;
    } else {
        whole.data = take_room(round, &round->inbox_free, part->shape[ROWS] * part->shape[COLUMNS]);
        for (int i = 0; i < part->arrival_count; i++) {
            packing *copy = &round->copies[round->copy_count++];
            *copy = part->arrivals[i].piece;
            copy->matrix = whole.data;
            copy->leading = whole.leading;
        }
    }
    return wrap_block(work->context, product->type, &whole, first, part->shape, SLUICE_READ, array);
}

static sluice_status run_exchange(exchange *round, const panel *wanted, int count,
                                  panel_arrays *arrays) {
    const gathering *work = round->work;
    for (int i = 0; i < 2 * count; i++)
        SLUICE_TRY(plan_part(round, i % 2, wanted[i / 2]));
    SLUICE_TRY(deliver(round));
    round->copy_count = 0;
    for (int i = 0; i < 2 * count && round->parts[i].is_needed; i++)
        SLUICE_TRY(lay_out(round, &round->parts[i], &arrays[i / 2].factors[i % 2]));
    return copy_pieces(work->context, work->product->type, UNPACK, round->copies,
                       round->copy_count);
}

sluice_status gather_round(gathering *work, int64_t round, const panel *wanted, int count,
                           panel_arrays *arrays) {
    if (round >= ROUNDS_AT_ONCE)
        SLUICE_TRY(await_readers(work));
    const int *shape = work->product->grid.shape;
    size_t most_parcels = (size_t)shape[ROWS] * (size_t)shape[COLUMNS] * 2 * MOST_PANELS;
    int64_t slot = round % ROUNDS_AT_ONCE;
    exchange made = {.work = work,
                     .outbox_free = work->outbox + slot * work->outbox_bytes,
                     .inbox_free = work->inbox + slot * work->inbox_bytes,
                     .departures = malloc(most_parcels * sizeof(parcel)),
                     .arrivals = malloc(most_parcels * sizeof(parcel)),
                     .copies = malloc(most_parcels * sizeof(packing)),
                     .requests = malloc(2 * most_parcels * sizeof(MPI_Request))};
    sluice_status status = made.departures && made.arrivals && made.copies && made.requests
                               ? run_exchange(&made, wanted, count, arrays)
                               : out_of_memory();
    for (int i = 0; i < made.part_count; i++)
        routes_free(&made.parts[i].depths);
    free(made.departures);
    free(made.arrivals);
    free(made.copies);
    free(made.requests);
    return status;
}
