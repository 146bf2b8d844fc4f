/* Takes the fewest passes that fit, then the largest chunks and tiles that are worth having. */
#include "outline.h"
#include "spread.h"

enum { TILES_IN_FLIGHT = 4, TILE_ALIGNMENT = 256, WORKSPACE_SHARE = 4 };
enum { LEAST_ROW_BYTES = 2048, USUAL_COLUMNS = 52 };

static const int64_t most_tile_bytes = 2 * GIB, card_chunk_bytes = 64 * MIB;
static const int64_t host_chunk_bytes = 64 * KIB, most_host_chunk_bytes = 2 * MIB;

static planner planner_for(const fft_problem *problem, int device) {
    return (planner){.problem = problem,
                     .device = device,
                     .element_bytes = {sluice_type_size(sluice_array_extent(problem->in)->type),
                                       sluice_type_size(complex_type(problem)),
                                       sluice_type_size(sluice_array_extent(problem->out)->type)},
                     .in_place = {[INPUT] = is_in_place(problem->in, device),
                                  [OUTPUT] = is_in_place(problem->out, device)}};
}

fft_step fft_step_on(const fft_stage *stage, const sluice_box *tile) {
    fft_step step = stage->step;
    step.box = common_part(step.box, tile);
    step.batch = least(step.batch, volume_on(&step.box, ~step.axes));
    return step;
}

cutting fft_pass_over(const fft_pass *pass, const sluice_box *box) {
    cutting tiles = pass->tiles;
    for (int d = 0; d < FFT_AXES; d++)
        if (!has_axis(pass->axes, d)) {
            tiles.whole.lo[d] = box->lo[d];
            tiles.whole.hi[d] = box->hi[d];
        }
    return tiles;
}

static int64_t stage_workspace(const planner *self, const fft_stage *stage,
                               const sluice_box *tile) {
    fft_step step = fft_step_on(stage, tile);
    sluice_cost cost = fft_step_cost(&step, stage->lanes);
    return round_up(self->device == 0 ? cost.cpu_workspace : cost.cuda_workspace, TILE_ALIGNMENT);
}

static int64_t pass_workspace(const planner *self, const fft_pass *pass) {
    int64_t bytes = 0;
    for (const fft_stage *stage = pass->stages; stage < pass->stages + pass->stage_count; stage++)
        bytes = most(bytes, stage_workspace(self, stage, &pass->tiles.piece));
    return bytes;
}

/* Of the arrays that the pass uses, for one of its tiles. */
static int64_t pass_tile_bytes(const planner *self, const fft_plan *plan, const fft_pass *pass) {
    bool is_used[ROLE_COUNT] = {0};
    for (const fft_stage *stage = pass->stages; stage < pass->stages + pass->stage_count; stage++)
        is_used[stage->from] = is_used[stage->to] = true;
    int64_t bytes = 0;
    for (int role = 0; role < ROLE_COUNT; role++) {
        bool is_complex = self->element_bytes[role] == self->element_bytes[MIDDLE];
        sluice_box box = common_part(pass->tiles.piece, is_complex ? &plan->middle : &plan->points);
        if (is_used[role] && !self->in_place[role])
            bytes += round_up(volume_of(&box) * self->element_bytes[role], TILE_ALIGNMENT);
    }
    return bytes + (plan->is_split ? TILE_ALIGNMENT : 0); /* a halved line has two tiles */
}

/* The pass has one part in so many of the device's room. */
static int64_t room_divisor(const planner *self, const fft_plan *plan, const fft_pass *pass) {
    return self->device == 0 && pass < plan->passes + plan->passes_before ? SHARE_BESIDE_ROUNDS : 1;
}

static int64_t room_needed(const planner *self, const fft_plan *plan, int64_t tiles_in_flight) {
    int64_t room = 0;
    for (const fft_pass *pass = plan->passes; pass < plan->passes + plan->pass_count; pass++)
        room = most(room, room_divisor(self, plan, pass) *
                              (tiles_in_flight * pass_tile_bytes(self, plan, pass) +
                               pass_workspace(self, pass)));
    return room;
}

static int64_t least_room(const void *problem, int device) {
    planner self = planner_for(problem, device);
    fft_plan plans[MOST_OUTLINES];
    int64_t room = INT64_MAX;
    for (int i = fft_outline(&self, plans) - 1; i >= 0; i--)
        room = least(room, room_needed(&self, &plans[i], 1));
    return room;
}

/* Columns are taken many at a time, since each row of them starts with a cache miss. Their number
 * is an odd multiple of 4: at a stride that is a power of two, FFTW is several times slower. */
static int64_t host_batch(int64_t member_bytes, bool takes_columns) {
    int64_t batch = most(1, host_chunk_bytes / member_bytes);
    if (!takes_columns)
        return batch;
    return least(most(batch, USUAL_COLUMNS), most_host_chunk_bytes / member_bytes) / 8 * 8 + 4;
}

static void grow_chunks(const planner *self, const fft_plan *plan, fft_stage *stage,
                        const sluice_box *whole, int64_t allowance) {
    fft_step *step = &stage->step;
    sluice_box box = common_part(step->box, whole);
    int64_t members = volume_on(&box, ~step->axes);
    int64_t member_bytes = volume_on(&step->box, step->axes) * self->element_bytes[MIDDLE];
    if (self->device == 0) {
        stage->lanes = plan->devices.info.cores;
        bool takes_columns = plan->is_split || !has_axis(step->axes, plan->order.axes[X]);
        step->batch =
            least(host_batch(member_bytes, takes_columns), divide_up(members, stage->lanes));
        stage->lanes = least(stage->lanes, members);
    } else {
        step->batch = most(1, card_chunk_bytes / member_bytes);
    }
    while (step->batch * stage->lanes > 1 && stage_workspace(self, stage, whole) > allowance)
        *(step->batch > 1 ? &step->batch : &stage->lanes) /= 2;
}

/* The length at which a tile's edge on `axis` suits the stores, and its rows the movers. */
static int64_t granule_on(const planner *self, const fft_plan *plan, int axis) {
    const fft_problem *problem = self->problem;
    int own = plan->is_split ? 0 : axis;
    int64_t granule =
        most(sluice_array_granule(problem->in, own), sluice_array_granule(problem->out, own));
    bool is_inner = plan->is_split || axis == sluice_array_inner_axis(problem->in) ||
                    axis == sluice_array_inner_axis(problem->out);
    return is_inner ? round_up(LEAST_ROW_BYTES / self->element_bytes[MIDDLE], granule) : granule;
}

/* The fastest axes grow first, for long rows. */
static void grow_tiles(const planner *self, const fft_plan *plan, fft_pass *pass, int64_t room) {
    int64_t cap = sluice_context_settings(self->problem->context)->tile;
    sluice_box *tile = &pass->tiles.piece;
    for (int i = FFT_AXES - 1; i >= 0; i--) {
        int d = plan->order.axes[i];
        int64_t whole = length_of(&pass->tiles.whole, d);
        if (has_axis(pass->axes, d) || whole == 1)
            continue;
        int64_t granule = granule_on(self, plan, d);
        int64_t layer_bytes = volume_of(tile) * self->element_bytes[MIDDLE];
        int64_t wanted =
            most(usual_tile_bytes / layer_bytes, least(granule, most_tile_bytes / layer_bytes));
        int64_t fits = 1, too_long = least(wanted, cap > 0 ? least(cap, whole) : whole) + 1;
        while (too_long - fits > 1) {
            tile->hi[d] = (fits + too_long) / 2;
            int64_t bytes =
                TILES_IN_FLIGHT * pass_tile_bytes(self, plan, pass) + pass_workspace(self, pass);
            *(bytes <= room ? &fits : &too_long) = tile->hi[d];
        }
        int64_t aligned = round_up(evened(whole, fits), granule);
        tile->hi[d] = fits == whole || fits < granule ? evened(whole, fits)
                                                      : least(aligned, fits / granule * granule);
    }
}

static void grow(const planner *self, fft_plan *plan) {
    int64_t room = plan->devices.info.tile_room;
    bool is_cached = !self->problem->spread && plan->pass_count > 1 &&
                     (plan->has_scratch || !self->in_place[OUTPUT]);
    int64_t middle_bytes = is_cached ? volume_of(&plan->middle) * self->element_bytes[MIDDLE] : 0;
    /* Smaller tiles are worth it if all of the middle can then stay. Half is left for gaps. */
    int64_t beside_middle = (room - middle_bytes) / 2;
    bool keeps_all = is_cached && plan->devices.count == 1 &&
                     beside_middle >= most(room / 16, room_needed(self, plan, TILES_IN_FLIGHT));
    for (fft_pass *pass = plan->passes; pass < plan->passes + plan->pass_count; pass++) {
        int64_t share = (keeps_all ? beside_middle : room) / room_divisor(self, plan, pass);
        int64_t allowance =
            least(share / WORKSPACE_SHARE, share - pass_tile_bytes(self, plan, pass));
        for (int s = 0; s < pass->stage_count; s++)
            grow_chunks(self, plan, &pass->stages[s], &pass->tiles.whole, allowance);
        grow_tiles(self, plan, pass, share);
    }
    int64_t spare = room - 2 * room_needed(self, plan, TILES_IN_FLIGHT);
    plan->kept_bytes = keeps_all ? middle_bytes : plan->devices.count == 1 ? spare : 0;
}

sluice_status fft_plan_for(const fft_problem *problem, fft_plan *plan) {
    fft_step all = {.single = problem->single,
                    .axes = ~0U,
                    .halved = problem->is_halved ? 0 : NO_AXIS,
                    .box = problem->points,
                    .batch = 1};
    whole_call call = {.name = "the transform",
                       .operation = &fft_operation,
                       .cost = fft_step_cost(&all, 1),
                       .cells = volume_of(&problem->points),
                       .task_count = 1,
                       .in = problem->in,
                       .out = problem->out,
                       .least_room = least_room,
                       .self = problem};
    /* Lines too long for the cache take as many trips through memory as further axes do. */
    call.cost.bytes *= (double)FFT_AXES / sluice_array_extent(problem->in)->rank;
    crew devices;
    SLUICE_TRY(choose_crew(problem->context, &call, &devices));
    planner self = planner_for(problem, devices.smallest);
    fft_plan plans[MOST_OUTLINES];
    const fft_plan *chosen = plans, *last = plans + fft_outline(&self, plans) - 1;
    while (chosen < last && room_needed(&self, chosen, 1) > devices.info.tile_room)
        chosen++;
    *plan = *chosen;
    plan->devices = devices;
    grow(&self, plan);
    return SLUICE_OK;
}
