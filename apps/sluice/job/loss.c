#include "loss.h"

#include "state.h"

#include <sluice/monitor.h>
#include <sys/stat.h>

static bool has_lost_card(sluice_context *context) {
    for (int i = 1; i < sluice_device_count(context); i++)
        if (sluice_device_describe(context, i).lost)
            return true;
    return false;
}

/* A pipe has been emptied. */
static bool inputs_survive(const job *run) {
    struct stat found;
    for (const spared_file *input = run->spared; input; input = input->earlier)
        if (stat(input->path, &found) == 0 && !S_ISREG(found.st_mode) && !S_ISDIR(found.st_mode))
            return false;
    return true;
}

bool can_go_on_without_cards(const job *run, sluice_status status) {
    return status == SLUICE_ERROR_DEVICE && run->context && !run->committed && !run->ranks &&
           !(run->abilities & ENDS_WITH_CARD) && has_lost_card(run->context) &&
           sluice_device_describe(run->context, 0).computes && inputs_survive(run);
}
