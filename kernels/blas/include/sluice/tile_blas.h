/* Products for the bodies of one's own operations, where a block is used up as soon as it is made.
 */
#ifndef SLUICE_TILE_BLAS_H
#define SLUICE_TILE_BLAS_H

#include <sluice/task.h>

/* out[i][j] = scale * (row i of a . row j of b). All are row-major, with pitches in elements, and
 * every size is below 2^31. */
typedef struct {
    sluice_type type; /* f32 or f64 */
    bool from_halves; /* on a card, with f32: a and b are f16, and go to the tensor cores */
    int64_t rows, columns, depth;
    double scale;
    const void *a, *b;
    void *out;
    int64_t a_pitch, b_pitch, out_pitch;
} sluice_dots;

/* Between a begin that succeeds and its end, which one thread calls, up to SLUICE_MOST_DOTS_THREADS
 * threads may each make products on their own core. Sluice's other CPU products wait. */
#define SLUICE_MOST_DOTS_THREADS 64
SLUICE_API sluice_status sluice_host_dots_begin(void);
SLUICE_API void sluice_host_dots(const sluice_dots *dots);
SLUICE_API void sluice_host_dots_end(void);

/* Loads cuBLAS, which the first product on a card would else wait for. It needs no card to be open.
 */
SLUICE_API sluice_status sluice_card_blas_load(void);

/* For an operation whose state these two hooks keep. */
SLUICE_API sluice_status sluice_card_dots(const sluice_dots *dots, const sluice_call *call);
SLUICE_API sluice_status sluice_card_blas_create(void *stream, void **handle);
SLUICE_API void sluice_card_blas_destroy(void *handle);

#endif
