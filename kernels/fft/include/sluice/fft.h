/* Discrete Fourier transforms over all of an array's 1 to 3 axes, of any size, scaled as NumPy's
 * are: the inverse divides by the number of points. Link with libsluice_grids.
 *
 *   input     output    shapes                              NumPy's
 *   complex   complex   the same                            fftn, ifftn
 *   real      complex   the same                            fftn, ifftn
 *   real      complex   the output's last n is n / 2 + 1    rfftn
 *   complex   real      the input's last n is n / 2 + 1     irfftn
 *
 * Both have the same precision. The input is kept, unless it is the output too, which a complex
 * transform allows. */
#ifndef SLUICE_FFT_H
#define SLUICE_FFT_H

#include <sluice/ranks.h>

typedef enum { SLUICE_FORWARD, SLUICE_INVERSE } sluice_direction;

/* In host or card memory. Strides are in elements; NULL means row-major and dense. */
SLUICE_API sluice_status sluice_fft(sluice_context *context, sluice_direction direction,
                                    const sluice_extent *in_extent, const void *in,
                                    const int64_t *in_strides, const sluice_extent *out_extent,
                                    void *out, const int64_t *out_strides);

/* The same on arrays, such as files. Returns once `out` has been flushed. */
SLUICE_API sluice_status sluice_fft_arrays(sluice_context *context, sluice_direction direction,
                                           sluice_array *in, sluice_array *out);

/* The same as a collective call. Every rank gives the whole of both arrays, such as datasets in
 * shared files. It reads only a part of `in`, and writes only a part of `out`; their budgets and
 * devices may differ. All get the same status, once all have flushed. */
SLUICE_API sluice_status sluice_fft_on_ranks(sluice_context *context, sluice_ranks *ranks,
                                             sluice_direction direction, sluice_array *in,
                                             sluice_array *out);

/* Whether ranks share the transform of so many points. If not, the first does all of it. */
SLUICE_API bool sluice_fft_spreads(const sluice_extent *signal);

#endif
