#include "mover.h"

#include "../memory/journal.h"
#include "../runtime.h"
#include "../window/window.h"

#include <stdlib.h>

static int64_t ring_bytes(const mover_pool *pool) {
    return pool->ring_size * pool->slot_bytes;
}

sluice_status mover_open_port(mover *self, device *card) {
    const backend *driver = card->backend;
    self->ports[card->index].card = card;
    if (!self->ports[card->index].stream)
        SLUICE_TRY(driver->stream_create(card->self, &self->ports[card->index].stream));
    if (!self->ports[card->index].event)
        SLUICE_TRY(driver->event_create(card->self, false, &self->ports[card->index].event));
    return SLUICE_OK;
}

static sluice_status set_up(mover *self) {
    const mover_pool *pool = self->pool;
    device *owner = pool->device;
    self->pages = pages_map(ring_bytes(pool) + pool->slot_bytes);
    if (!self->pages)
        return out_of_memory();
    for (int i = 0; i < pool->ring_size; i++)
        self->ring[i].memory = self->pages + i * pool->slot_bytes;
    self->spare = self->pages + ring_bytes(pool);
    if (!is_card(owner))
        return SLUICE_OK;
    owner->backend->enter(owner->self);
    /* The first touch puts the pages on this thread's node. Unpinned, they are slow but right. */
    memset(self->pages, 0, (size_t)ring_bytes(pool));
    self->pinned = owner->backend->pin(owner->self, self->pages, ring_bytes(pool));
    for (int i = 0; i < pool->ring_size; i++)
        SLUICE_TRY(owner->backend->event_create(owner->self, false, &self->ring[i].event));
    return mover_open_port(self, owner);
}

static void tear_down(mover *self) {
    const mover_pool *pool = self->pool;
    const device *owner = pool->device;
    for (int i = 0; i < SLUICE_MAX_DEVICES; i++) {
        const device *card = self->ports[i].card;
        if (self->ports[i].stream)
            card->backend->stream_destroy(card->self, self->ports[i].stream);
        if (self->ports[i].event)
            card->backend->event_destroy(card->self, self->ports[i].event);
    }
    for (int i = 0; i < pool->ring_size; i++)
        if (self->ring[i].event)
            owner->backend->event_destroy(owner->self, self->ring[i].event);
    if (self->pinned)
        owner->backend->unpin(owner->self, self->pages);
    pages_unmap(self->pages, ring_bytes(pool) + pool->slot_bytes);
    failure_release(self->broken);
}

static void give_back_scratch(mover *self) {
    scratch_queue *shared = &self->pool->device->context->scratch;
    if (self->scratch_bytes == 0)
        return;
    pages_unmap(self->scratch, self->scratch_bytes);
    shared->bytes -= self->scratch_bytes;
    self->scratch = NULL;
    self->scratch_bytes = self->scratch_store = 0;
    pthread_cond_broadcast(&shared->changed);
}

/* A mover keeps its scratch until it is idle or another waits. They are served in turn. */
static void obtain_scratch(mover *self, int64_t bytes) {
    sluice_context *context = self->pool->device->context;
    scratch_queue *shared = &context->scratch;
    if (self->scratch_bytes < bytes || shared->next_ticket != shared->now_serving)
        give_back_scratch(self);
    if (self->scratch_bytes >= bytes)
        return;
    int64_t ticket = shared->next_ticket++;
    while (ticket != shared->now_serving ||
           shared->bytes + bytes > host_scratch_allowance(context->host_budget))
        pthread_cond_wait(&shared->changed, &context->mutex);
    shared->now_serving++;
    pthread_cond_broadcast(&shared->changed);
    self->scratch = pages_map(bytes);
    self->scratch_bytes = self->scratch ? bytes : 0;
    shared->bytes += self->scratch_bytes;
    host_note_peak(context);
}

static void end_if_over(sluice_context *context, step *carried) {
    const transfer *job = carried->transfer;
    if (job->open_claims > 0 || job->next_claim < job->claims.count)
        return;
    step_done(context, carried);
    window_advance(context);
}

static bool carries_direct(const mover *self, direction way) {
    const traffic *flow = &self->pool->ways[way];
    return flow->direct_claims > 0 && flow->direct_mover == self;
}

/* One stream of direct copies fills the link one way. With more, the card starves some for
 * milliseconds, and with both ways in one stream they take turns. */
static bool has_work_for(const mover *self, direction way) {
    const traffic *flow = &self->pool->ways[way];
    const step *first = flow->queue.first;
    if (pool_yields_to_lanes(self->pool))
        return false;
    return first && (!first->transfer->is_direct || carries_direct(self, way) ||
                     (flow->direct_claims == 0 && !carries_direct(self, !way)));
}

static traffic *choose_way(const mover *self) {
    traffic *ways = self->pool->ways;
    direction way = carries_direct(self, !self->prefers) ? !self->prefers : self->prefers;
    return has_work_for(self, way) ? &ways[way] : has_work_for(self, !way) ? &ways[!way] : NULL;
}

static bool take_claim(mover *self, slot *into) {
    mover_pool *pool = self->pool;
    for (traffic *flow; (flow = choose_way(self));) {
        step *first = flow->queue.first;
        transfer *job = first->transfer;
        failure_keep(&first->failed, self->broken);
        int64_t index = job->next_claim;
        job->next_claim = first->failed ? job->claims.count : index + 1;
        if (job->next_claim == job->claims.count) {
            ready_pop(&flow->queue);
            if (job->is_direct && flow->queue.first && !flow->queue.first->transfer->is_direct)
                pthread_cond_broadcast(&pool->wake);
        }
        if (first->failed) {
            end_if_over(pool->device->context, first);
            continue;
        }
        if (job->is_direct) {
            flow->direct_mover = self;
            flow->direct_claims++;
        }
        tell_watcher(job->home_of);
        job->open_claims++;
        into->step = first;
        into->claim = grid_cell(&job->claims, index);
        pool_claim_opened(pool, job->way, sluice_seconds());
        obtain_scratch(self, job->scratch_bytes);
        into->started = sluice_seconds();
        return true;
    }
    return false;
}

/* A claim is one piece unless a store's granule is larger than a slot. The last stays under way. */
static void start_claim(mover *self, slot *through) {
    const transfer *job = through->step->transfer;
    grid pieces = transfer_pieces(job, &through->claim);
    sluice_status status = self->scratch_bytes >= job->scratch_bytes ? SLUICE_OK : out_of_memory();
    for (int64_t i = 0; i < pieces.count && status == SLUICE_OK; i++) {
        through->piece = grid_cell(&pieces, i);
        status = piece_start(self, through);
        if (status == SLUICE_OK && i + 1 < pieces.count)
            status = piece_finish(self, through);
    }
    through->failed = failure_from(status);
}

/* A card that fails before a lone piece has reached its slot leaves the destination as it was. */
static void note_delivery(transfer *job, const slot *over) {
    if (!over->failed)
        job->delivered += box_volume(&over->claim);
    if (!over->failed || over->failed->status != SLUICE_ERROR_DEVICE || job->is_direct ||
        transfer_pieces(job, &over->claim).count > 1)
        journal_note_write(job->home_of, &over->claim);
}

static void report(mover *self, slot *over) {
    sluice_context *context = self->pool->device->context;
    step *carried = over->step;
    transfer *job = carried->transfer;
    int64_t bytes = box_volume(&over->claim) * job->element_bytes;
    double now = sluice_seconds();
    if (!over->failed)
        transfer_count(context, job, bytes);
    note_delivery(job, over);
    trace_add(context, &self->row, carried->order,
              transfer_span(job, self->pool->device, over->started, now, bytes));
    pool_claim_closed(self->pool, job->way, bytes, now);
    failure_keep(&carried->failed, over->failed);
    failure_release(over->failed);
    job->open_claims--;
    self->pool->ways[job->way].direct_claims -= job->is_direct;
    const place *on_host = job->way == UPWARD ? &job->from.at : &job->to.at;
    const char *packed =
        job->uses_cache && !job->is_direct
            ? place_within(*on_host, job->element_bytes, &job->box, &over->claim).data
            : NULL;
    end_if_over(context, carried);
    if (packed)
        pinning_note_traffic(self->pool->device, packed, bytes);
}

/* An upload that has arrived is reported before the next is packed, since a kernel may wait for it.
 */
static bool has_arrived(const mover *self, slot *oldest) {
    if (oldest->must_deliver || oldest->failed)
        return false;
    bool done = true;
    if (oldest->in_stream)
        failure_note(&oldest->failed, link_poll(self->pool->device, &oldest->copy, &done));
    oldest->in_stream = !done;
    return done;
}

/* A download that lies long in its slot drops out of the CPU's cache before it is delivered. */
static bool has_free_slot(const mover *self) {
    bool delivers = self->in_flight > 0 && self->ring[self->oldest].must_deliver;
    return self->in_flight < least(self->pool->ring_size, delivers ? 2 : MAX_RING);
}

/* The memory that was used last is used next, for the same reason. */
static void free_oldest_slot(mover *self) {
    int size = self->pool->ring_size;
    slot *freed = &self->ring[self->oldest];
    slot *next = &self->ring[(self->oldest + self->in_flight) % size];
    char *memory = next->memory;
    next->memory = freed->memory;
    freed->memory = memory;
    self->oldest = (self->oldest + 1) % size;
    self->in_flight--;
}

void *mover_run(void *argument) {
    mover *self = argument;
    mover_pool *pool = self->pool;
    sluice_context *context = pool->device->context;
    self->broken = failure_from(set_up(self));
    context_lock(context);
    pool->awake++;
    for (bool arrived = false; !context->stopping;) {
        slot *oldest = &self->ring[self->oldest];
        slot *next = &self->ring[(self->oldest + self->in_flight) % pool->ring_size];
        if (!arrived && has_free_slot(self) && take_claim(self, next)) {
            self->in_flight++;
            context_unlock(context);
            start_claim(self, next);
            arrived = next != oldest && has_arrived(self, oldest);
            context_lock(context);
        } else if (self->in_flight > 0) {
            if (!arrived && !oldest->failed) {
                context_unlock(context);
                oldest->failed = failure_from(piece_finish(self, oldest));
                context_lock(context);
            }
            arrived = false;
            free_oldest_slot(self);
            report(self, oldest);
        } else {
            give_back_scratch(self);
            pool->awake--;
            pthread_cond_wait(&pool->wake, &context->mutex);
            pool->awake++;
        }
    }
    give_back_scratch(self);
    context_unlock(context);
    tear_down(self);
    return NULL;
}
