/* What passes between the ranks' ways up and their ways down. Both calls are collective. */
#ifndef POISSON_PORTS_H
#define POISSON_PORTS_H

#include "schedule.h"

/* Fills in the other ranks' planes of the mean line. */
sluice_status share_mean_line(const schedule *slabs);

/* Finds u on the two faces of this rank's planes, from the state that the last has left. */
sluice_status join_slabs(const schedule *slabs, sluice_operand last_state);

#endif
