/* What the device sets of a sweep turn out to hold. */
#ifndef BENCH_MACHINE_H
#define BENCH_MACHINE_H

#include "sweep.h"

typedef struct {
    uint32_t cards; /* a bit for each place in machine.cards */
    bool has_sim;
} device_set_kinds;

typedef struct {
    device_set_kinds sets[MAX_LIST_ITEMS];
    int set_count;
    int cards[SLUICE_MAX_DEVICES]; /* CUDA's numbers for the cards that any set uses */
    int card_count;
    int cores;
    int64_t host_bytes;
} machine;

/* Opens each set once, so that a wrong one is refused before any time is spent. Appends an object
 * for the CPU and for each card to `devices`, and takes this rank's cores. */
sluice_status machine_survey(const sweep_options *options, machine *found, json_t *devices);

/* Gives this thread and OpenMP the cores that a context with these settings would have. */
sluice_status machine_take_cores(sluice_settings settings, int *cores);

/* Whether any set has a card, real or simulated. */
bool machine_has_any_card(const machine *found);

/* Whether any set is the CPU alone. */
bool machine_has_cpu_alone(const machine *found);

/* Refuses operands of `bytes` that the host cannot hold, with `cure` in the message. */
sluice_status machine_require_room(const machine *found, int64_t bytes, const char *cure);

/* The same for a rank that works alone, on its whole node. */
sluice_status machine_require_room_alone(const machine *found, int64_t bytes, const char *cure);

/* For the work that is outside the timing. */
static inline sluice_status create_cpu_context(sluice_context **context) {
    sluice_settings settings = own_share();
    settings.devices = "cpu";
    return sluice_context_create(&settings, context);
}

#endif
