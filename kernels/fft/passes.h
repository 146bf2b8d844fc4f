/* Submits a plan's tasks. */
#ifndef FFT_PASSES_H
#define FFT_PASSES_H

#include "plan.h"

enum { MOST_PARTS = 2 };

/* An array, and where it lies on the plan's axes. Half a spectrum does not fill its last row when
 * it is folded, so that row is a part of its own. */
typedef struct {
    sluice_array *array; /* NULL if there is no such part */
    sluice_box place;
} fft_part;

/* Its sequence keeps the first failure of any of these calls. */
typedef struct {
    const fft_problem *problem;
    const fft_plan *plan;
    sluice_sequence *sequence;
    int64_t turn; /* of the next tile, among the devices */
    fft_part parts[ROLE_COUNT][MOST_PARTS];
} fft_submitter;

/* If it fails, there is nothing to close. */
sluice_status fft_submitter_open(const fft_problem *problem, const fft_plan *plan,
                                 fft_submitter *made);

/* A box of the middle, with an array if the plan has scratch and the box is not empty. */
fft_part fft_open_middle(const fft_submitter *self, sluice_box place);
void fft_close_part(const fft_submitter *self, const fft_part *part);

/* The passes from `first` up to `end`, as far as they lie in `middle`. */
void fft_submit(fft_submitter *self, int first, int end, const fft_part *middle);

/* Returns once the output has been flushed, and closes the last `middle`. */
sluice_status fft_submitter_close(fft_submitter *self, const fft_part *middle);

/* Plans the transform, and does all of it here. */
sluice_status fft_run(const fft_problem *problem);

/* Where `place`, which is on the plan's axes, lies in the part's array. */
static inline sluice_box box_in(const fft_part *part, sluice_box place) {
    for (int d = 0; d < FFT_AXES; d++) {
        place.lo[d] -= part->place.lo[d];
        place.hi[d] -= part->place.lo[d];
    }
    return place;
}

#endif
