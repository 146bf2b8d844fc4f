/* Sums that a card starts from zero, and that meet their addend on the way home. Boxes are on the
 * root's axes. */
#ifndef SLUICE_PARTIAL_H
#define SLUICE_PARTIAL_H

#include "array.h"

/* Starts a partial sum in the buffer: its box is to become beta * addend + the buffer. */
void partial_begin(buffer *holder, sluice_scalar beta, root *addend, const mapping *to_addend);

/* The partial sum of exactly `box` on a device, or NULL. */
buffer *partial_find(root *array, const device *user, const sluice_box *box);

/* Sends its sum home. */
void partial_merge(buffer *holder);

/* Sends home the partial sums that an access to `box` would disturb, except `spared`. */
void partials_settle(root *array, const sluice_box *box, bool writes, const buffer *spared);

#endif
