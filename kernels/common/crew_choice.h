/* Where a whole call runs: on the cards or on the CPU, never on both, since the cores are worth
 * more to a card as movers. */
#ifndef SLUICE_CREW_CHOICE_H
#define SLUICE_CREW_CHOICE_H

#include "crew.h"

typedef struct {
    const char *name; /* for messages */
    const sluice_operation *operation;
    sluice_cost cost; /* of the whole call, as if it were one task of that operation */
    int64_t cells;
    int64_t task_count;     /* of those that follow each other, if nothing is cut */
    sluice_array *in, *out; /* either may be NULL */
    /* The room that its smallest tiles need on a device. */
    int64_t (*least_room)(const void *self, int device);
    const void *self;
} whole_call;

/* Listed cards are taken if they have room; with "auto", if they are also the faster. A card that
 * holds `in` or `out` in place counts as that, and works alone. */
sluice_status choose_crew(sluice_context *context, const whole_call *call, crew *chosen);

/* Whether the device's tasks use the array's own memory. */
bool is_in_place(const sluice_array *array, int device);

/* The mask of the member whose turn it is. */
uint32_t crew_turn(const crew *members, int64_t turn);

/* The mask of a slab's member, where each has a run of neighbouring slabs. */
uint32_t crew_slab_owner(const crew *members, int64_t slab, int64_t slab_count);

/* The bounds of slabs that are `thickness` thick, but for the last. The caller frees them. */
sluice_status make_even_cuts(int64_t planes, int64_t thickness, int64_t **cuts);

#endif
