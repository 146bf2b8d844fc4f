/* The test device. Each stream is a thread that works through a queue of commands. */
#include "../runtime.h"

#include <fnmatch.h>
#include <sluice/sim.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    POISON = 0xFF /* NaN in every floating type */,
    DEFAULT_DELAY_US = 20,
    GROUP_SIZE = 8,
    SIM_MEMORY = 1 << 30
};

typedef struct {
    const char *start;
    int64_t bytes;
} claim;

typedef struct {
    list with_others;
    claim range;
    int64_t copies;
} pinned_range;

typedef struct {
    void *memory; /* the CPU backend's */
    char *base;
    pthread_mutex_t mutex;
    pthread_cond_t event_done;
    sluice_sim_behaviour behaviour;
    _Atomic bool is_lost;
    claim pinned, on_card;
    list pinned_ranges; /* by the runtime */
    _Atomic int64_t chances[SLUICE_SIM_FLIP_BIT];
} sim;

typedef struct {
    int64_t recorded, reached; /* counts, since an event is recorded again and again */
    double time;
    failure *failed;
} sim_event;

typedef struct {
    list in_queue;
    enum { COPY, RUN, FLAG, RECORD, WAIT, STOP } kind;
    int delay_us;
    copy_2d copy;
    const sluice_operation *operation;
    sluice_call call;
    uint64_t *flag;
    sim_event *event;
    int64_t count;
} command;

typedef struct {
    sim *owner;
    pthread_t thread;
    pthread_cond_t has_work;
    list queue;
    failure *failed; /* since the last event */
} sim_stream;

static sluice_status sim_open(int ordinal, hardware *description, void **self) {
    void *memory = NULL;
    SLUICE_TRY(cpu_backend.open(0, description, &memory));
    snprintf(description->model, sizeof description->model, "simulated card");
    description->total_memory = SIM_MEMORY;
    description->link_rate = 100e9; /* so that placement does not shun it */
    sim *made = record_new(sizeof *made);
    *made = (sim){.memory = memory,
                  .behaviour = {.seed = (uint64_t)ordinal + 1, .max_delay_us = DEFAULT_DELAY_US}};
    list_init(&made->pinned_ranges);
    pthread_mutex_init(&made->mutex, NULL);
    pthread_cond_init(&made->event_done, NULL);
    *self = made;
    return SLUICE_OK;
}

static void sim_close(void *self) {
    sim *card = self;
    cpu_backend.close(card->memory);
    pthread_mutex_destroy(&card->mutex);
    pthread_cond_destroy(&card->event_done);
    free(card);
}

static bool fault_strikes(sim *card, sluice_sim_fault kind) {
    card->chances[kind]++;
    pthread_mutex_lock(&card->mutex);
    bool strikes = card->behaviour.fault == kind && card->behaviour.fault_after-- <= 0;
    if (strikes && (kind == SLUICE_SIM_FAIL_COPY || kind == SLUICE_SIM_FAIL_LAUNCH))
        card->behaviour.fault = SLUICE_SIM_NO_FAULT;
    pthread_mutex_unlock(&card->mutex);
    return strikes;
}

static bool sim_is_lost(void *self) {
    return ((sim *)self)->is_lost;
}

static sluice_status check_present(sim *card) {
    return card->is_lost ? sluice_fail(SLUICE_ERROR_DEVICE, "injected loss of the device")
                         : SLUICE_OK;
}

static sluice_status admit_work(sim *card) {
    if (fault_strikes(card, SLUICE_SIM_LOSE_DEVICE))
        card->is_lost = true;
    return check_present(card);
}

static int64_t sim_free_memory(void *self) {
    (void)self;
    return SIM_MEMORY;
}

static char *sim_reserve(void *self, int64_t *bytes) {
    sim *card = self;
    return card->base = cpu_backend.reserve(card->memory, bytes);
}

static bool sim_grow(void *self, int64_t from, int64_t to) {
    sim *card = self;
    if (fault_strikes(card, SLUICE_SIM_FAIL_GROWTH))
        return false;
    memset(card->base + from, POISON, (size_t)(to - from));
    return true;
}

static int64_t sim_shrink(void *self, int64_t to) {
    (void)self;
    return to; /* growing poisons it again */
}

static void sim_enter(void *self) {
    (void)self;
}

static uint64_t next_random(sim *card) {
    uint64_t *seed = &card->behaviour.seed;
    return *seed = *seed * 6364136223846793005U + 1442695040888963407U;
}

static void flip_bit(sim *card, const sluice_tile *tile, int bit) {
    int64_t size = sluice_type_size(tile->type);
    unsigned char *element = tile->data;
    for (int d = 0; d < tile->rank; d++)
        element += (int64_t)(next_random(card) >> 16) % tile->shape[d] * tile->strides[d] * size;
    element[(unsigned)bit / 8 % size] ^= 1U << (unsigned)bit % 8;
}

static void flip_if_due(sim *card, const char *name, const sluice_call *call) {
    pthread_mutex_lock(&card->mutex);
    sluice_sim_behaviour *now = &card->behaviour;
    sluice_sim_flip *flip = &now->flip;
    if (now->fault == SLUICE_SIM_FLIP_BIT && call->marks && flip->operand >= 0 &&
        flip->operand < call->tile_count && !call->marks[flip->operand] &&
        call->tiles[flip->operand].data &&
        (!flip->operations || fnmatch(flip->operations, name, 0) == 0) && now->fault_after-- <= 0 &&
        flip->tasks-- > 0)
        flip_bit(card, &call->tiles[flip->operand], flip->bit);
    pthread_mutex_unlock(&card->mutex);
}

static void execute(sim_stream *stream, const command *next) {
    if (next->delay_us)
        usleep(next->delay_us);
    const copy_2d *copy = &next->copy;
    for (int64_t i = 0; next->kind == COPY && i < copy->count; i++)
        memcpy((char *)copy->to + i * copy->to_pitch,
               (const char *)copy->from + i * copy->from_pitch, (size_t)copy->run_bytes);
    if (next->kind == RUN) {
        if (next->call.workspace)
            memset(next->call.workspace, POISON, (size_t)next->call.workspace_bytes);
        failure_note(&stream->failed, next->operation->cpu(&next->call));
        flip_if_due(stream->owner, next->operation->name, &next->call);
    }
    if (next->kind == FLAG && !stream->failed)
        __atomic_store_n(next->flag, 1, __ATOMIC_RELEASE);
}

static void *run_stream(void *argument) {
    sim_stream *stream = argument;
    sim *card = stream->owner;
    pthread_mutex_lock(&card->mutex);
    for (bool running = true; running;) {
        while (list_empty(&stream->queue))
            pthread_cond_wait(&stream->has_work, &card->mutex);
        command *next = CONTAINER(list_pop(&stream->queue), command, in_queue);
        pthread_mutex_unlock(&card->mutex);
        sluice_status present = check_present(card);
        failure_note(&stream->failed, present);
        if (present == SLUICE_OK)
            execute(stream, next);
        pthread_mutex_lock(&card->mutex);
        while (next->kind == WAIT && next->event->reached < next->count)
            pthread_cond_wait(&card->event_done, &card->mutex);
        if (next->kind == RECORD) {
            next->event->reached = next->count;
            next->event->time = sluice_seconds();
            failure_release(next->event->failed);
            next->event->failed = stream->failed;
            stream->failed = NULL;
            pthread_cond_broadcast(&card->event_done);
        }
        running = next->kind != STOP;
        free(next);
    }
    pthread_mutex_unlock(&card->mutex);
    return NULL;
}

static sluice_status enqueue(sim *card, sim_stream *stream, command wanted) {
    command *queued = record_new(sizeof *queued);
    *queued = wanted;
    pthread_mutex_lock(&card->mutex);
    uint64_t drawn = next_random(card);
    if ((wanted.kind == COPY || wanted.kind == RUN) && drawn >> 62 == 0)
        queued->delay_us = (int)((drawn >> 32) % (uint64_t)(card->behaviour.max_delay_us + 1));
    if (wanted.event) {
        wanted.event->recorded += wanted.kind == RECORD;
        queued->count = wanted.event->recorded;
    }
    list_append(&stream->queue, &queued->in_queue);
    pthread_cond_signal(&stream->has_work);
    pthread_mutex_unlock(&card->mutex);
    return SLUICE_OK;
}

static sluice_status sim_launch(void *self, void *stream, const sluice_operation *operation,
                                const sluice_call *call) {
    SLUICE_TRY(admit_work(self));
    if (fault_strikes(self, SLUICE_SIM_FAIL_LAUNCH))
        return sluice_fail(SLUICE_ERROR_DEVICE, "injected fault in a launch");
    return enqueue(self, stream, (command){.kind = RUN, .operation = operation, .call = *call});
}

static bool within(const claim *range, const char *data, int64_t bytes) {
    uintptr_t offset = (uintptr_t)data - (uintptr_t)range->start;
    return bytes <= range->bytes && offset <= (uintptr_t)(range->bytes - bytes);
}

/* Returns whether this end of the copy crosses the edge of a pinned range. */
static bool note_copy_end(sim *card, const char *first, int64_t pitch, const copy_2d *copy) {
    const char *last = first + (copy->count - 1) * pitch + copy->run_bytes - 1;
    bool crosses = false;
    pthread_mutex_lock(&card->mutex);
    FOR_EACH (link, &card->pinned_ranges) {
        pinned_range *pinned = CONTAINER(link, pinned_range, with_others);
        crosses |= within(&pinned->range, first, 1) != within(&pinned->range, last, 1);
        pinned->copies += within(&pinned->range, first, 1);
    }
    pthread_mutex_unlock(&card->mutex);
    return crosses;
}

static sluice_status sim_copy(void *self, void *stream, const copy_2d *copy) {
    SLUICE_TRY(admit_work(self));
    if (fault_strikes(self, SLUICE_SIM_FAIL_COPY))
        return sluice_fail(SLUICE_ERROR_DEVICE, "injected fault in a copy");
    if (note_copy_end(self, copy->to, copy->to_pitch, copy) ||
        note_copy_end(self, copy->from, copy->from_pitch, copy))
        return sluice_fail(SLUICE_ERROR_DEVICE,
                           "a copy crosses the edge of a pinned range, which a card refuses");
    return enqueue(self, stream, (command){.kind = COPY, .copy = *copy});
}

static bool sim_pin(void *self, void *pages, int64_t bytes) {
    sim *card = self;
    if (fault_strikes(card, SLUICE_SIM_FAIL_PINNING))
        return false;
    pinned_range *made = record_new(sizeof *made);
    *made = (pinned_range){.range = {pages, bytes}};
    pthread_mutex_lock(&card->mutex);
    list_append(&card->pinned_ranges, &made->with_others);
    pthread_mutex_unlock(&card->mutex);
    return true;
}

static void sim_unpin(void *self, void *pages) {
    sim *card = self;
    pthread_mutex_lock(&card->mutex);
    FOR_EACH (link, &card->pinned_ranges) {
        pinned_range *gone = CONTAINER(link, pinned_range, with_others);
        if (gone->range.start == pages) {
            list_remove(link);
            free(gone);
        }
    }
    pthread_mutex_unlock(&card->mutex);
}

static sluice_status sim_stream_create(void *self, void **stream) {
    sim_stream *made = record_new(sizeof *made);
    *made = (sim_stream){.owner = self, .has_work = PTHREAD_COND_INITIALIZER};
    list_init(&made->queue);
    sluice_status status = thread_start(&made->thread, "sluice-sim", NULL, run_stream, made);
    if (status == SLUICE_OK)
        *stream = made;
    else
        free(made);
    return status;
}

static void sim_stream_destroy(void *self, void *stream) {
    sim_stream *gone = stream;
    enqueue(self, gone, (command){.kind = STOP});
    pthread_join(gone->thread, NULL);
    pthread_cond_destroy(&gone->has_work);
    failure_release(gone->failed);
    free(gone);
}

static sluice_status sim_event_create(void *self, bool timed, void **event) {
    (void)self;
    (void)timed;
    *event = calloc(1, sizeof(sim_event));
    return *event ? SLUICE_OK : out_of_memory();
}

static void sim_event_destroy(void *self, void *event) {
    (void)self;
    failure_release(((sim_event *)event)->failed);
    free(event);
}

static sluice_status sim_record(void *self, void *stream, void *event) {
    return enqueue(self, stream, (command){.kind = RECORD, .event = event});
}

static sluice_status sim_stream_wait(void *self, void *stream, void *event) {
    return enqueue(self, stream, (command){.kind = WAIT, .event = event});
}

static sluice_status observe(sim *card, const sim_event *event, bool waits, bool *done) {
    pthread_mutex_lock(&card->mutex);
    while (waits && event->reached < event->recorded)
        pthread_cond_wait(&card->event_done, &card->mutex);
    *done = event->reached >= event->recorded;
    sluice_status status = failure_raise(*done ? event->failed : NULL);
    pthread_mutex_unlock(&card->mutex);
    return status;
}

static sluice_status sim_event_poll(void *self, void *event, bool *done) {
    return observe(self, event, false, done);
}

static sluice_status sim_event_wait(void *self, void *event) {
    bool done;
    return observe(self, event, true, &done);
}

static double sim_seconds_between(void *self, void *earlier, void *later) {
    (void)self;
    return ((const sim_event *)later)->time - ((const sim_event *)earlier)->time;
}

static void *sim_allocate(void *self, int64_t bytes, bool mapped) {
    bool fails = fault_strikes(self, mapped ? SLUICE_SIM_FAIL_PINNING : SLUICE_SIM_FAIL_GROWTH);
    void *memory = fails ? NULL : pages_map(bytes);
    return memory ? memset(memory, POISON, (size_t)bytes) : NULL;
}

static void sim_release(void *self, void *memory, int64_t bytes, bool mapped) {
    cpu_backend.lanes->release(self, memory, bytes, mapped);
}

static sluice_status sim_fill(void *self, void *to, const void *from, int64_t bytes) {
    SLUICE_TRY(admit_work(self));
    if (fault_strikes(self, SLUICE_SIM_FAIL_COPY))
        return sluice_fail(SLUICE_ERROR_DEVICE, "injected fault in a copy");
    return cpu_backend.lanes->fill(self, to, from, bytes);
}

static sluice_status sim_divide(void *self, group_layout *layout) {
    sim *card = self;
    pthread_mutex_lock(&card->mutex);
    int all = card->behaviour.multiprocessors;
    pthread_mutex_unlock(&card->mutex);
    *layout = (group_layout){(int)least(MAX_GROUPS, all / GROUP_SIZE), GROUP_SIZE, all};
    return all > 0 ? SLUICE_OK : sluice_fail(SLUICE_ERROR_DEVICE, "it has no multiprocessors");
}

static sluice_status sim_enter_partition(void *self, uint64_t groups, bool all_but,
                                         void **partition) {
    (void)groups;
    (void)all_but;
    if (fault_strikes(self, SLUICE_SIM_FAIL_PARTITION))
        return sluice_fail(SLUICE_ERROR_DEVICE, "injected fault in a partition");
    *partition = record_new(1); /* which shows as a leak unless it is left */
    return SLUICE_OK;
}

static void sim_leave_partition(void *self, void *partition) {
    (void)self;
    free(partition);
}

static sluice_status sim_raise_flag(void *self, void *stream, uint64_t *flag) {
    return enqueue(self, stream, (command){.kind = FLAG, .flag = flag});
}

static const lane_support sim_lanes = {.allocate = sim_allocate,
                                       .release = sim_release,
                                       .fill = sim_fill,
                                       .divide = sim_divide,
                                       .enter_partition = sim_enter_partition,
                                       .leave_partition = sim_leave_partition,
                                       .urgent_stream_create = sim_stream_create,
                                       .raise_flag = sim_raise_flag};

const backend sim_backend = {.kind = SLUICE_SIM,
                             .lanes = &sim_lanes,
                             .open = sim_open,
                             .close = sim_close,
                             .free_memory = sim_free_memory,
                             .reserve = sim_reserve,
                             .grow = sim_grow,
                             .shrink = sim_shrink,
                             .enter = sim_enter,
                             .launch = sim_launch,
                             .copy = sim_copy,
                             .pin = sim_pin,
                             .unpin = sim_unpin,
                             .stream_create = sim_stream_create,
                             .stream_destroy = sim_stream_destroy,
                             .event_create = sim_event_create,
                             .event_destroy = sim_event_destroy,
                             .record = sim_record,
                             .stream_wait = sim_stream_wait,
                             .event_poll = sim_event_poll,
                             .event_wait = sim_event_wait,
                             .seconds_between = sim_seconds_between,
                             .is_lost = sim_is_lost};

memory_kind sim_locate(void *self, const void *data, int64_t bytes) {
    const sim *card = self;
    if (within(&card->on_card, data, bytes))
        return MEMORY_ON_CARD;
    return within(&card->pinned, data, bytes) ? MEMORY_PINNED : MEMORY_PAGEABLE;
}

/* Returns with the context locked, or NULL. */
static sim *lock_sim(sluice_context *context, int device_index) {
    context_lock(context);
    if (has_device(context, device_index) &&
        context->devices[device_index]->backend == &sim_backend)
        return context->devices[device_index]->self;
    context_unlock(context);
    sluice_fail(SLUICE_ERROR_INPUT, "device %d is not a sim", device_index);
    return NULL;
}

sluice_status sluice_sim_configure(sluice_context *context, int device_index,
                                   const sluice_sim_behaviour *behaviour) {
    sim *card = lock_sim(context, device_index);
    if (!card)
        return SLUICE_ERROR_INPUT;
    pthread_mutex_lock(&card->mutex);
    card->behaviour = *behaviour;
    card->behaviour.max_delay_us = (int)most(0, behaviour->max_delay_us);
    pthread_mutex_unlock(&card->mutex);
    hardware *rates = &context->devices[device_index]->hardware;
    if (behaviour->int8_speedup > 0)
        rates->int8_rate = behaviour->int8_speedup * rates->flop_rate[0];
    context_unlock(context);
    return SLUICE_OK;
}

sluice_status sluice_sim_count_chances(sluice_context *context, int device_index,
                                       sluice_sim_fault fault, int64_t *chances) {
    sim *card = lock_sim(context, device_index);
    if (!card)
        return SLUICE_ERROR_INPUT;
    *chances = (unsigned)fault < SLUICE_SIM_FLIP_BIT ? card->chances[fault] : 0;
    context_unlock(context);
    return SLUICE_OK;
}

sluice_status sluice_sim_claim(sluice_context *context, int device_index, const void *data,
                               int64_t bytes, bool as_card_memory) {
    sim *card = lock_sim(context, device_index);
    if (!card)
        return SLUICE_ERROR_INPUT;
    *(as_card_memory ? &card->on_card : &card->pinned) = (claim){data, bytes};
    context_unlock(context);
    return SLUICE_OK;
}

sluice_status sluice_sim_count_copies(sluice_context *context, int device_index,
                                      const void *address, int64_t *copies) {
    sim *card = lock_sim(context, device_index);
    if (!card)
        return SLUICE_ERROR_INPUT;
    *copies = 0;
    pthread_mutex_lock(&card->mutex);
    FOR_EACH (link, &card->pinned_ranges) {
        const pinned_range *pinned = CONTAINER(link, pinned_range, with_others);
        *copies += within(&pinned->range, address, 1) ? pinned->copies : 0;
    }
    pthread_mutex_unlock(&card->mutex);
    context_unlock(context);
    return SLUICE_OK;
}
