#include "reel.h"

#include <out_of_memory.h>
#include <resolv.h>
#include <sizes.h>
#include <stdlib.h>
#include <zlib.h>

enum { MAX_TEXT_BYTES = 4 * MIB };

reel reel_start(job *run, int64_t first_tick, int64_t last_tick, int64_t grain) {
    int64_t stride = round_up(divide_up(most(last_tick - first_tick, 1), MAX_FRAMES - 1), grain);
    return (reel){run, first_tick, last_tick, stride, .next_tick = first_tick};
}

static sluice_status encode(reel *frames, const uint8_t *packed, size_t count, char **text) {
    int64_t text_bytes = 4 * divide_up((int64_t)count, 3) + 1;
    JOB_ALLOCATE(frames->run, *text, text_bytes);
    b64_ntop(packed, count, *text, text_bytes);
    frames->text_bytes += text_bytes;
    return SLUICE_OK;
}

sluice_status reel_pack(reel *frames, const void *bytes, size_t count, char **text) {
    uLong packed_bytes = compressBound(count);
    uint8_t *packed = malloc(packed_bytes);
    sluice_status status = packed && compress2(packed, &packed_bytes, bytes, count, 4) == Z_OK
                               ? encode(frames, packed, packed_bytes, text)
                               : out_of_memory();
    free(packed);
    return status;
}

void reel_move_on(reel *frames, int64_t tick) {
    int64_t first = frames->first_tick, last = frames->last_tick;
    int64_t paid_for = (last - first) * frames->text_bytes / MAX_TEXT_BYTES;
    int64_t ticks = round_up(most(tick + 1 - first, paid_for), frames->stride);
    frames->next_tick = tick >= last ? INT64_MAX : least(first + ticks, last);
}

int64_t sample_step(int64_t rows, int64_t columns, int64_t most_edge, int64_t most_samples) {
    int64_t step = most(divide_up(most(rows, columns), most_edge), 1);
    while (divide_up(rows, step) * divide_up(columns, step) > most_samples)
        step++;
    return step;
}
