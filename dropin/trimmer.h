/* Gives memory back after a much larger call than the present one, and when calls pause. */
#ifndef DROPIN_TRIMMER_H
#define DROPIN_TRIMMER_H

#include <sluice/context.h>

void trimmer_begin_call(sluice_context *context, double bytes);

/* `give_back` is sluice_context_trim(), which the drop-in BLAS does not link, or NULL if the
 * context holds nothing. */
typedef void trimming(sluice_context *context);
void trimmer_end_call(sluice_context *context, trimming *give_back);

/* The context is not touched after this, unless another call ends. */
void trimmer_cancel(void);

void trimmer_reset_in_child(void);

#endif
