/* What a lane of seed maps keeps from frame to frame.
 *
 * A crew is a block on a card, and the lane's thread on the CPU. Blocks may not wait for each
 * other, so each crew follows every seed for itself, and then takes its share of the rows. */
#ifndef CONNECTOME_LIVE_STATE_H
#define CONNECTOME_LIVE_STATE_H

#include <executor.h>
#include <sluice/live.h>

typedef struct {
    int64_t rows, pitch, members; /* the last are the rows of all seeds */
    int window, seeds, crews;
    bool is_double, fisher_z;
} live_shape;

/* One row of one seed. */
typedef struct {
    double value; /* in this frame */
    int32_t held; /* its finite frames in a row, up to the window's length */
    bool counts, has_changed;
} seed_member;

/* Values are less the anchor. See wear.h. */
typedef struct {
    double anchor, wear;
    double entering, leaving, sum, gain;
    bool is_renewed;
} seed_sums;

/* The layers of the rows' sums, which are followed by one of products for each seed. */
enum { ANCHORS, SUMS, SQUARES, WEAR, PRODUCTS };

typedef struct {
    live_shape shape;
    void *history;              /* window x pitch: a ring of frames */
    double *sums;               /* layers x pitch */
    int32_t *held;              /* pitch: as a member's */
    const int64_t *member_rows; /* members */
    const int64_t *seed_starts; /* seeds + 1 */
    seed_member *members;       /* crews x members */
    seed_sums *seeds;           /* crews x seeds */
    double *series;             /* crews x seeds x window: rings of the members' sums */
} live_state;

enum {
    HISTORY_TILE,
    SUMS_TILE,
    HELD_TILE,
    MEMBER_ROWS_TILE,
    SEED_STARTS_TILE,
    MEMBERS_TILE,
    SEEDS_TILE,
    SERIES_TILE,
    STATE_TILES
};

static inline live_state state_of(const sluice_call *call) {
    const sluice_tile *tiles = call->tiles + SLUICE_LANE_STATE;
    live_state state = {*(const live_shape *)call->arguments,
                        tiles[HISTORY_TILE].data,
                        (double *)tiles[SUMS_TILE].data,
                        (int32_t *)tiles[HELD_TILE].data,
                        (const int64_t *)tiles[MEMBER_ROWS_TILE].data,
                        (const int64_t *)tiles[SEED_STARTS_TILE].data,
                        (seed_member *)tiles[MEMBERS_TILE].data,
                        (seed_sums *)tiles[SEEDS_TILE].data,
                        (double *)tiles[SERIES_TILE].data};
    return state;
}

C_LINKAGE sluice_status live_maps_on_host(const sluice_call *call);
C_LINKAGE sluice_status live_maps_on_card(const sluice_call *call);

#endif
