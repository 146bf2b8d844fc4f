/* One f16 product of three times the depth gives a dot product of unit rows to f32's accuracy.
 *
 * A value is h + l, where h is a multiple of 2^-12. Then x.y = mx.ly + lx.my + hx.hy, with
 * m = h + l / 2. Tensor cores truncate as they add, which over a long row would lose more than
 * 1e-5. Here the small terms come first, and every partial sum of hx.hy is a multiple of 2^-24
 * within [-1, 1], which f32 holds exactly.
 *
 * In a row with few distinct values, the other roundings would all go one way. So each frame has a
 * dither, which rounds h up or down, and by which m grows and l shrinks. */
#include "kernels.h"

#include <common/teams/lanes.h>
#include <cuda_fp16.h>

ELEMENTAL void split(const split_parameters *given, int64_t row) {
    const float grid = 4096 / SPLIT_SCALE;
    const float *values = given->values + row * given->pitch;
    int64_t padded = split_depth(given->frames) / 3;
    __half *halves = static_cast<__half *>(given->halves) + row * split_pitch(given->frames);
#pragma unroll 8
    FOR_SHARE (t, padded) {
        float value = t < given->frames ? SPLIT_SCALE * __ldg(values + t) : 0;
        float dither = static_cast<float>(static_cast<unsigned>(t) * 2654435769U >> 16) / 65536;
        __half high = __float2half_rn(floorf(value * grid + dither) / grid);
        float low = value - __half2float(high), middle = (value - low / 2) * (1 + dither);
        low = __fdividef(low, 1 + dither);
        reinterpret_cast<__half2 *>(halves)[t] =
            given->is_second ? __floats2half2_rn(low, middle) : __floats2half2_rn(middle, low);
        halves[2 * padded + t] = high;
    }
}
TEAM_KERNEL(split, split_parameters);
