#include "rounds.h"

#include <out_of_memory.h>
#include <sluice/store.h>
#include <stdlib.h>

typedef enum { LEAVING, ARRIVING } heading;

typedef struct {
    const fft_rounds *rounds;
    int own;
    int64_t band, index;
} one_round;

sluice_status fft_rounds_open(const fft_submitter *tasks, sluice_ranks *ranks, fft_rounds *made) {
    const fft_spread *spread = tasks->problem->spread;
    int64_t slot_count = 2 * (int64_t)spread->parts;
    *made = (fft_rounds){.ranks = ranks,
                         .spread = spread,
                         .sequence = tasks->sequence,
                         .messages = calloc((size_t)slot_count, sizeof *made->messages)};
    if (!made->messages)
        return out_of_memory();
    const sluice_extent all = {
        complex_type(tasks->problem), 1, {slot_count * volume_of(&spread->messages.piece)}};
    SLUICE_TRY(sluice_array_scratch(tasks->problem->context, &all, &made->buffers));
    sluice_tile tile;
    SLUICE_TRY(sluice_array_acquire(made->buffers, NULL, SLUICE_WRITE, &tile, &made->hold));
    made->slots = tile.data;
    return SLUICE_OK;
}

void fft_rounds_close(fft_rounds *self) {
    sluice_array_release(self->hold);
    sluice_sequence_report(self->sequence, sluice_array_destroy(self->buffers));
    free(self->messages);
}

static sluice_box message_box(const one_round *round, heading way, int peer) {
    const fft_spread *spread = round->rounds->spread;
    int sender = way == LEAVING ? round->own : peer, receiver = way == LEAVING ? peer : round->own;
    sluice_box made = fft_share_before(spread, round->band, sender);
    return common_part(fft_arrival(spread, round->band, round->index, receiver), &made);
}

/* What a rank keeps has one slot for both ways. */
static char *slot_of(const one_round *round, heading way, int peer) {
    const fft_spread *spread = round->rounds->spread;
    int64_t slot = way == LEAVING || peer == round->own ? peer : spread->parts + peer;
    return round->rounds->slots + slot * volume_of(&spread->messages.piece) * spread->element_bytes;
}

/* Between a message's slot and `tile`, which holds the box `held` of the middle. */
static void copy_message(const one_round *round, heading way, int peer, const sluice_tile *tile,
                         const sluice_box *held) {
    const fft_spread *spread = round->rounds->spread;
    sluice_box box = message_box(round, way, peer);
    if (volume_of(&box) == 0)
        return;
    sluice_extent extent = {tile->type, FFT_AXES, {0}};
    int64_t dense[FFT_AXES], strides[FFT_AXES], stride = 1;
    char *in_tile = tile->data, *slot = slot_of(round, way, peer);
    for (int i = FFT_AXES - 1; i >= 0; stride *= extent.shape[i--]) {
        int d = spread->messages.order.axes[i];
        extent.shape[i] = length_of(&box, d);
        dense[i] = stride;
        strides[i] = tile->strides[d];
        in_tile += (box.lo[d] - held->lo[d]) * strides[i] * spread->element_bytes;
    }
    if (way == LEAVING)
        sluice_copy_strided(&extent, slot, dense, in_tile, strides);
    else
        sluice_copy_strided(&extent, in_tile, strides, slot, dense);
}

/* The messages of the peers from `first` up to `end`, which together make up `box`. */
static sluice_status copy_messages(const one_round *round, heading way, int first, int end,
                                   const fft_part *part, sluice_box box) {
    if (volume_of(&box) == 0)
        return SLUICE_OK;
    sluice_box within = box_in(part, box);
    sluice_tile tile;
    sluice_hold *hold = NULL;
    SLUICE_TRY(sluice_array_acquire(part->array, &within,
                                    way == LEAVING ? SLUICE_READ : SLUICE_WRITE, &tile, &hold));
    for (int peer = first; peer < end; peer++)
        copy_message(round, way, peer, &tile, &box);
    sluice_array_release(hold);
    return SLUICE_OK;
}

static sluice_status pack(const one_round *round, const fft_part *from) {
    SLUICE_TRY(sluice_sequence_report(round->rounds->sequence, SLUICE_OK));
    for (int peer = 0; peer < round->rounds->spread->parts; peer++)
        SLUICE_TRY(
            copy_messages(round, LEAVING, peer, peer + 1, from, message_box(round, LEAVING, peer)));
    return SLUICE_OK;
}

/* Each rank starts with its neighbour, so that they do not all turn to the same one. */
static int list_messages(const one_round *round, heading way, sluice_message *messages) {
    const fft_spread *spread = round->rounds->spread;
    int count = 0;
    for (int distance = 1; distance < spread->parts; distance++) {
        int peer = (round->own + distance) % spread->parts;
        sluice_box box = message_box(round, way, peer);
        if (volume_of(&box) > 0)
            messages[count++] = (sluice_message){peer, slot_of(round, way, peer),
                                                 volume_of(&box) * spread->element_bytes};
    }
    return count;
}

sluice_status fft_exchange_band(const fft_rounds *self, int64_t band, const fft_part *from,
                                const fft_part *to) {
    const fft_spread *spread = self->spread;
    one_round round = {self, sluice_ranks_index(self->ranks), band, 0};
    for (; round.index < piece_count(&spread->messages); round.index++) {
        SLUICE_TRY(sluice_ranks_agree(self->ranks, pack(&round, from)));
        sluice_message *sends = self->messages, *receives = sends + spread->parts;
        SLUICE_TRY(sluice_ranks_exchange(self->ranks, sends, list_messages(&round, LEAVING, sends),
                                         receives, list_messages(&round, ARRIVING, receives)));
        sluice_sequence_report(self->sequence,
                               copy_messages(&round, ARRIVING, 0, spread->parts, to,
                                             fft_arrival(spread, band, round.index, round.own)));
    }
    return SLUICE_OK;
}
