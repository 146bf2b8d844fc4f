/* Submits a plan's tasks. */
#include "plan.h"

enum { MOST_PARTS = 2 };

/* An array, and where it lies on the plan's axes. Half a spectrum does not fill its last row when
 * it is folded, so that row is a part of its own. */
typedef struct {
    sluice_array *array; /* NULL if there is no such part */
    sluice_box place;
} part;

typedef struct {
    const fft_problem *problem;
    const fft_plan *plan;
    sluice_sequence *sequence;
    part parts[ROLE_COUNT][MOST_PARTS];
} submitter;

static const sluice_box *whole_place(const submitter *self, const sluice_array *array) {
    return is_real(array) ? &self->plan->points : &self->plan->middle;
}

/* The rows of the fold run along `inner`. */
static sluice_status fold_rows(sluice_array *line, int64_t row_length, int inner, part *made) {
    int outer = 1 - inner;
    if (volume_of(&made->place) == 0)
        return SLUICE_OK;
    sluice_array *rows = NULL;
    SLUICE_TRY(sluice_array_fold(line, made->place.lo[outer] * row_length,
                                 length_of(&made->place, outer), length_of(&made->place, inner),
                                 &rows));
    sluice_status status = sluice_array_view(rows, NULL, (int[]){outer, inner}, &made->array);
    sluice_array_destroy(rows);
    return status;
}

static sluice_status fold(const fft_plan *plan, sluice_array *line, int inner, part *parts) {
    int64_t length = sluice_array_extent(line)->shape[0];
    int64_t row_length = length_of(&plan->points, inner);
    int outer = 1 - inner;
    parts[0].place = parts[1].place = plan->points;
    parts[0].place.hi[outer] = parts[1].place.lo[outer] = length / row_length;
    parts[1].place.hi[outer] = length / row_length + 1;
    parts[1].place.hi[inner] = length % row_length;
    SLUICE_TRY(fold_rows(line, row_length, inner, &parts[0]));
    return fold_rows(line, row_length, inner, &parts[1]);
}

static sluice_status open_scratch(const submitter *self, part *made) {
    const fft_plan *plan = self->plan;
    sluice_extent extent = {complex_type(self->problem), FFT_AXES, {0}};
    int axes[FFT_AXES];
    for (int i = 0; i < FFT_AXES; i++) {
        extent.shape[i] = length_of(&plan->middle, plan->order.axes[i]);
        axes[plan->order.axes[i]] = i;
    }
    sluice_array *in_order = NULL;
    SLUICE_TRY(sluice_array_scratch(self->problem->context, &extent, &in_order));
    made->place = plan->middle;
    sluice_status status = sluice_array_view(in_order, NULL, axes, &made->array);
    sluice_array_destroy(in_order);
    return status;
}

static sluice_status open_whole(const submitter *self, sluice_array *array, part *made) {
    made->place = *whole_place(self, array);
    return sluice_array_view(array, NULL, NULL, &made->array);
}

/* The two folds of a line that is transformed in place share memory and no dependencies. That is
 * safe, as each task that writes it needs the results of all those that read it. */
static sluice_status open_parts(submitter *self) {
    const fft_problem *problem = self->problem;
    if (self->plan->has_scratch)
        SLUICE_TRY(open_scratch(self, self->parts[MIDDLE]));
    if (self->plan->is_split) {
        SLUICE_TRY(fold(self->plan, problem->in, 0, self->parts[INPUT]));
        return fold(self->plan, problem->out, 1, self->parts[OUTPUT]);
    }
    SLUICE_TRY(open_whole(self, problem->in, self->parts[INPUT]));
    return open_whole(self, problem->out, self->parts[OUTPUT]);
}

/* Gives the role's operands within `box` and their places, and returns how many there are. */
static int find_operands(const submitter *self, fft_role role, const sluice_box *box,
                         sluice_access access, sluice_operand *operands, sluice_box *places) {
    int count = 0;
    for (const part *own = self->parts[role]; own < self->parts[role] + MOST_PARTS; own++) {
        sluice_box place = common_part(*box, &own->place);
        if (!own->array || volume_of(&place) == 0)
            continue;
        sluice_operand *made = &operands[count];
        *made = (sluice_operand){.array = own->array,
                                 .access = access,
                                 .dense = !is_in_place(own->array, self->plan->devices.smallest)};
        for (int d = 0; d < FFT_AXES; d++) {
            made->box.lo[d] = place.lo[d] - own->place.lo[d];
            made->box.hi[d] = place.hi[d] - own->place.lo[d];
        }
        places[count++] = place;
    }
    return count;
}

static void submit_stage(const submitter *self, const fft_stage *stage, const sluice_box *tile) {
    fft_step step = fft_step_on(stage, tile);
    sluice_operand operands[MOST_STEP_TILES];
    bool overwrites = stage->from == stage->to;
    int count = step.source_count =
        find_operands(self, stage->from, &step.box, overwrites ? SLUICE_READ_WRITE : SLUICE_READ,
                      operands, step.places);
    if (!overwrites)
        count += find_operands(self, stage->to, &step.box, SLUICE_WRITE, operands + count,
                               step.places + count);
    sluice_cost cost = fft_step_cost(&step, stage->lanes);
    sluice_submit(self->sequence, &(sluice_task){.operation = &fft_operation,
                                                 .operands = operands,
                                                 .operand_count = count,
                                                 .arguments = &step,
                                                 .argument_bytes = sizeof step,
                                                 .cost = cost});
}

static void let_go(const submitter *self, fft_role role, const sluice_box *tile,
                   sluice_status (*chore)(sluice_sequence *, sluice_array *, const sluice_box *)) {
    sluice_operand operands[MOST_PARTS];
    sluice_box places[MOST_PARTS];
    int count = find_operands(self, role, tile, SLUICE_READ, operands, places);
    for (int i = 0; i < count; i++)
        chore(self->sequence, operands[i].array, &operands[i].box);
}

/* Between passes, the last tiles stay on their device as far as it has room. */
static void submit_pass(const submitter *self, const fft_pass *pass) {
    const fft_plan *plan = self->plan;
    bool is_last = pass == plan->passes + plan->pass_count - 1;
    int64_t bytes_to_come =
        volume_of(&plan->middle) * sluice_type_size(complex_type(self->problem));
    for (int64_t i = 0; i < piece_count(&pass->tiles); i++) {
        sluice_box tile = piece_at(&pass->tiles, i), between = common_part(tile, &plan->middle);
        sluice_group_begin(self->sequence, crew_turn(&plan->devices, i));
        for (int s = 0; s < pass->stage_count; s++)
            submit_stage(self, &pass->stages[s], &tile);
        if (pass->stages->from == INPUT)
            let_go(self, INPUT, &tile, sluice_evict);
        if (is_last)
            let_go(self, MIDDLE, &tile, sluice_discard);
        if (is_last || (!plan->has_scratch && bytes_to_come > plan->kept_bytes))
            let_go(self, OUTPUT, &tile, sluice_evict);
        sluice_group_end(self->sequence);
        bytes_to_come -= volume_of(&between) * sluice_type_size(complex_type(self->problem));
    }
}

sluice_status fft_run(const fft_problem *problem, const fft_plan *plan) {
    submitter self = {.problem = problem, .plan = plan};
    SLUICE_TRY(sluice_sequence_create(problem->context, &self.sequence));
    sluice_sequence_use_streams(self.sequence, 1); /* each would need a workspace and plans */
    if (sluice_sequence_report(self.sequence, open_parts(&self)) == SLUICE_OK)
        for (int p = 0; p < plan->pass_count; p++)
            submit_pass(&self, &plan->passes[p]);
    sluice_sequence_wait(self.sequence);
    for (int role = 0; role < ROLE_COUNT; role++)
        for (int i = 0; i < MOST_PARTS; i++)
            sluice_sequence_report(self.sequence, sluice_array_destroy(self.parts[role][i].array));
    return sluice_sequence_destroy(self.sequence);
}
