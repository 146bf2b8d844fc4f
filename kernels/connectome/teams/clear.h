#ifndef CONNECTOME_CLEAR_H
#define CONNECTOME_CLEAR_H

#include <common/teams/teams.h>

/* Within a body: zeroes a tile of one axis. */
sluice_status clear_tile(executor where, const sluice_tile *tile);

#endif
