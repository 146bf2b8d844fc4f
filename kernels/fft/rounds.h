/* Moves a band of the middle from the ranks that made it to those that go on with it. */
#ifndef FFT_ROUNDS_H
#define FFT_ROUNDS_H

#include "passes.h"
#include "spread.h"

typedef struct {
    sluice_ranks *ranks;
    const fft_spread *spread;
    sluice_sequence *sequence; /* keeps the first failure */
    sluice_array *buffers;     /* held throughout, so that they count in the host budget */
    sluice_hold *hold;
    char *slots;              /* for a message to each rank, and then for one from each */
    sluice_message *messages; /* likewise */
} fft_rounds;

/* Close it even if this fails. */
sluice_status fft_rounds_open(const fft_submitter *tasks, sluice_ranks *ranks, fft_rounds *made);
void fft_rounds_close(fft_rounds *self);

/* Collective. It waits for the tasks that write `from`, and for no others. All fail if any rank's
 * sequence had failed before the last round. */
sluice_status fft_exchange_band(const fft_rounds *self, int64_t band, const fft_part *from,
                                const fft_part *to);

#endif
