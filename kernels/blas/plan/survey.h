/* What every planner first finds out: the devices that could take a call, and the room on them. */
#ifndef SLUICE_BLAS_SURVEY_H
#define SLUICE_BLAS_SURVEY_H

#include "../run.h"

#include <crew.h>

enum {
    LEAST_TILE = 16,
    USUAL_TILE = 4096, /* a card's kernels run at their full rate on it */
    LONGEST_TILE = 1 << 30,
    RESIDUE_COPIES =
        4 /* the room of a tile, of the deep run that it is copied to, and of residues */
};

typedef struct {
    crew host, cards;
    int64_t fixed_tile;         /* 0 unless the settings fix it */
    bool stays_on_cards;        /* an asynchronous call whose operands fit there */
    bool has_room_for_residues; /* as well */
} survey;

/* Before the survey: has "auto" open the cards, if the work is worth that. */
void survey_announce(blas_run *run, const work *job);

/* Also settles whether the run keeps its tiles. */
survey survey_for(blas_run *run, const work *job);

/* Fails if a library that the devices need cannot be loaded. */
sluice_status survey_conclude(blas_run *run, const survey *seen, const work *job, uint32_t devices,
                              double seconds);

/* Lets the stage's products run on INT8 units. The plan's devices must be that crew alone. */
sluice_status survey_open_int8(blas_run *run, const crew *members, const work *job);

/* Names the least budget that leaves `bytes` of room, on the cards if there are any. */
sluice_status survey_refuse(blas_run *run, const survey *seen, const work *job, int64_t bytes);

static inline const crew *preferred_crew(const survey *seen) {
    return seen->cards.count > 0 ? &seen->cards : &seen->host;
}

/* OpenBLAS's threads overrun their buffers on the wider tiles of some routines. The host may get
 * any task, and so this holds on every device. */
static inline int64_t longest_tile(int routine) {
    const int64_t widest = 16384;
    return is_rank_update(routine) || routine == SLUICE_POTRF || routine == SLUICE_GETRF
               ? widest
               : LONGEST_TILE;
}

static inline int64_t least_tile(int64_t fixed) {
    return fixed > 0 && fixed < LEAST_TILE ? fixed : LEAST_TILE;
}

/* Kernels like multiples of this. */
static inline int64_t size_unit(int64_t size) {
    return size >= 512 ? 128 : least(LEAST_TILE, size);
}

/* The size that cuts `length` evenly into the fewest parts of at most `edge`, a power of two. */
static inline int64_t even_cut(int64_t length, int64_t edge) {
    if (length <= edge)
        return length;
    return round_up(evened(length, edge), size_unit(edge));
}

/* The edge on which asynchronous calls agree, so that each finds the tiles of the one before. */
int64_t shared_edge(const crew *members, sluice_type type);

#endif
