/* The team of deflaters, against zlib's inflater. */
#include "cases.h"
#include "deflating_team.h"
#include "volumes.h"

#include <sizes.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { BYTES = 6 << 20, PIECE = 256 << 10, ROOM = 64 << 20 };

typedef struct {
    uint8_t *bytes;
    int64_t count, capacity;
} collection;

static sluice_status collect(void *receiver, const void *bytes, int64_t count) {
    collection *into = receiver;
    if (into->count + count > into->capacity)
        return sluice_fail(SLUICE_ERROR_IO, "full");
    memcpy(into->bytes + into->count, bytes, count);
    into->count += count;
    return SLUICE_OK;
}

/* Whole pieces and parts of pieces of zeros, of ones, of pure noise and of few values. */
static uint8_t *make_stretches(uint64_t seed) {
    uint8_t *data = malloc(BYTES);
    for (int64_t at = 0, kind = 0; at < BYTES; kind = (kind + 1) % 4)
        for (int64_t end = least(BYTES, at + random_below(&seed, 3L * PIECE)); at < end; at++)
            data[at] = (uint8_t)(kind < 2 ? 255 * kind : random_below(&seed, kind == 2 ? 256 : 5));
    return data;
}

/* In writes of random lengths, whose bytes are gone after each. */
static sluice_status deflate_by_team(const uint8_t *data, int64_t bytes, int threads, int64_t room,
                                     collection *into) {
    deflating_team *team = deflating_team_create(threads, room, collect, into);
    sluice_status status = SLUICE_OK;
    uint64_t seed = threads;
    into->count = 0;
    for (int64_t at = 0, count = 0; at < bytes && status == SLUICE_OK; at += count) {
        count = least(bytes - at, 1 + random_below(&seed, 3L * threads * PIECE));
        uint8_t *passing = memcpy(malloc(count), data + at, count);
        status = deflating_team_write(team, passing, count, at + count == bytes);
        explicit_bzero(passing, count);
        free(passing);
    }
    free(team);
    return status;
}

static void assert_one_member_of(const collection *packed, const uint8_t *data, int64_t bytes) {
    uint8_t *again = malloc(bytes);
    z_stream stream = {.next_in = packed->bytes,
                       .avail_in = (uInt)packed->count,
                       .next_out = again,
                       .avail_out = (uInt)bytes};
    CU_ASSERT_EQUAL(inflateInit2(&stream, 16 + MAX_WBITS), Z_OK);
    CU_ASSERT_EQUAL(inflate(&stream, Z_FINISH), Z_STREAM_END);
    CU_ASSERT(stream.avail_in == 0 && stream.avail_out == 0 && memcmp(again, data, bytes) == 0);
    inflateEnd(&stream);
    free(again);
}

void any_team_deflates_to_the_same_single_member(void) {
    static const int64_t lengths[] = {1,     16,        17,          PIECE - 1,
                                      PIECE, PIECE + 1, 12L * PIECE, BYTES - 7};
    collection alone = {malloc(2L * BYTES), 0, 2L * BYTES}, together = alone;
    together.bytes = malloc(together.capacity);
    for (uint64_t seed = 1; seed <= 4; seed++) {
        uint8_t *data = make_stretches(seed);
        for (size_t n = 0; n < COUNT(lengths); n++) {
            const uint8_t *part = data + random_below(&(uint64_t){seed}, BYTES - lengths[n]);
            ASSERT_OK(deflate_by_team(part, lengths[n], 1, 0, &alone));
            ASSERT_OK(deflate_by_team(part, lengths[n], 3, ROOM, &together));
            assert_one_member_of(&together, part, lengths[n]);
            CU_ASSERT(alone.count == together.count &&
                      memcmp(alone.bytes, together.bytes, alone.count) == 0);
        }
        CU_ASSERT(together.count < BYTES / 2);
        free(data);
    }
    free(alone.bytes);
    free(together.bytes);
}

void noise_fits_the_teams_buffers(void) {
    uint64_t seed = 6;
    uint8_t *data = malloc(BYTES);
    for (int64_t at = 0; at < BYTES; at++)
        data[at] = (uint8_t)random_below(&seed, 256);
    collection packed = {malloc(2L * BYTES), 0, BYTES + BYTES / 100};
    ASSERT_OK(deflate_by_team(data, BYTES, 2, ROOM, &packed));
    assert_one_member_of(&packed, data, BYTES);
    free(packed.bytes);
    free(data);
}

void a_team_stops_at_its_receivers_failure(void) {
    uint8_t *data = make_stretches(5);
    collection packed = {malloc(BYTES), 0, BYTES};
    ASSERT_OK(deflate_by_team(data, BYTES, 3, ROOM, &packed));
    const int64_t capacities[] = {0, packed.count / 2, packed.count - 1};
    for (size_t n = 0; n < COUNT(capacities); n++) {
        packed.capacity = capacities[n];
        CU_ASSERT_EQUAL(deflate_by_team(data, BYTES, 3, ROOM, &packed), SLUICE_ERROR_IO);
        CU_ASSERT_STRING_EQUAL(sluice_last_error(), "full");
    }
    free(packed.bytes);
    free(data);
}
