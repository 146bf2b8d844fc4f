#include "inflater.h"

#include <errno.h>
#include <sizes.h>
#include <string.h>
#include <unistd.h>

void inflater_init(inflater *flow, const char *name, int descriptor) {
    flow->name = name;
    flow->descriptor = descriptor;
    flow->offset = 0;
    isal_inflate_init(&flow->state);
    flow->state.crc_flag = ISAL_GZIP;
}

void inflater_next_member(inflater *flow) {
    isal_inflate_reset(&flow->state);
    flow->state.crc_flag = ISAL_GZIP;
}

void inflater_seek(inflater *flow, int64_t bit, const uint8_t *window) {
    struct inflate_state *state = &flow->state;
    isal_inflate_init(state);
    isal_inflate_set_dict(state, (uint8_t *)window, WINDOW_BYTES);
    uint8_t first = 0;
    flow->offset = bit / 8;
    if (pread(flow->descriptor, &first, 1, flow->offset) == 1) {
        flow->offset++;
        state->read_in = first >> bit % 8;
        state->read_in_length = (int32_t)(8 - bit % 8);
    }
}

sluice_status inflater_run(inflater *flow, int64_t end_bit, void *buffer, int64_t bytes,
                           int64_t *got) {
    struct inflate_state *state = &flow->state;
    state->next_out = buffer;
    state->avail_out = (uint32_t)least(bytes, GIB);
    bool exhausted = false;
    do {
        if (state->avail_in == 0) {
            int64_t wanted = least(sizeof flow->input, divide_up(end_bit, 8) - flow->offset);
            ssize_t count = pread(flow->descriptor, flow->input, most(wanted, 0), flow->offset);
            if (count < 0)
                return sluice_fail(SLUICE_ERROR_IO, "cannot read %s: %s", flow->name,
                                   strerror(errno));
            flow->offset += count;
            state->next_in = flow->input;
            state->avail_in = (uint32_t)count;
            exhausted = count == 0;
        }
        int result = isal_inflate(state);
        if (result < 0)
            return sluice_fail(SLUICE_ERROR_INPUT, "%s is corrupt: %s; copy or write it again",
                               flow->name,
                               result == ISAL_INCORRECT_CHECKSUM ? "its gzip checksum is wrong"
                                                                 : "its gzip data do not inflate");
    } while (state->avail_out > 0 && !inflater_is_over(flow) && !exhausted);
    *got = state->next_out - (uint8_t *)buffer;
    return SLUICE_OK;
}

bool inflater_is_at_block(const inflater *flow, int64_t bit) {
    const struct inflate_state *state = &flow->state;
    int64_t unused = 8 * ((int64_t)state->avail_in + state->tmp_in_size) + state->read_in_length;
    return (state->block_state == ISAL_BLOCK_NEW_HDR || state->block_state == ISAL_BLOCK_HDR) &&
           state->avail_out > 0 && 8 * flow->offset - unused == bit;
}
