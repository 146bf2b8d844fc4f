/* Each lane walks its own streamline and lists its voxels. When one ends, the whole team counts
 * that list, and the lane starts another at once, so unlike lengths leave no lane idle. */
#include "walker.h"

enum { VACANT = -1 };

/* Leaves each number that is not negative once, in any order. Returns how many. */
ELEMENTAL int32_t distinct_through(int32_t *set, int bits, int32_t *list, int32_t count) {
    team_meet();
    for (int32_t i = lane(); i < 1 << bits; i += LANES)
        set[i] = VACANT;
    int32_t kept = 0;
    for (int32_t i = lane(); i - lane() < count; i += LANES) {
        int32_t value = i < count ? list[i] : VACANT, held = value;
        team_meet();
        uint32_t at = (uint32_t)value * 2654435769U >> (32 - bits);
        while (value >= 0 && (held = claim(&set[at], VACANT, value)) != VACANT && held != value)
            at = (at + 1) & ((1U << bits) - 1);
        bool is_new = value >= 0 && held == VACANT;
        unsigned lanes = team_ballot(is_new);
        if (is_new)
            list[kept + bit_count(lanes & ((1U << lane()) - 1))] = value;
        kept += bit_count(lanes);
    }
    team_meet();
    return kept;
}

typedef struct {
    int32_t *near, *large;
} sets;

ELEMENTAL int32_t distinct(sets room, int32_t *list, int32_t count) {
    int bits = set_bits(count);
    return 1 << bits <= LOCAL_SET ? distinct_through(room.near, bits, list, count)
                                  : distinct_through(room.large, bits, list, count);
}

ELEMENTAL void join_regions(const visit_parameters *given, int32_t a, int32_t b) {
    if (a >= 0 && b >= 0)
        add_shared(&given->region_counts[(a < b ? a : b) * given->region_count + (a < b ? b : a)],
                   1);
}

ELEMENTAL void count_list(const visit_parameters *given, sets room, int32_t *list, int32_t count,
                          int32_t row) {
    const site *sites = given->land.sites;
    count = distinct(room, list, count);
    for (int32_t i = lane(); i < count; i += LANES) {
        int32_t voxel = list[i], column = sites[voxel].column;
        if (column >= 0)
            count_shared(&given->counts[row * given->pitch + column]);
        else if (given->visits)
            add_shared(&given->visits[voxel], 1);
        if (given->by_passage)
            list[i] = sites[voxel].region;
    }
    count = given->by_passage ? distinct(room, list, count) : 0;
    for (int32_t i = 0; i < count; i++)
        for (int32_t j = i + lane(); j < count; j += LANES)
            join_regions(given, list[i], list[j]);
    team_meet();
}

/* The streamlines that a team has taken and not yet started. */
typedef struct {
    int32_t left, row;
    uint32_t sample;
} chunk;

/* False if there is no more. */
ELEMENTAL bool take_chunk(const visit_parameters *given, chunk *taken) {
    int64_t first = team_first(lane() ? 0 : add_shared(&given->tallies[WORK_DONE], given->chunk));
    int64_t left = given->streamlines - first;
    taken->left = (int32_t)(left < given->chunk ? left : given->chunk);
    taken->row = (int32_t)(first / given->land.samples);
    taken->sample = (uint32_t)(first % given->land.samples);
    return left > 0;
}

ELEMENTAL void add_tally(const visit_parameters *given, int which, int64_t own) {
    own = team_sum(own);
    if (lane() == 0)
        add_shared(&given->tallies[which], own);
}

ELEMENTAL void visit(const visit_parameters *given, int64_t team) {
    const terrain *land = &given->land;
    TEAM_LOCAL(int32_t, near, LOCAL_SET);
    int32_t room = land->most_steps + 1;
    int32_t *lists = given->workspace + team * team_workspace(land->most_steps, LANES);
    int32_t *list = lists + (int64_t)lane() * room;
    const sets set_room = {near, lists + (int64_t)LANES * room};

    walker own = {0};
    chunk taken = {0};
    int32_t row = 0, listed = 0, first_end = 0; /* nothing is listed for a rejected streamline */
    int32_t started = 0, accepted = 0;
    int64_t steps = 0, accepted_steps = 0;
    bool is_walking = false, has_work = true;
    for (unsigned idle = team_ballot(true); idle;) {
        for (; idle; idle &= idle - 1) {
            int next = lowest_bit(idle);
            int32_t count = team_from(listed, next);
            if (count > 0)
                count_list(given, set_room, lists + (int64_t)next * room, count,
                           team_from(row, next));
            listed = lane() == next ? 0 : listed;
            has_work = has_work && (taken.left > 0 || take_chunk(given, &taken));
            if (!has_work)
                continue;
            if (lane() == next) {
                row = taken.row;
                is_walking = start_walk(land, land->seeds[row], taken.sample, &own);
                started += is_walking;
                list[0] = own.seed;
                listed = is_walking;
            }
            taken.left--;
            taken.sample = taken.sample + 1 < land->samples ? taken.sample + 1 : 0;
            taken.row += taken.sample == 0;
        }
        while (!(idle = team_ballot(!is_walking && (has_work || listed > 0))) &&
               (has_work || team_any(is_walking))) {
            int outcome = is_walking ? take_step(land, &own) : STAYED;
            if (outcome & ENTERED)
                list[listed++] = own.voxel;
            if (!(outcome & HALF_ENDED))
                continue;
            first_end = own.is_returning ? first_end : own.voxel;
            if ((is_walking = turn_back(land, &own)))
                continue;
            bool counts = is_accepted(land, &own);
            steps += own.steps;
            accepted += counts;
            accepted_steps += counts ? own.steps : 0;
            listed = counts ? listed : 0;
            if (counts && given->region_counts && !given->by_passage)
                join_regions(given, land->sites[first_end].region, land->sites[own.voxel].region);
        }
    }
    add_tally(given, STARTED, started);
    add_tally(given, ACCEPTED, accepted);
    add_tally(given, STEPS, steps);
    add_tally(given, ACCEPTED_STEPS, accepted_steps);
}
TEAM_KERNEL(visit, visit_parameters);
