/* Opening and closing a context's devices. */
#include "../memory/cache.h"
#include "../node/node.h"
#include "../runtime.h"
#include "../window/estimate.h"
#include "list.h"

#include <stdio.h>
#include <stdlib.h>

/* With less than this free, a card's libraries do not load. */
#define LEAST_FREE_BYTES (48 * MIB)

static void scale_to_host(const sluice_context *context, hardware *rates) {
    rates->total_memory = context->host_memory;
    rates->flop_rate[0] *= context->cores;
    rates->flop_rate[1] *= context->cores;
    rates->memory_rate *= context->cores;
}

static sluice_status check_card(int ordinal) {
    int count = 0;
    SLUICE_TRY(cuda_count_cards(&count));
    if (ordinal >= count)
        return sluice_fail(SLUICE_ERROR_DEVICE, "CUDA shows %d card%s", count,
                           count == 1 ? "" : "s");
    return SLUICE_OK;
}

/* Every rank has the host, and a sim is one process's own. */
static int ranks_using(const sluice_context *context, const device_entry *wanted) {
    if (wanted->kind != SLUICE_CUDA)
        return wanted->kind == SLUICE_CPU ? (int)most(1, context->settings.node_ranks) : 1;
    int count = 0;
    cuda_count_cards(&count);
    return wanted->ranks ? wanted->ranks : node_ranks_seeing_cards(&context->settings, count);
}

static sluice_status open_backend(device *made, const device_entry *wanted) {
    if (made->index == SLUICE_MAX_DEVICES)
        return sluice_fail(SLUICE_ERROR_INPUT, "a context has at most %d devices",
                           SLUICE_MAX_DEVICES);
    if (wanted->kind == SLUICE_CUDA)
        SLUICE_TRY(check_card(wanted->ordinal));
    SLUICE_TRY(made->backend->open(wanted->ordinal, &made->hardware, &made->self));
    if (!wanted->computes || made->backend->free_memory(made->self) >= LEAST_FREE_BYTES)
        return SLUICE_OK;
    made->backend->close(made->self);
    return sluice_fail(SLUICE_ERROR_DEVICE, "other programs hold all of its memory");
}

static sluice_status device_open(sluice_context *context, const device_entry *wanted) {
    const backend *backends[] = {
        [SLUICE_CPU] = &cpu_backend, [SLUICE_CUDA] = cuda_backend, [SLUICE_SIM] = &sim_backend};
    device *made = record_new(sizeof *made);
    *made = (device){.context = context,
                     .index = context->device_count,
                     .ordinal = wanted->ordinal,
                     .backend = backends[wanted->kind],
                     .near.numa_node = -1,
                     .computes = wanted->computes,
                     .sharers = wanted->sharers};
    device_entry_name(wanted, made->name, sizeof made->name);
    sluice_status status = open_backend(made, wanted);
    if (status != SLUICE_OK) {
        sluice_fail(status, "%s cannot be used: %s", made->name, sluice_last_error());
        free(made);
        return status;
    }
    if (wanted->kind == SLUICE_CPU)
        scale_to_host(context, &made->hardware);
    if (made->hardware.pci_address[0])
        made->near = locality_of_card(made->hardware.pci_address, &context->allowed_cpus);
    made->ranks = ranks_using(context, wanted);
    device_set_budget(made);
    launcher_init(made);
    gates_open(made);
    context->devices[context->device_count++] = made;
    context->computing_cards += is_card(made) && made->computes;
    context->has_sim |= wanted->kind == SLUICE_SIM;
    return SLUICE_OK;
}

/* Cards share the cores, so this waits until all of them are open. */
static void give_movers(sluice_context *context) {
    for (int i = 0; i < context->device_count; i++) {
        device *owner = context->devices[i];
        if (!owner->movers.device) {
            pool_init(&owner->movers, owner, false);
            pool_init(&owner->file_movers, owner, true);
        }
    }
}

sluice_status devices_open_listed(sluice_context *context, const char *names) {
    device_entry entries[SLUICE_MAX_DEVICES];
    int count = 0;
    SLUICE_TRY(device_list_parse(names, entries, &count));
    sluice_status status = SLUICE_OK;
    for (int i = 0; i < count && status == SLUICE_OK; i++) {
        device_entry *next = &entries[i];
        next->sharers = 0;
        for (int j = 0; j < count; j++) {
            bool same = entries[j].kind == next->kind && entries[j].ordinal == next->ordinal;
            next->sharers += same;
            next->mention += same && j <= i;
        }
        status = device_open(context, next);
    }
    give_movers(context);
    return status == SLUICE_ERROR_DEVICE ? SLUICE_ERROR_INPUT : status; /* it was asked for */
}

/* The entries that "auto" stands for on this rank. It starts CUDA, but opens no card. */
static int list_own_cards(const sluice_settings *settings, device_entry *entries) {
    int cards = 0;
    cuda_count_cards(&cards);
    cards = (int)least(cards, SLUICE_MAX_DEVICES);
    int ranks[SLUICE_MAX_DEVICES];
    node_deal_cards(settings, cards, ranks);
    int count = 0;
    for (int i = 0; i < cards; i++)
        if (ranks[i] > 0)
            entries[count++] = (device_entry){.kind = SLUICE_CUDA,
                                              .ordinal = i,
                                              .sharers = 1,
                                              .ranks = ranks[i],
                                              .computes = true};
    return count;
}

void devices_start_cards(sluice_context *context) {
    if (!context->is_auto || context->cards_probed)
        return;
    context_unlock(context);
    device_entry entries[SLUICE_MAX_DEVICES];
    int count = list_own_cards(&context->settings, entries);
    for (int i = 0; i < count; i++) {
        hardware unused;
        void *card = NULL;
        if (cuda_backend->open(entries[i].ordinal, &unused, &card) == SLUICE_OK)
            cuda_backend->close(card);
    }
    context_lock(context);
}

void devices_open_cards(sluice_context *context) {
    if (!context->is_auto || context->cards_probed)
        return;
    context->cards_probed = true;
    device_entry entries[SLUICE_MAX_DEVICES];
    int count = list_own_cards(&context->settings, entries);
    for (int i = 0; i < count; i++)
        device_open(context, &entries[i]);
    give_movers(context);
    if (context->computing_cards == 0)
        snprintf(context->cpu_reason, sizeof context->cpu_reason, "%s", sluice_last_error());
}

static sluice_status holder_of_card_memory(sluice_context *context, int ordinal, device **holder) {
    devices_open_cards(context);
    for (int i = 1; i < context->device_count; i++) {
        *holder = context->devices[i];
        if ((*holder)->backend->kind == SLUICE_CUDA && (*holder)->ordinal == ordinal)
            return SLUICE_OK;
    }
    SLUICE_TRY(device_open(context,
                           &(device_entry){.kind = SLUICE_CUDA, .ordinal = ordinal, .sharers = 1}));
    give_movers(context);
    *holder = context->devices[context->device_count - 1];
    return SLUICE_OK;
}

sluice_status devices_locate(sluice_context *context, const void *data, int64_t bytes,
                             device **holder, bool *pinned) {
    int ordinal = -1;
    memory_kind kind = bytes > 0 ? cuda_locate(data, bytes, &ordinal) : MEMORY_PAGEABLE;
    context_lock(context);
    *holder = host_of(context);
    sluice_status status =
        kind == MEMORY_ON_CARD ? holder_of_card_memory(context, ordinal, holder) : SLUICE_OK;
    for (int i = 1; i < context->device_count && bytes > 0 && kind == MEMORY_PAGEABLE; i++) {
        device *card = context->devices[i];
        if (card->backend == &sim_backend)
            kind = sim_locate(card->self, data, bytes);
        if (kind == MEMORY_ON_CARD)
            *holder = card;
    }
    *pinned = kind == MEMORY_PINNED;
    context_unlock(context);
    return status;
}

void devices_close(sluice_context *context) {
    /* A mover may hold a stream of any card, so all threads end before any card closes. */
    for (int i = 0; i < context->device_count; i++) {
        launcher_join(context->devices[i]);
        pool_join(&context->devices[i]->movers);
        pool_join(&context->devices[i]->file_movers);
    }
    pinning_close(context);
    for (int i = context->device_count - 1; i >= 0; i--) {
        device *gone = context->devices[i];
        gates_close(gone);
        cache_drop_workspace(gone);
        arena_close(&gone->arena);
        estimate_forget(gone);
        gone->backend->close(gone->self);
        locality_free(&gone->near);
        failure_release(gone->lost);
        free(gone);
    }
}
