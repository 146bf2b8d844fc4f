/* The window holds submitted items back from the planner for as long as the devices have work, so
 * that it can see each tile's next use. All of this needs the context's lock. */
#ifndef SLUICE_WINDOW_H
#define SLUICE_WINDOW_H

#include "item.h"

void window_init(sluice_context *context);

void window_wait_for_room(sluice_context *context);

/* Takes the item over. */
void window_submit(sluice_sequence *sequence, item *submitted);

/* Moves what the sequence's open group holds into the window. */
void window_publish(sluice_sequence *sequence);

/* Does so for every open group that uses the array. */
void window_publish_users(const root *array);

/* Plans as far ahead as is useful. Call it after steps have finished. */
void window_advance(sluice_context *context);

/* Ends a planned item, and frees it. */
void window_finish(item *over, failure *failed);

/* Sends the elements of `part` home, drops their cached copies, and waits until no earlier task
 * uses that home. */
sluice_status window_vacate(sluice_array *part);

/* Writes an array back, drops its copies, and waits until nothing uses it. */
sluice_status window_retire(root *array);

void sequence_init(sluice_context *context, sluice_sequence *sequence);
sluice_status sequence_wait(sluice_sequence *sequence);
void sequence_close(sluice_sequence *sequence);

#endif
