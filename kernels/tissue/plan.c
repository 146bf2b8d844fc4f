#include "plan.h"

#include "tick/ledger.h"
#include "tick/operations.h"

#include <common/crew_choice.h>
#include <sizes.h>
#include <sluice/sweep.h>

/* What a tick costs, as bytes of a card's memory traffic. The link's is that of the slower hosts,
 * which carry 30 GB/s each way at once. */
static const double patch_cost = 450, task_cost = 6e7, link_cost_a_byte = 85;

/* Fields of one slab. Slabs on the link are those that are being fetched or sent home. */
enum { STATE_FIELDS = PATCH_BYTES / 4, SLABS_ON_LINK = 6, TILE_ALIGNMENT = 256, PADDING = 8 };

typedef struct {
    layout shape;
    tissue_plan plan;
    int streams;
} trial;

int plan_neighbours(const tissue_plan *plan, int64_t planes) {
    return (int)least(divide_up(planes, plan->thickness), plan->slab_count - 1);
}

static trial trial_of(const sluice_tissue_setup *setup) {
    return (trial){layout_of(setup->shape),
                   {.taps = taps_measure(setup), .longest_step = model_longest_step(setup)},
                   1};
}

static trial cut_into(trial tried, int64_t thickness) {
    tried.plan.thickness = least(thickness, tried.shape.planes);
    tried.plan.slab_count = divide_up(tried.shape.planes, tried.plan.thickness);
    return tried;
}

static int spread_neighbours(const trial *tried) {
    return plan_neighbours(&tried->plan, taps_widest(&tried->plan.taps, ALONG_PLANES));
}

static int move_neighbours(const trial *tried) {
    return plan_neighbours(&tried->plan, 2 * (int64_t)tried->plan.longest_step);
}

static int64_t field_bytes(const trial *tried, int64_t planes, int64_t rows) {
    return round_up(planes * rows * round_up(tried->shape.columns, PADDING) * 4, TILE_ALIGNMENT);
}

static int64_t taps_bytes(const trial *tried) {
    return round_up((int64_t)PASSES * CHEMICALS * tried->plan.taps.line_length * 4, TILE_ALIGNMENT);
}

/* For so many fields of a slab, with all else that a task needs. */
static int64_t room_for(const trial *tried, int64_t fields) {
    int64_t planes = tried->plan.thickness;
    int64_t workspace = most(turn_workspace(&tried->shape, planes),
                             move_workspace(&tried->shape, planes, tried->plan.longest_step));
    return fields * field_bytes(tried, planes, tried->shape.rows) + taps_bytes(tried) +
           tried->streams * round_up(workspace, TILE_ALIGNMENT) + ledger_bytes(planes);
}

/* The state, and what a turn leaves: chemicals and wishes. */
static int64_t whole_bytes(trial tried) {
    tried = cut_into(tried, tried.shape.planes);
    return room_for(&tried, STATE_FIELDS + CHEMICALS + 1);
}

/* Each tick follows the one before at the distance that its slower half reaches, and one slab more
 * for the slopes. It keeps what its turns left over that distance and as far behind, while the
 * matrix and the stress wait for the next. */
static int64_t wavefront_bytes(const trial *tried, int ticks, bool streams) {
    int64_t spread = spread_neighbours(tried), moves = move_neighbours(tried);
    int64_t lead = most(spread, moves), slabs = tried->plan.slab_count;
    int64_t each_tick =
        CHEMICALS * (least(spread + lead, slabs) + 2) + least(moves + lead, slabs) + 2;
    int64_t waiting = (MATRIX_LEVELS + 1) * least(lead + 1, slabs);
    int64_t fields = ticks * each_tick + (ticks - 1) * waiting + 2 * ((int64_t)CHEMICALS + 1) +
                     (streams ? SLABS_ON_LINK * STATE_FIELDS : 0);
    int64_t bytes = room_for(tried, fields);
    return bytes + bytes / 16; /* for gaps between tiles of unlike sizes */
}

/* Of the largest task, when the pass across planes is apart. Filling takes less than a turn. */
static int64_t task_bytes(const trial *tried) {
    return room_for(tried, most(STATE_FIELDS + 3 * CHEMICALS + 1, 2 * move_neighbours(tried) + 2));
}

static int64_t thinnest(const trial *tried) {
    return divide_up(2 * (int64_t)tried->plan.longest_step, SLUICE_MAX_NEIGHBOURS);
}

static int64_t lines_bytes(const trial *tried, int64_t rows) {
    return 2 * field_bytes(tried, tried->shape.planes, rows) + taps_bytes(tried);
}

static int64_t least_room(const void *self, int device) {
    (void)device;
    trial thin = cut_into(*(const trial *)self, thinnest(self));
    return least(whole_bytes(thin), most(task_bytes(&thin), lines_bytes(&thin, 1)));
}

sluice_status plan_choose_crew(sluice_context *context, const sluice_tissue_setup *setup,
                               int64_t ticks, crew *members) {
    trial tried = trial_of(setup);
    int64_t patches = setup->shape[Z] * setup->shape[Y] * setup->shape[X];
    const whole_call call = {
        .name = "a slab of the world",
        .operation = &turn_operation,
        .cost = {.bytes = TURN_BYTES * (double)patches * (double)ticks, .single_precision = true},
        .cells = patches * LEVELS,
        .task_count = 3 * ticks,
        .least_room = least_room,
        .self = &tried};
    return choose_crew(context, &call, members);
}

int64_t plan_whole_bytes(const sluice_tissue_setup *setup) {
    return whole_bytes(trial_of(setup));
}

/* Gives the trial as many ticks a trip as fit, and returns its cost a patch and tick. */
static double try_wavefront(trial *tried, const crew *members) {
    tissue_plan *plan = &tried->plan;
    if (most(spread_neighbours(tried), move_neighbours(tried)) > SLUICE_MAX_NEIGHBOURS)
        return INFINITY;
    int64_t room = members->info.tile_room;
    int64_t slab_bytes = STATE_FIELDS * field_bytes(tried, plan->thickness, tried->shape.rows);
    int64_t own_bytes = divide_up(plan->slab_count, members->count) * slab_bytes;
    plan->streams = own_bytes + own_bytes / 16 + wavefront_bytes(tried, 1, false) > room;
    plan->ticks_a_trip = plan->streams ? MOST_TICKS_A_TRIP : 1;
    while (plan->ticks_a_trip > 0 &&
           wavefront_bytes(tried, plan->ticks_a_trip, plan->streams) > room)
        plan->ticks_a_trip--;
    if (plan->ticks_a_trip == 0)
        return INFINITY;
    double read_again = 2.0 * taps_widest(&plan->taps, ALONG_PLANES) / (double)plan->thickness;
    double work =
        patch_cost + 4 * CHEMICALS * read_again + 3 * task_cost * PATCH_BYTES / (double)slab_bytes;
    double link = plan->streams ? link_cost_a_byte * PATCH_BYTES / plan->ticks_a_trip : 0;
    /* They never overlap in full, and least while the wavefront enters and leaves the world. */
    int64_t length =
        plan->ticks_a_trip * (most(spread_neighbours(tried), move_neighbours(tried)) + 1) +
        SLABS_ON_LINK;
    return fmax(work, link) +
           fmin(work, link) * fmin(1, 0.1 + (double)length / (double)plan->slab_count);
}

static bool find_wavefront(trial *best, int64_t thickest, bool takes_first, const crew *members) {
    const trial uncut = *best;
    double lowest = INFINITY;
    for (int64_t thickness = thickest; thickness >= thinnest(&uncut);
         thickness -= 1 + thickness / 64) {
        trial tried = cut_into(uncut, thickness);
        double cost = tried.plan.slab_count > 1 ? try_wavefront(&tried, members) : INFINITY;
        if (cost < lowest) {
            lowest = cost;
            *best = tried;
        }
        if (takes_first && isfinite(lowest))
            break;
    }
    return isfinite(lowest);
}

/* Two trips a tick. Tasks take half of the room if they can, so that the next one is fetched. */
static trial in_two_passes(trial tried, int64_t thickest, int64_t room) {
    tried = cut_into(tried, thickest);
    while (tried.plan.thickness > thinnest(&tried) && task_bytes(&tried) > room / 2)
        tried = cut_into(tried, tried.plan.thickness - 1 - tried.plan.thickness / 64);
    tried.plan.streams = true;
    tried.plan.ticks_a_trip = 1;
    tried.plan.rows_across = most(1, least(tried.shape.rows, room / 2 / lines_bytes(&tried, 1)));
    return tried;
}

static trial choose(trial tried, const crew *members, int64_t tile) {
    int64_t room = members->info.tile_room, planes = tried.shape.planes;
    int64_t thickest = tile == SLUICE_AUTO ? planes : least(planes, most(tile, thinnest(&tried)));
    if (whole_bytes(tried) <= room &&
        (thickest == planes || least_room(&tried, 0) == whole_bytes(tried))) {
        tried = cut_into(tried, planes);
        tried.plan.ticks_a_trip = 1;
        return tried;
    }
    tried.streams = members->smallest > 0 ? TISSUE_STREAMS : 1;
    if (find_wavefront(&tried, thickest, tile != SLUICE_AUTO, members))
        return tried;
    tried.streams = 1;
    return in_two_passes(tried, thickest, room);
}

sluice_status plan_make(sluice_context *context, const sluice_tissue_setup *setup,
                        const crew *members, tissue_plan *plan) {
    trial chosen = choose(trial_of(setup), members, sluice_context_settings(context)->tile);
    *plan = chosen.plan;
    plan->members = *members;
    return make_even_cuts(chosen.shape.planes, plan->thickness, &plan->cuts);
}
