/* Where the current value of each element is, as of the last planned item, and the copies that keep
 * it so. Boxes are on the root's axes. */
#ifndef SLUICE_COHERENCE_H
#define SLUICE_COHERENCE_H

#include "array.h"

/* Makes `box` of the buffer valid. */
void coherence_fetch(buffer *holder, const sluice_box *box);

/* Fills `box` of the buffer from the corresponding box of another array. */
void coherence_gather(buffer *holder, const sluice_box *box, root *source,
                      const mapping *to_source);

/* Makes the buffer's the only valid copy of `box`. */
void coherence_written(buffer *holder, const sluice_box *box);

void coherence_write_back(root *array, const sluice_box *box);
void coherence_forget(root *array, const sluice_box *box);

/* Moves out whatever must outlive the buffer, and leaves nothing in it valid. */
void coherence_evacuate(buffer *holder);

/* Of a scratch array: the cards keep their copies, which are no longer the only ones. */
void coherence_spill(root *array, const sluice_box *box);

bool coherence_home_is_current(root *array, const sluice_box *box);
bool coherence_is_cached(root *array, const device *user, const sluice_box *box);

/* When the latest write to `box` is expected to end. */
double coherence_expected_end(root *array, const sluice_box *box);

#endif
