#include "inflating_team.h"

#include <isa-l/crc.h>
#include <sizes.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum {
    LEAST_THREADS = 4, /* twice the work has to be paid for */
    MOST_THREADS = 32,
    LEAST_PIECE_BYTES = 512 << 10,
    MOST_PIECE_BYTES = 8 << 20,
    SEARCH_BYTES = 16 << 10,
    HEAD_BYTES = 6, /* searched at once: a word holds the 13 bits after them too */
    TRIAL_BYTES = 2 << 10,
    COPY_BYTES = 256 << 10
};

typedef struct {
    inflater flow;
    int64_t start_bit, end_bit; /* -1 if no block was found */
    uint8_t *data, *other;      /* after the first and the second made-up window */
    int64_t bytes;
    bool is_whole; /* it ends at the next piece */
    uint32_t checksum;
    uint8_t window[WINDOW_BYTES];
} piece;

struct inflating_team {
    int threads;
    int64_t capacity, stride; /* of a piece: inflated at most, and in the file */
    int ready, current;       /* pieces of the last round, and the one being delivered */
    int64_t delivered;        /* of that one */
    int64_t rest, next_rest;  /* bytes to leave to one thread after a round that gained nothing */
    uint8_t made_up[2][WINDOW_BYTES], window[WINDOW_BYTES];
    uint16_t shares[4096]; /* of 128, that four code lengths of three bits take */
    piece pieces[];
};

static int64_t fixed_bytes(int threads) {
    return (int64_t)(sizeof(inflating_team) + threads * sizeof(piece));
}

int64_t team_memory(int threads, int64_t room, int64_t inflated_bytes) {
    threads = (int)least(threads, MOST_THREADS);
    if (threads < LEAST_THREADS)
        return 0;
    int64_t capacity =
        least(least(room - fixed_bytes(threads), inflated_bytes) / 2 / threads, MOST_PIECE_BYTES);
    return capacity < LEAST_PIECE_BYTES ? 0 : fixed_bytes(threads) + 2 * capacity * threads;
}

inflating_team *team_create(void *memory, int64_t bytes, int threads, double ratio) {
    inflating_team *team = memset(memory, 0, sizeof *team);
    team->threads = threads = (int)least(threads, MOST_THREADS);
    team->capacity = team->next_rest = (bytes - fixed_bytes(threads)) / 2 / threads;
    team->stride = (int64_t)((double)team->capacity / ratio / 2);
    for (int i = 0; i < WINDOW_BYTES; i++) {
        team->made_up[0][i] = (uint8_t)i;
        team->made_up[1][i] = (uint8_t)(i + 1 + i / 256);
    }
    for (int lengths = 1; lengths < 4096; lengths++)
        team->shares[lengths] = team->shares[lengths >> 3] + (128 >> (lengths & 7) & 127);
    for (int p = 0; p < threads; p++) {
        team->pieces[p].data = (uint8_t *)memory + fixed_bytes(threads) + 2 * team->capacity * p;
        team->pieces[p].other = team->pieces[p].data + team->capacity;
    }
    return team;
}

/* At least 57 of them. */
static uint64_t bits_at(const uint8_t *bytes, int64_t bit) {
    uint64_t word;
    memcpy(&word, bytes + bit / 8, sizeof word);
    return word >> bit % 8;
}

/* The bits of a word at which a block could start that is not the last, and has codes of its own
 * for at most 286 literals and 30 distances (RFC 1951). */
static uint64_t possible_heads(uint64_t word) {
    uint64_t four_ones = word & word >> 1 & word >> 2 & word >> 3;
    return ~word & ~word >> 1 & word >> 2 & ~four_ones >> 4 & ~four_ones >> 9 &
           ((1ULL << 8 * HEAD_BYTES) - 1);
}

/* Whether the code of code lengths, in a block's header at `bit`, is complete. */
static bool has_whole_code(const inflating_team *team, const uint8_t *bytes, int64_t bit) {
    uint64_t count = (bits_at(bytes, bit + 13) & 15) + 4, shares = 0;
    uint64_t lengths = bits_at(bytes, bit + 17) & ((1ULL << 3 * count) - 1);
    for (int shift = 0; shift < 60; shift += 12)
        shares += team->shares[lengths >> shift & 4095];
    return shares == 128;
}

static bool inflates_for_a_while(const inflating_team *team, piece *own, int64_t start) {
    int64_t got = 0;
    inflater_seek(&own->flow, start, team->made_up[0]);
    return inflater_run(&own->flow, start + 8L * TRIAL_BYTES, own->data, team->capacity, &got) ==
               SLUICE_OK &&
           !inflater_is_over(&own->flow) && own->flow.state.block_state != ISAL_BLOCK_TYPE0;
}

/* The first likely block that starts within a stride from the byte `first`, as a bit. */
static int64_t find_block(const inflating_team *team, piece *own, int64_t first) {
    uint8_t bytes[SEARCH_BYTES + 16];
    for (int64_t at = first; at < first + team->stride; at += SEARCH_BYTES) {
        if (pread(own->flow.descriptor, bytes, sizeof bytes, at) != sizeof bytes)
            return -1;
        int64_t end = 8 * least(SEARCH_BYTES, first + team->stride - at);
        for (int64_t word = 0; word < end; word += 8L * HEAD_BYTES)
            for (uint64_t heads = possible_heads(bits_at(bytes, word)); heads; heads &= heads - 1) {
                int64_t bit = word + __builtin_ctzll(heads);
                if (bit < end && has_whole_code(team, bytes, bit) &&
                    inflates_for_a_while(team, own, 8 * at + bit))
                    return 8 * at + bit;
            }
    }
    return -1;
}

static bool inflate_blindly(const inflating_team *team, piece *own) {
    bool whole = own->start_bit >= 0 && own->end_bit >= 0;
    for (int pass = 0; whole && pass < 2; pass++) {
        inflater_seek(&own->flow, own->start_bit, team->made_up[pass]);
        whole = inflater_run(&own->flow, own->end_bit, pass ? own->other : own->data,
                             team->capacity, &own->bytes) == SLUICE_OK &&
                inflater_is_at_block(&own->flow, own->end_bit);
    }
    return whole;
}

static uint8_t true_byte(const uint8_t *window, uint8_t first, uint8_t second) {
    uint8_t apart = (uint8_t)(second - first);
    return apart ? window[((apart - 1) * 256 + first) & (WINDOW_BYTES - 1)] : first;
}

/* Runs of one value, such as a background, and stretches without a gap go a word at a time. */
static void fill_gaps(piece *own) {
    const uint64_t each_byte = 0x0101010101010101;
    uint8_t *restrict data = own->data;
    const uint8_t *other = own->other, *window = own->window;
    int64_t at = 0;
    for (uint64_t first, second; at + 8 <= own->bytes; at += 8) {
        memcpy(&first, data + at, sizeof first);
        memcpy(&second, other + at, sizeof second);
        if (first == second)
            continue;
        if (first == data[at] * each_byte && second == other[at] * each_byte)
            memset(data + at, true_byte(window, data[at], other[at]), sizeof first);
        else
            for (int64_t i = at; i < at + 8; i++)
                data[i] = true_byte(window, data[i], other[i]);
    }
    for (; at < own->bytes; at++)
        data[at] = true_byte(window, data[at], other[at]);
}

/* Hands each piece its true window, and counts those that follow on from the first. */
static int pass_windows_on(inflating_team *team) {
    int count = 0;
    for (piece *own = team->pieces;
         count < team->threads && own->is_whole && own->bytes >= WINDOW_BYTES; own++, count++) {
        memcpy(own->window, team->window, WINDOW_BYTES);
        for (int64_t i = 0, at = own->bytes - WINDOW_BYTES; i < WINDOW_BYTES; i++, at++)
            team->window[i] =
                count ? true_byte(own->window, own->data[at], own->other[at]) : own->data[at];
    }
    return count;
}

/* Puts `lead` after the last piece, as if it had inflated them all. */
static void catch_up(const inflating_team *team, inflater *lead) {
    uint32_t checksum = lead->state.crc, length = lead->state.total_out;
    for (const piece *own = team->pieces + 1; own < team->pieces + team->ready; own++) {
        checksum = (uint32_t)crc32_combine(checksum, own->checksum, own->bytes);
        length += (uint32_t)own->bytes;
    }
    inflater_seek(lead, team->pieces[team->ready - 1].end_bit, team->window);
    lead->state.crc_flag = ISAL_GZIP_NO_HDR_VER;
    lead->state.crc = checksum;
    lead->state.total_out = length;
}

static sluice_status run_round(inflating_team *team, inflater *lead) {
    piece *pieces = team->pieces;
    int64_t origin = lead->offset;
    sluice_status status = SLUICE_OK;
    team->current = team->ready = 0;
#pragma omp parallel num_threads(team->threads)
    {
#pragma omp for schedule(static, 1)
        for (int p = 0; p < team->threads; p++) {
            inflater_init(&pieces[p].flow, lead->name, lead->descriptor);
            pieces[p].end_bit = find_block(team, &pieces[p], origin + (p + 1) * team->stride);
        }
        /* The first piece falls to the calling thread, so that its message is the caller's. */
#pragma omp for schedule(static, 1)
        for (int p = 0; p < team->threads; p++) {
            piece *own = &pieces[p];
            if (p > 0) {
                own->start_bit = pieces[p - 1].end_bit;
                own->is_whole = inflate_blindly(team, own);
                continue;
            }
            status = inflater_run(lead, own->end_bit < 0 ? TO_THE_END : own->end_bit, own->data,
                                  team->capacity, &own->bytes);
            own->is_whole = status == SLUICE_OK && inflater_is_at_block(lead, own->end_bit);
        }
#pragma omp single
        team->ready = (int)most(pieces[0].bytes > 0, pass_windows_on(team));
#pragma omp for schedule(static, 1) nowait
        for (int p = 0; p < team->ready; p++)
            if (p > 0) {
                fill_gaps(&pieces[p]);
                pieces[p].checksum = crc32_gzip_refl(0, pieces[p].data, pieces[p].bytes);
            }
    }
    if (team->ready > 1)
        catch_up(team, lead);
    bool gained = team->ready > 2;
    team->rest = gained ? 0 : team->next_rest;
    team->next_rest = gained ? team->capacity : least(2 * team->next_rest, GIB);
    return status;
}

sluice_status team_read(inflating_team *team, inflater *lead, void *buffer, int64_t wanted,
                        int64_t *got) {
    if (team->current == team->ready && inflater_is_over(lead))
        inflater_next_member(lead);
    if (team->current == team->ready && team->rest == 0)
        SLUICE_TRY(run_round(team, lead));
    if (team->current == team->ready) {
        SLUICE_TRY(inflater_run(lead, TO_THE_END, buffer, least(wanted, team->rest), got));
        team->rest -= *got;
        return SLUICE_OK;
    }
    const piece *own = &team->pieces[team->current];
    int64_t count = *got = least(wanted, own->bytes - team->delivered);
#pragma omp parallel for schedule(static) num_threads(team->threads) if (count > COPY_BYTES)
    for (int64_t at = 0; at < count; at += COPY_BYTES)
        memcpy((char *)buffer + at, own->data + team->delivered + at,
               least(COPY_BYTES, count - at));
    team->delivered += count;
    if (team->delivered == own->bytes) {
        team->delivered = 0;
        team->current++;
    }
    return SLUICE_OK;
}
