/* A batch of unscaled Fourier transforms on dense memory, by FFTW or cuFFT. */
#ifndef GRID_TRANSFORM_H
#define GRID_TRANSFORM_H

#include "kernel.h"

/* A real transform keeps the first n / 2 + 1 frequencies of the last axis, and is out of place.
 * COMPLEX_TO_REAL destroys its input. */
typedef enum { COMPLEX_FORWARD, COMPLEX_INVERSE, REAL_TO_COMPLEX, COMPLEX_TO_REAL } transform_kind;

typedef struct {
    transform_kind kind;
    bool single;
    bool interleaved; /* the batch is the fastest axis and not the slowest; complex only */
    int rank;
    int64_t lengths[3];
    int64_t batch;
} transform;

/* Of each side of one member of the batch. */
static inline int64_t transform_points(const transform *job) {
    int64_t points = 1;
    for (int d = 0; d < job->rank; d++)
        points *= job->lengths[d];
    return points;
}

static inline int64_t transform_frequencies(const transform *job) {
    int64_t last = job->lengths[job->rank - 1];
    return transform_points(job) / last * (job->kind >= REAL_TO_COMPLEX ? last / 2 + 1 : last);
}

/* What cuFFT may ask for. FFTW takes none. */
int64_t transform_workspace(const transform *job);

/* On the calling thread alone if on the host. On a card, the operation has the state below, and
 * both pointers are aligned to a complex element. */
sluice_status transform_run(executor where, const transform *job, void *in, void *out,
                            void *workspace, int64_t workspace_bytes);

#if SLUICE_HAVE_CUDA
sluice_status transform_state_create(void *stream, void **state);
void transform_state_destroy(void *state);
#define TRANSFORM_BODIES(on_host, on_card)                                                         \
    .cpu = (on_host), .cuda = (on_card), .create_state = transform_state_create,                   \
    .destroy_state = transform_state_destroy
#else
#define TRANSFORM_BODIES(on_host, on_card) .cpu = (on_host), .cuda = 1 ? NULL : (on_card)
#endif

#endif
