/* Contact between vertices. A list has no capacity to overflow, but its order is left to chance,
 * so pushes are rounded until no order changes their sum. */
#ifndef MEMBRANES_CONTACT_UNITS_H
#define MEMBRANES_CONTACT_UNITS_H

#include "force_units.h"

#include <exact_sums.h>

enum { NO_VERTEX = -1 };

ELEMENTAL void empty_slots(const contact_parameters *given, int64_t unit) {
    FOR_SHARE (i, piece_length(unit, given->slot_count))
        given->heads[unit * PIECE_VERTICES + i] = NO_VERTEX;
}
TEAM_KERNEL(empty_slots, contact_parameters);

/* The bin of a coordinate, and the nearer one beside it. Past a wall, bins go round as they do at a
 * periodic side; what is not finite is in the first. */
typedef struct {
    int32_t own, beside;
} bin_pair;

ELEMENTAL bin_pair bins_at(const contact_parameters *given, int d, double coordinate) {
    int32_t bins = given->bins[d];
    double place = coordinate * given->bins_per_length[d];
    if (!(place >= 0 && place < bins))
        place -= bins * floor(place / bins);
    bin_pair pair;
    pair.own = place >= 1 ? (place < bins ? (int32_t)place : bins - 1) : 0;
    if (place - pair.own < 0.5)
        pair.beside = (pair.own > 0 ? pair.own : bins) - 1;
    else
        pair.beside = pair.own + 1 < bins ? pair.own + 1 : 0;
    int32_t mask = (1 << given->slot_bits[d]) - 1;
    pair.own &= mask;
    pair.beside &= mask;
    return pair;
}

ELEMENTAL void fill_slots(const contact_parameters *given, int64_t unit) {
    FOR_SHARE (i, piece_length(unit, given->count)) {
        int32_t v = (int32_t)(unit * PIECE_VERTICES + i), slot = 0;
        UNROLLED
        for (int d = 0; d < 3; d++)
            slot = slot << given->slot_bits[d] | bins_at(given, d, given->positions[v].at[d]).own;
        given->links[v] = swap_shared(&given->heads[slot], v);
    }
}
TEAM_KERNEL(fill_slots, contact_parameters);

ELEMENTAL void add_push(const contact_parameters *given, vec3 own, vec3 other, bool is_same_cell,
                        vec3 *push) {
    vec3 apart = minus(own, other);
    bool is_image = false;
    UNROLLED
    for (int d = 0; d < 3; d++) {
        double length = given->box.lengths[d];
        if (!given->box.has_walls[d] && fabs(apart.at[d]) > length / 2) {
            apart.at[d] -= length * rint(apart.at[d] / length);
            is_image = true;
        }
    }
    double square = dot(apart, apart);
    sluice_contact law = given->contact;
    if (!(square > 0 && square < law.range * law.range) || (is_same_cell && !is_image))
        return;
    double distance = sqrt(square), factor = contact_force(law, distance) / distance;
    UNROLLED
    for (int d = 0; d < 3; d++)
        push->at[d] += rounded_term(factor * apart.at[d], given->rounding);
}

ELEMENTAL void push_apart(const contact_parameters *given, int64_t unit) {
    FOR_SHARE (i, piece_length(unit, given->count)) {
        int32_t v = (int32_t)(unit * PIECE_VERTICES + i), size = (int32_t)given->vertex_count;
        int32_t first = v / size * size, end = first + size;
        vec3 own = given->positions[v];
        bin_pair near[3];
        int repeated = 0; /* a bit for each axis on which both bins have one slot */
        UNROLLED
        for (int d = 0; d < 3; d++) {
            near[d] = bins_at(given, d, own.at[d]);
            repeated |= (near[d].own == near[d].beside) << d;
        }
        vec3 push = vec3_of(0, 0, 0);
        for (int corner = 0; corner < 8; corner++) {
            int32_t slot = 0;
            UNROLLED
            for (int d = 0; d < 3; d++)
                slot =
                    slot << given->slot_bits[d] | (corner >> d & 1 ? near[d].beside : near[d].own);
            int32_t other = corner & repeated ? (int32_t)NO_VERTEX : given->heads[slot];
            for (; other != NO_VERTEX; other = given->links[other]) {
                bool is_same_cell = other >= first && other < end;
                if (!is_same_cell || given->meets_itself)
                    add_push(given, own, given->positions[other], is_same_cell, &push);
            }
        }
        given->forces[v] = plus(given->forces[v], push);
    }
}
TEAM_KERNEL(push_apart, contact_parameters);

#endif
