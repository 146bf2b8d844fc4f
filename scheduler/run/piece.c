/* Moves one piece of a transfer: from its source into host memory, and on to its destination. */
#include "../runtime.h"
#include "mover.h"

static place place_of(const transfer *job, const endpoint *end, const sluice_box *piece) {
    return place_within(end->at, job->element_bytes, &job->box, piece);
}

/* The piece in `memory` with no gaps, and its axes in the order in which `like` has them. */
static place packed(char *memory, const endpoint *like, const sluice_box *piece) {
    sluice_box own = box_mapped(piece, &like->to_own);
    int64_t strides[AXES];
    box_dense_strides(&own, strides);
    place at = {.data = memory};
    for (int d = 0; d < AXES; d++)
        at.strides[d] = strides[like->to_own.axes[d]];
    return at;
}

static sluice_status use_store(mover *self, const endpoint *end, const sluice_box *piece,
                               const place *memory, bool writing) {
    const root *array = end->stored;
    sluice_store_request request = {.box = box_mapped(piece, &end->to_own), .data = memory->data};
    for (int d = 0; d < AXES; d++)
        request.strides[end->to_own.axes[d]] = memory->strides[d];
    if (array->store.scratch_bytes > 0) {
        if (self->scratch_store != array->id)
            memset(self->scratch, 0, SLUICE_SCRATCH_HEADER); /* it is whole pages */
        self->scratch_store = array->id;
        request.scratch = self->scratch;
    }
    return (writing ? array->store.write : array->store.read)(array->store.self, &request);
}

static void send_on(const mover *self, device *card, void *event, slot *through, const place *to,
                    const place *from) {
    through->copy = (link_copy){.job = through->step->transfer,
                                .box = through->piece,
                                .to = *to,
                                .from = *from,
                                .stream = self->ports[card->index].stream,
                                .event = event};
    link_send(card, &through->copy);
}

/* A failure is found when the piece is finished. */
static void send(mover *self, slot *through, const place *to, const place *from) {
    through->in_stream = true;
    send_on(self, self->pool->device, through->event, through, to, from);
}

static sluice_status fetch_from_other_card(mover *self, slot *through, const place *to,
                                           const place *from) {
    device *other = through->step->transfer->from.device;
    const device *own = self->pool->device;
    other->backend->enter(other->self);
    sluice_status status = mover_open_port(self, other);
    if (status == SLUICE_OK) {
        send_on(self, other, self->ports[other->index].event, through, to, from);
        status = link_await(other, &through->copy);
    }
    own->backend->enter(own->self);
    return status;
}

static sluice_status start_upload(mover *self, slot *through) {
    const transfer *job = through->step->transfer;
    const sluice_box *piece = &through->piece;
    place to = place_of(job, &job->to, piece);
    place source = {0};
    if (!job->from.stored)
        source = place_of(job, &job->from, piece);
    if (job->is_direct) {
        send(self, through, &to, &source);
        return SLUICE_OK;
    }

    if (job->from.stored || is_card(job->from.device)) {
        place staged = packed(job->is_reordered ? self->spare : through->memory, &job->from, piece);
        SLUICE_TRY(job->from.stored ? use_store(self, &job->from, piece, &staged, false)
                                    : fetch_from_other_card(self, through, &staged, &source));
        source = staged;
    }
    place in_slot = packed(through->memory, &job->to, piece);
    if (source.data != in_slot.data)
        place_copy(piece, job->element_bytes, &in_slot, &source);
    send(self, through, &to, &in_slot);
    return SLUICE_OK;
}

static void start_download(mover *self, slot *through) {
    const transfer *job = through->step->transfer;
    place from = place_of(job, &job->from, &through->piece);
    through->must_deliver = !job->is_direct;
    through->staged = job->is_direct ? place_of(job, &job->to, &through->piece)
                                     : packed(through->memory, &job->from, &through->piece);
    send(self, through, &through->staged, &from);
}

static sluice_status start_on_host(mover *self, slot *through) {
    const transfer *job = through->step->transfer;
    const sluice_box *piece = &through->piece;
    through->must_deliver = !job->from.stored || job->is_reordered;
    if (!job->from.stored) {
        through->staged = place_of(job, &job->from, piece);
        return SLUICE_OK;
    }
    through->staged = through->must_deliver ? packed(through->memory, &job->from, piece)
                                            : place_of(job, &job->to, piece);
    return use_store(self, &job->from, piece, &through->staged, false);
}

sluice_status piece_start(mover *self, slot *through) {
    const transfer *job = through->step->transfer;
    through->in_stream = through->must_deliver = false;
    if (is_card(job->to.device))
        return start_upload(self, through);
    if (!is_card(job->from.device))
        return start_on_host(self, through);
    start_download(self, through);
    return SLUICE_OK;
}

static sluice_status deliver(mover *self, const slot *through, const sluice_box *piece) {
    const transfer *job = through->step->transfer;
    place staged = place_within(through->staged, job->element_bytes, &through->piece, piece);
    place to = job->to.stored ? staged : place_of(job, &job->to, piece);
    if (job->merges) {
        place addend = job->addend.stored ? packed(self->spare, &job->addend, piece)
                                          : place_of(job, &job->addend, piece);
        if (job->addend.stored)
            SLUICE_TRY(use_store(self, &job->addend, piece, &addend, false));
        place_merge(piece, job->type, &to, job->beta, &addend, &staged);
    } else if (!job->to.stored) {
        place_copy(piece, job->element_bytes, &to, &staged);
    }
    return job->to.stored ? use_store(self, &job->to, piece, &to, true) : SLUICE_OK;
}

static sluice_status deliver_triangle(mover *self, const slot *through) {
    for (int64_t i = through->piece.lo[0]; i < through->piece.hi[0]; i++) {
        sluice_box row = through->piece;
        row.lo[0] = i;
        row.hi[0] = i + 1;
        if (through->step->transfer->triangle > 0)
            row.hi[1] = least(row.hi[1], i + 1);
        else
            row.lo[1] = most(row.lo[1], i);
        if (row.lo[1] < row.hi[1])
            SLUICE_TRY(deliver(self, through, &row));
    }
    return SLUICE_OK;
}

sluice_status piece_finish(mover *self, slot *through) {
    if (through->in_stream)
        SLUICE_TRY(link_await(self->pool->device, &through->copy));
    if (!through->must_deliver)
        return SLUICE_OK;
    return through->step->transfer->triangle ? deliver_triangle(self, through)
                                             : deliver(self, through, &through->piece);
}
