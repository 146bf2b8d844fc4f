#include "loss.h"

#include "state.h"

#include <sluice/monitor.h>

static bool has_lost_card(sluice_context *context) {
    for (int i = 1; i < sluice_device_count(context); i++)
        if (sluice_device_describe(context, i).lost)
            return true;
    return false;
}

bool can_go_on_without_cards(const job *run, sluice_status status) {
    return status == SLUICE_ERROR_DEVICE && run->context && !run->committed && !run->ranks &&
           !(run->abilities & ENDS_WITH_CARD) && has_lost_card(run->context) &&
           sluice_device_describe(run->context, 0).computes;
}
