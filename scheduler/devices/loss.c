/* A device that is lost for good. Its backend fails the steps that it still has, so the graph
 * drains as after any failure. */
#include "../memory/cache.h"
#include "../memory/journal.h"
#include "../run/transfer.h"
#include "../runtime.h"
#include "../window/item.h"

#include <stdio.h>

static void lose(device *card, const failure *cause) {
    sluice_context *context = card->context;
    card->lost = failure_from(sluice_fail(SLUICE_ERROR_DEVICE,
                                          "%s was lost, and with it what only it held: %s",
                                          card->name, cause->message));
    context->lost_cards++;
    context->computing_cards -= card->computes;
    card->computes = false;
    snprintf(context->cpu_reason, sizeof context->cpu_reason, "%s was lost", card->name);
    /* Clean copies are forgotten. The others fail on their way out, and so poison their homes. */
    cache_evict_beyond(card, 0);
}

static failure *loss_of(const device *used) {
    return used ? used->lost : NULL;
}

static failure *loss_under(const step *failed) {
    const transfer *copy = failed->transfer;
    if (!copy)
        return loss_of(failed->item->device);
    return loss_of(copy->from.device) ? loss_of(copy->from.device) : loss_of(copy->to.device);
}

void devices_note_failure(sluice_context *context, step *failed) {
    const transfer *copy = failed->transfer;
    if (copy)
        journal_note_failure(copy->home_of, &copy->box, copy->delivered);
    else
        FOR_OPERANDS (used, failed->item)
            journal_note_failure(used->home_of, &used->box, 0);

    for (int i = 1; i < context->device_count; i++) {
        device *card = context->devices[i];
        if (!card->lost && card->backend->is_lost(card->self))
            lose(card, failed->failed);
    }
    failure *loss = loss_under(failed);
    if (loss && failed->failed->status == SLUICE_ERROR_DEVICE) {
        failure_release(failed->failed);
        failed->failed = failure_share(loss);
    }
}
