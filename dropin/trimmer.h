/* Gives memory back after a much larger call than the present one, and when calls pause. */
#ifndef DROPIN_TRIMMER_H
#define DROPIN_TRIMMER_H

#include <sluice/context.h>

void trimmer_begin_call(sluice_context *context, double bytes);

/* `give_back` is NULL if nothing is held. It is called between calls, perhaps on another thread. */
typedef void trimming(sluice_context *context);
void trimmer_end_call(sluice_context *context, trimming *give_back);

/* The context is not touched after this, unless another call ends. */
void trimmer_cancel(void);

void trimmer_reset_in_child(void);

#endif
