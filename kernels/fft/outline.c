#include "outline.h"

#include "spread.h"

#include <math.h>

static const int64_t long_host_line_bytes = 4 * MIB;

static int rank_of(const fft_problem *problem) {
    return sluice_array_extent(problem->in)->rank;
}

/* A store tells only its fastest axis. If that is the first, its axes are taken to be reversed. */
static axis_order memory_order(const sluice_array *array, const sluice_box *box) {
    int inner = sluice_array_inner_axis(array);
    int64_t strides[FFT_AXES] = {0};
    for (int d = 0; d < sluice_array_extent(array)->rank; d++) {
        int64_t guess = d == inner ? 0 : inner == 0 ? d : FFT_AXES - d;
        strides[d] = sluice_array_stride(array, d) > 0 ? sluice_array_stride(array, d) : guess;
    }
    return order_of(box, strides);
}

int64_t even_factor(int64_t length) {
    int64_t factor = (int64_t)sqrt((double)length);
    while (length % factor != 0)
        factor--;
    return factor;
}

int fft_halved_axis(const fft_problem *problem, const fft_plan *plan) {
    int last = rank_of(problem) - 1;
    bool halves = problem->is_halved && !plan->is_split && length_of(&plan->points, last) > 1;
    return halves ? last : NO_AXIS;
}

fft_plan fft_blank_plan(const fft_problem *problem, bool is_split) {
    const sluice_array *spectrum = is_real(problem->out) ? problem->in : problem->out;
    fft_plan plan = {.is_split = is_split,
                     .has_scratch = problem->spread || is_real(problem->out),
                     .points = problem->points,
                     .order = memory_order(spectrum, &problem->points)};
    if (is_split) {
        int64_t length = volume_of(&problem->points), factor = even_factor(length);
        plan.has_scratch |= problem->is_halved || sluice_array_same(problem->in, problem->out);
        plan.points = (sluice_box){.hi = {factor, length / factor, 1}};
        plan.order = (axis_order){{2, 0, 1}};
    }
    plan.middle = halved_on(plan.points, fft_halved_axis(problem, &plan));
    return plan;
}

/* Puts the set that has the halved axis first, or last for an inverse. */
static void move_halved_to_its_end(unsigned *sets, int count, int halved, bool inverse) {
    for (int i = 1; i < count; i++) {
        int later = inverse ? i : count - i;
        if (has_axis(sets[inverse ? later - 1 : later], halved)) {
            unsigned swapped = sets[later];
            sets[later] = sets[later - 1];
            sets[later - 1] = swapped;
        }
    }
}

/* A card's library takes all of a pass's axes at once. The CPU takes them one by one, so that a
 * chunk stays in cache. */
static int split_into_stages(const planner *self, const fft_plan *plan, unsigned axes,
                             unsigned *sets) {
    int count = 0;
    unsigned left = axes;
    for (int i = FFT_AXES - 1; i > 0 && self->device == 0; i--) {
        unsigned own = left & 1U << plan->order.axes[i];
        bool is_small = volume_on(&plan->points, left) * self->element_bytes[MIDDLE] <= 16 * KIB;
        if (own && !is_small && volume_on(&plan->points, left & ~own) > 1) {
            sets[count++] = own;
            left &= ~own;
        }
    }
    sets[count] = left;
    return count + 1;
}

static fft_step step_for(const fft_problem *problem, const fft_plan *plan, unsigned axes,
                         int halved) {
    fft_step step = {.kind = problem->inverse ? COMPLEX_INVERSE : COMPLEX_FORWARD,
                     .single = problem->single,
                     .axes = axes,
                     .halved = NO_AXIS,
                     .box = plan->middle,
                     .scale = 1,
                     .batch = 1};
    if (has_axis(axes, halved)) {
        step.kind = problem->inverse ? COMPLEX_TO_REAL : REAL_TO_COMPLEX;
        step.halved = halved;
        step.box = plan->points;
    }
    return step;
}

/* Gives `plan` a pass for each set of axes, with the smallest tiles and chunks. */
static void add_passes(const planner *self, fft_plan *plan, unsigned *sets, int count) {
    const fft_problem *problem = self->problem;
    int halved = fft_halved_axis(problem, plan);
    plan->pass_count = count;
    move_halved_to_its_end(sets, count, halved, problem->inverse);
    fft_role middle = plan->has_scratch ? MIDDLE : OUTPUT;
    fft_stage *first = plan->passes->stages, *latest = first;
    for (int p = 0; p < count; p++) {
        fft_pass *pass = &plan->passes[p];
        sluice_box whole = has_axis(sets[p], halved) ? plan->points : plan->middle;
        *pass = (fft_pass){.axes = sets[p], .tiles = {whole, whole, plan->order}};
        for (int d = 0; d < FFT_AXES; d++)
            pass->tiles.piece.hi[d] = has_axis(pass->axes, d) ? whole.hi[d] : 1;
        unsigned stages[FFT_AXES];
        pass->stage_count = split_into_stages(self, plan, pass->axes, stages);
        move_halved_to_its_end(stages, pass->stage_count, halved, problem->inverse);
        for (int s = 0; s < pass->stage_count; s++) {
            latest = &pass->stages[s];
            *latest = (fft_stage){step_for(problem, plan, stages[s], halved), middle, middle, 1};
        }
    }
    bool overwrites = sluice_array_same(problem->in, problem->out) && !plan->has_scratch;
    first->from = overwrites ? OUTPUT : INPUT;
    first->step.rows = plan->is_split ? length_of(&plan->points, 0) : 0;
    first->step.is_one_sided = plan->is_split && problem->is_halved && problem->inverse;
    latest->to = OUTPUT;
    latest->step.scale = problem->inverse ? 1 / (double)volume_of(&plan->points) : 1;
    plan->has_scratch &= latest != first;
}

/* On the CPU, the parts of a long line stay in cache and go to all cores. A halved line needs more
 * of either, since splitting doubles its arithmetic. */
static bool prefers_split(const planner *self, int64_t factor) {
    const fft_problem *problem = self->problem;
    int64_t bytes = volume_of(&problem->points) * self->element_bytes[MIDDLE];
    bool is_wrapped = sluice_array_stride(problem->in, 0) && sluice_array_stride(problem->out, 0);
    if (self->device > 0 || !is_wrapped || factor < LEAST_SPLIT_FACTOR ||
        bytes < long_host_line_bytes)
        return false;
    int64_t cores = sluice_device_describe(problem->context, 0).cores;
    return !problem->is_halved || bytes >= 4 * long_host_line_bytes / cores;
}

static int outline_line(const planner *self, const fft_plan *whole, fft_plan *plans) {
    const fft_problem *problem = self->problem;
    int64_t factor = even_factor(volume_of(&problem->points));
    plans[0] = plans[1] = *whole;
    if (factor == 1)
        return 1;
    fft_plan *split = &plans[!prefers_split(self, factor)];
    *split = fft_blank_plan(problem, true);
    add_passes(self, split, (unsigned[]){1U << 1, 1U << 0}, 2);
    return 2;
}

/* Two passes let transfers and transforms overlap, and take less memory than one. */
static bool prefers_two_passes(const planner *self, const fft_plan *whole, int slowest) {
    int64_t cap = sluice_context_settings(self->problem->context)->tile;
    bool is_large = volume_of(&whole->middle) * self->element_bytes[MIDDLE] > usual_tile_bytes;
    bool is_capped = cap > 0 && cap < length_of(&whole->points, slowest);
    return is_capped || (is_large && !(self->in_place[INPUT] && self->in_place[OUTPUT]));
}

/* Gives the tiles the largest share of the middle that a rank has in each pass. */
static void add_spread_passes(const planner *self, fft_plan *plan, unsigned *sets, int count,
                              int passes_before) {
    const fft_spread *spread = self->problem->spread;
    add_passes(self, plan, sets, count);
    plan->passes_before = passes_before;
    for (int p = 0; p < count; p++) {
        sluice_box share =
            p < passes_before ? fft_share_before(spread, 0, 0) : fft_share_after(spread, 0);
        plan->passes[p].tiles.whole = fft_pass_over(&plan->passes[p], &share).whole;
    }
}

/* Each side of the exchange transforms the axis that the other cuts. A third axis goes first,
 * unless it is halved and so must come last. */
static int outline_spread(const planner *self, fft_plan *plans) {
    const fft_problem *problem = self->problem;
    plans[0] = plans[1] = fft_blank_plan(problem, rank_of(problem) == 1);
    int other = FFT_AXES - problem->spread->before - problem->spread->after;
    unsigned first = 1U << problem->spread->after, last = 1U << problem->spread->before;
    unsigned third = length_of(&plans->points, other) > 1 ? 1U << other : 0;
    bool is_late = problem->inverse && other == fft_halved_axis(problem, plans);
    add_spread_passes(self, &plans[0],
                      (unsigned[]){is_late ? first : first | third, is_late ? last | third : last},
                      2, 1);
    if (!third)
        return 1;
    add_spread_passes(self, &plans[1], (unsigned[]){third, first, last}, 3, is_late ? 1 : 2);
    return 2;
}

int fft_outline(const planner *self, fft_plan *plans) {
    const fft_problem *problem = self->problem;
    if (problem->spread)
        return outline_spread(self, plans);
    fft_plan blank = fft_blank_plan(problem, false);
    unsigned each[FFT_AXES] = {0};
    int long_axes = 0;
    for (int i = FFT_AXES - 1; i >= 0; i--)
        if (length_of(&blank.points, blank.order.axes[i]) > 1)
            each[long_axes++] = 1U << blank.order.axes[i];

    fft_plan whole = blank;
    add_passes(self, &whole, (unsigned[]){each[0] | each[1] | each[2]}, 1);
    if (rank_of(problem) == 1)
        return outline_line(self, &whole, plans);
    int count = 0;
    if (long_axes < 2 || !prefers_two_passes(self, &whole, blank.order.axes[FFT_AXES - long_axes]))
        plans[count++] = whole;
    if (long_axes == 3) {
        plans[count] = blank;
        add_passes(self, &plans[count++], (unsigned[]){each[0] | each[1], each[2]}, 2);
    }
    if (long_axes >= 2) {
        plans[count] = blank;
        add_passes(self, &plans[count++], each, long_axes);
    }
    return count;
}
