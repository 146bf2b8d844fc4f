#include "parts.h"

#include "job/time_limit.h"

#include <math.h>
#include <sizes.h>

enum { A, B, ADDEND, RESULT, ARRAY_COUNT };

/* With --reproducible, these size the parts, since the order of a sum must not depend on timing. */
static const double flops_of_cards = 3e13, flops_of_cpu = 2e11;

/* By the planner's model, cuts slow the work no more than this, unless a time limit needs them. */
static const double most_slowing = 1.02;
enum { LEAST_BLOCK_SIDE = 256 };

/* C's rows are A's, and its columns are B's. */
static sluice_box box_for(const sluice_product *product, int array, const sluice_box *block) {
    if (array > B)
        return *block;
    const int64_t *shape = sluice_array_extent(array == A ? product->a : product->b)->shape;
    int axis = array ^ ((array == A ? product->trans_a : product->trans_b) == SLUICE_TRANS);
    sluice_box panel = {.hi = {shape[0], shape[1]}};
    panel.lo[axis] = block->lo[array];
    panel.hi[axis] = block->hi[array];
    return panel;
}

static sluice_status narrow_product(job *run, const sluice_box *block, sluice_product *product) {
    sluice_array **arrays[ARRAY_COUNT] = {&product->a, &product->b, &product->c_in, &product->c};
    for (int i = 0; i < ARRAY_COUNT; i++) {
        const sluice_box box = box_for(product, i, block);
        if (*arrays[i])
            SLUICE_TRY(job_narrow_array(run, &box, arrays[i]));
    }
    return SLUICE_OK;
}

sluice_status explain_block(job *run, const sluice_product *whole, const sluice_box *block,
                            sluice_gemm_plan *plan) {
    sluice_product part = *whole;
    SLUICE_TRY(narrow_product(run, block, &part));
    return sluice_gemm_explain(job_context(run), &part, plan);
}

/* At `rate` elements a second. One that would take much of the time limit is halved at any cost. */
static sluice_status shorten_block(job *run, const sluice_product *whole, double rate,
                                   int64_t *sides) {
    for (;;) {
        double seconds = (double)sides[0] * (double)sides[1] / rate;
        bool is_too_long = seconds > job_seconds_left(run) / 4;
        int axis = sides[1] > sides[0];
        if (sides[axis] < 2 * (int64_t)LEAST_BLOCK_SIDE ||
            !(is_too_long || seconds > job_options(run)->record_seconds))
            return SLUICE_OK;
        sluice_box half = {.hi = {sides[0], sides[1]}};
        half.hi[axis] = round_up(divide_up(sides[axis], 2), LEAST_BLOCK_SIDE);
        sluice_gemm_plan plan;
        SLUICE_TRY(explain_block(run, whole, &half, &plan));
        double share = (double)half.hi[axis] / (double)sides[axis];
        if (!is_too_long && plan.seconds > most_slowing * share * seconds)
            return SLUICE_OK;
        sides[axis] = half.hi[axis];
    }
}

/* A band lies across the axis that is slowest in the file. All before it is done. */
typedef struct {
    int64_t first, height; /* the height is 0 until the band is begun */
    int64_t width_done;
} band;

typedef struct {
    int slow; /* that axis */
    int64_t height, width, block_height, block_width;
} cutting;

static int64_t area_of(const sluice_box *part) {
    return (part->hi[0] - part->lo[0]) * (part->hi[1] - part->lo[1]);
}

static sluice_box take_part(const cutting *whole, int64_t elements, band *now) {
    if (now->height == 0) {
        int64_t rest = whole->height - now->first, height = elements / whole->width;
        height = height >= rest ? rest : height - height % whole->block_height;
        now->height = least(rest, most(height, whole->block_height));
    }
    int64_t width = round_up(divide_up(elements, now->height), whole->block_width);
    sluice_box part = {0};
    part.lo[whole->slow] = now->first;
    part.hi[whole->slow] = now->first + now->height;
    part.lo[!whole->slow] = now->width_done;
    part.hi[!whole->slow] = now->width_done = least(whole->width, now->width_done + width);
    if (now->width_done == whole->width)
        *now = (band){.first = now->first + now->height};
    return part;
}

/* `rate` is in elements a second, of all ranks. */
static sluice_status plan_cutting(job *run, const sluice_product *whole,
                                  const shared_product *shared, const sluice_gemm_plan *plan,
                                  double rate, cutting *made) {
    const common_options *options = job_options(run);
    int64_t sides[] = {most(plan->block_rows, 1), most(plan->block_columns, 1)};
    if (!options->settings.reproducible && options->settings.tile == SLUICE_AUTO &&
        sluice_ranks_index(job_ranks(run)) == 0 && rate > 0)
        SLUICE_TRY(shorten_block(run, whole, rate / shared->ranks, sides));
    SLUICE_TRY(sluice_ranks_broadcast(job_ranks(run), 0, sides, sizeof sides));
    int bands = best_band_count(shared), slow = options->input.order == SLUICE_ORDER_FORTRAN;
    sides[0] *= bands;
    sides[1] *= divide_up(shared->ranks, bands);
    *made = (cutting){slow, shared->shape[slow], shared->shape[!slow], sides[slow], sides[!slow]};
    return SLUICE_OK;
}

/* Each part reads its factors afresh, and waits for its own end, so short ones may cost too much.
 */
static sluice_status lengthen_pause(job *run, const sluice_product *whole,
                                    const shared_product *shared, const cutting *cuts, double rate,
                                    double *pause) {
    *pause = job_options(run)->record_seconds;
    while (rate * *pause < (double)cuts->height * (double)cuts->width) {
        const sluice_box part = take_part(cuts, 1 + (int64_t)(rate * *pause), &(band){0});
        const sluice_box block = block_within(shared, &part, 0);
        sluice_gemm_plan plan;
        SLUICE_TRY(explain_block(run, whole, &block, &plan));
        if (plan.seconds <= most_slowing * (double)area_of(&part) / rate)
            break;
        *pause *= 2;
    }
    return SLUICE_OK;
}

sluice_status multiply_in_parts(job *run, records *kept, const sluice_product *whole,
                                const shared_product *shared, const sluice_gemm_plan *plan,
                                double flops) {
    int64_t elements = shared->shape[0] * shared->shape[1];
    int64_t size = sluice_type_size(sluice_array_extent(whole->c)->type);
    bool is_fixed = job_options(run)->settings.reproducible;
    double fixed_speed = shared->ranks * (plan->devices > 1 ? flops_of_cards : flops_of_cpu);
    double rate = (double)elements / (is_fixed ? flops / fixed_speed : plan->seconds);
    cutting cuts;
    SLUICE_TRY(plan_cutting(run, whole, shared, plan, rate, &cuts));
    double pause = 0;
    if (!is_fixed && !job_options(run)->asks_for_records &&
        sluice_ranks_index(job_ranks(run)) == 0 && rate > 0)
        SLUICE_TRY(lengthen_pause(run, whole, shared, &cuts, rate, &pause));
    band *now = NULL;
    JOB_ALLOCATE(run, now, 1);
    SLUICE_TRY(records_load(kept, &(record_plan){.datasets = {"/C"},
                                                 .state = {{now, sizeof *now}},
                                                 .work = elements,
                                                 .guessed_rate = rate,
                                                 .has_fixed_parts = is_fixed,
                                                 .least_pause = pause}));
    SLUICE_TRY(sluice_ranks_broadcast(job_ranks(run), 0, now, sizeof *now));
    SLUICE_TRY(records_restore(kept));
    double share_done = (double)records_done(kept) / (double)most(elements, 1);
    SLUICE_TRY(job_show_progress(run, PROGRESS_FLOPS, flops * (1 - share_done)));
    while (records_done(kept) < elements) {
        const sluice_box part = take_part(&cuts, records_next_part(kept), now);
        const sluice_box block = block_within(shared, &part, sluice_ranks_index(job_ranks(run)));
        sluice_product own = *whole;
        SLUICE_TRY(narrow_product(run, &block, &own));
        SLUICE_TRY(sluice_gemm(job_context(run), &own));
        SLUICE_TRY(
            records_visit(kept, area_of(&part), (now->first + now->height) * cuts.width * size));
    }
    return SLUICE_OK;
}
