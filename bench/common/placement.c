#include "placement.h"

#include "card.h"
#include "program.h"
#include "units.h"

#include <sluice/monitor.h>
#include <sluice/sim.h>

const char *const memory_names[MEMORY_KIND_COUNT] = {"malloc", "pinned", "card", "file"};

sluice_status placement_require_card(const machine *found, unsigned memories) {
    if (memories & (1U << IN_PINNED | 1U << IN_CARD) && !machine_has_any_card(found))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "--memory pinned and card need a card among the devices");
    return SLUICE_OK;
}

bool placement_suits(const machine *found, int set, memory_kind memory) {
    if (memory == IN_MALLOC)
        return true;
    if (found->card_count == 0)
        return found->sets[set].has_sim;
    return memory == IN_CARD ? found->sets[set].cards & 1 : found->sets[set].cards;
}

sluice_status placement_apply(const machine *found, host_pool *pool, memory_kind memory,
                              bool *fits) {
    *fits = true;
    if (found->card_count == 0 || memory == IN_MALLOC)
        return SLUICE_OK;
    if (memory == IN_PINNED)
        return pool_pin(pool, found->cards[0]);
    int64_t room = 0;
    SLUICE_TRY(cuda.free_bytes(found->cards[0], &room));
    *fits = pool->slot_bytes[A] + pool->slot_bytes[B] + pool->slot_bytes[C] <= room / 10 * 9;
    if (*fits)
        return pool_move_to_card(pool, found->cards[0]);
    print_message("no rows for --memory card: the operands do not fit in its free %s",
                  format_bytes(room).text);
    return SLUICE_OK;
}

sluice_status placement_claim(const machine *found, const host_pool *pool, memory_kind memory,
                              sluice_context *context) {
    if (memory == IN_MALLOC || found->card_count > 0)
        return SLUICE_OK;
    for (int i = 0; i < sluice_device_count(context); i++)
        if (sluice_device_describe(context, i).kind == SLUICE_SIM)
            return sluice_sim_claim(context, i, pool->base, pool->bytes, memory == IN_CARD);
    return SLUICE_OK;
}
