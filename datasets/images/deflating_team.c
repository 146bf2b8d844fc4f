#include "deflating_team.h"

#include <endian.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <sizes.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    PIECE_BYTES = 256 << 10,
    GROWTH_BYTES = PIECE_BYTES / 8, /* ample for noise */
    PIECES_PER_THREAD = 4,          /* since a background deflates far sooner than a brain */
    MOST_PIECES = 64,
    STORED_BYTES = 16
};

typedef struct {
    struct isal_zstream stream;
    uint32_t checksum;
    const uint8_t *source; /* `plain`, or the caller's own bytes while it waits */
    _Alignas(8) uint8_t table[ISAL_DEF_LVL1_DEFAULT];
    uint8_t plain[PIECE_BYTES], packed[PIECE_BYTES + GROWTH_BYTES];
} piece;

struct deflating_team {
    packed_receiver *receive;
    void *receiver;
    int threads;
    int64_t capacity, waiting, done; /* plain bytes */
    uint32_t checksum;               /* of those that are done */
    piece pieces[];
};

deflating_team *deflating_team_create(int threads, int64_t room, packed_receiver *receive,
                                      void *receiver) {
    int64_t wanted = least((int64_t)threads * PIECES_PER_THREAD, MOST_PIECES);
    int64_t count = most(1, least(wanted, room / (int64_t)sizeof(piece)));
    deflating_team *team = malloc(sizeof *team + count * sizeof(piece));
    if (team)
        *team = (deflating_team){receive, receiver, (int)least(threads, count),
                                 .capacity = count * PIECE_BYTES};
    return team;
}

/* Without any history ISA-L 2.30 hashes the stream's address, and no two runs need agree. So a
 * piece's first bytes go as a stored block (RFC 1951), and become its dictionary. */
static bool store_start(struct isal_zstream *stream) {
    uint8_t count = (uint8_t)least(stream->avail_in, STORED_BYTES), *start = stream->next_in;
    const uint8_t head[] = {0, count, 0, (uint8_t)~count, 0xff};
    stream->next_out = mempcpy(mempcpy(stream->next_out, head, sizeof head), start, count);
    stream->avail_out -= (uint32_t)sizeof head + count;
    stream->next_in += count;
    stream->avail_in -= count;
    return isal_deflate_set_dict(stream, start, count) == COMP_OK;
}

static bool deflate_piece(piece *own, int64_t bytes, bool first, bool last) {
    struct isal_zstream *stream = &own->stream;
    isal_deflate_init(stream);
    stream->level = 1;
    stream->level_buf = own->table;
    stream->level_buf_size = sizeof own->table;
    stream->next_in = (uint8_t *)own->source;
    stream->avail_in = (uint32_t)bytes;
    stream->next_out = own->packed;
    stream->avail_out = sizeof own->packed;
    stream->flush = last ? NO_FLUSH : SYNC_FLUSH;
    stream->end_of_stream = last;
    if (first) {
        struct isal_gzip_header header = {0};
        isal_gzip_header_init(&header);
        isal_write_gzip_header(stream, &header);
    }
    own->checksum = crc32_gzip_refl(0, own->source, bytes);
    return store_start(stream) && isal_deflate(stream) == COMP_OK && stream->avail_in == 0 &&
           stream->avail_out > 0;
}

static sluice_status run_round(deflating_team *team, bool last) {
    int64_t count = most(1, divide_up(team->waiting, PIECE_BYTES));
    bool fitted = true;
#pragma omp parallel for schedule(dynamic) num_threads(team->threads) if (count > 1)               \
    reduction(&& : fitted)
    for (int64_t p = 0; p < count; p++)
        fitted &=
            deflate_piece(&team->pieces[p], least(PIECE_BYTES, team->waiting - p * PIECE_BYTES),
                          team->done == 0 && p == 0, last && p == count - 1);
    if (!fitted)
        return sluice_fail(SLUICE_ERROR_IO, "ISA-L could not compress the image");
    for (const piece *own = team->pieces; own < team->pieces + count; own++) {
        int64_t bytes = least(PIECE_BYTES, team->waiting);
        team->checksum = (uint32_t)crc32_combine(team->checksum, own->checksum, bytes);
        team->waiting -= bytes;
        team->done += bytes;
        SLUICE_TRY(team->receive(team->receiver, own->packed, own->stream.next_out - own->packed));
    }
    return SLUICE_OK;
}

sluice_status deflating_team_write(deflating_team *team, const void *bytes, int64_t count,
                                   bool last) {
    for (int64_t at = 0, taken = 0, lent = 0; at < count; at += taken) {
        int64_t filled = team->waiting % PIECE_BYTES;
        taken = least(count - at, PIECE_BYTES - filled);
        /* A piece is lent only if another follows, before which its round can be run. */
        bool lends = count >= team->capacity / 2 && filled == 0 && at + taken < count;
        if (team->waiting == team->capacity || (lent > 0 && !lends)) {
            SLUICE_TRY(run_round(team, false));
            lent = 0;
        }
        piece *own = &team->pieces[team->waiting / PIECE_BYTES];
        own->source = lends ? (const uint8_t *)bytes + at : own->plain;
        if (!lends)
            memcpy(own->plain + filled, (const char *)bytes + at, taken);
        lent += lends;
        team->waiting += taken;
    }
    if (!last)
        return SLUICE_OK;
    SLUICE_TRY(run_round(team, true));
    const uint32_t trailer[] = {htole32(team->checksum), htole32((uint32_t)team->done)};
    return team->receive(team->receiver, trailer, sizeof trailer);
}
