/* ISA-L's inflater over a file. */
#ifndef IMAGES_INFLATER_H
#define IMAGES_INFLATER_H

#include <isa-l/igzip_lib.h>
#include <sluice/status.h>
#include <stdbool.h>

enum { WINDOW_BYTES = 32 << 10, INFLATER_INPUT_BYTES = 64 << 10 };

typedef struct {
    const char *name;
    int descriptor;
    int64_t offset; /* of the first byte that is not in `input` yet */
    struct inflate_state state;
    uint8_t input[INFLATER_INPUT_BYTES];
} inflater;

/* At the start of a gzip file. */
void inflater_init(inflater *flow, const char *name, int descriptor);

/* Goes on to the next gzip member, once one is over. */
void inflater_next_member(inflater *flow);

/* Goes to the deflate block at `bit` of the file, which `window` precedes. It checks no sum. */
void inflater_seek(inflater *flow, int64_t bit, const uint8_t *window);

static inline bool inflater_is_over(const inflater *flow) {
    return flow->state.block_state == ISAL_BLOCK_FINISH;
}

/* Inflates until the buffer is full, the member ends, or the file or its first `end_bit` bits do.
 */
sluice_status inflater_run(inflater *flow, int64_t end_bit, void *buffer, int64_t bytes,
                           int64_t *got);

#define TO_THE_END (INT64_MAX / 2)

/* Whether it has just finished a block, and the next starts at `bit`. */
bool inflater_is_at_block(const inflater *flow, int64_t bit);

#endif
