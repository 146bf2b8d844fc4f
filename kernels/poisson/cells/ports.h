/* What a slab's modes show to the other slabs, and what they take back. */
#ifndef POISSON_CELLS_PORTS_H
#define POISSON_CELLS_PORTS_H

#include "lines.h"

ELEMENTAL int64_t mode_at(const frame *tiles, spot at) {
    return at.y * tiles->shape[X] + at.x;
}

/* From what the elimination of every plane has left. */
ELEMENTAL tally offer_ports(const frame *tiles, const lines *given, spot at) {
    (void)given;
    two_port *own = (two_port *)tiles->at[PORTS].data + mode_at(tiles, at);
    own->low.ground = *running_at(tiles, RUNNING_GROUND, at);
    own->low.load = *running_at(tiles, RUNNING_LOAD, at);
    own->high.ground = *layer_at(tiles, EXIT, 0, STATE_GROUND, at);
    own->high.load = *layer_at(tiles, EXIT, 0, STATE_LOAD, at);
    own->link = *layer_at(tiles, EXIT, 0, STATE_BORDER, at);
    return no_tally();
}

/* To where substitution starts from. */
ELEMENTAL tally accept_ports(const frame *tiles, const lines *given, spot at) {
    (void)given;
    const port_values *u = (const port_values *)tiles->at[PORTS].data + mode_at(tiles, at);
    *running_at(tiles, RUNNING_LOAD, at) = u->low;
    *running_at(tiles, RUNNING_NEXT, at) = u->high;
    return no_tally();
}

CELL_KERNEL(offer_ports, lines, ANY_ORDER);
CELL_KERNEL(accept_ports, lines, ANY_ORDER);

#endif
