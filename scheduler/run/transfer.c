#include "transfer.h"

#include "../memory/cache.h"
#include "../runtime.h"

#include <math.h>
#include <stdlib.h>

/* Shorter rows are packed faster by a mover than a copy engine fetches them. */
enum { LEAST_DIRECT_RUN_BYTES = 2048, LEAST_PIECE_BYTES = 256 << 10, DIRECT_PIECE_BYTES = 8 << 20 };

static endpoint endpoint_of(const buffer *holder, const sluice_box *box, const mapping *to_own) {
    endpoint end = {.device = holder->device, .to_own = *to_own};
    if (!holder->device) {
        end.stored = holder->root;
        return end;
    }
    sluice_box own = box_mapped(box, to_own);
    place at = buffer_place(holder, &own);
    end.at.data = at.data;
    for (int d = 0; d < AXES; d++)
        end.at.strides[d] = at.strides[to_own->axes[d]];
    return end;
}

static bool reorders(const mapping *map) {
    for (int d = 0; d < AXES; d++)
        if (map->axes[d] != d)
            return true;
    return false;
}

static rows rows_between(const sluice_box *box, int64_t element_bytes, const place *to,
                         const place *from) {
    return rows_first(box, element_bytes, (const int64_t *[]){to->strides, from->strides}, 2);
}

static bool can_go_direct(const buffer *on_host, const transfer *job) {
    bool is_pinned = job->uses_cache ? pinning_covers(on_host->block) : on_host->pinned_pages;
    return is_pinned && !job->merges && !job->triangle &&
           rows_between(&job->box, job->element_bytes, &job->to.at, &job->from.at).run_bytes >=
               LEAST_DIRECT_RUN_BYTES;
}

/* Claims follow the granules of the store that is dearest to cut across. */
static void cut_into_claims(transfer *job, const mover_pool *pool, int rank) {
    int64_t bytes = box_volume(&job->box) * job->element_bytes;
    int64_t piece_bytes = least(pool->slot_bytes, most(LEAST_PIECE_BYTES, bytes / pool->started));
    if (job->is_direct)
        piece_bytes = DIRECT_PIECE_BYTES;
    if (pool->device->shielded_lanes > 0)
        piece_bytes = least(piece_bytes, PIECE_BYTES_BESIDE_LANES);
    job->piece_volume = piece_bytes / job->element_bytes;
    const endpoint *ends[] = {&job->to, &job->from, job->merges ? &job->addend : &job->from};
    const endpoint *leading = NULL;
    for (int d = 0; d < AXES; d++)
        job->piece_unit[d] = 1;
    for (size_t i = 0; i < sizeof ends / sizeof(endpoint *); i++) {
        const root *stored = ends[i]->stored;
        if (stored && (!leading || stored->store.scratch_bytes > job->scratch_bytes)) {
            leading = ends[i];
            job->scratch_bytes = stored->store.scratch_bytes;
        }
        /* A transposed piece is square, so that both of its ends have long rows. */
        int fastest = mapping_inverse(&ends[i]->to_own).axes[rank - 1];
        if (fastest != rank - 1)
            job->piece_unit[fastest] = (int64_t)sqrt((double)job->piece_volume);
    }
    int64_t unit[AXES];
    for (int d = 0; d < AXES; d++)
        unit[d] = round_up(job->piece_unit[d],
                           leading ? leading->stored->store.granule[leading->to_own.axes[d]] : 1);
    job->claims = grid_cut(&job->box, unit, leading ? leading->to_own.shift : (int64_t[AXES]){0},
                           job->piece_volume);
}

grid transfer_pieces(const transfer *job, const sluice_box *claim) {
    return grid_cut(claim, job->piece_unit, (int64_t[AXES]){0}, job->piece_volume);
}

/* The clocks tell eviction when each block will be free. */
static void expect(const transfer_request *request, const transfer *job, const mover_pool *pool) {
    device *owner = pool->device;
    double seconds =
        (double)(box_volume(&job->box) * job->element_bytes) / pool_rate(pool, job->way);
    double end = owner->clock;
    if (job->way == UPWARD) {
        owner->context->window.transfer_seconds += seconds;
    } else {
        const block *source = request->from->block;
        owner->download_clock =
            fmax(owner->download_clock, source ? source->busy_until : owner->clock) + seconds;
        end = owner->download_clock;
    }
    if (request->from->block && request->from->device == owner)
        request->from->block->busy_until = fmax(request->from->block->busy_until, end);
}

static sluice_status give_to_movers(const transfer_request *request, step *carrier) {
    transfer *job = carrier->transfer;
    root *array = request->to->root;
    int card = is_card(job->to.device)     ? job->to.device->index
               : is_card(job->from.device) ? job->from.device->index
                                           : 0;
    device *owner = array->context->devices[card];
    bool upward = card ? is_card(job->to.device) : request->to->block != NULL;
    bool has_store = job->to.stored || job->from.stored || job->addend.stored;
    mover_pool *pool = has_store || !card ? &owner->file_movers : &owner->movers;
    if (job->to.stored && !array->store.write)
        SLUICE_TRY(spill_open(array));
    SLUICE_TRY(pool_start(pool));
    job->way = upward ? UPWARD : DOWNWARD;
    const buffer *other_end = upward ? request->from : request->to;
    job->uses_cache = card && !has_store && other_end->block && !is_card(other_end->device);
    job->is_direct = card && !has_store && can_go_direct(other_end, job);
    cut_into_claims(job, pool, array->extent.rank);
    expect(request, job, pool);
    carrier->queue = &pool->ways[job->way].queue;
    carrier->wakes_all = job->claims.count > 1 && !job->is_direct;
    step_take_turn(carrier, owner);
    return SLUICE_OK;
}

static sluice_status assign(const transfer_request *request, step *carrier) {
    const transfer *job = carrier->transfer;
    if (job->from.stored && !job->from.stored->store.read)
        return SLUICE_OK; /* scratch that was never written: the step stays a join */
    if (!is_card(job->to.device) || job->to.device != job->from.device)
        return give_to_movers(request, carrier);
    SLUICE_TRY(launcher_start(job->to.device));
    launcher_adopt(job->to.device, carrier);
    return SLUICE_OK;
}

static void read_from(buffer *holder, const sluice_box *box, const mapping *to_own, step *carrier) {
    sluice_box own = box_mapped(box, to_own);
    hazards_access(&holder->hazards, &own, SLUICE_READ, carrier);
}

static int triangle_to_keep(const buffer *to, const sluice_box *box) {
    int triangle = to == &to->root->home ? to->root->triangle : 0;
    bool is_within = triangle > 0 ? box->lo[0] >= box->hi[1] - 1 : box->lo[1] >= box->hi[0] - 1;
    return is_within ? 0 : triangle;
}

void transfer_plan(const transfer_request *request) {
    const root *array = request->to->root;
    const sluice_box *box = &request->box;
    mapping identity = mapping_identity();
    step *carrier = step_new(array->context);
    transfer *job = carrier->transfer = record_new(sizeof *job);
    *job = (transfer){.type = array->extent.type,
                      .element_bytes = array->element_bytes,
                      .box = *box,
                      .to = endpoint_of(request->to, box, &identity),
                      .from = endpoint_of(request->from, box, &request->to_source),
                      .merges = request->addend != NULL,
                      .beta = request->beta,
                      .triangle = triangle_to_keep(request->to, box),
                      .home_of = home_of(request->to),
                      .is_reordered = reorders(&request->to_source)};
    if (job->merges)
        job->addend = endpoint_of(request->addend, box, &request->to_addend);
    failure_note(&carrier->failed, assign(request, carrier));
    read_from(request->from, box, &request->to_source, carrier);
    if (job->merges)
        read_from(request->addend, box, &request->to_addend, carrier);
    hazards_access(&request->to->hazards, box, SLUICE_WRITE, carrier);
    step_commit(array->context, carrier);
}

void transfer_count(sluice_context *context, const transfer *job, int64_t bytes) {
    if (is_card(job->to.device))
        job->to.device->counters.bytes_to_device += bytes;
    if (is_card(job->from.device))
        job->from.device->counters.bytes_from_device += bytes;
    context->bytes_read += job->from.stored || job->addend.stored ? bytes : 0;
    context->bytes_written += job->to.stored ? bytes : 0;
}

sluice_span transfer_span(const transfer *job, const device *on, double start, double end,
                          int64_t bytes) {
    static const char *const names[] = {[SLUICE_SPAN_UPLOAD] = "upload",
                                        [SLUICE_SPAN_DOWNLOAD] = "download",
                                        [SLUICE_SPAN_COPY] = "copy",
                                        [SLUICE_SPAN_READ] = "read",
                                        [SLUICE_SPAN_WRITE] = "write"};
    sluice_span_kind kind = job->to.stored                       ? SLUICE_SPAN_WRITE
                            : job->from.stored                   ? SLUICE_SPAN_READ
                            : job->to.device == job->from.device ? SLUICE_SPAN_COPY
                            : job->way == UPWARD                 ? SLUICE_SPAN_UPLOAD
                                                                 : SLUICE_SPAN_DOWNLOAD;
    return (sluice_span){.name = names[kind],
                         .kind = kind,
                         .device = on->index,
                         .start = start,
                         .end = end,
                         .bytes = bytes};
}

/* A card refuses a copy that spans two pinned segments. */
static sluice_status copy_by_segments(const device *card, void *stream, direction way,
                                      copy_2d rest) {
    int64_t unit = card->context->pinning.bytes;
    while (rest.count > 0) {
        int64_t room = unit - (int64_t)((uintptr_t)(way == UPWARD ? rest.from : rest.to) % unit);
        int64_t pitch = most(1, way == UPWARD ? rest.from_pitch : rest.to_pitch);
        copy_2d part = rest;
        part.count = least(rest.count, 1 + most(0, room - rest.run_bytes) / pitch);
        for (int64_t done = 0; done < rest.run_bytes; done += part.run_bytes, room = unit) {
            part.to = (char *)rest.to + done;
            part.from = (const char *)rest.from + done;
            part.run_bytes = least(rest.run_bytes - done, room);
            SLUICE_TRY(card->backend->copy(card->self, stream, &part));
        }
        rest.to = (char *)rest.to + part.count * rest.to_pitch;
        rest.from = (const char *)rest.from + part.count * rest.from_pitch;
        rest.count -= part.count;
    }
    return SLUICE_OK;
}

sluice_status card_copy(const device *card, void *stream, const transfer *job,
                        const sluice_box *box, const place *to, const place *from) {
    rows walk = rows_between(box, job->element_bytes, to, from);
    do {
        const copy_2d copy = {.to = to->data + walk.offset[0],
                              .from = from->data + walk.offset[1],
                              .to_pitch = walk.pitch[0],
                              .from_pitch = walk.pitch[1],
                              .run_bytes = walk.run_bytes,
                              .count = walk.count};
        SLUICE_TRY(job->is_direct && job->uses_cache
                       ? copy_by_segments(card, stream, job->way, copy)
                       : card->backend->copy(card->self, stream, &copy));
    } while (rows_next(&walk));
    return SLUICE_OK;
}
