/* Sets and counts the faults of the `sim` that follows the CPU among the devices. */
#include "injector.h"

#include <inttypes.h>
#include <sluice/monitor.h>
#include <sluice/sim.h>

enum { SIM_INDEX = 1, KINDS = 5 };

static const struct {
    const char *name;
    sluice_sim_fault fault;
} kinds[KINDS] = {{"copy", SLUICE_SIM_FAIL_COPY},
                  {"launch", SLUICE_SIM_FAIL_LAUNCH},
                  {"growth", SLUICE_SIM_FAIL_GROWTH},
                  {"pinning", SLUICE_SIM_FAIL_PINNING},
                  {"loss", SLUICE_SIM_LOSE_DEVICE}};

static bool has_sim(sluice_context *context) {
    return context && sluice_device_count(context) > SIM_INDEX;
}

sluice_status sluice_context_create(const sluice_settings *settings, sluice_context **context) {
    SLUICE_TRY(REAL(sluice_context_create)(settings, context));
    for (int i = 0; i < KINDS && has_sim(*context); i++) {
        sluice_sim_behaviour behaviour = {.fault = kinds[i].fault};
        if (is_fault(kinds[i].name, &behaviour.fault_after))
            return sluice_sim_configure(*context, SIM_INDEX, &behaviour);
    }
    return SLUICE_OK;
}

sluice_status sluice_context_destroy(sluice_context *context) {
    for (int i = 0; i < KINDS && has_sim(context); i++) {
        int64_t chances = 0;
        sluice_sim_count_chances(context, SIM_INDEX, kinds[i].fault, &chances);
        if (chances > 0)
            log_line("path %s %s %" PRId64 "\n", kinds[i].name, kinds[i].name, chances);
    }
    return REAL(sluice_context_destroy)(context);
}
